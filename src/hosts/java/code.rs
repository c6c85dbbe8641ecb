//! Where a robot's classes are, and its files.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3Default;
use zip::ZipArchive;

use super::{Installation, toolchain};
use crate::files::{self, has_extension};

const MAX_SOURCE_MEBIBYTES: u64 = 1;

/// A robot's folder is searched for its code no further than this many entries.
const MOST_ENTRIES: usize = 20_000;

#[derive(Clone, Debug)]
pub struct Code {
    /// As in `sample.Walls`.
    pub class: String,
    pub version: Option<String>,
    /// Its jar, or its main `.class` or `.java` file.
    pub file: PathBuf,
    /// Robocode makes an empty data file on being asked for one, except for robots older than its 1.8.2.
    pub makes_data_files: bool,
}

impl Code {
    pub fn call_sign(&self) -> String {
        self.version.as_ref().map_or_else(|| self.class.clone(), |version| format!("{} {version}", self.class))
    }

    fn is_jar(&self) -> bool {
        has_extension(&self.file, "jar")
    }

    fn folder(&self) -> &Path {
        self.file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    /// The folders that its package stands for.
    fn package(&self) -> PathBuf {
        self.class.rsplit_once('.').map(|(package, _)| package.split('.').collect()).unwrap_or_default()
    }

    /// The folder that its package starts in, unless the file has been taken out of that.
    pub fn root(&self) -> Option<PathBuf> {
        let (folder, package) = (dunce::canonicalize(self.folder()).ok()?, self.package());
        folder.ancestors().nth(package.iter().count()).filter(|_| folder.ends_with(&package)).map(PathBuf::from)
    }

    /// Its jar; or the files of its own kind in its outermost package, or else beside it, and in the packages they name.
    fn files(&self) -> Vec<PathBuf> {
        if self.is_jar() {
            return vec![self.file.clone()];
        }
        let root = self.root();
        let package = root.as_ref().zip(self.package().iter().next()).map(|(root, outermost)| root.join(outermost));
        let listing = root.into_iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
        let mut others = listing.filter(|path| path.is_dir() && Some(path) != package.as_ref()).sorted().collect_vec();
        let mut files = self.code_in(package.map_or_else(|| WalkDir::new(self.folder()).max_depth(1), WalkDir::new));
        let mut searched = 0;
        while let Some(file) = files.get(searched).filter(|_| !others.is_empty()) {
            let bytes = fs::read(file).unwrap_or_default();
            let code = String::from_utf8_lossy(&bytes);
            // A source puts a dot after a package's name, and a class file a slash.
            let is_named =
                |other: &mut PathBuf| [".", "/"].iter().any(|mark| code.contains(&(files::name_of(other) + mark)));
            files.extend(others.extract_if(.., is_named).flat_map(|other| self.code_in(WalkDir::new(other))));
            searched += 1;
        }
        files
    }

    fn code_in(&self, walk: WalkDir) -> Vec<PathBuf> {
        let entries = walk.sort_by_file_name().into_iter().take(MOST_ENTRIES).flatten();
        let kind = self.file.extension().unwrap_or_default().to_string_lossy();
        entries.map(|entry| entry.into_path()).filter(|path| has_extension(path, &kind)).collect()
    }

    pub fn digest(&self) -> io::Result<u64> {
        let mut digest = Xxh3Default::new();
        digest.update(self.class.as_bytes());
        for file in self.files() {
            io::copy(&mut File::open(file)?, &mut digest)?;
        }
        Ok(digest.digest())
    }

    /// What a JVM needs to find it, as it is on disk now. Sources are compiled if they have changed.
    pub fn class_path(&self, robocode: &Installation) -> Result<Vec<PathBuf>, String> {
        let worded = |error: io::Error| format!("{}: {error}", self.file.display());
        let (file, root) = (dunce::canonicalize(&self.file).map_err(worded)?, self.root());
        let built = |fill: &dyn Fn(&Path) -> Result<(), String>| {
            toolchain::built("robot", self.digest().map_err(worded)?, fill)
        };
        let first = if self.is_jar() {
            return Ok(vec![file]);
        } else if has_extension(&file, "java") {
            Some(built(&|out| self.compile(&robocode.jar()?, out))?)
        } else if root.is_none() {
            Some(built(&|out| copy_all(&self.files(), &out.join(self.package())).map_err(worded))?)
        } else {
            None
        };
        Ok(first.into_iter().chain(root).collect())
    }

    /// Its package's sources go by way of copies, since `javac` refuses a byte-order mark or a stray Latin-1 letter.
    fn compile(&self, robocode: &Path, out: &Path) -> Result<(), String> {
        let copies = tempfile::tempdir().map_err(|error| error.to_string())?;
        let package = copies.path().join(self.package());
        let copy_of = |file: &Path| package.join(file.file_name().unwrap_or_default()).with_extension("java");
        let folder = self.file.parent().unwrap_or(Path::new(""));
        let beside = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        for file in beside.filter(|file| has_extension(file, "java")) {
            let text = files::read_text(&file, MAX_SOURCE_MEBIBYTES).map_err(|error| error.0)?;
            fs::create_dir_all(&package)
                .and_then(|()| fs::write(copy_of(&file), text))
                .map_err(|error| error.to_string())?;
        }
        let root = self.root();
        let paths: Vec<_> = [robocode, copies.path()].into_iter().chain(root.as_deref()).collect();
        let [copied, real] = [&*package, folder].map(|folder| folder.join("").display().to_string());
        toolchain::compile([copy_of(&self.file)], &paths, out, &[]).map_err(|error| error.replace(&copied, &real))
    }

    /// The folder in which its data files last from battle to battle.
    pub fn data_folder(&self) -> Result<PathBuf, String> {
        let name = self.call_sign().replace(|char: char| !char.is_alphanumeric() && char != '.', "_");
        Ok(toolchain::folders()?.data_dir().join("robots").join(name))
    }

    /// Makes a data folder, with the files that the robot came with unless it has them already.
    pub fn furnish(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        if !self.is_jar() {
            let own = self.file.with_extension("data").read_dir().into_iter().flatten().flatten();
            return copy_all(&own.map(|entry| entry.path()).filter(|path| path.is_file()).collect::<Vec<_>>(), folder);
        }
        let (mut jar, own) = (ZipArchive::new(File::open(&self.file)?)?, self.class.replace('.', "/") + ".data");
        for index in 0..jar.len() {
            let mut entry = jar.by_index(index)?;
            let name = entry.enclosed_name().filter(|name| entry.is_file() && name.parent() == Some(Path::new(&own)));
            if let Some(mut copy) = name.and_then(|name| File::create_new(folder.join(name.file_name()?)).ok()) {
                io::copy(&mut entry, &mut copy)?;
            }
        }
        Ok(())
    }
}

/// Replaces nothing.
fn copy_all(files: &[PathBuf], folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let copies = files.iter().filter_map(|file| Some((file, folder.join(file.file_name()?))));
    copies.filter(|(_, copy)| !copy.exists()).try_for_each(|(file, copy)| fs::copy(file, copy).map(drop))
}
