//! A bot as it is loaded: a small core that every host implements, and capabilities that only some have.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;

use super::{BattleInfo, BotError, Brain, JrobotsBrain, Parameter, ParameterError, ParameterValue};
use crate::files::AnyError;
use crate::rng::BattleRng;
use crate::rules::{RuleSet, TankKind};

pub const CANNOT_BE_TAUGHT: &str = "only a bot made of built-in parts can save and load what it learns";

/// A loaded bot, which never changes: enough to describe it, and to build any number of new brains on any thread.
pub trait BotRecipe: Any + Send + Sync {
    fn build(&self, battle_info: BattleInfo, rng: BattleRng) -> BuiltBrain;

    fn facts(&self) -> BotFacts<'_>;

    /// A few words on how it fights, such as "true surfing · KNN gun".
    fn summary(&self) -> String;

    /// Everything that can be tuned, each part before its own parameters.
    fn parameters(&self) -> Vec<Parameter>;

    /// A hash of everything but the parameters that decides how the bot fights, such as its code.
    fn digest(&self) -> u64;

    /// The same bot with one parameter changed. `path` is a [`Parameter::path`].
    fn tuned(&self, path: &str, value: &ParameterValue) -> Result<Arc<dyn BotRecipe>, ParameterError>;

    fn as_teachable(&self) -> Option<&dyn TeachableRecipe> {
        None
    }

    fn as_process(&self) -> Option<&dyn ProcessRecipe> {
        None
    }
}

/// Plain facts about a loaded bot. The default is an ordinary Robocode tank.
#[derive(Clone, Copy, Default)]
pub struct BotFacts<'a> {
    /// The game that it is written for.
    pub rules: RuleSet,
    pub build: TankKind,
    /// The name that other robots know it by, if that differs from its entry's name.
    pub robocode_name: Option<&'a str>,
    /// The user drives or aims it.
    pub wants_controls: bool,
    /// It has a handler for key or mouse events, whether or not it is driven by them.
    pub wants_input_events: bool,
    /// Its brain can be [inspected](super::ProcessBrain::inspect), and any path into its memory can be a parameter.
    pub has_open_memory: bool,
    /// The user starts it, and it joins over a socket. It can be in only one battle at a time.
    pub is_guest: bool,
    /// An error found when the bot was loaded, with which it will fail at the start of every round.
    pub load_error: Option<&'a BotError>,
}

/// A bot that can start from what a brain once [learned](Brain::learned).
pub trait TeachableRecipe {
    fn taught(&self, learned: &str) -> Result<Arc<dyn BotRecipe>, AnyError>;

    /// The same bot with the learned data of `other`, if that has any that this bot can use.
    fn taught_like(&self, other: &dyn BotRecipe) -> Option<Arc<dyn BotRecipe>>;
}

/// A bot that runs in a process of its own. It may not be deterministic, and loads new code only in a new battle.
pub trait ProcessRecipe {
    /// The command-line options that the bot was loaded with and that differ from the defaults, with their values.
    fn options(&self) -> Vec<(&'static str, String)>;

    /// The folder in which the files that the bot saves are kept between battles.
    fn data_folder(&self) -> Option<PathBuf>;
}

/// What a recipe builds: a brain for one tank, or in Jrobots one for a whole side.
pub enum BuiltBrain {
    Tank(Box<dyn Brain>),
    Side(Box<dyn JrobotsBrain>),
}
