//! A small window with one message, drawn on the processor, for when there is no graphics driver.

use std::num::NonZeroU32;

use bevy::math::UVec2;
use bevy_egui::egui::{self, Pos2, Rect};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Window, WindowId};

use super::canvas::{Canvas, FontAtlas};
use super::{NAME, icon, theme};
use crate::files::AnyError;

const SIZE: LogicalSize<f32> = LogicalSize::new(560.0, 150.0);
const MARGIN: f32 = 24.0;
const HEADING: &str = "wavetank cannot draw its window";

struct Alert {
    sentence: String,
    window: Option<Window>,
}

/// Shows a message until the user closes it. A failure is ignored, since the terminal has the message too.
pub fn alert(message: &str) {
    let mut letters = message.chars();
    let sentence = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect();
    let _ = EventLoop::new().and_then(|events| events.run_app(&mut Alert { sentence, window: None }));
}

impl ApplicationHandler for Alert {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let look = Window::default_attributes().with_title(NAME).with_window_icon(Some(icon::icon()));
        self.window = events.create_window(look.with_inner_size(SIZE).with_resizable(false)).ok();
        self.window.is_none().then(|| events.exit());
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let is_over = match event {
            WindowEvent::RedrawRequested => self.window.as_ref().is_some_and(|window| self.draw(window).is_err()),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                event.state.is_pressed() && matches!(event.logical_key, Key::Named(NamedKey::Escape | NamedKey::Enter))
            }
            other => other == WindowEvent::CloseRequested,
        };
        is_over.then(|| events.exit());
    }
}

impl Alert {
    fn draw(&self, window: &Window) -> Result<(), AnyError> {
        let size = UVec2::from(<[u32; 2]>::from(window.inner_size()));
        let Some((width, height)) = NonZeroU32::new(size.x).zip(NonZeroU32::new(size.y)) else { return Ok(()) };
        let picture = self.picture(size, window.scale_factor() as f32);
        let present = || {
            let mut surface = softbuffer::Surface::new(&softbuffer::Context::new(window)?, window)?;
            surface.resize(width, height)?;
            let mut buffer = surface.buffer_mut()?;
            for (pixel, &[red, green, blue]) in buffer.iter_mut().zip(picture.as_chunks().0) {
                *pixel = u32::from_be_bytes([0, red, green, blue]);
            }
            buffer.present()
        };
        present().map_err(|error| error.to_string().into())
    }

    fn picture(&self, size: UVec2, pixels_per_point: f32) -> Vec<u8> {
        let screen = Rect::from_min_size(Pos2::ZERO, egui::vec2(size.x as f32, size.y as f32) / pixels_per_point);
        let (mut canvas, mut fonts) = (Canvas::of_triangles(size, &[]), FontAtlas::default());
        let meshes = fonts.lay_out(&egui::Context::default(), screen, pixels_per_point, |ui| {
            let (painter, room) = (ui.painter(), screen.shrink(MARGIN));
            let heading = painter.text(room.min, egui::Align2::LEFT_TOP, HEADING, theme::bold(17.0), theme::TEXT);
            let words = painter.layout(self.sentence.clone(), theme::regular(14.0), theme::TEXT, room.width());
            painter.galley(heading.left_bottom() + egui::vec2(0.0, 12.0), words, theme::TEXT);
        });
        meshes.iter().for_each(|mesh| canvas.overlay(mesh, pixels_per_point, &fonts));
        canvas.into_bytes()
    }
}
