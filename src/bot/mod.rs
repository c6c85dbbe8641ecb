//! The contract between a battle and a bot: [`Senses`] in, [`Orders`] out.
//!
//! A bot sees only what a Robocode robot sees, and has no way to reach the engine.

pub mod insight;
mod orders;
mod parameter;
mod senses;

use std::any::Any;
use std::sync::Arc;

pub use insight::Insight;
pub use orders::{Controls, Message, Orders};
pub use parameter::{Kind, Parameter, Value, find_parameter};
pub use senses::{Briefing, Event, Senses, Shot, Sighting, Status};

use crate::dice::Dice;

/// A tank's place in the battle's line-up, from 0.
pub type TankId = usize;

/// A bullet's place in its round's firing order, from 0.
pub type BulletId = u32;

/// A bot's mind for the length of one battle. It lives on the battle's thread.
pub trait Brain {
    /// A round is about to start.
    fn start_round(&mut self);

    /// Decides the next turn. The first call of a round is for turn 0, before anything has moved.
    fn think(&mut self, senses: &Senses) -> Orders;

    /// The tank has died or the round is decided. These are its last senses, and it gives no orders.
    fn end_round(&mut self, senses: &Senses);

    /// What lay behind the latest orders. Taking `&self` keeps a watched battle the same as an unwatched one.
    fn explain(&self) -> Insight;

    /// Changes a parameter, to a value that [`Recipe::tuned`] has accepted.
    fn set(&mut self, path: &str, value: &Value);

    /// Becomes the bot of another recipe, and keeps what it can of what it has learned.
    fn reload(&mut self, recipe: &dyn Recipe);

    /// Takes the user's keys and mouse, if the bot has a use for them.
    fn control(&mut self, controls: Controls);

    /// What the bot has learned so far, as the text of a file that [`Recipe::taught`] takes.
    fn learned(&self) -> String;
}

/// A bot as loaded: enough to describe it, and to build any number of fresh brains on any thread.
pub trait Recipe: Any + Send + Sync {
    fn build(&self, briefing: Briefing, dice: Dice) -> Box<dyn Brain>;

    /// A few words on how it fights, such as "true surfing · KNN gun".
    fn summary(&self) -> String;

    /// Everything that can be tuned, each part before its own parameters.
    fn parameters(&self) -> Vec<Parameter>;

    /// The same bot with one parameter changed, or why it cannot be. `path` is a [`Parameter::path`].
    fn tuned(&self, path: &str, value: &Value) -> Result<Arc<dyn Recipe>, String>;

    /// The same bot, starting from what a brain once [learned](Brain::learned).
    fn taught(&self, learned: &str) -> Result<Arc<dyn Recipe>, String>;

    /// Whether the user drives or aims this bot.
    fn wants_controls(&self) -> bool;
}
