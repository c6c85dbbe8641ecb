//! Fingerprints of what a bot's process read while it ran, which can be checked against the disk later.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{has_extension, tree};

/// A larger file is fingerprinted by its size and times, since it would be slow to hash for every battle.
const MOST_HASHED_BYTES: u64 = 16 << 20;
const CODE_EXTENSIONS: &str = "py pyc so sh java kt class jar cs csproj props dll js mjs cjs ts mts";
/// The files that Node.js and .NET look for in the folders above a project.
const PROJECT_FILES: [&str; 3] = ["package.json", "tsconfig.json", "nuget.config"];

/// Whether a file's name shows it to be code, and not a document or data.
pub fn is_code(path: &Path) -> bool {
    CODE_EXTENSIONS.split(' ').any(|extension| has_extension(path, extension))
        || path.file_name().is_some_and(|name| PROJECT_FILES.iter().any(|known| name.eq_ignore_ascii_case(known)))
}

/// Which aspect of a file, or of the environment, a bot's process depended on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ObservedInputAspect {
    /// Whether a file exists, and its size.
    Presence,
    /// A file's size and times, which are enough for the files that a package manager installed.
    Stamp,
    /// A file's bytes, or the names in a folder.
    Content,
    /// The names of the subfolders and the code files in a folder.
    Modules,
    /// Which executable a command's name finds on the `PATH`.
    Command,
    Variable,
}

/// A fingerprint of each thing that was read, as it was when it was first read.
#[derive(Clone, Debug, Default)]
pub struct InputFingerprints(BTreeMap<(PathBuf, ObservedInputAspect), u64>);

impl InputFingerprints {
    pub fn note(&mut self, name: PathBuf, aspect: ObservedInputAspect) {
        self.0.entry((name, aspect)).or_insert_with_key(|(name, aspect)| fingerprint(name, *aspect));
    }

    pub fn merge(&mut self, other: Self) {
        for (input, seen) in other.0 {
            self.0.entry(input).or_insert(seen);
        }
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Whether every fingerprint still matches the disk and the environment.
    pub fn are_unchanged(&self) -> bool {
        self.0.iter().all(|((name, aspect), seen)| fingerprint(name, *aspect) == *seen)
    }

    /// A file whose contents both sets fingerprint, and which changed between the two readings.
    pub fn disagreement(&self, other: &Self) -> Option<&Path> {
        let differing = self.0.iter().filter(|(input, seen)| other.0.get(input).is_some_and(|too| too != *seen));
        let mut read =
            differing.filter(|((_, aspect), _)| *aspect == ObservedInputAspect::Content).map(|((path, _), _)| &**path);
        read.find(|path| !path.is_dir())
    }

    /// `None` if a file's name is not Unicode.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        rmp_serde::to_vec(&self.0).ok()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        rmp_serde::from_slice(bytes).ok().map(Self)
    }
}

impl FromIterator<Self> for InputFingerprints {
    fn from_iter<T: IntoIterator<Item = Self>>(each: T) -> Self {
        each.into_iter().fold(Self::default(), |mut all, one| {
            all.merge(one);
            all
        })
    }
}

fn fingerprint(name: &Path, aspect: ObservedInputAspect) -> u64 {
    let names = |counts: fn(&Path) -> bool| {
        let listed = name.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        listed.filter(|path| counts(path)).sorted().collect_vec()
    };
    let described = match (aspect, fs::metadata(name)) {
        (ObservedInputAspect::Command, _) => format!("{:?}", which::which(name).ok()),
        (ObservedInputAspect::Variable, _) => format!("{:?}", std::env::var_os::<&OsStr>(name.as_ref())),
        (_, Err(_)) => "missing".into(),
        (ObservedInputAspect::Presence, Ok(found)) => format!("{:?}", found.is_file().then_some(found.len())),
        (ObservedInputAspect::Modules, Ok(_)) => format!("{:?}", names(|path| path.is_dir() || is_code(path))),
        (_, Ok(found)) if found.is_dir() => format!("{:?}", names(|_| true)),
        (ObservedInputAspect::Content, Ok(found)) if found.is_file() && found.len() <= MOST_HASHED_BYTES => {
            format!("{:?}", tree::hash_of(name).ok())
        }
        (_, Ok(found)) => stamp(&found),
    };
    xxh3_64(described.as_bytes())
}

fn stamp(file: &Metadata) -> String {
    format!("{} {:?} {:?}", file.len(), file.modified().ok(), file.created().ok())
}
