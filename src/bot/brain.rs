//! A bot while it fights: a small core that every host implements, and capabilities that only some have.

use super::debug_info::ConsoleLine;
use super::memory::{MemoryRequest, MemoryView};
use super::{
    BotDebugInfo, BotRecipe, Detail, HumanInput, InputEvent, Orders, OwnBattleResult, ParameterValue, Senses,
    TankRoundOutcome, TurnTime,
};
use crate::files::InputFingerprints;

/// The running code of one tank, for the length of one battle. It lives on the battle's thread.
pub trait Brain {
    /// A round is about to start. Rounds count from 1.
    fn start_round(&mut self, round: u32);

    /// Decides the next turn. The first call of a round is for turn 0, or 1 in Tank Royale, before anything has moved.
    fn think(&mut self, senses: &Senses) -> Result<Orders, BotError>;

    /// Called when the tank has died or the round is decided, with its last senses. The bot gives no orders.
    fn end_round(&mut self, senses: &Senses, outcome: TankRoundOutcome) -> Result<(), BotError>;

    /// The reasoning behind the latest orders. Taking `&self` keeps a watched battle the same as an unwatched one.
    fn explain(&self, detail: Detail) -> BotDebugInfo;

    /// Warnings that the bot raised on this turn.
    fn warnings(&self) -> &[BotWarning] {
        &[]
    }

    fn as_editable(&mut self) -> Option<&mut dyn EditableBrain> {
        None
    }

    fn as_process(&mut self) -> Option<&mut dyn ProcessBrain> {
        None
    }

    /// What the bot has learned so far, as the text of a file that a [`super::TeachableRecipe`] takes.
    fn learned(&self) -> Option<String> {
        None
    }
}

/// A brain that the user can change while it fights.
pub trait EditableBrain {
    /// Changes a parameter, to a value that [`BotRecipe::tuned`] has accepted.
    fn set(&mut self, path: &str, value: &ParameterValue);

    /// Switches to another recipe, and keeps as much as it can of what the bot has learned.
    ///
    /// Returns false if the recipe is for another kind of bot, which needs a new brain.
    fn reload(&mut self, recipe: &dyn BotRecipe) -> bool;

    /// Takes the user's keys and mouse, if the bot has a use for them.
    fn control(&mut self, _controls: HumanInput) {}

    /// Takes one press, release or movement, if the bot has a handler for such things.
    fn input(&mut self, _event: InputEvent) {}
}

/// A brain that runs in a process of its own: a Java robot or a Tank Royale bot.
pub trait ProcessBrain {
    /// Called with each turn's senses before any brain is asked to think, so that all processes think in parallel.
    fn send_senses(&mut self, senses: &Senses, outcome: Option<TankRoundOutcome>);

    /// Called after every round, even if the tank died early, with the round's last turn and its side's result so far.
    fn send_standing(&mut self, _turn: u32, _side: OwnBattleResult) {}

    /// Called after the last round. Returns whatever the bot then prints.
    fn end_battle(&mut self, result: OwnBattleResult) -> Vec<ConsoleLine>;

    /// How long the process took over the orders that it has just given, or `None` if it did not think on this turn.
    fn turn_time(&self) -> Option<TurnTime>;

    /// Shows the process's memory between two turns, if that can be read. This changes nothing in the battle.
    fn inspect(&mut self, _request: &MemoryRequest) -> Option<MemoryView> {
        None
    }

    /// Whether the process, once started, has asked to be a droid.
    fn is_droid(&self) -> bool {
        false
    }

    /// The files that it has read beyond its recipe's [digest](BotRecipe::digest), or `None` if they are not known.
    fn inputs(&self) -> Option<InputFingerprints>;
}

/// An error in a bot's own code, which disables its tank for the rest of the round.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct BotError(pub String);

/// A problem with a bot that the user should know of, but that does not disable its tank.
#[derive(Clone, Debug)]
pub struct BotWarning {
    pub text: String,
    pub severity: WarningSeverity,
}

/// How much a [`BotWarning`] matters to the battle's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WarningSeverity {
    /// The bot plays on as it was written to.
    Minor,
    /// The problem may have cost the bot points, so it is reported with the score.
    Serious,
    /// The bot's process did not start, so the battle says nothing about it.
    Absent,
}

impl BotWarning {
    pub fn minor(text: String) -> Self {
        Self { text, severity: WarningSeverity::Minor }
    }

    pub fn serious(text: String) -> Self {
        Self { text, severity: WarningSeverity::Serious }
    }
}
