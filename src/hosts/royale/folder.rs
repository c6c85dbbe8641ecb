//! A bot's or a team's folder, read as the official booter reads it.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Deserialize;
use xxhash_rust::xxh3::Xxh3Default;

use super::program::INSTALLED;
use crate::files::{self, InputError, has_extension, tree};
use crate::hosts::java;
use crate::hosts::reports::printable;
use crate::system::SYSTEM;

const MAX_MEBIBYTES: u64 = 1;
const MAX_NAME_CHARS: usize = 60;
const MAX_DESCRIPTION_CHARS: usize = 300;
/// The extensions of wavetank's own output, which a bot's digest skips. If the bot reads any, the access log has it.
const OUR_KINDS: [&str; 3] = ["jsonl", "html", "replay"];
/// The extensions of files that identify a bot. A `.java` file needs its JSON too, since it could be a Robocode robot.
const OWN_KINDS: [&str; 7] = ["json", "py", "sh", "cs", "csproj", "bat", "cmd"];
const PROJECT_KINDS: [&str; 3] = ["csproj", "fsproj", "vbproj"];

/// The folder of a Tank Royale bot or team, with what its JSON says.
pub struct RoyaleBotFolder {
    /// The folder's path as it was given, which may be a symbolic link. A team's members are beside it.
    pub path: PathBuf,
    /// The folder's path with symbolic links resolved.
    pub(super) real: PathBuf,
    /// The name of the bot's files without their extensions, which is usually the folder's name.
    pub(super) stem: String,
    about: About,
}

/// The name and the version of the team that a Tank Royale bot is in.
#[derive(Clone)]
pub struct RoyaleTeam {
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

impl RoyaleBotFolder {
    /// Whether a path could name a Tank Royale bot: it is a folder, or one of the files that identify a bot.
    pub fn could_be_at(path: &Path) -> bool {
        let is_java = has_extension(path, "java") && path.with_extension("json").is_file();
        path.is_dir() || (path.is_file() && (is_java || OWN_KINDS.into_iter().any(|kind| has_extension(path, kind))))
    }

    /// Whether a file shows that its folder is a Tank Royale bot's, even if the folder has been renamed.
    pub fn is_bot_folder_marker(file: &Path) -> bool {
        let folder = file.parent().unwrap_or(file);
        let is_named_after_it = folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case(files::name_of(file)));
        let uses_the_client = || files::read_text(file, MAX_MEBIBYTES).is_ok_and(|text| text.contains("tankroyale"));
        let is_a_start = || {
            Self::could_be_at(file) || file.extension().is_none() || (has_extension(file, "java") && uses_the_client())
        };
        (is_named_after_it && is_a_start()) || describes_code(file)
    }

    /// Reads a bot or a team from any path that [`Self::could_be_at`] accepts.
    pub fn read(named: &Path) -> Result<Self, InputError> {
        let whole =
            std::path::absolute(Path::new(".").join(named)).map_err(|error| InputError::in_file(named, error))?;
        let file = Some(&*whole).filter(|path| path.is_file());
        let folder = file.and_then(Path::parent).unwrap_or(&whole);
        let real = dunce::canonicalize(folder).map_err(|error| InputError::in_file(named, error))?;
        let path = folder
            .parent()
            .zip(folder.file_name())
            .map_or(real.clone(), |(above, name)| files::place(above).join(name));

        // If the folder was renamed, as a cloned repository may be, its only JSON with code beside it gives the stem.
        let only = files_in(&real).filter(|file| describes_code(file)).exactly_one().ok();
        let names = [&path, &real].map(|folder| folder.file_name());
        let stems = match file {
            Some(file) => vec![file.file_stem()],
            None => names.into_iter().chain([only.as_deref().and_then(Path::file_stem)]).collect(),
        };
        for stem in stems.into_iter().flatten().map(|stem| stem.to_string_lossy().into_owned()) {
            let about = match file_called(&real, &stem, "json") {
                None => About::default(),
                Some(file) => json5::from_str(&files::read_text(&file, MAX_MEBIBYTES)?)
                    .map_err(|error| InputError::in_file(&file, error))?,
            };
            let read = Self { path: path.clone(), real: real.clone(), stem, about };
            if read.members().is_some() || read.can_start() {
                let is_astray = read.can_start() && files::is_common_folder(&real);
                let why = "a Tank Royale bot can read all that is in its folder, so give this one a folder of its own";
                return if is_astray { Err(InputError::in_file(named, why)) } else { Ok(read) };
            }
        }
        let stem = file.map_or_else(|| path.file_name().unwrap_or_default().to_string_lossy().into(), files::name_of);
        let scripts = SYSTEM.start_scripts.iter().map(|(extension, _)| format!("{stem}.{extension}")).join(", ");
        let wanted = format!("{scripts}, {stem}.py, {stem}.java or {stem}.csproj, or a team's {stem}.json");
        Err(InputError::in_file(named, format!("as a Tank Royale bot, this folder needs {wanted}")))
    }

    /// Finds a team's member: the sibling folder with that name, or else the sibling whose bot has that name.
    pub fn member(&self, name: &str) -> Result<Self, InputError> {
        let above = self.path.parent().unwrap_or(&self.path);
        let neighbours = above.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).sorted();
        let mut bots =
            neighbours.filter(|path| path.is_dir()).flat_map(|path| Self::read(&path)).filter(Self::can_start);
        let is_named = |bot: &Self| [bot.robocode_name(), bot.name()].iter().any(|known| known == name);
        let own = above.join(name);
        (!own.is_dir()).then(|| bots.find(is_named)).flatten().map_or_else(|| Self::read(&own), Ok)
    }

    /// The folders beside this one that describe bots of their own.
    pub fn other_bots(&self) -> Vec<PathBuf> {
        let above = self.real.parent().filter(|above| !files::is_common_folder(above));
        let neighbours = above.into_iter().flat_map(Path::read_dir).flatten().flatten().map(|entry| entry.path());
        let is_a_bot = |folder: &PathBuf| {
            files_in(folder)
                .any(|file| describes_code(&file) && Self::read(&file).is_ok_and(|bot| bot.about.name.is_some()))
        };
        neighbours.filter(|folder| *folder != self.real).filter(is_a_bot).collect()
    }

    /// The bot's name and version, as in `Scout 1.0`.
    pub fn robocode_name(&self) -> String {
        format!("{} {}", self.name(), printable(&self.version(), MAX_NAME_CHARS))
    }

    pub fn name(&self) -> String {
        printable(self.about.name.as_ref().unwrap_or(&self.stem), MAX_NAME_CHARS)
    }

    pub fn description(&self) -> String {
        let (kind, authors) = (if self.members().is_some() { "team" } else { "bot" }, self.authors());
        let about = self.about.description.as_deref().unwrap_or_default();
        printable(&format!("A Tank Royale {kind} by {authors}. {about}"), MAX_DESCRIPTION_CHARS)
    }

    /// The names of a team's [members](Self::member), or `None` for a single bot.
    pub fn members(&self) -> Option<&[String]> {
        self.about.team_members.as_deref().filter(|members| !members.is_empty())
    }

    pub fn as_team(&self) -> RoyaleTeam {
        RoyaleTeam { name: self.name(), version: self.version() }
    }

    fn version(&self) -> String {
        self.about.version.clone().unwrap_or("0.0.1".into())
    }

    fn authors(&self) -> String {
        self.about.authors.as_ref().map_or("unknown".into(), |authors| authors.join(", "))
    }

    /// A hash of the bot's files, without installed packages or wavetank's own output.
    pub fn digest(&self) -> u64 {
        let mut hash = Xxh3Default::new();
        hash.update(self.stem.as_bytes());
        let listed = tree::list(&self.real, INSTALLED).into_iter().flatten();
        for name in listed.filter(|name| OUR_KINDS.iter().all(|kind| !has_extension(name, kind))) {
            hash.update(name.as_os_str().as_encoded_bytes());
            hash.update(&tree::hash_of_entry(&self.real.join(name)).unwrap_or(0).to_le_bytes());
        }
        hash.digest()
    }

    pub fn can_start(&self) -> bool {
        self.command(&self.real).is_some()
    }

    /// The executable and the arguments that start the bot from `copy`, a copy of its folder.
    pub fn command(&self, copy: &Path) -> Option<(PathBuf, Vec<OsString>)> {
        let (stem, base) = (&self.stem, self.about.base.as_ref().unwrap_or(&self.stem));
        let run = |words: &[&str], file: Option<PathBuf>| {
            let mut words = words.iter().map(OsString::from).chain([copy.join(file?.file_name()?).into()]);
            Some((words.next()?.into(), words.collect()))
        };
        let with = |words: &[&str], stem: &str, extension: &str| run(words, file_called(&self.real, stem, extension));
        let is_script = |file: &PathBuf| {
            let (mut start, name) = ([0; 2], file.file_name().unwrap_or_default().to_string_lossy());
            name.to_lowercase().starts_with(&format!("{}.", stem.to_lowercase()))
                && File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok_and(|()| start == *b"#!")
        };
        let projects =
            || files_in(&self.real).filter(|file| PROJECT_KINDS.iter().any(|kind| has_extension(file, kind)));
        let project = || file_called(&self.real, base, "csproj").or_else(|| projects().exactly_one().ok());
        let in_java = || {
            let (plain, arguments) = with(&["java", "-cp", "../lib/*"], base, "java")?;
            Some((java::java().unwrap_or(plain), arguments))
        };
        let executable = || with(&[], stem, "").or_else(|| run(&[], files_in(&self.real).find(is_script)));
        (SYSTEM.start_scripts.iter().find_map(|(extension, shell)| with(shell.as_slice(), stem, extension)))
            .or_else(|| with(&[SYSTEM.python], stem, "py"))
            .or_else(|| SYSTEM.runs_any_file.then(executable)?)
            .or_else(in_java)
            .or_else(|| run(&["dotnet", "run", "-c", "Release", "--project"], project()))
            .or_else(|| with(&[SYSTEM.python], base, "py"))
            .or_else(|| with(&["bash"], stem, "sh"))
    }

    /// The environment variables that tell the bot's client who it is. One with no value must not be inherited.
    pub fn environment(&self, team: Option<(usize, &RoyaleTeam)>) -> Vec<(&'static str, Option<String>)> {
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

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| path.is_file()).sorted()
}

/// Finds a file by name, ignoring case but preferring an exact match.
fn file_called(folder: &Path, stem: &str, extension: &str) -> Option<PathBuf> {
    let name = Path::new(stem).with_added_extension(extension);
    let alike = files_in(folder).filter(|file| file.file_name().is_some_and(|own| own.eq_ignore_ascii_case(&name)));
    alike.min_by_key(|file| !file.ends_with(&name))
}

/// Whether a file is JSON with code of the same name beside it.
fn describes_code(file: &Path) -> bool {
    let kinds = || OWN_KINDS[1..].iter().chain(&["java", "ts", "js"]);
    has_extension(file, "json") && kinds().any(|kind| file.with_extension(kind).is_file())
}
