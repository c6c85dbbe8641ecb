//! Scripts for Jrobots. `docs/jrobots.md` is their manual, and `bots/jrobots.d.luau` their types.

mod brain;
mod machine;

pub use self::brain::JrobotsScriptBrain;
