//! A battle's past: the timeline that the window reads, and the replay file that keeps it.
//!
//! A [`Recorder`] writes frames into a [`Timeline`], from a live battle or from a [`ReplayReader`].

mod checks;
mod chunk;
mod file;
mod live;
mod packing;
mod reader;
mod recorder;
mod records;
mod refill;
mod round;
mod store;
#[cfg(test)]
mod tests;
mod timeline;

use serde::{Deserialize, Serialize};

pub use self::file::{EXTENSION, REPLAY};
pub use self::live::WatchedBattle;
pub use self::reader::ReplayReader;
pub use self::recorder::Recorder;
pub use self::refill::{BattleReplayer, ReplayedTurns};
pub use self::round::{RoundPlotsAndNotes, RoundStartTotals, RoundSummary, TRAIL_TURNS, TimelineNote};
pub use self::timeline::Timeline;
use crate::battle::BattleSetup;
use crate::bot::Parameter;
use crate::files::OutputFileKind;
use crate::frame::LineUp;
use crate::recording::Recording;
use crate::rules::Physics;

/// The key and value of the PNG text chunk that marks a screenshot as wavetank's.
pub const SOFTWARE: (&str, &str) = ("Software", "wavetank");
pub const SCREENSHOT: OutputFileKind = OutputFileKind {
    name: "a screenshot",
    extension: "png",
    is_ours: |opening| {
        opening.starts_with(b"\x89PNG") && String::from_utf8_lossy(opening).contains("tEXtSoftware\0wavetank")
    },
    is_precious: |_| false,
};

/// Something that the window can show.
pub enum BattleOrReplay {
    Battle(BattleSetup),
    Replay(Box<ReplayReader>),
}

/// What is known of a battle before its first frame.
#[derive(Clone, Serialize, Deserialize)]
pub struct ReplayHeader {
    pub line_up: LineUp,
    pub physics: Physics,
    pub rounds: u32,
    pub seed: u64,
    /// Each tank's parameters at the start of the battle.
    pub parameters: Vec<Vec<Parameter>>,
    /// Another program fought the battle, so it has no seed.
    #[serde(default)]
    pub is_foreign: bool,
    /// Whether the seed would reproduce the battle: no bot has its own process, and the user drives no tank.
    #[serde(skip)]
    repeats: bool,
}

impl From<&BattleSetup> for ReplayHeader {
    fn from(setup: &BattleSetup) -> Self {
        let parameters = setup.tanks().map(|(_, member)| member.recipe.parameters()).collect();
        let repeats = setup
            .tanks()
            .all(|(_, member)| member.recipe.as_process().is_none() && !member.recipe.facts().wants_controls);
        Self {
            line_up: setup.line_up(),
            physics: setup.physics,
            rounds: setup.rounds,
            seed: setup.seed,
            parameters,
            is_foreign: false,
            repeats,
        }
    }
}

impl From<&Recording> for ReplayHeader {
    fn from(recording: &Recording) -> Self {
        Self {
            line_up: recording.line_up.clone(),
            physics: recording.physics,
            rounds: recording.rounds.len() as u32,
            seed: 0,
            parameters: vec![Vec::new(); recording.line_up.tanks.len()],
            is_foreign: true,
            repeats: false,
        }
    }
}
