//! The project that a robot's loose files are part of, as Eclipse, IntelliJ IDEA, Maven and Gradle lay one out.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::java_text;
use crate::files::{self, has_extension};

/// The folders in which projects keep their sources or classes, each with the other folders that go with it.
const LAYOUTS: [(&str, &[&str]); 8] = [
    ("src/main/java", &["src/main/resources"]),
    ("build/classes/java/main", &["build/classes/kotlin/main", "build/resources/main"]),
    ("build/classes/kotlin/main", &["build/classes/java/main", "build/resources/main"]),
    ("target/classes", &[]),
    ("src", &["resources"]),
    ("bin", &[]),
    ("classes", &[]),
    ("out", &[]),
];
/// IntelliJ IDEA's classes are in a folder below this, which is named after the module.
const IDEA_OUTPUT: &str = "out/production";
const LIBRARY_FOLDERS: [&str; 2] = ["lib", "libs"];

/// The folders and libraries of the IDE or build project that a robot's files are part of.
#[derive(Default)]
pub struct JavaProject {
    /// The source or class roots, where packages start. The one that holds the robot is first.
    pub roots: Vec<PathBuf>,
    /// The roots that are known to hold nothing but the project's code and resources.
    pub own: Vec<PathBuf>,
    /// Jars, and folders of classes.
    pub libraries: Vec<PathBuf>,
}

impl JavaProject {
    /// `root` is the folder where the robot's package starts. `of_sources` says whether the robot is a `.java` file.
    pub fn around(root: &Path, of_sources: bool) -> Self {
        let mut project = Self { roots: vec![root.into()], ..Self::default() };
        let folders = || root.ancestors().take(5).take_while(|folder| !files::is_common_folder(folder));
        let eclipse = folders().find_map(|folder| Some((folder, Self::of_eclipse(folder, root, of_sources)?)));
        let usual = folders().skip(1).find_map(|folder| {
            let inside = root.strip_prefix(folder).ok()?;
            let idea = (inside.parent() == Some(Path::new(IDEA_OUTPUT))).then_some(&[][..]);
            let others = LAYOUTS.iter().find(|(name, _)| inside == *name).map(|(_, others)| *others).or(idea)?;
            Some((folder, Self { roots: others.iter().map(|other| folder.join(other)).collect(), ..Self::default() }))
        });
        let mut homes = folders().take(2).collect_vec();
        if let Some((home, found)) = eclipse.or(usual) {
            project.roots.extend(found.roots.into_iter().filter(|other| other != root && other.is_dir()));
            project.own = project.roots.iter().filter(|root| files::place(root).starts_with(home)).cloned().collect();
            (project.libraries, homes) = (found.libraries, vec![home]);
        }
        let jars = homes.into_iter().flat_map(|home| LIBRARY_FOLDERS.map(|name| jars_in(&home.join(name)))).flatten();
        project.libraries = project.libraries.into_iter().chain(jars).filter(|path| path.exists()).unique().collect();
        project
    }

    /// The project that Eclipse's `.classpath` in `folder` describes, if it lists `root`.
    fn of_eclipse(folder: &Path, root: &Path, of_sources: bool) -> Option<Self> {
        let mut project = Self::default();
        for (kind, path) in class_path_entries(folder) {
            match (&*kind, path.strip_prefix('/').map(|inside| folder.with_file_name(inside))) {
                // A path that starts with a slash is relative to Eclipse's workspace, or else is absolute.
                ("lib", Some(in_workspace)) if in_workspace.exists() => project.libraries.push(in_workspace),
                ("lib", _) => project.libraries.push(folder.join(path)),
                ("src", Some(other)) => {
                    let wanted = if of_sources { "src" } else { "output" };
                    let its_own = class_path_entries(&other)
                        .into_iter()
                        .filter(|(kind, path)| kind == wanted && !path.starts_with('/'));
                    project.roots.extend(its_own.map(|(_, path)| other.join(path)));
                }
                ("src", None) if of_sources => project.roots.push(folder.join(path)),
                ("output", None) if !of_sources => project.roots.push(folder.join(path)),
                _ => {}
            }
        }
        project.roots.iter().any(|listed| listed == root).then_some(project)
    }
}

/// The kind and the path of each entry in a project's `.classpath`.
fn class_path_entries(project: &Path) -> Vec<(String, String)> {
    let text = java_text::read(&project.join(".classpath")).unwrap_or_default();
    let Ok(document) = roxmltree::Document::parse(&text) else { return Vec::new() };
    let entries = document.descendants().filter(|node| node.has_tag_name("classpathentry"));
    entries.filter_map(|entry| Some((entry.attribute("kind")?.into(), entry.attribute("path")?.into()))).collect()
}

/// The jars in a folder, in alphabetical order.
pub fn jars_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    entries.filter(|path| has_extension(path, "jar")).sorted().collect()
}
