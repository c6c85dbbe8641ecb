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

    /// A number that changes with whatever else decides how it fights, such as its code.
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
    /// The name that it goes by among robots, if that is not its entry's.
    pub robocode_name: Option<&'a str>,
    /// The user drives or aims it.
    pub wants_controls: bool,
    /// The user starts it, and it joins over a socket. It can be in only one battle at a time.
    pub is_guest: bool,
    /// An error that every round is already known to begin with.
    pub defect: Option<&'a BotError>,
}

/// A bot that can start from what a brain once [learned](Brain::learned).
pub trait TeachableRecipe {
    fn taught(&self, learned: &str) -> Result<Arc<dyn BotRecipe>, AnyError>;

    /// The same bot, starting from whatever another was taught, if that was anything that it can use.
    fn taught_like(&self, other: &dyn BotRecipe) -> Option<Arc<dyn BotRecipe>>;
}

/// A bot that runs in a process of its own. It may not repeat, and takes up new code only in a new battle.
pub trait ProcessRecipe {
    /// The unusual options of the command line that it was loaded under, each with its value.
    fn options(&self) -> Vec<(&'static str, String)>;

    /// Where the files that it writes last from battle to battle.
    fn data_folder(&self) -> Option<PathBuf>;
}

/// What a recipe builds: a brain for one tank, or in Jrobots one for a whole side.
pub enum BuiltBrain {
    Tank(Box<dyn Brain>),
    Side(Box<dyn JrobotsBrain>),
}
