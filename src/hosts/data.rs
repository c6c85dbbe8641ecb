//! A bot's data folder: the one folder that its process can write to, and the files in it when a battle starts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::bot::SavedDataMode;
use crate::files::{self, FormatVersion, tree};

const MAX_MANIFEST_MEBIBYTES: u64 = 16;
/// The names of the data folder's copy and of the manifest's copy, inside a snapshot.
const FILES: &str = "files";
const MANIFEST: &str = "shipped.json";

/// Where a bot's saved data is kept, and where the data files that it came with are.
pub struct BotDataLocations {
    /// The bot's folder, relative to wavetank's data folder, as in `robots/sample.Walls`.
    pub name: PathBuf,
    /// The subfolders between `name` and the files, for a bot that expects its folder to have a certain path.
    pub inner: PathBuf,
    /// The folder of the files that the bot came with. It need not exist.
    pub shipped: PathBuf,
    /// The names of files and folders that are not copied.
    pub without: &'static [&'static str],
}

/// A data folder, ready for one battle.
pub struct BotDataFolder {
    pub path: PathBuf,
    /// The folder of the files that the bot came with.
    pub original: PathBuf,
    /// The temporary folder that holds `path`, or `None` if the data is kept after the battle.
    scratch: Option<TempDir>,
}

/// Each shipped file's hash when it was last copied. It tells a newly shipped file from one that the bot saved.
#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    format: FormatVersion<1>,
    files: BTreeMap<String, String>,
}

impl BotDataLocations {
    /// The folder in which the bot's files are kept from battle to battle.
    pub fn lasting_folder(&self) -> io::Result<PathBuf> {
        Ok(files::own_folders()?.data.join(&self.name).join(&self.inner).components().collect())
    }

    pub fn open(&self, data_mode: &SavedDataMode) -> io::Result<BotDataFolder> {
        let (snapshot, lasts) = match data_mode {
            SavedDataMode::Fresh => return self.scratch_copy(&self.shipped),
            SavedDataMode::Lasting(snapshot) => (snapshot.as_ref(), true),
            SavedDataMode::Again(snapshot) => (Some(snapshot), false),
        };
        let (folder, own) = (self.lasting_folder()?, files::own_folders()?.data);
        let manifest = own.join("shipped").join(&self.name).with_added_extension("json");
        let note_how_it_is = |copy: &Path| {
            tree::copy(&folder, &copy.join(FILES), self.without)?;
            manifest.exists().then(|| fs::copy(&manifest, copy.join(MANIFEST))).transpose().map(drop)
        };
        let snapshot = snapshot.map(|snapshot| snapshot.of(&folder, note_how_it_is)).transpose()?;
        if let Some(snapshot) = snapshot.filter(|_| !lasts) {
            let data = self.scratch_copy(&snapshot.join(FILES))?;
            return self.copy_shipped_files(&data.path, Manifest::read(&snapshot.join(MANIFEST))?, None).map(|_| data);
        }

        // A battle can have the same bot twice, and both copies use this folder.
        static COPY_LOCK: Mutex<()> = Mutex::new(());
        let _alone = COPY_LOCK.lock().unwrap_or_else(PoisonError::into_inner);
        let aside = own.join("replaced").join(&self.name);
        let copied = self.copy_shipped_files(&folder, Manifest::read(&manifest)?, Some(&aside))?;
        files::save_own(&manifest, &serde_json::to_vec_pretty(&copied)?).map_err(io::Error::other)?;
        Ok(BotDataFolder { path: files::place(&folder), original: self.shipped.clone(), scratch: None })
    }

    /// For a bot that keeps its data among its own files. Only a battle that keeps its data runs in the real folder.
    pub fn open_in_place(&self, data_mode: &SavedDataMode) -> io::Result<BotDataFolder> {
        let copy = |copy: &Path| tree::copy(&self.shipped, copy, self.without);
        match data_mode {
            SavedDataMode::Fresh => self.scratch_copy(&self.shipped),
            SavedDataMode::Lasting(snapshot) => {
                snapshot.iter().try_for_each(|snapshot| snapshot.of(&self.shipped, copy).map(drop))?;
                Ok(BotDataFolder { path: self.shipped.clone(), original: self.shipped.clone(), scratch: None })
            }
            SavedDataMode::Again(snapshot) => {
                let data = self.scratch_copy(&snapshot.of(&self.shipped, copy)?)?;
                let mut code = tree::list(&self.shipped, self.without)?.into_iter().filter(|file| files::is_code(file));
                code.try_for_each(|file| tree::copy_entry(&self.shipped, &data.path, &file)).map(|()| data)
            }
        }
    }

    fn scratch_copy(&self, of: &Path) -> io::Result<BotDataFolder> {
        let scratch = TempDir::new()?;
        let path: PathBuf = files::place(scratch.path()).join(&self.inner).components().collect();
        tree::copy(of, &path, self.without)?;
        Ok(BotDataFolder { path, original: self.shipped.clone(), scratch: Some(scratch) })
    }

    /// Updates the shipped files in `folder`. Any file that the bot saved under one of their names is moved to `aside`.
    ///
    /// With no `earlier` manifest, shipped files cannot be told from saved ones, so every existing file stays.
    fn copy_shipped_files(
        &self,
        folder: &Path,
        earlier: Option<Manifest>,
        aside: Option<&Path>,
    ) -> io::Result<Manifest> {
        let hash = |path: &Path| tree::hash_of_entry(path).map(|hash| format!("{hash:016x}"));
        let mut shipped = Vec::new();
        for file in tree::list(&self.shipped, self.without)? {
            shipped.push((file.to_string_lossy().into_owned(), hash(&self.shipped.join(&file))?, file));
        }
        let files = shipped.iter().map(|(name, hash, _)| (name.clone(), hash.clone()));
        let now = Manifest { format: FormatVersion::CURRENT, files: files.collect() };

        fs::create_dir_all(folder)?;
        for (name, copied) in earlier.iter().flat_map(|earlier| &earlier.files) {
            if !now.files.contains_key(name) && hash(&folder.join(name)).is_ok_and(|there| there == *copied) {
                fs::remove_file(folder.join(name))?;
            }
        }
        for (name, new, file) in shipped {
            if let Ok(there) = hash(&folder.join(&file)) {
                let Some(copied) = earlier.as_ref().map(|earlier| earlier.files.get(&name)) else { continue };
                if there == new || copied == Some(&new) {
                    continue;
                }
                if let Some(aside) = aside.filter(|_| copied != Some(&there)) {
                    let kept = files::numbered(&aside.join(&file));
                    fs::create_dir_all(kept.parent().unwrap_or(aside))?;
                    fs::rename(folder.join(&file), kept)?;
                }
            }
            tree::copy_entry(&self.shipped, folder, &file)?;
        }
        Ok(now)
    }
}

impl BotDataFolder {
    /// Makes a temporary data folder hold just the files that the bot came with. Data that is kept is refused.
    pub fn restore(&self) -> io::Result<()> {
        self.scratch.as_ref().ok_or(io::ErrorKind::Unsupported)?;
        tree::empty(&self.path).and_then(|()| tree::copy(&self.original, &self.path, &[]))
    }

    /// The temporary folder to remove after the battle, or `None` if the data is kept.
    pub fn scratch(&self) -> Option<&Path> {
        self.scratch.as_ref().map(TempDir::path)
    }
}

impl Manifest {
    fn read(path: &Path) -> io::Result<Option<Self>> {
        let parse = |text: String| serde_json::from_str(&text).map_err(|error| files::InputError::in_file(path, error));
        let manifest = path.exists().then(|| files::read_text(path, MAX_MANIFEST_MEBIBYTES).and_then(parse));
        manifest.transpose().map_err(io::Error::other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Copies `shipped` into `kept`, and returns what is then in `kept` and what was moved aside.
    fn after_copying(shipped: &[(&str, &str)], kept: &[(&str, &str)], earlier: Option<Manifest>) -> [String; 2] {
        let home = TempDir::new().unwrap();
        let [from, to, aside] = ["shipped", "kept", "aside"].map(|name| home.path().join(name));
        for (folder, files) in [(&from, shipped), (&to, kept)] {
            files.iter().for_each(|(name, text)| files::save_own(&folder.join(name), text.as_bytes()).unwrap());
        }
        let source = BotDataLocations { name: "bot".into(), inner: "".into(), shipped: from, without: &[] };
        source.copy_shipped_files(&to, earlier, Some(&aside)).unwrap();
        [to, aside].map(|folder| {
            let show =
                |name: PathBuf| format!("{}={} ", name.display(), fs::read_to_string(folder.join(&name)).unwrap());
            tree::list(&folder, &[]).unwrap().into_iter().map(show).collect()
        })
    }

    /// A manifest that lists `a`, `b`, `c` and `d`, each of which held "old".
    fn format_1() -> Option<Manifest> {
        Manifest::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1/shipped.json")).unwrap()
    }

    #[test]
    fn a_new_build_s_files_replace_the_old_and_what_the_program_saved_is_never_lost() {
        let shipped = [("a", "new"), ("b", "new"), ("c", "old")];
        let kept = [("a", "old"), ("b", "learned"), ("c", "learned"), ("d", "old"), ("e", "learned")];
        assert_eq!(after_copying(&shipped, &kept, format_1()), ["a=new b=new c=learned e=learned ", "b-1=learned "]);
    }

    #[test]
    fn a_folder_with_no_manifest_keeps_all_that_it_has() {
        assert_eq!(after_copying(&[("a", "new"), ("b", "new")], &[("a", "learned")], None), ["a=learned b=new ", ""]);
    }
}
