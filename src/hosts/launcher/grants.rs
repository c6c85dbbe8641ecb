//! What a confined program may do. Each system enforces this in its own way.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::runtime;
use crate::files::{self, InputKind};
use crate::hosts::data::DataFolder;

/// What a kind of bot may do, beyond reading its runtime and using its data folder and its temporary one.
#[derive(Default)]
pub struct SandboxPermissions {
    /// Files and folders that it may read.
    pub read: Vec<PathBuf>,
    /// Folders in which it may read code, and nothing else.
    pub code: Vec<PathBuf>,
    /// Folders among those that it may not read at all.
    pub hidden: Vec<PathBuf>,
    /// Its home, if that is not its temporary folder.
    pub home: Option<PathBuf>,
    /// Folders of ours that stand in for the user's, each with the one that it stands for.
    pub stand_ins: Vec<(PathBuf, PathBuf)>,
    /// The port of this machine to which it may connect.
    pub link: Option<u16>,
    /// The port of this machine on which it may wait for a debugger.
    pub debugger: Option<u16>,
    pub limits: ResourceLimits,
}

/// The most memory, threads and disk that a bot's processes can use between them.
#[derive(Clone, Copy, Default)]
pub struct ResourceLimits {
    pub memory_mebibytes: u64,
    pub threads: u64,
    /// For its data folder, and for each of its temporary files.
    pub quota_bytes: u64,
}

/// All that one program may do. Every path in it is free of links.
pub struct SandboxPolicy {
    pub runtime: Vec<PathBuf>,
    pub grants: SandboxPermissions,
    pub data: PathBuf,
    pub scratch: PathBuf,
}

/// Why a program may read a file.
#[derive(Clone, Copy, PartialEq)]
pub enum ReadPermission {
    Runtime,
    /// It is one of its own.
    Own,
    /// It is code that lies near its own, or a folder that may hold such.
    Borrowed,
}

impl SandboxPolicy {
    pub fn new(mut grants: SandboxPermissions, program: &Path, data: &DataFolder, scratch: PathBuf) -> Self {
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

    /// The folder that it may write to, of which `real` is part.
    pub fn writable_folder(&self, real: &Path) -> Option<&Path> {
        [&*self.data, &self.scratch].into_iter().find(|folder| real.starts_with(folder))
    }

    pub fn right_to_read(&self, real: &Path, is_folder: bool) -> Option<ReadPermission> {
        let is_in = |folders: &[PathBuf]| folders.iter().any(|folder| real.starts_with(folder));
        let is_visible = |inside: &Path| inside.iter().all(|name| !name.as_encoded_bytes().starts_with(b"."));
        let is_near = || self.grants.code.iter().any(|folder| real.strip_prefix(folder).is_ok_and(is_visible));
        if self.writable_folder(real).is_some() || is_in(&self.grants.read) {
            Some(ReadPermission::Own)
        } else if is_in(&self.runtime) {
            Some(ReadPermission::Runtime)
        } else {
            ((is_folder || files::is_code(real)) && is_near() && !is_in(&self.grants.hidden))
                .then_some(ReadPermission::Borrowed)
        }
    }

    /// The user's name for a path that the program used.
    pub fn original(&self, path: &Path) -> PathBuf {
        let original = |(ours, theirs): &(PathBuf, PathBuf)| Some(theirs.join(path.strip_prefix(ours).ok()?));
        self.grants.stand_ins.iter().find_map(original).unwrap_or_else(|| path.into())
    }
}

impl ReadPermission {
    /// What a program learns by opening a file or a folder.
    pub fn input_kind(self, is_folder: bool) -> InputKind {
        match self {
            Self::Runtime => InputKind::Stamp,
            Self::Borrowed if is_folder => InputKind::Modules,
            Self::Own | Self::Borrowed => InputKind::Content,
        }
    }
}
