//! Saving a part of a battle as a GIF or a video. It needs no window and no graphics card, and no clock decides a frame.

mod animated_gif;
mod renderer;
#[cfg(test)]
mod tests;
mod video;

use std::io;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::{Path, PathBuf};

use bevy::math::UVec2;

use self::renderer::{ClipRenderer, PictureTime};
use super::overlays::OverlaySwitches;
use super::shown::EFFECT_TURNS;
use crate::bot::TankId;
use crate::files::{self, InputError, OutputFileKind, SavedAndBackupPaths};
use crate::frame::RoundAndTurn;
use crate::replay::Timeline;

/// Ten minutes at the usual frame rate.
const MAX_PICTURES: usize = 15_000;

/// A range of a battle, and how it is to look in a GIF or a video.
#[derive(Clone)]
pub struct Clip {
    pub timeline: Timeline,
    pub from: RoundAndTurn,
    /// A turn past the end of its round stands for the round's last.
    pub to: RoundAndTurn,
    /// The tank whose thinking the overlays show.
    pub chosen: TankId,
    pub overlays: OverlaySwitches,
    /// In pixels. The height follows from the field's shape.
    pub width: u32,
    pub frames_a_second: u32,
    pub turns_a_second: u32,
}

/// The kind of file that a clip is saved as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClipFormat {
    Gif,
    Mp4,
    Webm,
}

/// Why a clip was not saved.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("{}: the name must end in .gif, .mp4 or .webm", .0.display())]
    UnknownFormat(PathBuf),
    #[error("a video needs `ffmpeg`, which a .gif does not: {}", crate::system::SYSTEM.install.ffmpeg)]
    NoFfmpeg,
    #[error("ffmpeg failed: {0}")]
    Ffmpeg(String),
    #[error("the battle has no round {round}: its last is {last}")]
    NoSuchRound { round: u32, last: u32 },
    #[error("the clip starts at {from}, but that round ends on turn {last}")]
    StartsTooLate { from: RoundAndTurn, last: u32 },
    #[error("the clip ends at {to}, before it starts at {from}")]
    Backwards { from: RoundAndTurn, to: RoundAndTurn },
    #[error("a clip has at most {MAX_PICTURES} frames; choose a shorter range or a higher speed")]
    TooLong,
    #[error("The export was cancelled.")]
    Cancelled,
    #[error("the clip cannot be written to the temporary folder: {0}")]
    Io(#[from] io::Error),
    #[error(transparent)]
    Save(#[from] InputError),
}

/// Turns pictures, which are rows of sRGB bytes, into the bytes of a file.
trait ClipEncoder {
    fn add(&mut self, picture: &[u8]) -> Result<(), ExportError>;

    fn finish(self: Box<Self>) -> Result<std::fs::File, ExportError>;
}

impl ClipFormat {
    pub const ALL: [Self; 3] = [Self::Gif, Self::Mp4, Self::Webm];

    /// Finds out before any work is done whether a clip could be saved at `path`, and in which format.
    pub fn check(path: &Path) -> Result<Self, ExportError> {
        let format = Self::ALL.into_iter().find(|format| files::has_extension(path, format.extension()));
        let format = format.ok_or_else(|| ExportError::UnknownFormat(path.into()))?;
        if !format.is_available() {
            return Err(ExportError::NoFfmpeg);
        }
        Ok(format.file_kind().check(path).map(|()| format)?)
    }

    pub fn is_available(self) -> bool {
        self == Self::Gif || video::has_ffmpeg()
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Gif => "gif",
            Self::Mp4 => "mp4",
            Self::Webm => "webm",
        }
    }

    fn file_kind(self) -> OutputFileKind {
        OutputFileKind {
            name: if self == Self::Gif { "a GIF" } else { "a video" },
            extension: self.extension(),
            is_ours: |opening| String::from_utf8_lossy(opening).contains(SIGNATURE),
            is_precious: |_| false,
        }
    }
}

/// Every encoder puts this near the start of its file, so that a later export knows that it may replace the file.
const SIGNATURE: &str = "A clip exported by wavetank";

impl Clip {
    pub const WIDTHS: RangeInclusive<u32> = 320..=3840;
    pub const USUAL_WIDTH: u32 = 800;
    /// Browsers slow down any GIF that is faster than 50.
    pub const FRAME_RATES: RangeInclusive<u32> = 1..=50;
    pub const USUAL_FRAME_RATE: u32 = 25;
    pub const SPEEDS: RangeInclusive<u32> = 1..=1000;

    /// The whole of one round, at its game's usual speed.
    pub fn of_round(timeline: Timeline, round: u32) -> Self {
        Self {
            from: RoundAndTurn { round, turn: 0 },
            to: RoundAndTurn { round, turn: u32::MAX },
            chosen: 0,
            overlays: OverlaySwitches::default(),
            width: Self::USUAL_WIDTH,
            frames_a_second: Self::USUAL_FRAME_RATE,
            turns_a_second: timeline.header.physics.game().turns_a_second,
            timeline,
        }
    }

    /// The picture's width and height in pixels.
    pub fn size(&self) -> UVec2 {
        ClipRenderer::size_of(self)
    }

    pub fn frame_count(&self) -> Result<usize, ExportError> {
        self.times().map(|times| times.len())
    }

    /// Draws and saves the clip. `progress` is told how many frames are done after each, and can cancel.
    pub fn export(
        &self,
        path: &Path,
        mut progress: impl FnMut(usize) -> ControlFlow<()>,
    ) -> Result<SavedAndBackupPaths, ExportError> {
        let (format, times) = (ClipFormat::check(path)?, self.times()?);
        self.timeline.refill(0..self.timeline.head().map_or(0, |head| head + 1))?;
        let mut renderer = ClipRenderer::new(self);
        let mut encoder: Box<dyn ClipEncoder> = match format {
            ClipFormat::Gif => {
                let samples = times.iter().step_by(times.len().div_ceil(animated_gif::SAMPLES));
                let samples = samples.map(|&time| renderer.picture(time));
                Box::new(animated_gif::GifEncoder::new(self.size(), self.frames_a_second, samples)?)
            }
            video => Box::new(video::FfmpegEncoder::start(video, self.size(), self.frames_a_second)?),
        };
        for (done, time) in (1..).zip(times) {
            encoder.add(&renderer.picture(time))?;
            if progress(done).is_break() {
                return Err(ExportError::Cancelled);
            }
        }
        let mut encoded = encoder.finish()?;
        Ok(format.file_kind().save_with(path, |file| io::copy(&mut encoded, file).map(drop))?)
    }

    /// The time that each frame shows. A round that ends within the clip goes on until its last explosion is over.
    fn times(&self) -> Result<Vec<PictureTime>, ExportError> {
        let Self { from, to, ref timeline, .. } = *self;
        if to < from {
            return Err(ExportError::Backwards { from, to });
        }
        let [turns_a_second, frames_a_second] = [self.turns_a_second, self.frames_a_second].map(f64::from);
        let mut times = Vec::new();
        for number in from.round..=to.round {
            let round = timeline.round(number).ok_or_else(|| {
                let last = timeline.latest_frame().map_or(0, |frame| frame.moment.round);
                ExportError::NoSuchRound { round: number.max(to.round), last }
            })?;
            let first = if number == from.round { from.turn } else { 0 };
            let last = round.last_turn().min(if number == to.round { to.turn } else { u32::MAX });
            if first > last {
                return Err(ExportError::StartsTooLate { from, last });
            }
            let ending = if round.verdict.is_some() && last == round.last_turn() { EFFECT_TURNS } else { 0.0 };
            let turns = f64::from(last - first) + ending;
            let frames = (turns * frames_a_second / turns_a_second).ceil() as usize + 1;
            if times.len() + frames > MAX_PICTURES {
                return Err(ExportError::TooLong);
            }
            let turn = |frame| f64::from(first) + turns.min(frame as f64 * turns_a_second / frames_a_second);
            times.extend((0..frames).map(|frame| PictureTime { round: number, turn: turn(frame) }));
        }
        Ok(times)
    }
}
