//! A bot's or a team's folder, read as the official booter reads it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Deserialize;
use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::Xxh3Default;

use crate::files::{self, BadInput};
use crate::hosts::reports::printable;

const MAX_MEBIBYTES: u64 = 1;
const MAX_NAME_CHARS: usize = 60;
const MAX_DESCRIPTION_CHARS: usize = 300;
/// Only so much of each file goes into the digest.
const DIGESTED_BYTES: u64 = 16 << 20;
const MAX_DIGESTED_ENTRIES: usize = 10_000;
/// Other files may be what the bot has written.
const CODE: [&str; 12] = ["py", "java", "kt", "class", "jar", "cs", "csproj", "ts", "js", "sh", "bat", "cmd"];
/// Folders that a language's tools fill.
const BUILT: [&str; 4] = ["node_modules", "obj", "venv", ".venv"];
/// The files that show a folder to be a bot's, if they are named after it. A Java source could be a package's.
const OWN_KINDS: [&str; 4] = ["json", "py", "sh", "csproj"];
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

pub struct Folder {
    pub path: PathBuf,
    /// The folder's own name, which its files are called after.
    stem: String,
    about: About,
}

#[derive(Clone)]
pub struct Team {
    name: String,
    version: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object with the bot's name, version and authors")]
struct About {
    name: Option<String>,
    version: Option<String>,
    authors: Option<Vec<String>>,
    description: Option<String>,
    homepage: Option<String>,
    country_codes: Option<Vec<String>>,
    game_types: Option<Vec<String>>,
    platform: Option<String>,
    programming_lang: Option<String>,
    initial_position: Option<String>,
    base: Option<String>,
    team_members: Option<Vec<String>>,
}

impl Folder {
    /// The folder that a path means, if it is one or is a file such as `Name/Name.json` in one.
    pub fn at(path: &Path) -> Option<&Path> {
        let is_named_after_it = || files::place(path).parent().and_then(Path::file_name) == path.file_stem();
        let is_of_a_kind = OWN_KINDS.into_iter().any(|kind| files::has_extension(path, kind));
        let is_its_file = is_of_a_kind && path.is_file() && is_named_after_it();
        path.is_dir().then_some(path).or(path.parent().filter(|_| is_its_file))
    }

    /// Whether a file shows its folder to be meant for a bot's, even one that was renamed without its files.
    pub fn is_marked_by(file: &Path) -> bool {
        let has_code = || CODE.into_iter().any(|kind| file.with_extension(kind).is_file());
        Self::at(file).is_some() || (files::has_extension(file, "json") && has_code())
    }

    pub fn read(folder: &Path) -> Result<Self, BadInput> {
        let path =
            dunce::canonicalize(Path::new(".").join(folder)).map_err(|error| BadInput::in_file(folder, error))?;
        let stem = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let about = match files::find(folder, &stem, "json") {
            None => About::default(),
            Some(file) => json5::from_str(&files::read_text(&file, MAX_MEBIBYTES)?)
                .map_err(|error| BadInput::in_file(&file, error))?,
        };
        let read = Self { path, stem, about };
        if read.members().is_none() && read.command().is_none() {
            let stem = &read.stem;
            let wanted = format!("{stem}.sh, {stem}.py, {stem}.java or {stem}.csproj, or a team's {stem}.json");
            return Err(BadInput::in_file(folder, format!("as a Tank Royale bot, this folder needs {wanted}")));
        }
        Ok(read)
    }

    pub fn name(&self) -> String {
        printable(self.about.name.as_ref().unwrap_or(&self.stem), MAX_NAME_CHARS)
    }

    pub fn description(&self) -> String {
        let (kind, authors) = (if self.members().is_some() { "team" } else { "bot" }, self.authors());
        let about = self.about.description.as_deref().unwrap_or_default();
        printable(&format!("A Tank Royale {kind} by {authors}. {about}"), MAX_DESCRIPTION_CHARS)
    }

    /// If it is a team, the names of the folders beside it that are its members.
    pub fn members(&self) -> Option<&[String]> {
        self.about.team_members.as_deref()
    }

    pub fn as_team(&self) -> Team {
        Team { name: self.name(), version: self.version() }
    }

    fn version(&self) -> String {
        self.about.version.clone().unwrap_or("0.0.1".into())
    }

    fn authors(&self) -> String {
        self.about.authors.as_ref().map_or("unknown".into(), |authors| authors.join(", "))
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.path
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .filter(|path| path.is_file())
            .sorted()
    }

    /// Of its code, and of its own JSON and program.
    pub fn digest(&self) -> u64 {
        let own = [self.path.join(&self.stem), self.path.join(format!("{}.json", self.stem))];
        let counts = |file: &PathBuf| own.contains(file) || CODE.iter().any(|kind| files::has_extension(file, kind));
        let walk = WalkDir::new(&self.path).min_depth(1).sort_by_file_name().into_iter();
        let entries = walk.filter_entry(|entry| BUILT.iter().all(|built| entry.file_name() != *built)).flatten();
        let paths = entries.take(MAX_DIGESTED_ENTRIES).map(DirEntry::into_path).filter(|path| path.is_file());
        let mut hash = Xxh3Default::new();
        for file in paths.filter(counts).flat_map(File::open) {
            let _ = io::copy(&mut file.take(DIGESTED_BYTES), &mut hash);
        }
        hash.digest()
    }

    /// The program that starts it, and its arguments.
    pub fn command(&self) -> Option<Vec<OsString>> {
        let (stem, base) = (&self.stem, self.about.base.as_ref().unwrap_or(&self.stem));
        let with = |words: &[&str], stem: &str, extension: &str| {
            let file = files::find(&self.path, stem, extension)?;
            Some(words.iter().map(OsString::from).chain([file.into()]).collect())
        };
        let is_script = |file: &PathBuf| {
            let mut start = [0; 2];
            file.file_stem().is_some_and(|name| name == &**stem)
                && File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok_and(|()| start == *b"#!")
        };
        let own: &[_] = if cfg!(windows) {
            &["bat", "cmd"]
        } else if cfg!(target_os = "macos") {
            &["command"]
        } else {
            &[]
        };
        (own.iter().find_map(|extension| with(&[], stem, extension)))
            .or_else(|| with(&["bash"], stem, "sh"))
            .or_else(|| with(&[PYTHON], stem, "py"))
            .or_else(|| Some(self.path.join(stem)).filter(|file| file.is_file()).map(|file| vec![file.into()]))
            .or_else(|| self.files().find(is_script).map(|file| vec![file.into()]))
            .or_else(|| with(&["java", "-cp", "../lib/*"], base, "java"))
            .or_else(|| with(&["dotnet", "run", "-c", "Release", "--project"], base, "csproj"))
            .or_else(|| with(&[PYTHON], base, "py"))
    }

    /// What its client reads to learn who it is. A variable with no value must not be inherited.
    pub fn environment(&self, team: Option<(usize, &Team)>) -> Vec<(&'static str, Option<String>)> {
        let (about, listed) = (&self.about, |list: &Option<Vec<String>>| list.as_ref().map(|list| list.join(", ")));
        vec![
            ("BOT_BOOTED", Some("true".into())),
            ("BOT_NAME", Some(self.name())),
            ("BOT_VERSION", Some(self.version())),
            ("BOT_AUTHORS", Some(self.authors())),
            ("BOT_DESCRIPTION", about.description.clone()),
            ("BOT_HOMEPAGE", about.homepage.clone()),
            ("BOT_COUNTRY_CODES", listed(&about.country_codes)),
            ("BOT_GAME_TYPES", listed(&about.game_types)),
            ("BOT_PLATFORM", about.platform.clone()),
            ("BOT_PROG_LANG", about.programming_lang.clone()),
            ("BOT_INITIAL_POS", about.initial_position.clone()),
            ("TEAM_ID", team.map(|(id, _)| id.to_string())),
            ("TEAM_NAME", team.map(|(_, team)| team.name.clone())),
            ("TEAM_VERSION", team.map(|(_, team)| team.version.clone())),
        ]
    }
}
