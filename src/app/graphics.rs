//! Whether there is a graphics driver to draw with, found out beforehand, since Bevy would panic.

use bevy::tasks::block_on;
use wgpu::{DeviceType, Instance, InstanceDescriptor, RequestAdapterOptions};

use crate::system::SYSTEM;

/// Describes the graphics card that the window would use, or says what to install.
pub fn graphics_card() -> Result<String, String> {
    let instance = Instance::new(InstanceDescriptor::new_without_display_handle_from_env());
    let options =
        RequestAdapterOptions { power_preference: wgpu::PowerPreference::HighPerformance, ..Default::default() };
    let missing = |_| format!("the window needs a graphics driver: {}", SYSTEM.install.graphics_driver);
    let card = block_on(instance.request_adapter(&options)).map_err(missing)?.get_info();
    let slowly = if card.device_type == DeviceType::Cpu { ", drawn slowly in software" } else { "" };
    Ok(format!("{}, with {:?}{slowly}", card.name, card.backend))
}
