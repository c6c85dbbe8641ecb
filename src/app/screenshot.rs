//! `--screenshot`

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::RequestRedraw;

use super::session::{PlayState, PlaybackControl};
use crate::files::InputError;
use crate::replay::{SCREENSHOT, SOFTWARE};

/// Frames to wait before the screenshot, so that the panels have found their sizes and faded in.
const SETTLING_FRAMES: u32 = 12;

/// Saves the window once the battle has paused, and exits. The result arrives on the receiver.
pub fn take_and_exit(app: &mut App, path: PathBuf) -> Receiver<Result<(), InputError>> {
    let (result, receiver) = mpsc::channel();
    let shoot = move |mut commands: Commands,
                      playhead: Res<PlaybackControl>,
                      mut redraw: MessageWriter<RequestRedraw>,
                      mut paused_for: Local<u32>| {
        redraw.write(RequestRedraw);
        *paused_for += u32::from(playhead.state == PlayState::Paused);
        if *paused_for == SETTLING_FRAMES {
            let (path, result) = (path.clone(), result.clone());
            commands.spawn(Screenshot::primary_window()).observe(
                move |captured: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
                    let _ = result.send(save(&captured.image, &path));
                    exit.write(AppExit::Success);
                },
            );
        }
    };
    app.add_systems(Update, shoot);
    receiver
}

fn save(image: &Image, path: &Path) -> Result<(), InputError> {
    let image = image.clone().try_into_dynamic().map_err(|error| InputError::in_file(path, error))?;
    let saved = SCREENSHOT.save_with(path, |file| {
        let mut png = png::Encoder::new(file, image.width(), image.height());
        png.set_color(png::ColorType::Rgb);
        png.add_text_chunk(SOFTWARE.0.into(), SOFTWARE.1.into())?;
        let mut png = png.write_header()?;
        Ok(png.write_image_data(&image.to_rgb8()).and_then(|()| png.finish())?)
    });
    saved.map(drop)
}
