//! The contract between a battle and a bot: [`Senses`] in, [`Orders`] out.
//!
//! A bot sees only what a Robocode robot sees, and has no way to reach the engine.

mod crew;
pub mod insight;
mod occasion;
mod orders;
mod parameter;
mod senses;

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;

pub use crew::{Cockpit, Crew};
pub use insight::Insight;
pub use occasion::{Baseline, DataUse, Occasion};
pub use orders::{Controls, Datum, Message, Orders};
pub use parameter::{Kind, Parameter, Value, find_parameter};
pub use senses::{Briefing, Event, Fate, Placing, Senses, Shot, Sighting, Status};

use self::insight::Line;
use crate::dice::Dice;
use crate::files::Inputs;
use crate::rules::{Build, RuleSet};

/// A tank's place in the battle's line-up, from 0.
pub type TankId = usize;

/// A bullet's place in its round's firing order, from 0.
pub type BulletId = u32;

pub const CANNOT_BE_TAUGHT: &str = "only a bot made of built-in parts can save and load what it learns";

/// Why a brain could not go on. It costs its tank the rest of the round.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Fault(pub String);

/// Something wrong with a bot's program, which the user should know of. It costs its tank nothing more.
#[derive(Clone, Debug)]
pub struct Complaint {
    pub text: String,
    pub severity: Severity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// It plays on as it was written to.
    Slight,
    /// It may have cost it points, so it is reported beside them.
    Grave,
    /// Its program did not start, so the battle says nothing about it.
    Absent,
}

impl Complaint {
    pub fn slight(text: String) -> Self {
        Self { text, severity: Severity::Slight }
    }

    pub fn grave(text: String) -> Self {
        Self { text, severity: Severity::Grave }
    }
}

/// A bot's mind for the length of one battle. It lives on the battle's thread.
pub trait Brain {
    /// A round is about to start. They count from 1.
    fn start_round(&mut self, round: u32);

    /// A brain that [runs apart](Recipe::runs_apart) is sent each turn's senses before any brain is asked to think,
    /// so that such brains think side by side.
    fn hear(&mut self, _senses: &Senses, _fate: Option<Fate>) {}

    /// Decides the next turn. The first call of a round is for turn 0, or 1 in Tank Royale, before anything has moved.
    fn think(&mut self, senses: &Senses) -> Result<Orders, Fault>;

    /// The tank has died or the round is decided. These are its last senses, and it gives no orders.
    fn end_round(&mut self, senses: &Senses, fate: Fate) -> Result<(), Fault>;

    /// Follows every round, whether or not the tank saw its end, with how its side stands after that turn.
    fn hear_standing(&mut self, _turn: u32, _side: Placing) {}

    /// Follows the last round. Returns whatever the bot then says.
    fn end_battle(&mut self, _placing: Placing) -> Vec<Line> {
        Vec::new()
    }

    /// Whether a program that has just been started turns out to want a droid.
    fn is_droid(&self) -> bool {
        false
    }

    /// This turn's.
    fn complaints(&self) -> &[Complaint] {
        &[]
    }

    /// The files that it has read beyond its recipe's [digest](Recipe::digest), or `None` if they are not known.
    fn inputs(&self) -> Option<Inputs> {
        Some(Inputs::default())
    }

    /// What lay behind the latest orders. Taking `&self` keeps a watched battle the same as an unwatched one.
    fn explain(&self) -> Insight;

    /// Changes a parameter, to a value that [`Recipe::tuned`] has accepted.
    fn set(&mut self, _path: &str, _value: &Value) {}

    /// Becomes the bot of another recipe, and keeps what it can of what it has learned.
    ///
    /// Returns false if that is another kind of bot, which needs a new brain.
    fn reload(&mut self, _recipe: &dyn Recipe) -> bool {
        false
    }

    /// Takes the user's keys and mouse, if the bot has a use for them.
    fn control(&mut self, _controls: Controls) {}

    /// What the bot has learned so far, as the text of a file that [`Recipe::taught`] takes.
    fn learned(&self) -> Option<String> {
        None
    }
}

/// What a recipe builds, which depends on its [rules](Recipe::rules).
pub enum Mind {
    Tank(Box<dyn Brain>),
    Side(Box<dyn Crew>),
}

/// A bot as loaded: enough to describe it, and to build any number of fresh brains on any thread.
pub trait Recipe: Any + Send + Sync {
    fn build(&self, briefing: Briefing, dice: Dice) -> Mind;

    /// The game that it is written for.
    fn rules(&self) -> RuleSet {
        RuleSet::Classic
    }

    /// A few words on how it fights, such as "true surfing · KNN gun".
    fn summary(&self) -> String;

    /// Everything that can be tuned, each part before its own parameters.
    fn parameters(&self) -> Vec<Parameter>;

    /// A number that changes with whatever else decides how it fights, such as its code.
    fn digest(&self) -> u64;

    /// The same bot with one parameter changed, or why it cannot be. `path` is a [`Parameter::path`].
    fn tuned(&self, path: &str, value: &Value) -> Result<Arc<dyn Recipe>, String>;

    /// The same bot, starting from what a brain once [learned](Brain::learned).
    fn taught(&self, _learned: &str) -> Result<Arc<dyn Recipe>, String> {
        Err(CANNOT_BE_TAUGHT.into())
    }

    /// The same bot, starting from whatever another was taught, if that was anything that it can use.
    fn taught_like(&self, _other: &dyn Recipe) -> Option<Arc<dyn Recipe>> {
        None
    }

    /// Whether its brains can say what they have [learned](Brain::learned).
    fn can_be_taught(&self) -> bool {
        false
    }

    /// Whether the user drives or aims this bot.
    fn wants_controls(&self) -> bool {
        false
    }

    fn tank(&self) -> Build {
        Build::default()
    }

    /// The name that it goes by among robots, if that is not its entry's.
    fn call_sign(&self) -> Option<&str> {
        None
    }

    /// Whether it is a program of its own, which may not repeat, and takes up new code only in a new battle.
    fn runs_apart(&self) -> bool {
        false
    }

    /// The unusual options of the command line that it was loaded under, each with its value.
    fn options(&self) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// Where the files that it writes last from battle to battle.
    fn data_folder(&self) -> Option<PathBuf> {
        None
    }

    /// Whether it is a program that the user starts, which can be in only one battle at a time.
    fn is_guest(&self) -> bool {
        false
    }

    /// A fault that every round is already known to begin with.
    fn defect(&self) -> Option<&Fault> {
        None
    }
}
