//! What a confined bot may do. Each operating system enforces this in its own way.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::runtime;
use crate::files::{self, ObservedInputAspect};
use crate::hosts::data::BotDataFolder;

/// What a kind of bot may do, beyond reading its language's runtime and using its data and temporary folders.
#[derive(Default)]
pub struct SandboxPermissions {
    /// Files and folders that it may read.
    pub read: Vec<PathBuf>,
    /// Folders in which it may read code, and nothing else.
    pub code: Vec<PathBuf>,
    /// Folders inside `code` that it may not read at all.
    pub hidden: Vec<PathBuf>,
    /// Its home folder, if that is not its temporary folder.
    pub home: Option<PathBuf>,
    /// Folders that we made in place of the user's, each paired with the user's folder.
    pub stand_ins: Vec<(PathBuf, PathBuf)>,
    /// The local port to which it may connect.
    pub link: Option<u16>,
    /// The local port on which it may listen for a debugger.
    pub debugger: Option<u16>,
    pub limits: ResourceLimits,
}

/// The most memory, threads and disk that a bot's processes can use between them.
#[derive(Clone, Copy, Default)]
pub struct ResourceLimits {
    pub memory_mebibytes: u64,
    pub threads: u64,
    /// The size limit for the data folder, and for each temporary file.
    pub quota_bytes: u64,
}

/// All that one confined bot may do. The symbolic links in its paths have been resolved.
pub struct SandboxPolicy {
    pub runtime: Vec<PathBuf>,
    pub grants: SandboxPermissions,
    pub data: PathBuf,
    pub scratch: PathBuf,
}

/// Why a bot may read a file.
#[derive(Clone, Copy, PartialEq)]
pub enum ReadAllowedReason {
    Runtime,
    /// The file is one of the bot's own.
    Own,
    /// The file is code near the bot's own files, or a folder that may hold such code.
    Borrowed,
}

impl SandboxPolicy {
    pub fn new(mut grants: SandboxPermissions, program: &Path, data: &BotDataFolder, scratch: PathBuf) -> Self {
        let real =
            |paths: Vec<PathBuf>| paths.iter().filter_map(|path| dunce::canonicalize(path).ok()).unique().collect_vec();
        let (installed, searched): (Vec<_>, Vec<_>) =
            runtime::searched().partition(|path| runtime::holds_packages(path));
        let program = Some(program).filter(|program| !program.starts_with(&data.path));
        let runtime = real([runtime::readable(program), installed].concat());
        [grants.read, grants.code] = [grants.read, [grants.code, searched].concat()].map(real);
        for paths in [&mut grants.read, &mut grants.code] {
            paths.retain(|path| path.is_file() || !files::is_common_folder(path));
        }
        grants.stand_ins.insert(0, (data.path.clone(), data.original.clone()));
        Self { runtime, grants, data: data.path.clone(), scratch }
    }

    /// The writable folder that contains the resolved path `real`, if there is one.
    pub fn writable_folder(&self, real: &Path) -> Option<&Path> {
        [&*self.data, &self.scratch].into_iter().find(|folder| real.starts_with(folder))
    }

    pub fn right_to_read(&self, real: &Path, is_folder: bool) -> Option<ReadAllowedReason> {
        let is_in = |folders: &[PathBuf]| folders.iter().any(|folder| real.starts_with(folder));
        let is_visible = |inside: &Path| inside.iter().all(|name| !name.as_encoded_bytes().starts_with(b"."));
        let is_near = || self.grants.code.iter().any(|folder| real.strip_prefix(folder).is_ok_and(is_visible));
        if self.writable_folder(real).is_some() || is_in(&self.grants.read) {
            Some(ReadAllowedReason::Own)
        } else if is_in(&self.runtime) {
            Some(ReadAllowedReason::Runtime)
        } else {
            ((is_folder || files::is_code(real)) && is_near() && !is_in(&self.grants.hidden))
                .then_some(ReadAllowedReason::Borrowed)
        }
    }

    /// Maps a path in one of our stand-in folders back to the user's own path.
    pub fn original(&self, path: &Path) -> PathBuf {
        let original = |(ours, theirs): &(PathBuf, PathBuf)| Some(theirs.join(path.strip_prefix(ours).ok()?));
        self.grants.stand_ins.iter().find_map(original).unwrap_or_else(|| path.into())
    }
}

impl ReadAllowedReason {
    /// What a bot depends on once it has opened a file or a folder.
    pub fn input_kind(self, is_folder: bool) -> ObservedInputAspect {
        match self {
            Self::Runtime => ObservedInputAspect::Stamp,
            Self::Borrowed if is_folder => ObservedInputAspect::Modules,
            Self::Own | Self::Borrowed => ObservedInputAspect::Content,
        }
    }
}
