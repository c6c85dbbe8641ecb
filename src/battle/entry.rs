//! Who is in a battle: entries, their members, and where those came from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Colour;
use crate::bot::{BotRecipe, CANNOT_BE_TAUGHT, Parameter, ParameterError, ParameterValue, find_parameter};
use crate::engine::RequestedStartPose;
use crate::files::{self, InputError, name_of};
use crate::rules::{RuleSet, TankKind};

const MAX_LEARNED_MEBIBYTES: u64 = 256;

/// A bot or a team, as entered in a battle.
#[derive(Clone)]
pub struct BattleEntry {
    pub name: String,
    /// The name or the path that the entry is loaded by. A guest, which joins over a socket, has none.
    pub reference: Option<String>,
    /// The colour that the entry asks for.
    pub colour: Option<Colour>,
    /// The entry's bots. Several make a team, led by the first.
    pub members: Vec<EnteredBot>,
}

/// One bot of an entry, with its tuning and its start. A lone bot is its entry's only member.
#[derive(Clone)]
pub struct EnteredBot {
    pub recipe: Arc<dyn BotRecipe>,
    /// The bot as its file has it, before any tuning.
    pub original: Arc<dyn BotRecipe>,
    pub origin: BotReloadSource,
    pub droid: bool,
    /// The bot is a leader even if it has no teammates, as in a Robocode team of one.
    pub leads: bool,
    /// The file of learned data that the bot starts from.
    pub learned: Option<PathBuf>,
    /// Where the tank starts every round.
    pub start: RequestedStartPose,
    /// The port on which the bot's process waits for a debugger.
    pub debug_port: Option<u16>,
}

/// Where a bot came from, so that it can be loaded again.
#[derive(Clone, Debug, Default)]
pub struct BotReloadSource {
    /// The name or the path that the bot is loaded by.
    pub reference: String,
    /// The files that define the bot, or would if they existed: its own first, then those that it is based on.
    pub files: Vec<PathBuf>,
}

impl BotReloadSource {
    /// A short name for the bot, which can begin a file's name.
    pub fn name(&self) -> String {
        name_of(self.files.first().map_or(Path::new(&self.reference), PathBuf::as_path))
    }

    pub fn based_on(&self, base: &Self) -> Self {
        Self { files: [&*self.files, &base.files].concat(), ..self.clone() }
    }
}

impl EnteredBot {
    pub fn new(recipe: Arc<dyn BotRecipe>, origin: BotReloadSource) -> Self {
        Self {
            original: recipe.clone(),
            recipe,
            origin,
            droid: false,
            leads: false,
            learned: None,
            start: RequestedStartPose::default(),
            debug_port: None,
        }
    }

    pub fn build(&self) -> TankKind {
        let own = self.recipe.facts().build;
        TankKind { droid: self.droid || own.droid, ..own }
    }

    /// The parameter changes that turn `original` into this bot, in an order in which they can be applied.
    pub fn changes(&self) -> Vec<(String, ParameterValue)> {
        let (mut recipe, mut changes) = (self.original.clone(), Vec::new());
        let mut have = recipe.parameters();
        for wanted in self.recipe.parameters() {
            // A path into a robot's memory is not a parameter until it is set.
            let had = have.iter().find(|has| has.path == wanted.path);
            if had.map_or(recipe.facts().has_open_memory, |had| had.value != wanted.value)
                && let Ok(tuned) = recipe.tuned(&wanted.path, &wanted.value)
            {
                (have, recipe) = (tuned.parameters(), tuned);
                changes.push((wanted.path, wanted.value));
            }
        }
        changes
    }

    pub fn tuned(&self, path: &str, value: &ParameterValue) -> Result<Self, ParameterError> {
        Ok(Self { recipe: self.recipe.tuned(path, value)?, ..self.clone() })
    }

    /// This bot with a part or a mode chosen. Choosing the one in its file restores the file's values for it.
    pub fn choosing(&self, path: &str, option: &ParameterValue) -> Result<Self, ParameterError> {
        let is_inside =
            |other: &str| other.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        let others = self.changes().into_iter().filter(|(other, _)| !is_inside(other));
        Ok(Self { recipe: tuned_where_possible(&self.original, others).tuned(path, option)?, ..self.clone() })
    }

    /// This bot, starting from a file of learned data.
    pub fn taught_from(&self, file: &Path) -> Result<Self, InputError> {
        let teachable = self.original.as_teachable().ok_or_else(|| InputError::in_file(file, CANNOT_BE_TAUGHT))?;
        let taught = teachable.taught(&files::read_text(file, MAX_LEARNED_MEBIBYTES)?);
        let taught = taught.map_err(|cause| InputError::in_file(file, cause))?;
        Ok(Self { learned: Some(files::place(file)), ..self.retuned(taught) })
    }

    /// This bot, reloaded. It keeps its learned data, and the tuning of each parameter that the file did not change.
    pub fn rebased(&self, newer: &Self) -> Self {
        let taught = newer.original.as_teachable().and_then(|newer| newer.taught_like(&*self.original));
        let original = taught.unwrap_or(newer.original.clone());
        Self { origin: newer.origin.clone(), ..self.retuned(original) }
    }

    fn retuned(&self, original: Arc<dyn BotRecipe>) -> Self {
        let [before, after] = [&self.original, &original].map(|recipe| recipe.parameters());
        let value = |parameters: &[Parameter], path: &str| {
            parameters.iter().find(|one| one.path == path).map(|one| one.value.clone())
        };
        let kept = self.changes().into_iter().filter(|(path, _)| value(&before, path) == value(&after, path));
        Self { recipe: tuned_where_possible(&original, kept), original, ..self.clone() }
    }
}

fn tuned_where_possible(
    recipe: &Arc<dyn BotRecipe>,
    changes: impl Iterator<Item = (String, ParameterValue)>,
) -> Arc<dyn BotRecipe> {
    changes.fold(recipe.clone(), |recipe, (path, value)| recipe.tuned(&path, &value).unwrap_or(recipe))
}

impl BattleEntry {
    pub fn rules(&self) -> RuleSet {
        RuleSet::usual_for(self.members.iter().map(|member| member.recipe.facts().rules))
    }

    pub fn is_team(&self) -> bool {
        self.members.len() > 1
    }

    pub fn is_tuned(&self) -> bool {
        self.members.iter().any(|member| !Arc::ptr_eq(&member.recipe, &member.original))
    }

    /// Sets a parameter on each member that has it.
    pub fn tune(&mut self, name: &str, value: &ParameterValue) -> Result<(), ParameterError> {
        let mut missing = Vec::new();
        for member in &mut self.members {
            match find_parameter(&member.recipe.parameters(), name) {
                Ok(parameter) => member.recipe = member.recipe.tuned(&parameter.path, value)?,
                Err(ParameterError::Unknown { .. }) if member.recipe.facts().has_open_memory && name.contains('.') => {
                    member.recipe = member.recipe.tuned(name, value)?
                }
                // A script that fails while loading declares no parameters, so report that failure instead.
                Err(error) => missing.push(member.recipe.facts().load_error.cloned().map_or(error, Into::into)),
            }
        }
        if missing.len() == self.members.len() { Err(missing.swap_remove(0)) } else { Ok(()) }
    }
}
