//! Reading users' files within limits, and writing them whole or not at all.

mod inputs;
mod output;
pub mod tree;

use std::error::Error;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use directories::{ProjectDirs, UserDirs};
use flate2::read::MultiGzDecoder;
use serde::{Deserialize, Serialize};

pub use self::inputs::{InputFingerprints, ObservedInputAspect, is_code};
pub use self::output::{OutputFileKind, SavedAndBackupPaths, cannot_save, numbered, save_new, save_own};
use crate::system::SYSTEM;

/// Any error, or a plain message.
pub type AnyError = Box<dyn Error + Send + Sync>;

/// Something wrong with what the user gave us: where it is, and why. Every layer's error becomes one of these.
#[derive(Clone, Debug)]
pub struct InputError {
    file: Option<PathBuf>,
    line: Option<usize>,
    cause: Arc<dyn Error + Send + Sync>,
}

impl InputError {
    pub fn new(cause: impl Into<AnyError>) -> Self {
        Self { file: None, line: None, cause: cause.into().into() }
    }

    pub fn in_file(path: &Path, cause: impl Into<AnyError>) -> Self {
        Self { file: Some(path.into()), ..Self::new(cause) }
    }

    pub fn on_line(path: &Path, line: usize, cause: impl Into<AnyError>) -> Self {
        Self { line: Some(line), ..Self::in_file(path, cause) }
    }

    /// The cause of this type, however deep it is.
    pub fn cause<T: Error + 'static>(&self) -> Option<&T> {
        std::iter::successors(self.source(), |&cause| cause.source()).find_map(|cause| cause.downcast_ref())
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(formatter, "{}:{line}: {}", file.display(), self.cause),
            (Some(file), None) => write!(formatter, "{}: {}", file.display(), self.cause),
            (None, _) => self.cause.fmt(formatter),
        }
    }
}

impl Error for InputError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(&*self.cause)
    }
}

impl From<String> for InputError {
    fn from(message: String) -> Self {
        Self::new(message)
    }
}

/// A file's `format` field, for a kind of file whose newest version is `NEWEST`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct FormatVersion<const NEWEST: u32>(u32);

/// A file with no `format` field is version 1.
impl<const NEWEST: u32> Default for FormatVersion<NEWEST> {
    fn default() -> Self {
        Self(1)
    }
}

impl<const NEWEST: u32> FormatVersion<NEWEST> {
    pub const CURRENT: Self = Self(NEWEST);
}

impl<const NEWEST: u32> TryFrom<u32> for FormatVersion<NEWEST> {
    type Error = InputError;

    fn try_from(version: u32) -> Result<Self, InputError> {
        if (1..=NEWEST).contains(&version) {
            Ok(Self(version))
        } else {
            Err(format!("this is format {version}, and this wavetank reads up to format {NEWEST}").into())
        }
    }
}

impl<const NEWEST: u32> From<FormatVersion<NEWEST>> for u32 {
    fn from(format: FormatVersion<NEWEST>) -> Self {
        format.0
    }
}

/// Reads a text file of at most `mebibytes`.
pub fn read_text(path: &Path, mebibytes: u64) -> Result<String, InputError> {
    let text = File::open(path).and_then(|file| {
        check_size(file.metadata()?.len(), mebibytes)?;
        text_of(file, mebibytes)
    });
    text.map_err(|error| InputError::in_file(path, error))
}

/// Reads a text file that is gzipped if its name ends in `.gz`, and is at most `mebibytes` unpacked.
pub fn read_packed_text(path: &Path, mebibytes: u64) -> Result<String, InputError> {
    if !has_extension(path, "gz") {
        return read_text(path, mebibytes);
    }
    let text = File::open(path).and_then(|file| text_of(MultiGzDecoder::new(file), mebibytes));
    text.map_err(|error| InputError::in_file(path, error))
}

/// Reads text of at most `mebibytes`. A CR by itself ends a line, as an LF does.
pub fn text_of(reader: impl Read, mebibytes: u64) -> io::Result<String> {
    Ok(with_plain_line_ends(&encoding_rs::UTF_8.decode(&bytes_of(reader, mebibytes)?).0))
}

pub fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub fn bytes_of(reader: impl Read, mebibytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    check_size(reader.take((mebibytes << 20) + 1).read_to_end(&mut bytes)? as u64, mebibytes).map(|()| bytes)
}

pub fn check_size(bytes: u64, mebibytes: u64) -> io::Result<()> {
    (bytes <= mebibytes << 20)
        .then_some(())
        .ok_or(io::Error::other(format!("larger than the limit of {mebibytes} MiB")))
}

/// The file in a folder that has this stem and extension. The extension can be in lower or upper case.
pub fn find(folder: &Path, stem: &str, extension: &str) -> Option<PathBuf> {
    let extensions = [extension.into(), extension.to_uppercase()];
    extensions.into_iter().map(|extension| folder.join(format!("{stem}.{extension}"))).find(|file| file.is_file())
}

/// Where wavetank keeps its own files.
pub struct OwnFolders {
    pub settings: PathBuf,
    pub data: PathBuf,
    pub cache: PathBuf,
}

/// The system's usual folders, except that `WAVETANK_HOME` can name one for the settings and the data.
pub fn own_folders() -> io::Result<OwnFolders> {
    let usual =
        ProjectDirs::from("", "", "wavetank").ok_or(io::Error::other("there is no home folder to keep files in"))?;
    let home = std::env::var_os("WAVETANK_HOME").and_then(|home| std::path::absolute(home).ok());
    let folder = |name: &str, usual: &Path| home.as_ref().map_or(usual.into(), |home| home.join(name));
    let (settings, data) = (folder("settings", usual.config_dir()), folder("data", usual.data_dir()));
    Ok(OwnFolders { settings, data, cache: usual.cache_dir().into() })
}

/// Whether a folder is or contains a general one, such as Downloads or `/tmp`, and so cannot count as a bot's own.
pub fn is_common_folder(folder: &Path) -> bool {
    let mut common = vec![std::env::temp_dir()];
    if let Some(user) = UserDirs::new() {
        common.extend(["Desktop", "Documents", "Downloads"].map(|name| user.home_dir().join(name)));
        common.extend(
            [user.desktop_dir(), user.document_dir(), user.download_dir()].into_iter().flatten().map(Into::into),
        );
    }
    let folder = place(folder);
    common.iter().any(|common| place(common).starts_with(&folder))
}

/// The canonical path of a file, or its absolute path if it does not exist.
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

/// Quotes a path or a name for a shell, for messages that suggest a command.
pub fn quoted(word: &str) -> String {
    (SYSTEM.quote)(word)
}

/// A relative path with `/` between its parts, which every system can read. Any other path is left as it is.
pub fn portable(path: &Path) -> String {
    let text = path.to_string_lossy();
    if path.is_relative() { text.replace(std::path::MAIN_SEPARATOR, "/") } else { text.into() }
}
