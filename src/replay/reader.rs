//! Filling a timeline, a little at a time, from a replay or from another program's recording.

use std::path::{Path, PathBuf};

use super::file::ReplayFile;
use super::{Recorder, ReplayHeader, Timeline};
use crate::files::InputError;
use crate::recording::{Recording, RecordingFrames};

const RECORDED_FRAMES_AT_ONCE: usize = 64;

/// A finished battle that is being read into a timeline.
pub struct ReplayReader {
    pub path: PathBuf,
    /// Whether the file ends before its battle does.
    pub cut_short: bool,
    source: Source,
    recorder: Recorder,
}

enum Source {
    Replay(ReplayFile),
    Recording(Box<RecordingFrames>),
}

impl ReplayReader {
    /// Checks the whole file for damage, and reads its first frames.
    pub fn open(path: &Path) -> Result<Self, InputError> {
        let (source, header, cut_short) = if Recording::is_named(path) {
            let recording = Recording::read(path)?;
            let (header, cut_short) = (ReplayHeader::from(&recording), recording.cut_short);
            (Source::Recording(Box::new(recording.into())), header, cut_short)
        } else {
            let (file, header, cut_short) = ReplayFile::open(path)?;
            (Source::Replay(file), header, cut_short)
        };
        let mut replay = Self { path: path.into(), cut_short, source, recorder: Recorder::new(header) };
        replay.read_more()?;
        replay.timeline().head().map(|_| replay).ok_or(InputError::in_file(path, ReplayFile::TOO_SHORT))
    }

    pub fn timeline(&self) -> &Timeline {
        self.recorder.timeline()
    }

    /// Reads some more frames, and returns false if there were none.
    pub fn read_more(&mut self) -> Result<bool, InputError> {
        match &mut self.source {
            Source::Replay(file) => file.read_into(&mut self.recorder, &self.path),
            Source::Recording(frames) => {
                let mut some = frames.by_ref().take(RECORDED_FRAMES_AT_ONCE);
                let read = some.try_fold(false, |_, frame| self.recorder.record(frame).map(|()| true));
                read.map_err(|cause| {
                    InputError::in_file(&self.path, format!("the temporary folder cannot hold it: {cause}"))
                })
            }
        }
    }
}
