//! Finding out what robots and teams a file holds, without running any of them.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::class::{self, JavaClassFile};
use crate::files::{self, InputError, has_extension, name_of};
use crate::hosts::java::java_text::{self, JavaProperties};
use crate::hosts::java::{JarArchive, RobotLocation};

/// The deepest nesting of archives within archives.
const MAX_NESTING: usize = 3;
const MOST_INNER_ARCHIVES: usize = 1000;
/// The first version of Robocode whose `getDataFile` creates a missing file.
const MAKES_DATA_FILES_SINCE: [u32; 3] = [1, 8, 2];

/// A Java robot or team that has been found on disk, and not yet loaded.
#[derive(Clone, Debug)]
pub struct RobotOrTeam {
    /// A class name, with no version.
    pub name: String,
    pub version: Option<String>,
    pub description: String,
    pub file: PathBuf,
    pub kind: RobotOrTeamContent,
}

/// A robot's code, or a team's members.
#[derive(Clone, Debug)]
pub enum RobotOrTeamContent {
    Robot(RobotLocation),
    /// The members' names, and the [nesting](RobotLocation::nesting) of the team's own archive.
    Team {
        members: Vec<String>,
        nesting: Vec<String>,
    },
}

impl RobotOrTeam {
    pub fn is_in(path: &Path) -> bool {
        JarArchive::is_named(path)
            || ["class", "java", "team"].into_iter().any(|extension| has_extension(path, extension))
    }

    /// The robot or team that a file means when it is given as a bot.
    pub fn read(path: &Path) -> Result<Self, InputError> {
        Self::choose(path, Self::all_in(path)?)
    }

    /// Chooses from a jar or a project: the item that `path` is named after, or else its team, or else its only robot.
    pub fn choose(path: &Path, mut items: Vec<Self>) -> Result<Self, InputError> {
        let is_named = |item: &Self| {
            name_of(path).strip_prefix(&item.name).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        items.sort_by_key(|item| (!is_named(item), matches!(item.kind, RobotOrTeamContent::Robot(_))));
        match &items[..] {
            [] => Err(InputError::in_file(path, "there is no robot in this jar")),
            [first, _, ..] if matches!(first.kind, RobotOrTeamContent::Robot(_)) && !is_named(first) => {
                let names = items.iter().map(|item| &item.name).join(", ");
                Err(InputError::in_file(
                    path,
                    format!("this has several robots: {names}. Put it in `bots`, and name one"),
                ))
            }
            _ => Ok(items.swap_remove(0)),
        }
    }

    pub fn all_in(path: &Path) -> Result<Vec<Self>, InputError> {
        let error = |cause: &dyn std::fmt::Display| InputError::in_file(path, cause.to_string());
        if JarArchive::is_named(path) {
            let mut room = MOST_INNER_ARCHIVES;
            let items = JarArchive::open(path, &[]).map(|mut archive| Self::packed(&mut archive, path, &[], &mut room));
            return items.map_err(|cause| error(&cause));
        }
        if has_extension(path, "team") {
            return Ok(vec![Self::loose_team(path, None)?]);
        }
        let class = if has_extension(path, "class") {
            let bytes = read_class(path).map_err(|cause| error(&cause))?;
            JavaClassFile::parse(&bytes).map_err(|cause| error(&cause))?.name.replace('/', ".")
        } else {
            class::package_in(&java_text::read(path)?).into_iter().chain([name_of(path)]).join(".")
        };
        Ok(vec![Self::robot(
            class,
            path,
            &[],
            &read_properties(&path.with_extension("properties")).unwrap_or_default(),
        )])
    }

    /// The robots and teams that one file adds to the index of `folder`.
    pub fn listed_in(path: &Path, folder: &Path) -> Vec<Self> {
        let is_described =
            || read_properties(&path.with_extension("properties")).is_ok_and(|about| describes_a_robot(&about));
        let is_robot = || {
            let class = JavaClassFile::parse(&read_class(path).ok()?).ok()?;
            let root = path.ancestors().nth(class.name.split('/').count())?;
            Some(class.is_robot(|name| read_class(&root.join(name)).ok()))
        };
        let is_listed = match path {
            _ if has_extension(path, "team") => return Self::loose_team(path, Some(folder)).into_iter().collect(),
            _ if has_extension(path, "java") => is_described(),
            _ if has_extension(path, "class") => is_described() || is_robot() == Some(true),
            _ => JarArchive::is_named(path),
        };
        if is_listed { Self::all_in(path).unwrap_or_default() } else { Vec::new() }
    }

    /// A robot that is not in a jar, in the first of some folders that has its package.
    pub fn loose(folders: &[PathBuf], name: &str) -> Option<Self> {
        let class = class_in(name).filter(|class| !class.contains(std::path::is_separator))?;
        let file = folders.iter().find_map(|folder| code_beside(&folder.join(folder_of(class))))?;
        Self::read(&file).ok().filter(|item| item.name == class)
    }

    /// Finds a robot's class in an archive, with or without a `.properties` file, and whatever its version.
    pub fn in_archive(file: &Path, nesting: &[String], name: &str) -> Option<Self> {
        let (class, mut archive) = (class_in(name)?, JarArchive::open(file, nesting).ok()?);
        let entry = class.replace('.', "/");
        let mut about = properties_in(&mut archive, &format!("{entry}.properties")).unwrap_or_default();
        // A team's jar may give its members' versions only in its list of them.
        if let Some((_, version)) = name.split_once(' ') {
            about.entry("robot.version".into()).or_insert(version.into());
        }
        archive.has(&format!("{entry}.class")).then(|| Self::robot(class.into(), file, nesting, &about))
    }

    /// Whether `name` is this robot's or team's name, with or without its version.
    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.full_name() == name
    }

    pub fn full_name(&self) -> String {
        std::iter::once(&self.name).chain(&self.version).join(" ")
    }

    pub fn is_packed(&self) -> bool {
        JarArchive::is_named(&self.file)
    }

    /// The robots and teams described in an archive and its inner archives, or else the robots among its classes.
    fn packed(archive: &mut JarArchive, file: &Path, nesting: &[String], room: &mut usize) -> Vec<Self> {
        let (names, mut items) = (archive.names(), Vec::new());
        for name in &names {
            if let Some(team) = name.strip_suffix(".team") {
                let team = team.split(' ').next().unwrap_or(team).replace('/', ".");
                items.extend(properties_in(archive, name).map(|about| Self::team(&team, file, nesting, &about)));
            } else if let Some(beside) = name.strip_suffix(".properties") {
                let Some(about) = properties_in(archive, name).filter(describes_a_robot) else { continue };
                // The author may have renamed the class without updating `robot.classname`.
                let classes = [beside.replace('/', ".")].into_iter().chain(about.get("robot.classname").cloned());
                let mut classes = classes.filter(|class| archive.has(&(class.replace('.', "/") + ".class")));
                items.extend(classes.next().map(|class| Self::robot(class, file, nesting, &about)));
            } else if JarArchive::is_named(Path::new(name)) && nesting.len() < MAX_NESTING && *room > 0 {
                let nesting = [nesting, std::slice::from_ref(name)].concat();
                *room -= 1;
                items
                    .extend(archive.inner(name).iter_mut().flat_map(|inner| Self::packed(inner, file, &nesting, room)));
            }
        }
        // Robocode's own jar, which a project may have among its libraries, is full of robots that do nothing.
        if items.is_empty() && !archive.has("robocode/Robot.class") {
            for name in names.iter().filter(|name| name.ends_with(".class") && !name.contains('$')) {
                let mut read = |name: &str| files::bytes_of(archive.entry(name).ok()?, class::MAX_MEBIBYTES).ok();
                let Some(class) = read(name).and_then(|bytes| JavaClassFile::parse(&bytes).ok()) else { continue };
                let robot = Self::robot(class.name.replace('/', "."), file, nesting, &JavaProperties::new());
                items.extend(class.is_robot(read).then_some(robot));
            }
        }
        items.into_iter().unique_by(Self::full_name).collect()
    }

    /// Reads a `.team` file. Its name is its path from the package root, which its members show, or else `folder`.
    fn loose_team(path: &Path, folder: Option<&Path>) -> Result<Self, InputError> {
        let about = read_properties(path)?;
        let list =
            about.get("team.members").ok_or_else(|| InputError::in_file(path, "a team's file needs `team.members`"))?;
        let (whole, folder, members) = (files::place(path), folder.map(files::place), names_in(list));
        let packages = members.iter().filter_map(|name| Some(folder_of(class_in(name)?.rsplit_once('.')?.0)));
        let own = whole.parent().unwrap_or(&whole);
        let among_them =
            packages.filter(|package| own.ends_with(package)).find_map(|it| own.ancestors().nth(it.iter().count()));
        let has_a_member = |root: &&Path| members.iter().any(|name| Self::loose(&[root.into()], name).is_some());
        let root = among_them.or_else(|| own.ancestors().find(has_a_member)).or(folder.as_deref());
        let package = root.and_then(|root| own.strip_prefix(root).ok());
        let name =
            package.into_iter().flatten().map(|part| part.to_string_lossy().into()).chain([name_of(path)]).join(".");
        Ok(Self::team(&name, path, &[], &about))
    }

    fn robot(class: String, file: &Path, nesting: &[String], about: &JavaProperties) -> Self {
        let numbers = |version: &String| version.split('.').map_while(|part| part.parse().ok()).collect_vec();
        let makes_data_files =
            about.get("robocode.version").is_none_or(|version| *numbers(version) >= MAKES_DATA_FILES_SINCE[..]);
        let (name, version) = (one_line(&class), about.get("robot.version").map(|version| one_line(version)));
        let code = RobotLocation {
            class,
            version: version.clone(),
            file: file.into(),
            nesting: nesting.into(),
            makes_data_files,
        };
        Self {
            name,
            version,
            description: describe("robot", about),
            file: file.into(),
            kind: RobotOrTeamContent::Robot(code),
        }
    }

    fn team(name: &str, file: &Path, nesting: &[String], about: &JavaProperties) -> Self {
        let members = about.get("team.members").map(|list| names_in(list)).unwrap_or_default();
        let (version, kind) = (
            about.get("team.version").map(|version| one_line(version)),
            RobotOrTeamContent::Team { members, nesting: nesting.into() },
        );
        Self { name: one_line(name), version, description: describe("team", about), file: file.into(), kind }
    }
}

/// The robots in a list such as `sample.Walls*, jk.mega.DrussGT 3.1.7`.
pub fn names_in(list: &str) -> Vec<String> {
    list.split(',').map(str::trim).filter(|name| !name.is_empty()).map(Into::into).collect()
}

/// A robot's name without its version and its star.
fn class_in(name: &str) -> Option<&str> {
    name.split([' ', '*']).next()
}

fn describes_a_robot(about: &JavaProperties) -> bool {
    about.keys().any(|key| key.starts_with("robot.") || key == "robocode.version")
}

fn folder_of(package: &str) -> PathBuf {
    package.split('.').collect()
}

fn code_beside(path: &Path) -> Option<PathBuf> {
    ["class", "java"].into_iter().find_map(|extension| files::find(path.parent()?, &name_of(path), extension))
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ").split_whitespace().join(" ")
}

fn describe(kind: &str, about: &JavaProperties) -> String {
    let [description, author] = ["description", "author.name"].map(|key| about.get(&format!("{kind}.{key}")));
    let author = author.map(|author| format!(" by {author}")).unwrap_or_default();
    one_line(&format!("A Java {kind}{author}. {}", description.map_or("", String::as_str)))
}

fn read_properties(path: &Path) -> Result<JavaProperties, InputError> {
    let properties = java_text::properties(&java_text::read(path)?);
    properties.map_err(|(line, cause)| InputError::on_line(path, line, cause))
}

fn properties_in(archive: &mut JarArchive, name: &str) -> Option<JavaProperties> {
    java_text::properties(&archive.entry(name).and_then(java_text::text_of).ok()?).ok()
}

fn read_class(path: &Path) -> io::Result<Vec<u8>> {
    files::bytes_of(File::open(path)?, class::MAX_MEBIBYTES)
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;
    use crate::tests::damaged;

    /// The class file of `public class my.Bot {}`, without its constructor.
    const CLASS: &[u8] =
        b"\xca\xfe\xba\xbe\0\0\0\x34\0\x05\x01\0\x06my/Bot\x07\0\x01\x01\0\x10java/lang/Object\x07\0\x03\
        \0\x21\0\x02\0\x04\0\0\0\0\0\0\0\0";

    #[test]
    fn a_damaged_jar_class_or_team_is_read_or_refused_by_name() {
        let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in [("my/Bot.properties", &b"robot.classname=my.Bot"[..]), ("my/Bot.class", CLASS)] {
            jar.start_file(name, SimpleFileOptions::default()).unwrap();
            jar.write_all(bytes).unwrap();
        }
        let (jar, team) =
            (jar.finish().unwrap().into_inner(), b"\xef\xbb\xbf# A pair\r\n\tteam.members = my.Bot, my.Bot\r\n");
        let home = tempfile::tempdir().unwrap();
        std::fs::create_dir(home.path().join("my")).unwrap();
        for (name, sound) in [("Bot.JAR", &jar[..]), ("Bot.CLASS", CLASS), ("Bot.TEAM", team)] {
            let path = home.path().join("my").join(name);
            let read = |bytes: &[u8]| {
                std::fs::write(&path, bytes).unwrap();
                RobotOrTeam::read(&path)
            };
            assert_eq!(read(sound).unwrap().name, "my.Bot");
            for why in damaged(sound, 200).filter_map(|bytes| Some(read(&bytes).err()?.to_string())) {
                assert!(why.contains(name), "{why}");
            }
        }
    }
}
