//! Encodes a clip as a video, by piping its frames to the user's `ffmpeg`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::process::{Child, Stdio};

use bevy::math::UVec2;
use tempfile::TempDir;

use super::{ClipEncoder, ClipFormat, ExportError, SIGNATURE};

const FFMPEG: &str = "ffmpeg";
const VIDEO: &str = "video";
const LOG: &str = "log";

pub fn has_ffmpeg() -> bool {
    which::which(FFMPEG).is_ok()
}

/// A running `ffmpeg`, which writes to a temporary folder. Dropping this ends it.
pub struct FfmpegEncoder {
    ffmpeg: Child,
    folder: TempDir,
}

impl FfmpegEncoder {
    pub fn start(format: ClipFormat, size: UVec2, frames_a_second: u32) -> io::Result<Self> {
        // The codec is ffmpeg's own choice for the container. Each puts the signature near the start in its own way.
        let (quality, signature_key) = match format {
            ClipFormat::Mp4 => ("-crf 18 -movflags +faststart -metadata:s:v", "handler_name"),
            ClipFormat::Webm | ClipFormat::Gif => ("-crf 28 -b:v 0 -metadata", "comment"),
        };
        let input =
            format!("-f rawvideo -pixel_format rgb24 -video_size {}x{} -framerate {frames_a_second}", size.x, size.y);
        // Players guess an untagged video's colours from its size.
        let colours = "-vf scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv420p";
        let folder = TempDir::new()?;
        let ffmpeg = crate::system::command(FFMPEG)
            .args(format!("-loglevel error {input} -i - {colours} {quality}").split(' '))
            .args([&format!("{signature_key}={SIGNATURE}"), "-f", format.extension()])
            .arg(folder.path().join(VIDEO))
            .stdin(Stdio::piped())
            .stderr(File::create(folder.path().join(LOG))?)
            .spawn()?;
        Ok(Self { ffmpeg, folder })
    }

    /// Closes ffmpeg's input and waits for it to exit. If it has failed, the error quotes what it said.
    fn wait(&mut self) -> Result<(), ExportError> {
        if self.ffmpeg.wait()?.success() {
            return Ok(());
        }
        Err(ExportError::Ffmpeg(String::from_utf8_lossy(&fs::read(self.folder.path().join(LOG))?).trim().into()))
    }
}

impl ClipEncoder for FfmpegEncoder {
    fn add(&mut self, picture: &[u8]) -> Result<(), ExportError> {
        let written = self.ffmpeg.stdin.iter_mut().try_for_each(|input| input.write_all(picture));
        written.or_else(|error| self.wait().and(Err(error.into())))
    }

    fn finish(mut self: Box<Self>) -> Result<File, ExportError> {
        self.wait()?;
        Ok(File::open(self.folder.path().join(VIDEO))?)
    }
}

impl Drop for FfmpegEncoder {
    fn drop(&mut self) {
        let _ = self.ffmpeg.kill().and_then(|()| self.ffmpeg.wait());
    }
}
