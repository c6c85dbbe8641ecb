//! Listing, hashing and copying whole folders. Symbolic links inside them are never followed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

const MAX_FILES: usize = 20_000;
const MAX_MEBIBYTES: u64 = 1024;

/// The files and links under a folder, as sorted relative paths. A missing folder has none.
///
/// Whatever has one of the names in `without` is left out, with all that is in it.
pub fn list(folder: &Path, without: &[&str]) -> io::Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let (mut files, mut bytes) = (Vec::new(), 0);
    for entry in walk.filter_entry(|entry| without.iter().all(|name| entry.file_name() != *name)).flatten() {
        if entry.file_type().is_file() || entry.file_type().is_symlink() {
            bytes += entry.metadata().map_or(0, |file| file.len());
            files.extend(entry.path().strip_prefix(folder).map(PathBuf::from));
        }
        if files.len() > MAX_FILES || bytes > MAX_MEBIBYTES << 20 {
            let (folder, limits) = (folder.display(), format!("{MAX_FILES} files and {MAX_MEBIBYTES} MiB"));
            return Err(io::Error::other(format!("{folder} holds more than the limit of {limits}")));
        }
    }
    Ok(files)
}

/// The bytes in all the files under a folder.
pub fn size(folder: &Path) -> u64 {
    let entries = WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    entries.filter_map(|entry| Some(entry.metadata().ok()?.len())).sum()
}

/// The hash of a file's bytes.
pub fn hash_of(file: &Path) -> io::Result<u64> {
    let mut hash = Xxh3Default::new();
    io::copy(&mut File::open(file)?, &mut hash).map(|_| hash.digest())
}

/// The hash of a file's bytes, or of the path that a symbolic link points to.
pub fn hash_of_entry(path: &Path) -> io::Result<u64> {
    path.read_link().map_or_else(|_| hash_of(path), |target| Ok(xxh3_64(target.as_os_str().as_encoded_bytes())))
}

/// Copies a file or a link to the same path under another folder, in place of whatever is there.
pub fn copy_entry(from: &Path, to: &Path, entry: &Path) -> io::Result<()> {
    let (original, copy) = (from.join(entry), to.join(entry));
    if entry.ancestors().skip(1).any(|folder| folder != "" && to.join(folder).is_symlink()) {
        return Err(io::Error::other(format!("{} is reached through a link", copy.display())));
    }
    let folder = copy.parent().unwrap_or(to);
    fs::create_dir_all(folder)?;
    let draft = tempfile::Builder::new().make_in(folder, |draft| match original.read_link() {
        Ok(target) => crate::system::link(&target, draft),
        Err(_) => fs::copy(&original, draft).map(drop),
    })?;
    Ok(draft.persist(copy)?)
}

pub fn copy(from: &Path, to: &Path, without: &[&str]) -> io::Result<()> {
    fs::create_dir_all(to)?;
    list(from, without)?.iter().try_for_each(|entry| copy_entry(from, to, entry))
}

/// Removes all that is in a folder, but not the folder.
pub fn empty(folder: &Path) -> io::Result<()> {
    fs::read_dir(folder)?.try_for_each(|entry| match entry? {
        entry if entry.file_type()?.is_dir() => fs::remove_dir_all(entry.path()),
        entry => fs::remove_file(entry.path()),
    })
}
