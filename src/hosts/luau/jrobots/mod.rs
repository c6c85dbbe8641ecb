//! Scripts for Jrobots. `docs/jrobots.md` is their manual, and `bots/jrobots.d.luau` their types.

mod crew;
mod machine;

pub use self::crew::ScriptCrew;
