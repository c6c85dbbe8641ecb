//! Saving files safely. One rule covers every file whose path the user chooses.
//!
//! A save replaces only a file of the same kind that wavetank wrote. If the old file cannot be made again, it is kept
//! beside the new one under a numbered name.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{InputError, has_extension, place, tree};

/// How much of a file's start is read to recognise its kind.
const OPENING_BYTES: u64 = 4096;
/// wavetank reads files with these extensions as bots, battles or results, so other output must not use them.
const RESERVED: [&str; 11] =
    ["ron", "situation", "luau", "lua", "java", "class", "jar", "team", "battle", "py", "jsonl"];

/// A kind of file that wavetank writes.
#[derive(Clone, Copy)]
pub struct OutputFileKind {
    /// The kind's name for messages, with its article, as in "a replay".
    pub name: &'static str,
    pub extension: &'static str,
    /// Whether a file that starts with these bytes is one that wavetank wrote.
    pub is_ours: fn(&[u8]) -> bool,
    /// Whether such a file holds work that cannot be done again.
    pub is_precious: fn(&Path) -> bool,
}

/// Where a file was saved, and where the file that it replaced was kept.
#[derive(Debug)]
pub struct SavedAndBackupPaths {
    path: PathBuf,
    pub earlier: Option<PathBuf>,
}

impl std::fmt::Display for SavedAndBackupPaths {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}", self.path.display())?;
        self.earlier.iter().try_for_each(|earlier| write!(formatter, " (the earlier one is now {})", earlier.display()))
    }
}

impl OutputFileKind {
    /// Checks that a file could be saved at `path`, so that a command can fail before it does its work.
    pub fn check(&self, path: &Path) -> Result<(), InputError> {
        draft(&place(path)).and_then(|_| self.check_can_replace(path)).map_err(|error| cannot_save(path, &error))
    }

    pub fn save(&self, path: &Path, bytes: &[u8]) -> Result<SavedAndBackupPaths, InputError> {
        self.save_with(path, |file| file.write_all(bytes))
    }

    /// As [`Self::save`], for output that is too large to hold in memory.
    pub fn save_with(
        &self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<SavedAndBackupPaths, InputError> {
        let mut earlier = None;
        let keep_the_earlier = |draft: &Path| {
            self.check_can_replace(path)?;
            let is_other = || tree::hash_of(path).ok() != tree::hash_of(draft).ok();
            if path.metadata().is_ok_and(|old| old.len() > 0) && (self.is_precious)(path) && is_other() {
                earlier = Some(copy_aside(path)?);
            }
            Ok(())
        };
        replace(path, write, keep_the_earlier)?;
        Ok(SavedAndBackupPaths { path: path.into(), earlier })
    }

    fn check_can_replace(&self, path: &Path) -> io::Result<()> {
        let refuse = |why: String| Err(io::Error::other(why + "; choose another name"));
        let mut opening = Vec::new();
        match File::open(path) {
            Ok(file) if file.metadata()?.permissions().readonly() => return refuse("it is read-only".into()),
            Ok(file) => drop(file.take(OPENING_BYTES).read_to_end(&mut opening)?),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        let reserved = RESERVED.into_iter().find(|kind| *kind != self.extension && has_extension(path, kind));
        match reserved {
            _ if (self.is_ours)(&opening) => Ok(()),
            _ if !opening.is_empty() => refuse(format!("it exists, and is not {} that wavetank wrote", self.name)),
            Some(extension) => refuse(format!("`.{extension}` is for bots, battles or results, not {}", self.name)),
            None => Ok(()),
        }
    }
}

/// Saves one of wavetank's internal files, such as its settings, whose path the user does not choose.
pub fn save_own(path: &Path, bytes: &[u8]) -> Result<(), InputError> {
    path.parent().map(fs::create_dir_all).transpose().map_err(|error| cannot_save(path, &error))?;
    replace(path, |file| file.write_all(bytes), |_| Ok(()))
}

/// Saves a file that must not exist yet.
pub fn save_new(path: &Path, bytes: &[u8]) -> Result<(), InputError> {
    let saved = draft(path).and_then(|mut draft| {
        draft.write_all(bytes)?;
        Ok(draft.persist_noclobber(path)?)
    });
    saved.map(drop).map_err(|error| cannot_save(path, &error))
}

/// Writes a temporary file and renames it, so that a failure leaves the old file whole.
fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    before_renaming: impl FnOnce(&Path) -> io::Result<()>,
) -> Result<(), InputError> {
    // If the path is a symbolic link, its target is replaced and the link stays.
    let target = place(path);
    let saved = draft(&target).and_then(|mut draft| {
        write(&mut draft)?;
        draft.as_file().sync_all()?;
        before_renaming(draft.path())?;
        Ok(draft.persist(&target)?)
    });
    saved.map(drop).map_err(|error| cannot_save(path, &error))
}

/// Copies `duel.replay` to `duel-1.replay`, or to the first such name that is free.
fn copy_aside(path: &Path) -> io::Result<PathBuf> {
    let aside = numbered(path);
    let mut copy = File::create_new(&aside)?;
    io::copy(&mut File::open(path)?, &mut copy).and_then(|_| copy.sync_all()).map(|()| aside)
}

/// The first of `name-1.ext`, `name-2.ext` and so on that does not exist.
pub fn numbered(path: &Path) -> PathBuf {
    let with_number = |number: u64| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
    };
    (1..).map(with_number).find(|free| free.symlink_metadata().is_err()).expect("the numbers never end")
}

fn draft(path: &Path) -> io::Result<NamedTempFile> {
    if path.exists() && !path.is_file() {
        return Err(io::Error::other(if path.is_dir() { "is a directory" } else { "is not an ordinary file" }));
    }
    let folder = path.parent().unwrap_or(path);
    // `create_new` gives the file the usual permissions, where `tempfile` would let only its owner read it.
    tempfile::Builder::new().make_in(folder, |path| File::create_new(path))
}

pub fn cannot_save(path: &Path, error: &io::Error) -> InputError {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "there is no such folder".into(),
        io::ErrorKind::Other => error.to_string(),
        kind => kind.to_string(),
    };
    InputError::in_file(path, format!("cannot be saved: {cause}"))
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    const NOTE: OutputFileKind = OutputFileKind {
        name: "a note",
        extension: "note",
        is_ours: |bytes| bytes.starts_with(b"#"),
        is_precious: |_| true,
    };

    fn contents(folder: &TempDir) -> Vec<(String, String)> {
        let read = |name: PathBuf| (name.display().to_string(), fs::read_to_string(folder.path().join(name)).unwrap());
        tree::list(folder.path(), &[]).unwrap().into_iter().map(read).collect()
    }

    #[test]
    fn each_earlier_result_that_differs_is_kept_under_a_number() {
        let folder = TempDir::new().unwrap();
        for text in ["#1", "#2", "#2", "#3"] {
            NOTE.save(&folder.path().join("a.b.note"), text.as_bytes()).unwrap();
        }
        let expected = [("a.b-1.note", "#1"), ("a.b-2.note", "#2"), ("a.b.note", "#3")];
        assert_eq!(contents(&folder), expected.map(|(name, text)| (name.into(), text.into())));
    }

    #[test]
    fn a_failed_save_or_a_file_that_appears_meanwhile_leaves_that_file_whole() {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("a.note");
        let late = NOTE.save_with(&path, |_| fs::write(&path, "theirs"));
        assert!(late.err().unwrap().to_string().contains("is not a note that wavetank wrote"));
        fs::write(&path, "#ours").unwrap();
        let full = NOTE.save_with(&path, |out| out.write_all(b"half").and(Err(io::ErrorKind::StorageFull.into())));
        assert!(full.err().unwrap().to_string().contains("cannot be saved"));
        assert_eq!(contents(&folder), [("a.note".into(), "#ours".into())]);
    }

    #[test]
    #[cfg(unix)]
    fn saving_writes_through_a_link_and_replaces_no_special_file() {
        let folder = TempDir::new().unwrap();
        let [file, link, socket] = ["file", "link", "socket"].map(|name| folder.path().join(name));
        fs::write(&file, "#old").unwrap();
        crate::system::link(&file, &link).unwrap();
        NOTE.save(&link, b"#new").unwrap();
        assert!(link.is_symlink() && fs::read(&file).unwrap() == b"#new");
        let _listener = std::os::unix::net::UnixListener::bind(&socket).unwrap();
        assert!(NOTE.save(&socket, b"#new").err().unwrap().to_string().contains("not an ordinary file"));
    }
}
