//! Finding out what robots and teams a file holds, without running any of them.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use zip::ZipArchive;

use super::properties::{self, Properties};
use crate::files::name_of;
use crate::files::{self, BadInput, has_extension};
use crate::hosts::java::Code;

const MAX_MEBIBYTES: u64 = 1;
const MAX_CLASS_MEBIBYTES: u64 = 16;
/// The last Robocode that left a missing data file missing is older than this.
const MAKES_DATA_FILES_SINCE: [u32; 3] = [1, 8, 2];

#[derive(Clone, Debug)]
pub struct Item {
    /// A class name, with no version.
    pub name: String,
    pub version: Option<String>,
    pub description: String,
    pub file: PathBuf,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Robot(Code),
    /// Its members' names.
    Team(Vec<String>),
}

impl Item {
    pub fn is_in(path: &Path) -> bool {
        ["jar", "class", "java", "team"].into_iter().any(|extension| has_extension(path, extension))
    }

    /// What a file stands for as a BOT: in a jar, what that is named after, or else its team.
    pub fn read(path: &Path) -> Result<Self, BadInput> {
        let mut items = Self::all_in(path)?;
        let is_named = |item: &Self| {
            name_of(path).strip_prefix(&item.name).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        items.sort_by_key(|item| (!is_named(item), matches!(item.kind, Kind::Robot(_))));
        match &items[..] {
            [] => Err(BadInput::in_file(path, "there is no robot in this jar: it has no robot's `.properties` file")),
            [first, _, ..] if matches!(first.kind, Kind::Robot(_)) && !is_named(first) => {
                let names = items.iter().map(|item| &item.name).join(", ");
                Err(BadInput::in_file(
                    path,
                    format!("this jar has several robots: {names}. Put it in `bots`, and name one"),
                ))
            }
            _ => Ok(items.swap_remove(0)),
        }
    }

    pub fn all_in(path: &Path) -> Result<Vec<Self>, BadInput> {
        let error = |cause: &dyn std::fmt::Display| BadInput::in_file(path, cause);
        if has_extension(path, "jar") {
            return in_jar(path).map_err(|cause| error(&cause));
        }
        if has_extension(path, "team") {
            let about = read_properties(path)?;
            let members = about.get("team.members").ok_or_else(|| error(&"a team's file needs `team.members`"))?;
            // It lies in its package's folder, as its first member does.
            let package =
                members.split([',', ' ']).next().and_then(|class| class.rsplit_once('.')).map(|(package, _)| package);
            let package = package.filter(|package| {
                files::place(path).parent().is_some_and(|folder| folder.ends_with(folder_of(package)))
            });
            return Ok(vec![Self::team(package.into_iter().chain([&*name_of(path)]).join("."), path, &about)]);
        }
        let class = if has_extension(path, "class") {
            class_in(path).map_err(|cause| error(&cause))?
        } else {
            class_of_source(path)?
        };
        Ok(vec![Self::robot(class, path, &read_properties(&path.with_extension("properties")).unwrap_or_default())])
    }

    /// The robot that a `.properties` file in a folder of robots describes, if it is one's and its code is beside it.
    pub fn described_by(path: &Path) -> Option<Self> {
        let about = read_properties(path).ok()?;
        Some(Self::robot(about.get("robot.classname")?.clone(), &code_beside(path)?, &about))
    }

    /// A robot that is not in a jar, in the first of some folders that has its package.
    pub fn loose(folders: &[PathBuf], name: &str) -> Option<Self> {
        let class = name.split(' ').next().filter(|class| !class.contains(std::path::is_separator))?;
        let file = folders.iter().find_map(|folder| code_beside(&folder.join(folder_of(class))))?;
        Self::read(&file).ok().filter(|item| item.name == class)
    }

    /// By name, with a version or without. Of several versions, the first listed is meant.
    pub fn named<'a>(items: &'a [Self], name: &str) -> Option<&'a Self> {
        items.iter().find(|item| item.full_name() == name || item.name == name)
    }

    pub fn full_name(&self) -> String {
        std::iter::once(&self.name).chain(&self.version).join(" ")
    }

    fn robot(class: String, file: &Path, about: &Properties) -> Self {
        let numbers = |version: &String| version.split('.').map_while(|part| part.parse().ok()).collect_vec();
        let makes_data_files =
            about.get("robocode.version").is_none_or(|version| *numbers(version) >= MAKES_DATA_FILES_SINCE[..]);
        let (name, version) = (one_line(&class), about.get("robot.version").map(|version| one_line(version)));
        let code = Code { class, version: version.clone(), file: file.into(), makes_data_files };
        Self { name, version, description: describe("robot", about), file: file.into(), kind: Kind::Robot(code) }
    }

    fn team(name: String, file: &Path, about: &Properties) -> Self {
        let kind = Kind::Team(about.get("team.members").map(|list| properties::names(list)).unwrap_or_default());
        let version = about.get("team.version").map(|version| one_line(version));
        Self { name: one_line(&name), version, description: describe("team", about), file: file.into(), kind }
    }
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

fn describe(kind: &str, about: &Properties) -> String {
    let [description, author] = ["description", "author.name"].map(|key| about.get(&format!("{kind}.{key}")));
    let author = author.map(|author| format!(" by {author}")).unwrap_or_default();
    one_line(&format!("A Java {kind}{author}. {}", description.map_or("", String::as_str)))
}

fn read_properties(path: &Path) -> Result<Properties, BadInput> {
    let text = files::read_text(path, MAX_MEBIBYTES)?;
    properties::parse(&text).map_err(|(line, cause)| BadInput(format!("{}:{line}: {cause}", path.display())))
}

fn in_jar(path: &Path) -> Result<Vec<Item>, String> {
    let file = File::open(path).map_err(|error| error.to_string())?;
    let mut jar = ZipArchive::new(file).map_err(|error| format!("this is not a jar: {error}"))?;
    let is_wanted = |name: &&str| name.ends_with(".properties") || name.ends_with(".team");
    let mut items = Vec::new();
    for name in jar.file_names().filter(is_wanted).map(String::from).sorted().collect_vec() {
        let text = jar.by_name(&name).map_err(Into::into).and_then(|entry| files::text_of(entry, MAX_MEBIBYTES));
        let Some(about) = text.ok().and_then(|text| properties::parse(&text).ok()) else { continue };
        items.extend(match name.strip_suffix(".team") {
            Some(team) => Some(Item::team(team.replace('/', "."), path, &about)),
            None => about.get("robot.classname").map(|class| Item::robot(class.clone(), path, &about)),
        });
    }
    Ok(items)
}

fn class_in(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_CLASS_MEBIBYTES << 20).read_to_end(&mut bytes));
    read.map_err(|error| error.to_string())?;
    let class = cafebabe::parse_class_with_options(&bytes, cafebabe::ParseOptions::default().parse_bytecode(false));
    Ok(class.map_err(|error| format!("this is not a Java class: {error}"))?.this_class.replace('/', "."))
}

fn class_of_source(path: &Path) -> Result<String, BadInput> {
    let text = files::read_text(path, MAX_MEBIBYTES)?;
    let declaration = |line: &'_ str| {
        let rest = line.rsplit("*/").next()?.trim_start().strip_prefix("package")?.strip_prefix(char::is_whitespace)?;
        Some(rest.split_once(';')?.0.trim().to_string())
    };
    Ok(text.lines().find_map(declaration).into_iter().chain([name_of(path)]).join("."))
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;
    use crate::tests::damaged;

    /// That of `public class my.Bot {}`, less its constructor.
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
                Item::read(&path)
            };
            assert_eq!(read(sound).unwrap().name, "my.Bot");
            for BadInput(why) in damaged(sound, 200).filter_map(|bytes| read(&bytes).err()) {
                assert!(why.contains(name), "{why}");
            }
        }
    }
}
