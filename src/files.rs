//! Reading users' files within limits, and writing them whole or not at all.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use directories::ProjectDirs;
use flate2::read::MultiGzDecoder;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

/// Something wrong with what the user gave us, worded for them.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(pub String);

impl BadInput {
    pub fn in_file(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self(format!("{}: {cause}", path.display()))
    }
}

impl From<String> for BadInput {
    fn from(message: String) -> Self {
        Self(message)
    }
}

/// A file's `format` field, for a kind of file whose newest version is `NEWEST`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct Format<const NEWEST: u32>(u32);

/// A file that names no version is of the first.
impl<const NEWEST: u32> Default for Format<NEWEST> {
    fn default() -> Self {
        Self(1)
    }
}

impl<const NEWEST: u32> Format<NEWEST> {
    pub const CURRENT: Self = Self(NEWEST);
}

impl<const NEWEST: u32> TryFrom<u32> for Format<NEWEST> {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        if (1..=NEWEST).contains(&version) {
            Ok(Self(version))
        } else {
            Err(format!("this is format {version}, and this wavetank reads up to format {NEWEST}"))
        }
    }
}

impl<const NEWEST: u32> From<Format<NEWEST>> for u32 {
    fn from(format: Format<NEWEST>) -> Self {
        format.0
    }
}

/// Reads a text file of at most `mebibytes`.
pub fn read_text(path: &Path, mebibytes: u64) -> Result<String, BadInput> {
    let text = File::open(path).and_then(|file| {
        check_size(file.metadata()?.len(), mebibytes)?;
        text_of(file, mebibytes)
    });
    text.map_err(|error| BadInput::in_file(path, error))
}

/// Reads a text file that is gzipped if its name ends in `.gz`, and is at most `mebibytes` unpacked.
pub fn read_packed_text(path: &Path, mebibytes: u64) -> Result<String, BadInput> {
    if !has_extension(path, "gz") {
        return read_text(path, mebibytes);
    }
    let text = File::open(path).and_then(|file| text_of(MultiGzDecoder::new(file), mebibytes));
    text.map_err(|error| BadInput::in_file(path, error))
}

/// Reads text of at most `mebibytes`.
pub fn text_of(reader: impl Read, mebibytes: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    check_size(reader.take((mebibytes << 20) + 1).read_to_end(&mut bytes)? as u64, mebibytes)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn check_size(bytes: u64, mebibytes: u64) -> io::Result<()> {
    (bytes <= mebibytes << 20)
        .then_some(())
        .ok_or(io::Error::other(format!("larger than the limit of {mebibytes} MiB")))
}

/// The file in a folder that has this stem and extension, the latter in lower or upper case.
pub fn find(folder: &Path, stem: &str, extension: &str) -> Option<PathBuf> {
    let extensions = [extension.into(), extension.to_uppercase()];
    extensions.into_iter().map(|extension| folder.join(format!("{stem}.{extension}"))).find(|file| file.is_file())
}

/// The user's folders for our settings, data and cache, if they have a home.
pub fn own_folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "wavetank")
}

/// One name for a file however it was reached, and whether or not it exists.
pub fn place(path: &Path) -> PathBuf {
    dunce::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
}

/// A file's name without its extension, fit to print.
pub fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().replace(char::is_control, " ")
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Writes a temporary file and renames it, so that a failure leaves the old file whole.
pub fn save(path: &Path, bytes: &[u8]) -> Result<(), BadInput> {
    save_with(path, |file| file.write_all(bytes))
}

/// As [`save`], for more than should be held in memory.
pub fn save_with(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), BadInput> {
    // A link stays a link.
    let target = place(path);
    let saved = draft(&target).and_then(|mut draft| {
        write(&mut draft)?;
        draft.as_file().sync_all()?;
        Ok(draft.persist(&target)?)
    });
    saved.map(drop).map_err(|error| cannot_save(path, &error))
}

/// Finds out before any work is done whether its result could be saved, and would not replace a bot or a battle.
pub fn check_can_save(path: &Path) -> Result<(), BadInput> {
    if let Some(extension) = ["ron", "luau", "lua"].into_iter().find(|extension| has_extension(path, extension)) {
        return Err(BadInput::in_file(path, format!("cannot be saved: `.{extension}` is for bots and battles")));
    }
    check_can_write(path)
}

pub fn check_can_write(path: &Path) -> Result<(), BadInput> {
    draft(&place(path)).map(drop).map_err(|error| cannot_save(path, &error))
}

fn draft(path: &Path) -> io::Result<NamedTempFile> {
    if path.exists() && !path.is_file() {
        return Err(io::Error::other(if path.is_dir() { "is a directory" } else { "is not an ordinary file" }));
    }
    let folder = path.parent().unwrap_or(path);
    // Made by `create_new` so that it gets an ordinary file's permissions, not a secret's.
    tempfile::Builder::new().make_in(folder, |path| File::create_new(path))
}

pub fn cannot_save(path: &Path, error: &io::Error) -> BadInput {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "there is no such folder".into(),
        io::ErrorKind::Other => error.to_string(),
        kind => kind.to_string(),
    };
    BadInput::in_file(path, format!("cannot be saved: {cause}"))
}
