//! What a battle is being fought for, which decides what becomes of the files that programs keep.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::TempDir;

/// How a battle is run: whether anyone watches it, and what becomes of the files that bots save.
#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    /// Its frames will be looked at.
    pub observed: bool,
    pub data: SavedDataMode,
}

/// Which data files a program starts a battle with, and whether what it writes lasts.
#[derive(Clone, Debug, Default)]
pub enum SavedDataMode {
    /// Only those that it came with, and nothing lasts.
    #[default]
    Fresh,
    /// Those that it has saved, and what it writes lasts. A battle that may be played again notes how they were.
    Lasting(Option<DataSnapshot>),
    /// Those that it had when this battle was first played, and nothing lasts.
    Again(DataSnapshot),
}

/// Copies of programs' data folders, as they were when a battle was first played. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct DataSnapshot(Arc<Mutex<BTreeMap<PathBuf, TempDir>>>);

impl DataSnapshot {
    /// Where the copy of a folder is. The first to ask makes it, with `fill`.
    pub fn of(&self, folder: &Path, fill: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<PathBuf> {
        let mut copies = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !copies.contains_key(folder) {
            let copy = TempDir::new()?;
            fill(copy.path())?;
            copies.insert(folder.into(), copy);
        }
        Ok(copies[folder].path().into())
    }
}
