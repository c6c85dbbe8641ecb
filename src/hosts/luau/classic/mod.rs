//! Scripts for classic Robocode. `docs/script-api.md` is their manual, and `bots/wavetank.d.luau` their types.
//!
//! Scripts work in degrees and count tanks from 1. Both are converted here, or in `notes.rs` for debug output.

mod brain;
mod events;
mod library;
mod machine;
mod messages;
mod neighbours;

pub use self::brain::ScriptBrain;
pub use self::machine::TankScriptVm;
