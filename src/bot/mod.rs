//! The contract between a battle and a bot: [`Senses`] in, [`Orders`] out.
//!
//! A bot sees only what a Robocode robot sees, and has no way to reach the engine. A loaded bot is a [`BotRecipe`], from
//! which each battle builds a new [`Brain`].

mod awaited;
mod brain;
pub mod debug_info;
mod input;
mod jrobots;
pub mod memory;
mod orders;
mod parameter;
mod recipe;
mod run_options;
mod senses;
mod turn_time;
mod warm;

pub use awaited::Awaited;
pub use brain::{BotError, BotWarning, Brain, EditableBrain, ProcessBrain, WarningSeverity};
pub use debug_info::{BotDebugInfo, Detail};
pub use input::{HumanInput, InputEvent, InputEventKind};
pub use jrobots::{JrobotsBrain, JrobotsControls};
pub use orders::{Orders, ScriptValue, TeamMessage};
pub use parameter::{Parameter, ParameterError, ParameterKind, ParameterValue, find_parameter};
pub use recipe::{BotFacts, BotRecipe, BuiltBrain, CANNOT_BE_TAUGHT, ProcessRecipe, TeachableRecipe};
pub use run_options::{BattleRunOptions, BotDataSnapshot, SavedDataMode};
pub use senses::{BattleInfo, BulletInfo, Event, OwnBattleResult, ScannedTank, Senses, TankRoundOutcome, TankStatus};
pub use turn_time::TurnTime;
pub use warm::WarmProcesses;

/// A tank's place in the battle's line-up, from 0.
pub type TankId = usize;

/// A bullet's place in its round's firing order, from 0.
pub type BulletId = u32;
