//! Checks that a stored battle would go the same way today, by a list of fingerprints of the files that its bots read.
//!
//! The lists are long and much alike, so each is kept in the user's cache, and a record has only its hash as a name.

use std::collections::BTreeMap;
use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_64;

use crate::files::{self, InputError, InputFingerprints};

/// Decides whether stored battles can be reused, by whether the files that their bots read are unchanged.
#[derive(Default)]
pub struct ResultReuseChecker {
    agreed: InputFingerprints,
    /// Whether each stored list was accepted, by the list's name.
    judged: BTreeMap<String, bool>,
}

impl ResultReuseChecker {
    /// Adds the files that a battle read. Fails if an earlier battle read one of them with different contents.
    pub fn add(&mut self, inputs: InputFingerprints) -> Result<(), InputError> {
        if let Some(file) = self.agreed.disagreement(&inputs) {
            return Err(InputError::in_file(file, "this changed while the battles were being fought, so start again"));
        }
        self.agreed.merge(inputs);
        Ok(())
    }

    /// Whether the files in the stored list `name` are unchanged on disk.
    pub fn holds(&mut self, name: &str) -> bool {
        self.judge(name, |inputs| inputs.is_some_and(InputFingerprints::are_unchanged))
    }

    /// Whether the stored list `name` agrees with those accepted so far. A list that is not in the cache is accepted.
    pub fn agrees(&mut self, name: &str) -> bool {
        self.judge(name, |_| true)
    }

    fn judge(&mut self, name: &str, passes: impl FnOnce(Option<&InputFingerprints>) -> bool) -> bool {
        if let Some(verdict) = self.judged.get(name) {
            return *verdict;
        }
        let stored = file_of(name).and_then(|file| std::fs::read(file).ok()).filter(|bytes| name_of(bytes) == name);
        let inputs = stored.and_then(|bytes| InputFingerprints::from_bytes(&bytes));
        let verdict = passes(inputs.as_ref()) && self.add(inputs.unwrap_or_default()).is_ok();
        *self.judged.entry(name.into()).or_insert(verdict)
    }
}

/// Saves a list in the cache, and returns its name. If that fails, the only cost is that its battle is fought again.
pub fn store(inputs: &InputFingerprints) -> Option<String> {
    let bytes = inputs.to_bytes()?;
    let name = name_of(&bytes);
    let file = file_of(&name)?;
    (std::fs::read(&file).is_ok_and(|there| there == bytes) || files::save_own(&file, &bytes).is_ok()).then_some(name)
}

fn name_of(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

fn file_of(name: &str) -> Option<PathBuf> {
    let folders = files::own_folders().ok().filter(|_| u64::from_str_radix(name, 16).is_ok())?;
    Some(folders.cache.join("inputs").join(name))
}
