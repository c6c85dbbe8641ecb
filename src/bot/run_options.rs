//! Options for running a battle, such as what happens to the files that bots save.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::TempDir;

use super::WarmProcesses;

/// How a battle is run: whether anyone watches it, and what becomes of the files that bots save.
#[derive(Clone, Debug, Default)]
pub struct BattleRunOptions {
    /// Someone will look at the battle's frames.
    pub observed: bool,
    /// Each bot's turns are timed.
    pub timed: bool,
    /// Java robots' waves are looked for in their memory. The battle must be observed.
    pub reads_waves: bool,
    /// A Java robot that overruns Robocode's time for a turn skips turns, as it does there.
    pub skips_turns: bool,
    pub data: SavedDataMode,
    /// Where bots' processes wait between battles. It is only for unobserved battles with fresh data.
    pub warm: Option<WarmProcesses>,
}

/// Which data files a bot's process starts a battle with, and whether what it writes is kept.
#[derive(Clone, Debug, Default)]
pub enum SavedDataMode {
    /// The bot starts with only the files that it came with, and what it writes is dropped.
    #[default]
    Fresh,
    /// The bot starts with its saved files, and what it writes is kept. A snapshot copies them first, for a re-run.
    Lasting(Option<BotDataSnapshot>),
    /// The bot starts with the files that it had when this battle was first played, and what it writes is dropped.
    Again(BotDataSnapshot),
}

/// Copies of bots' data folders, as they were when a battle was first played. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct BotDataSnapshot(Arc<Mutex<BTreeMap<PathBuf, TempDir>>>);

impl BotDataSnapshot {
    /// The path of a folder's copy. The first call for a folder makes the copy, with `fill`.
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
