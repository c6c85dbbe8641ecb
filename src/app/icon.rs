//! The window's icon on X11 and Windows. Wayland takes it from `wavetank.desktop`, and macOS from the bundle.

use std::io::Cursor;

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::window::WindowCreated;
use bevy::winit::WINIT_WINDOWS;
use winit::window::Icon;

const PNG: &[u8] = include_bytes!("../../assets/icon.png");

pub fn plugin(app: &mut App) {
    app.add_systems(Update, set_icon.run_if(on_message::<WindowCreated>));
}

pub fn icon() -> Icon {
    let decoded = || {
        let mut reader = png::Decoder::new(Cursor::new(PNG)).read_info().ok()?;
        let mut pixels = vec![0; reader.output_buffer_size()?];
        let frame = reader.next_frame(&mut pixels).ok()?;
        Icon::from_rgba(pixels, frame.width, frame.height).ok()
    };
    decoded().expect("the icon is an 8-bit RGBA picture")
}

/// Bevy keeps winit's windows on the main thread.
fn set_icon(_: NonSendMarker) {
    WINIT_WINDOWS.with_borrow(|all| {
        all.windows.values().next().inspect(|window| window.set_window_icon(Some(icon()))).map(drop)
    });
}
