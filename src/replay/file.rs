//! The replay file: a signature, a format version, and then a header, chunks and an end as [records].

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::checks::{frame_is_sound, header_is_sound};
use super::chunk::PackedChunk;
use super::{Recorder, ReplayHeader, Timeline, records};
use crate::files::{FormatVersion, InputError, OutputFileKind, SavedAndBackupPaths};
use crate::frame::RoundAndTurn;

pub const EXTENSION: &str = "replay";
pub const REPLAY: OutputFileKind = OutputFileKind {
    name: "a replay",
    extension: EXTENSION,
    is_ours: |opening| opening.starts_with(SIGNATURE),
    is_precious: is_unrepeatable,
};

const SIGNATURE: &[u8; 16] = b"wavetank replay\n";
/// Format 2 added a kind of edit and some optional fields, and format 3 a kind of chunk, so each reads the earlier ones.
type Version = FormatVersion<3>;

#[derive(Serialize, Deserialize)]
struct End {
    /// The battle's hash, or `None` if the replay was saved before the battle was over.
    hash: Option<u64>,
    /// Whether the bots and the seed reproduce the battle: it has no bot process, no human driver and no edit.
    #[serde(default)]
    repeats: bool,
}

/// Whether a replay's battle cannot be reproduced. That is assumed unless its end record says otherwise.
fn is_unrepeatable(path: &Path) -> bool {
    let end = || {
        let mut input = BufReader::new(File::open(path).ok()?);
        input.seek_relative((SIGNATURE.len() + size_of::<u32>()) as i64).ok()?;
        let (_, end) = std::iter::from_fn(|| records::read(&mut input).ok()).find(|(kind, _)| *kind == records::END)?;
        records::unpack::<End>(&end).ok()
    };
    end().is_none_or(|end| !end.repeats)
}

impl Timeline {
    /// Saves all that has been recorded so far. Any turns that were skimmed are played again first.
    pub fn save(&self, path: &Path) -> Result<SavedAndBackupPaths, InputError> {
        REPLAY.save_with(path, |out| {
            out.write_all(SIGNATURE)?;
            out.write_all(&u32::from(Version::CURRENT).to_le_bytes())?;
            records::write(out, records::HEADER, &records::pack(&*self.header)?)?;
            let hash = self.each_chunk(|PackedChunk(kind, payload)| records::write(out, kind, &payload))?;
            records::write(
                out,
                records::END,
                &records::pack(&End { hash, repeats: self.header.repeats && !self.is_edited() })?,
            )
        })
    }
}

/// A replay file, positioned at its next chunk.
pub(super) struct ReplayFile {
    input: BufReader<File>,
    next: RoundAndTurn,
}

impl ReplayFile {
    pub const TOO_SHORT: &str = "the replay is cut short before its first turn";

    /// Checks the whole file for damage. Also returns its header, and whether it is truncated and so has no end record.
    pub fn open(path: &Path) -> Result<(Self, ReplayHeader, bool), InputError> {
        let error = |cause: &dyn std::fmt::Display| InputError::in_file(path, cause.to_string());
        let mut input = BufReader::new(File::open(path).map_err(|cause| error(&cause))?);
        let (mut signature, mut version) = ([0; SIGNATURE.len()], [0; 4]);
        if input.read_exact(&mut signature).is_err() || signature != *SIGNATURE {
            return Err(error(&"this is not a wavetank replay"));
        }
        input.read_exact(&mut version).map_err(|_| error(&Self::TOO_SHORT))?;
        Version::try_from(u32::from_le_bytes(version)).map_err(|cause| error(&cause))?;

        match verify_records(&mut input) {
            Ok((header, cut_short)) => {
                Ok((Self { input, next: RoundAndTurn { round: 1, turn: 0 } }, header, cut_short))
            }
            Err(cause) if cause.kind() == ErrorKind::UnexpectedEof => Err(error(&Self::TOO_SHORT)),
            Err(cause) => Err(damaged(path, &mut input, &cause)),
        }
    }

    /// Reads one more chunk, and returns false if there was none.
    pub fn read_into(&mut self, recorder: &mut Recorder, path: &Path) -> Result<bool, InputError> {
        match records::read(&mut self.input) {
            Err(cause) if cause.kind() == ErrorKind::UnexpectedEof => Ok(false),
            record => record
                .and_then(|(kind, payload)| self.take(kind, payload, recorder))
                .map_err(|cause| damaged(path, &mut self.input, &cause)),
        }
    }

    fn take(&mut self, kind: u8, payload: Vec<u8>, recorder: &mut Recorder) -> io::Result<bool> {
        if kind == records::END {
            records::unpack::<End>(&payload)?.hash.into_iter().for_each(|hash| recorder.finish(hash));
            return Ok(false);
        }
        let chunk = PackedChunk(kind, payload);
        let frames = chunk.unpack()?;
        for frame in &frames {
            if !frame_is_sound(frame, self.next, &recorder.timeline().header) {
                return Err(io::Error::other(format!("{} makes no sense", self.next)));
            }
            let RoundAndTurn { round, turn } = self.next;
            self.next = if frame.verdict.is_some() {
                RoundAndTurn { round: round + 1, turn: 0 }
            } else {
                RoundAndTurn { round, turn: turn + 1 }
            };
        }
        recorder.record_chunk(&chunk, frames).map(|()| true)
    }
}

/// Reads the header, checks every later record, and seeks back to the first. Also returns whether the end is missing.
fn verify_records(input: &mut BufReader<File>) -> io::Result<(ReplayHeader, bool)> {
    let header = records::unpack(&records::read(input)?.1).ok().filter(header_is_sound);
    let header = header.ok_or(io::Error::other("its header makes no sense"))?;
    let start = input.stream_position()?;
    let cut_short = loop {
        match records::read(input) {
            Ok((records::END, _)) => break false,
            Ok(_) => {}
            Err(cause) if cause.kind() == ErrorKind::UnexpectedEof => break true,
            Err(cause) => return Err(cause),
        }
    };
    input.seek(SeekFrom::Start(start))?;
    Ok((header, cut_short))
}

fn damaged(path: &Path, input: &mut impl Seek, cause: &io::Error) -> InputError {
    InputError::in_file(
        path,
        format!("the replay is corrupt before byte {}: {cause}", input.stream_position().unwrap_or(0)),
    )
}
