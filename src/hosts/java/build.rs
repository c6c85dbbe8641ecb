//! Making a robot's code ready for a JVM: unpacking it, or compiling it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use itertools::Itertools;
use xxhash_rust::xxh3::Xxh3Default;

use super::project::JavaProject;
use super::resettable::{self, RobotClasses};
use super::{JarArchive, JavaError, RobocodeInstallation, RobotLocation, java_text, toolchain};
use crate::files::{self, has_extension, tree};
use crate::hosts::digest_of;

/// A Java robot's class path and data, ready for a JVM.
pub struct CompiledRobot {
    pub class_path: Vec<PathBuf>,
    /// The files and folders that belong wholly to the robot or its libraries, which the sandbox lets it read.
    pub own: Vec<PathBuf>,
    /// The folder of the data files that the robot came with. It need not exist.
    pub shipped_data: PathBuf,
    pub sources: Vec<PathBuf>,
    /// A hash of the robot's code, its libraries and its shipped data.
    pub digest: u64,
    /// The robot's classes, rewritten so that one JVM can fight many battles, unless they do not allow that.
    pub resettable_jar: Option<PathBuf>,
    /// The entries and the class files of the class path that `digest` covers.
    digested: Vec<PathBuf>,
}

impl CompiledRobot {
    pub fn of(code: &RobotLocation, robocode: &RobocodeInstallation) -> Result<Self, JavaError> {
        let mut built =
            if JarArchive::is_named(&code.file) { Self::of_archive(code) } else { Self::of_loose(code, robocode) }?;
        let libraries = robocode.libraries.iter().map(|library| files::place(library)).collect_vec();
        let data = tree::list(&built.shipped_data, &[])?;
        let data = data.into_iter().map(|name| (built.shipped_data.join(&name), name));
        built.digest ^= digest(data.chain(unnamed(&libraries)))?.rotate_left(1);
        built.own.extend(libraries.iter().cloned());
        built.digested.extend(libraries.iter().cloned());
        built.class_path.extend(libraries);
        built.resettable_jar = built.make_resettable(&code.class)?;
        Ok(built)
    }

    /// If the robot is not resettable, its folder in the cache has the reason and no jar.
    fn make_resettable(&self, class: &str) -> Result<Option<PathBuf>, JavaError> {
        const JAR: &str = "robot.jar";
        let key = digest_of((self.digest, &self.class_path, resettable::REWRITER));
        let folder = toolchain::cached("resettable", key, |out| {
            let mut jars: Vec<_> = self.class_path.iter().map(|entry| JarArchive::open(entry, &[]).ok()).collect();
            let classes = RobotClasses::reached_from(class, |name| self.find_class(name, &mut jars));
            Ok(match classes.and_then(|classes| classes.rewritten()) {
                Ok(classes) => resettable::write_jar(&classes, fs::File::create(out.join(JAR))?),
                Err(why) => fs::write(out.join("why-not"), why.to_string()),
            }?)
        })?;
        Ok(Some(folder.join(JAR)).filter(|jar| jar.is_file()))
    }

    /// The class file that a JVM would find first. `jars` has each entry of the class path that is an archive.
    fn find_class(&self, name: &str, jars: &mut [Option<JarArchive>]) -> io::Result<Option<Vec<u8>>> {
        for (entry, jar) in self.class_path.iter().zip(jars) {
            let file = entry.join(name);
            if let Some(jar) = jar.as_mut().filter(|jar| jar.has(name)) {
                return jar.bytes(name).map(Some);
            } else if file.is_file() {
                let is_own = self.digested.iter().any(|own| file.starts_with(own)) && files::place(&file) == file;
                return if is_own {
                    fs::read(file).map(Some)
                } else {
                    Err(io::Error::other(format!("it borrows {name}")))
                };
            }
        }
        Ok(None)
    }

    fn of_archive(code: &RobotLocation) -> Result<Self, JavaError> {
        let file = files::place(&code.file);
        let place = [&*code.nesting, std::slice::from_ref(&code.class)].concat().iter().collect();
        let digest = digest([(file.clone(), place)])?;
        let unpack = |out: &Path| {
            if let Some((own, outer)) = code.nesting.split_last() {
                fs::write(out.join("robot.jar"), JarArchive::open(&file, outer)?.bytes(own)?)?;
            }
            let data = code.class.replace('.', "/") + ".data";
            JarArchive::open(&file, &code.nesting)?.extract(Path::new(&data), &out.join("data"))
        };
        let unpacked = toolchain::cached("jar", digest, |out| Ok(unpack(out)?))?;
        let jar = if code.nesting.is_empty() { file } else { unpacked.join("robot.jar") };
        let (class_path, own, shipped_data) = (vec![jar.clone()], vec![jar], unpacked.join("data"));
        Ok(Self {
            class_path,
            digested: own.clone(),
            own,
            shipped_data,
            sources: Vec::new(),
            digest,
            resettable_jar: None,
        })
    }

    fn of_loose(code: &RobotLocation, robocode: &RobocodeInstallation) -> Result<Self, JavaError> {
        let is_source = has_extension(&code.file, "java");
        let JavaProject { roots, mut own, libraries } =
            code.root().map(|root| JavaProject::around(&root, is_source)).unwrap_or_default();
        let files = code.files(&roots);
        let digest =
            digest(files.iter().cloned().chain(unnamed(&libraries)).chain([("".into(), code.class.clone().into())]))?;
        let made = if is_source {
            let given = robocode.libraries.iter().map(|library| files::place(library));
            let uses = robocode.jars()?.into_iter().chain(libraries.iter().cloned()).chain(given).collect_vec();
            let key = digest ^ self::digest(unnamed(&uses))?.rotate_left(1) ^ super::jdk::version()?;
            Some(toolchain::cached("robot", key, |out| compile(code, &files, &[uses, roots.clone()].concat(), out))?)
        } else if roots.is_empty() {
            let copy = |out: &Path, (file, name): &(PathBuf, PathBuf)| {
                fs::create_dir_all(out.join(code.package())).and_then(|()| fs::copy(file, out.join(name))).map(drop)
            };
            let copy_all = |out: &Path| Ok(files.iter().try_for_each(|file| copy(out, file))?);
            Some(toolchain::cached("robot", digest, copy_all)?)
        } else {
            None
        };
        own.extend(roots.iter().filter_map(|root| code.outermost_in(root)).filter(|package| !package.is_symlink()));
        let classes = files.iter().map(|(file, _)| file).filter(|file| made.is_none() && !file.is_symlink());
        own.extend(classes.chain(&made).cloned());
        let shipped_data = code.folder().join(files::name_of(&code.file) + ".data");
        Ok(Self {
            resettable_jar: None,
            digested: files.iter().map(|(file, _)| file).chain(&made).cloned().collect(),
            class_path: made.into_iter().chain(roots).chain(libraries).collect(),
            own,
            // A symbolic link is ignored, since it could lead to any of the user's folders.
            shipped_data: if shipped_data.is_symlink() { PathBuf::new() } else { shipped_data },
            sources: files.into_iter().map(|(file, _)| file).filter(|_| is_source).collect(),
            digest,
        })
    }
}

/// Pairs each file with an empty name, so that `digest` hashes only its contents.
fn unnamed(files: &[PathBuf]) -> impl Iterator<Item = (PathBuf, PathBuf)> {
    files.iter().map(|file| (file.clone(), PathBuf::new()))
}

/// A hash of some files' contents, and of the name that is paired with each.
fn digest(files: impl IntoIterator<Item = (PathBuf, PathBuf)>) -> Result<u64, JavaError> {
    let mut digest = Xxh3Default::new();
    for (file, name) in files {
        let contents = if file.is_file() { tree::hash_of(&file) } else { Ok(0) };
        digest.update(&contents.map_err(JavaError::at(&file))?.to_le_bytes());
        digest.update(name.as_os_str().as_encoded_bytes());
    }
    Ok(digest.digest())
}

/// Compiles all of the `sources`, as an IDE does, since a robot may load a class by its name. As in an IDE, an error in
/// a source that the robot does not use is ignored.
///
/// `javac` is given UTF-8 copies of the sources, since it refuses a byte-order mark or a stray Latin-1 letter.
fn compile(
    code: &RobotLocation,
    sources: &[(PathBuf, PathBuf)],
    uses: &[PathBuf],
    out: &Path,
) -> Result<(), JavaError> {
    let (copies, main) = (tempfile::tempdir()?, code.folder().join(code.file.file_name().unwrap_or_default()));
    let copy_of = |(file, name): &(PathBuf, PathBuf)| {
        let copy = copies.path().join(name).with_extension("java");
        let text = java_text::read(file).map_err(io::Error::other)?;
        copy.parent().map(fs::create_dir_all).transpose().and_then(|_| fs::write(&copy, text)).map(|()| copy)
    };
    let mut copied = Vec::new();
    for source in sources.iter().filter(|(_, name)| !name.ends_with("module-info.java")) {
        match copy_of(source) {
            Ok(copy) => copied.push((copy, &source.0)),
            Err(error) if source.0 == main => return Err(error.into()),
            Err(_) => {}
        }
    }
    let (path, mut wanted) = ([&[copies.path().into()], uses].concat(), copied.iter().collect_vec());
    loop {
        let errors = match toolchain::compile(wanted.iter().map(|(copy, _)| copy), &path, out, &[]) {
            Err(JavaError::Compile(errors)) => errors,
            other => return other,
        };
        let before = wanted.len();
        wanted.retain(|(copy, file)| **file == main || !errors.contains(&format!("{}:", copy.display())));
        if wanted.len() == before {
            let with_real_name = |errors: String, (copy, file): &(PathBuf, &PathBuf)| {
                errors.replace(&*copy.to_string_lossy(), &file.to_string_lossy())
            };
            return Err(JavaError::Compile(copied.iter().fold(errors, with_real_name)));
        }
    }
}
