//! A jar or a zip, which may be inside another.

use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use zip::ZipArchive;

use crate::files::{self, has_extension};

/// The size limit for an archive inside another, and for all of a robot's shipped data.
const MAX_MEBIBYTES: u64 = 256;

trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

/// An open jar or zip, which may lie inside another.
pub struct JarArchive(ZipArchive<Box<dyn Seekable>>);

impl JarArchive {
    pub fn is_named(path: &Path) -> bool {
        has_extension(path, "jar") || has_extension(path, "zip")
    }

    /// Opens `file`, or the archive inside it that the names in `nesting` lead to.
    pub fn open(file: &Path, nesting: &[String]) -> io::Result<Self> {
        nesting.iter().try_fold(Self::of(File::open(file)?)?, |mut outer, name| outer.inner(name))
    }

    pub fn inner(&mut self, name: &str) -> io::Result<Self> {
        Self::of(Cursor::new(self.bytes(name)?))
    }

    fn of(reader: impl Seekable + 'static) -> io::Result<Self> {
        let archive = ZipArchive::new(Box::new(reader) as Box<dyn Seekable>);
        archive.map(Self).map_err(|error| io::Error::other(format!("this is not a jar: {error}")))
    }

    /// The names of the entries, in alphabetical order.
    pub fn names(&self) -> Vec<String> {
        self.0.file_names().map(String::from).sorted().collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.index_for_name(name).is_some()
    }

    pub fn entry(&mut self, name: &str) -> io::Result<impl Read> {
        Ok(self.0.by_name(name)?)
    }

    pub fn bytes(&mut self, name: &str) -> io::Result<Vec<u8>> {
        files::bytes_of(self.entry(name)?, MAX_MEBIBYTES)
    }

    /// Extracts the files under the archive's `folder` into the folder `to`.
    pub fn extract(&mut self, folder: &Path, to: &Path) -> io::Result<()> {
        let mut room = MAX_MEBIBYTES << 20;
        for index in 0..self.0.len() {
            let entry = self.0.by_index(index)?;
            let name = entry.enclosed_name().filter(|_| entry.is_file());
            // `enclosed_name` allows a `..` that stays in the archive, but that could still climb out of `folder`.
            let is_inside = |name: &PathBuf| name.iter().all(|part| part != "..");
            let Some(copy) = name.filter(is_inside).and_then(|name| Some(to.join(name.strip_prefix(folder).ok()?)))
            else {
                continue;
            };
            fs::create_dir_all(copy.parent().unwrap_or(to))?;
            let written = io::copy(&mut entry.take(room + 1), &mut File::create(copy)?)?;
            let too_much = || io::Error::other(format!("its data is larger than the limit of {MAX_MEBIBYTES} MiB"));
            room = room.checked_sub(written).ok_or_else(too_much)?;
        }
        Ok(())
    }
}
