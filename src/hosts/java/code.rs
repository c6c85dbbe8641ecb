//! Where a robot's classes are.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;

use crate::files::{self, has_extension};

/// The most entries that are searched for code in one folder.
const MOST_ENTRIES: usize = 20_000;

/// Where a Java robot's code is: its file, and its class in that file.
#[derive(Clone, Debug)]
pub struct RobotLocation {
    /// The class's full name, as in `sample.Walls`.
    pub class: String,
    pub version: Option<String>,
    /// Its jar or zip, or its main `.class` or `.java` file.
    pub file: PathBuf,
    /// The names of the nested archives that lead from `file` to the robot's own jar, outermost first.
    pub nesting: Vec<String>,
    /// Whether `getDataFile` creates a missing file. Robocode does so except for robots built before its version 1.8.2.
    pub makes_data_files: bool,
}

impl RobotLocation {
    pub fn robocode_name(&self) -> String {
        self.version.as_ref().map_or_else(|| self.class.clone(), |version| format!("{} {version}", self.class))
    }

    /// The folder that its file is in.
    pub(super) fn folder(&self) -> PathBuf {
        files::place(&Path::new(".").join(self.file.parent().unwrap_or(Path::new(""))))
    }

    /// The robot's package as a relative path, such as `jk/mega`.
    pub(super) fn package(&self) -> PathBuf {
        self.class.rsplit_once('.').map(|(package, _)| package.split('.').collect()).unwrap_or_default()
    }

    /// The folder in which the package's path starts, or `None` if the file is not in its package's folders.
    pub(super) fn root(&self) -> Option<PathBuf> {
        let (folder, package) = (self.folder(), self.package());
        folder.ancestors().nth(package.iter().count()).filter(|_| folder.ends_with(&package)).map(PathBuf::from)
    }

    /// The folder of the robot's outermost package under `root`, such as `root/jk`.
    pub(super) fn outermost_in(&self, root: &Path) -> Option<PathBuf> {
        self.package().iter().next().map(|outermost| root.join(outermost))
    }

    /// The robot's sources or classes: those in its outermost package, or else beside it, and in packages they mention.
    ///
    /// Each file comes with its path from the root of the packages.
    pub(super) fn files(&self, roots: &[PathBuf]) -> Vec<(PathBuf, PathBuf)> {
        if roots.is_empty() {
            let folder = self.folder();
            let beside = self.code_in(&folder, WalkDir::new(&folder).max_depth(1));
            return beside.into_iter().map(|(file, name)| (file, self.package().join(name))).collect();
        }
        let (mut found, mut others) = (Vec::new(), Vec::new());
        for root in roots {
            let own = self.outermost_in(root);
            let folders = fs::read_dir(root).into_iter().flatten().flatten().map(|entry| entry.path()).sorted();
            others.extend(folders.filter(|path| path.is_dir() && Some(path) != own.as_ref()).map(|path| (root, path)));
            found.extend(self.code_in(root, own.map_or_else(|| WalkDir::new(root).max_depth(1), WalkDir::new)));
        }
        let mut searched = 0;
        while let Some((file, _)) = found.get(searched).filter(|_| !others.is_empty()) {
            let bytes = fs::read(file).unwrap_or_default();
            let code = String::from_utf8_lossy(&bytes);
            // A source puts a dot after a package's name, and a class file a slash.
            let is_named = |(_, other): &mut (_, PathBuf)| {
                let name = other.file_name().unwrap_or_default().to_string_lossy();
                !name.contains('.') && [".", "/"].iter().any(|mark| code.contains(&format!("{name}{mark}")))
            };
            found.extend(
                others.extract_if(.., is_named).flat_map(|(root, other)| self.code_in(root, WalkDir::new(other))),
            );
            searched += 1;
        }
        found
    }

    fn code_in(&self, root: &Path, walk: WalkDir) -> Vec<(PathBuf, PathBuf)> {
        let entries =
            walk.sort_by_file_name().into_iter().take(MOST_ENTRIES).flatten().map(walkdir::DirEntry::into_path);
        let kind = self.file.extension().unwrap_or_default().to_string_lossy();
        let code = entries.filter(|path| has_extension(path, &kind) && path.is_file());
        code.filter_map(|path| Some((path.clone(), path.strip_prefix(root).ok()?.into()))).collect()
    }
}
