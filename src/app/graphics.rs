//! Finds a graphics driver that works, beforehand, since Bevy would panic on a missing or a broken one.

use std::sync::LazyLock;

use bevy::render::settings::{RenderCreation, WgpuSettings};
use bevy::tasks::block_on;
use wgpu::{Adapter, AdapterInfo, Backends, DeviceDescriptor, DeviceType, Instance, InstanceDescriptor};

use crate::system::SYSTEM;

const FASTEST_FIRST: [DeviceType; 5] =
    [DeviceType::DiscreteGpu, DeviceType::IntegratedGpu, DeviceType::Other, DeviceType::VirtualGpu, DeviceType::Cpu];

static CARD: LazyLock<Option<AdapterInfo>> = LazyLock::new(|| {
    let instance = Instance::new(InstanceDescriptor::new_without_display_handle_from_env());
    let mut cards = block_on(instance.enumerate_adapters(Backends::all()));
    cards.sort_by_key(|card| FASTEST_FIRST.iter().position(|&kind| kind == card.get_info().device_type));
    cards.iter().find(|card| opens(card)).map(Adapter::get_info)
});

fn opens(card: &Adapter) -> bool {
    block_on(card.request_device(&DeviceDescriptor { required_limits: card.limits(), ..Default::default() })).is_ok()
}

/// Describes the graphics card that the window would use, or says what to install.
pub fn graphics_card() -> Result<String, String> {
    let card =
        CARD.as_ref().ok_or(format!("the window needs a graphics driver: {}", SYSTEM.install.graphics_driver))?;
    let slowly = if card.device_type == DeviceType::Cpu { ", drawn slowly in software" } else { "" };
    Ok(format!("{}, with {:?}{slowly}", card.name, card.backend))
}

/// Keeps Bevy to the kind of driver that was found to work.
pub fn renderer() -> RenderCreation {
    WgpuSettings { backends: CARD.as_ref().map(|card| card.backend.into()), ..Default::default() }.into()
}
