//! Holding a confined bot's data folder to its quota, which writing several files at once can overshoot.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use itertools::Itertools;
use walkdir::WalkDir;

use crate::files::tree;

/// Files' times come from a coarser clock than ours.
const CLOCK_LAG: Duration = Duration::from_millis(100);

/// The most that a data folder may hold, from the moment that its bot starts.
pub struct DataQuota {
    folder: PathBuf,
    /// The quota, or the folder's size at the start if it was over that already.
    most_bytes: u64,
    started: SystemTime,
}

impl DataQuota {
    pub fn new(folder: &Path, bytes: u64) -> Self {
        Self {
            folder: folder.into(),
            most_bytes: bytes.max(tree::size(folder)),
            started: SystemTime::now() - CLOCK_LAG,
        }
    }

    pub fn excess(&self) -> u64 {
        tree::size(&self.folder).saturating_sub(self.most_bytes)
    }

    /// Truncates the newest files until the folder fits. The bot must have ended.
    pub fn cut_back(&self) {
        let mut excess @ 1.. = self.excess() else { return };
        let files = WalkDir::new(&self.folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        let written = files.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.into_path())));
        for (_, path) in written.filter(|(time, _)| *time >= self.started).sorted().rev() {
            if excess > 0
                && let Ok(file) = File::options().write(true).open(path)
            {
                let length = file.metadata().map_or(0, |file| file.len());
                let _ = file.set_len(length.saturating_sub(excess));
                excess = excess.saturating_sub(length);
            }
        }
    }
}
