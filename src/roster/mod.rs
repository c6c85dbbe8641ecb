//! Finding bots, teams and battle files, by name or by path.

mod assemble;
mod file_index;
mod formats;
mod robocode;
mod royale;
mod saving;
mod situation;
mod source;
mod templates;
mod test_bed;
#[cfg(test)]
mod tests;
mod wording;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use self::file_index::CompiledInBot;
use self::file_index::{BOTS_FOLDER, FilesByName};
use self::formats::BotOrBattleFile;
use self::robocode::{JavaRobotCatalogue, RobotOrTeam};
pub use self::saving::{battle_text, check_can_save_fitted, check_can_save_tuned, save_fitted, save_tuned};
pub use self::situation::{TESTS_FOLDER, save_situation, situation_files};
pub use self::source::SITUATION_EXTENSION;
use self::source::{SourceFileText, SourceLanguage};
pub use self::templates::BotTemplate;
use self::test_bed::TEST_BED_EXTENSION;
pub use self::test_bed::{TestBedFile, TestBedScoring};
use crate::battle::{BattleEntry, BattleSetup, EnteredBot};
use crate::files::{self, InputError, name_of};
use crate::hosts::java::{self, RobocodeInstallation};
use crate::hosts::launcher::{TrustedPaths, UntrustedBot};
use crate::hosts::royale::{RoyaleBotFolder, RoyaleBotTimeouts, RoyaleLobby};
use crate::recording::Recording;
use crate::rules::{Field, RuleSet};
use crate::{replay, spelling};

/// Finds bots, teams and battle files by name or by path, and loads them.
#[derive(Clone)]
pub struct BotLoader {
    home: Option<PathBuf>,
    registered: Vec<CompiledInBot>,
    bots: FilesByName,
    presets: FilesByName,
    pub robocode: RobocodeInstallation,
    /// How long Tank Royale bots are waited for.
    pub timeouts: RoyaleBotTimeouts,
    /// The bots that are trusted for this run, besides those that always are.
    pub trust: TrustedPaths,
    /// The lobby that guest bots join, once one has been opened.
    pub lobby: Option<Arc<RoyaleLobby>>,
    /// The index of Java robots. It is built only when a name is not found elsewhere, or a list is wanted.
    robots: Arc<OnceLock<JavaRobotCatalogue>>,
}

/// A loader that finds only the built-in bots and presets.
impl Default for BotLoader {
    fn default() -> Self {
        Self::new(None)
    }
}

/// A bot or a preset as a list shows it: its name, its description, and its content if that has been loaded.
pub struct BotOrPresetListing<T> {
    pub name: String,
    pub description: String,
    /// `None` for a Java robot, which is not loaded until it is asked for, since loading runs its code. It is
    /// also `None` for a bot that must be trusted first.
    pub content: Option<Result<T, InputError>>,
}

impl<T> BotOrPresetListing<T> {
    /// Whether it belongs in a list for these rules. A broken file belongs in every one.
    pub fn suits(&self, rules: RuleSet, rules_of: impl Fn(&T) -> RuleSet) -> bool {
        self.content
            .as_ref()
            .map_or(rules.admits(RuleSet::Classic), |content| content.iter().all(|it| rules.admits(rules_of(it))))
    }
}

impl BotLoader {
    /// A loader for the working folder's `bots` and `config`, the `registered` bots, and the built-in files.
    pub fn here(registered: Vec<CompiledInBot>) -> Self {
        Self { registered, ..Self::new(Some(Path::new(""))) }.refreshed()
    }

    /// A loader for `bots` and `config` in `home`, and the built-in files. With no `home`, it has only the latter.
    pub fn new(home: Option<&Path>) -> Self {
        let (bots, presets) = (FilesByName::bots(home, &[]), FilesByName::presets(home));
        Self {
            home: home.map(PathBuf::from),
            registered: Vec::new(),
            bots,
            presets,
            robocode: RobocodeInstallation::default(),
            timeouts: RoyaleBotTimeouts::USUAL,
            trust: TrustedPaths::default(),
            lobby: None,
            robots: Arc::default(),
        }
    }

    /// A copy of the loader that has scanned its folders again.
    pub fn refreshed(&self) -> Self {
        let home = self.home.as_deref();
        let (bots, presets) = (FilesByName::bots(home, &self.registered), FilesByName::presets(home));
        Self { bots, presets, robots: Arc::default(), ..self.clone() }
    }

    /// Every bot and team. A broken file is listed with its error.
    pub fn bots(&self) -> Vec<BotOrPresetListing<BattleEntry>> {
        list(&self.bots, |source| self.entry_from(source))
    }

    /// The Java robots and teams that can be named.
    pub fn java_bots(&self) -> impl Iterator<Item = BotOrPresetListing<BattleEntry>> {
        let listed = self.robots().listed().filter(|(name, _)| self.names().all(|own| own != name));
        listed.map(|(name, item)| BotOrPresetListing { name, description: item.description.clone(), content: None })
    }

    /// What to install, if Java robots cannot run.
    pub fn check_java(&self) -> Result<(), InputError> {
        self.robocode.jar().and_then(|_| java::describe_jdk()).map(drop).map_err(InputError::new)
    }

    fn robots(&self) -> &JavaRobotCatalogue {
        self.robots.get_or_init(|| {
            JavaRobotCatalogue::scan(self.home.as_ref().map(|home| home.join(BOTS_FOLDER)), &self.robocode)
        })
    }

    pub fn presets(&self) -> Vec<BotOrPresetListing<BattleSetup>> {
        list(&self.presets, |source| match source.parse()? {
            BotOrBattleFile::Battle(file) => self.battle(source, &file),
            BotOrBattleFile::Situation(file) => self.situation(source, &file),
            _ => Err(source.error_at([], "expected `Battle(...)`; bots and teams belong in `bots`")),
        })
    }

    /// A bot or team by name or path, and its description.
    pub fn describe(&self, name: &str) -> Result<(BattleEntry, String), InputError> {
        let source = self.open(name, Path::new(""))?;
        Ok((self.entry_from(&source)?, source.description()))
    }

    /// The set-up of a battle between bots given by name or path, or of one battle file given instead.
    ///
    /// The set-up is not checked, since the caller may still change it.
    pub fn setup(&self, names: &[impl AsRef<str>]) -> Result<BattleSetup, InputError> {
        if names.len() > Field::MAX_TANKS {
            return Err(
                format!("{} tanks do not fit: no field takes more than {}", names.len(), Field::MAX_TANKS).into()
            );
        }
        let mut entries = Vec::new();
        for name in names {
            let source = self.open(name.as_ref(), Path::new(""))?;
            match source.parse()? {
                BotOrBattleFile::Battle(file) if names.len() == 1 => return self.battle(&source, &file),
                BotOrBattleFile::Situation(file) if names.len() == 1 => return self.situation(&source, &file),
                BotOrBattleFile::RobocodeBattle if names.len() == 1 => return self.robocode_battle(&source),
                file => entries.push(self.entry(&source, file)?),
            }
        }
        Ok(BattleSetup::new(entries))
    }

    /// Loads a bot again from its files. It is an error if the new version could not start, or is for another game.
    pub fn reload(&self, member: &EnteredBot, in_team: bool) -> Result<EnteredBot, InputError> {
        let source = self.open(&member.origin.reference, Path::new(""))?;
        let newer = self.single(&source, source.parse()?, in_team, 0)?.members.swap_remove(0);
        member.recipe.facts().rules.admit(&source.name, newer.recipe.facts().rules)?;
        newer
            .recipe
            .facts()
            .load_error
            .map_or_else(|| Ok(member.rebased(&newer)), |fault| Err(fault.to_string().into()))
    }

    /// Whether a name is that of a bot, a preset, or a file of either.
    pub fn knows(&self, name: &str) -> bool {
        SourceLanguage::of(Path::new(name)).is_some()
            || RobotOrTeam::is_in(Path::new(name))
            || RoyaleBotFolder::could_be_at(Path::new(name))
            || self.names().any(|known| known == name)
    }

    /// The file or folder by which a Java robot or a Tank Royale bot is trusted. Finding it runs nothing.
    pub fn path_of_program(&self, name: &str) -> Result<PathBuf, InputError> {
        if Path::new(name).is_dir() {
            return Ok(files::place(Path::new(name)));
        }
        let source = self.open(name, Path::new(""))?;
        match &source.language {
            SourceLanguage::Java(item) => Ok(files::place(&item.file)),
            SourceLanguage::Royale(folder) => Ok(files::place(&folder.path)),
            _ => Err(format!("`{name}` is not a Java robot or a Tank Royale bot, and only those need trust").into()),
        }
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.bots.names().chain(self.presets.names())
    }

    /// Whether a name's folder is in the index, as in `jrobots/tangle`. It is then more likely misspelt than a path.
    fn shares_a_folder(&self, name: &str) -> bool {
        let folder = |name: &str| name.rsplit_once('/').map(|(folder, _)| folder.to_owned());
        folder(name).is_some() && self.names().any(|known| folder(known) == folder(name))
    }

    /// Opens a name or a path that `file` mentions. Bots in the file's own project come before the working folder's.
    fn open_for(&self, file: &SourceFileText, name: &str) -> Result<SourceFileText, InputError> {
        let is_foreign = |home: &PathBuf| self.home.as_ref().is_some_and(|own| files::place(&own.join(".")) != *home);
        let its_own =
            file_index::home_of(&file.path).filter(is_foreign).map(|home| FilesByName::bots(Some(&home), &[]));
        match its_own.as_ref().and_then(|index| index.file(name)) {
            Some(path) => SourceFileText::read(path),
            None => self.open(name, file.folder()),
        }
    }

    /// Opens a bot, team or battle by name, or by a path relative to `folder`.
    fn open(&self, name: &str, folder: &Path) -> Result<SourceFileText, InputError> {
        if let Some(source) = self.bots.open(name).or_else(|| self.presets.open(name)) {
            return source;
        }
        let path = folder.join(name);
        let is_file = path.is_file()
            || SourceLanguage::of(&path).is_some()
            || RobotOrTeam::is_in(&path)
            || (name.contains(std::path::is_separator) && !self.shares_a_folder(name));
        // A class such as `me.Battle` or `me.Team` looks like a file's name.
        let may_be_class = !path.is_file() && !name.contains(std::path::is_separator);
        if let Some(item) = may_be_class.then(|| self.robots().find(name)).flatten() {
            return Ok(SourceFileText::of_item(item, name));
        }
        let namesake = self.names().find(|known| known.rsplit('/').next() == Some(&name_of(&path)));
        if let Some(known) = namesake.filter(|_| !path.exists()) {
            return Err(InputError::in_file(&path, format!("there is no such file; did you mean `{known}`?")));
        }
        if files::has_extension(&path, replay::EXTENSION) || Recording::is_named(&path) {
            return Err(InputError::in_file(
                &path,
                "this is a replay, not a bot; `wavetank watch` plays one by itself",
            ));
        }
        if files::has_extension(&path, TEST_BED_EXTENSION) {
            return Err(InputError::in_file(&path, "this is a test bed; run it with `wavetank league BED CHALLENGER`"));
        }
        if is_file || (path.is_dir() && !name.is_empty()) {
            return SourceFileText::read(&path);
        }
        if let Some(Err(missing)) = name.contains('.').then(|| self.robocode.jar()) {
            return Err(format!("there is no bot named `{name}`, and {missing}").into());
        }
        let robots: Vec<_> = self.robots().listed().map(|(name, _)| name).collect();
        let hint = spelling::hint(name, self.names().chain(robots.iter().map(String::as_str)));
        let hint = if hint.is_empty() { ";" } else { &hint };
        Err(format!("there is no bot named `{name}`{hint} `wavetank bots` lists them all").into())
    }
}

fn list<T>(index: &FilesByName, load: impl Fn(&SourceFileText) -> Result<T, InputError>) -> Vec<BotOrPresetListing<T>> {
    let listings = index.names().filter_map(|name| {
        let source = index.open(name)?;
        let description = source.as_ref().map(SourceFileText::description).unwrap_or_default();
        let is_java = source
            .as_ref()
            .is_ok_and(|source| matches!(source.language, SourceLanguage::Java(_) | SourceLanguage::RobocodeBattle));
        let is_untrusted = |error: &InputError| error.cause::<UntrustedBot>().is_some();
        let content = (!is_java).then(|| source.and_then(|source| load(&source)));
        let content = content.filter(|content| !content.as_ref().is_err_and(is_untrusted));
        Some(BotOrPresetListing { name: name.into(), description, content })
    });
    listings.collect()
}
