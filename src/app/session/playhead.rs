//! How the playhead is moving.

use std::collections::BTreeSet;

use bevy::prelude::*;
use smart_default::SmartDefault;

use super::PauseCondition;
use super::worker::{BattleThread, BattleThreadCommand};
use crate::frame::RoundAndTurn;

/// Whether the battle on show is playing, and what will stop it. Where it has got to is in `ShownBattle`.
#[derive(Resource, SmartDefault)]
pub struct PlaybackControl {
    pub state: PlayState,
    #[default([PauseCondition::Breakpoint].into())]
    pub pause_when: BTreeSet<PauseCondition>,
    /// Whether the playhead follows the battle's latest frame, so that edits act at once. False if rewound or a replay.
    pub is_live: bool,
    /// Whether the playhead is on the last frame of the battle or the replay.
    pub is_at_end: bool,
    /// Whether the battle's thread is still busy, or the playhead has frames that it has yet to move through.
    #[default(true)]
    pub is_catching_up: bool,
    /// Whether a recorded frame has been shown, and not only the preview of the starting line-up.
    pub(super) has_begun: bool,
    /// Whether some frames of the round on show were skimmed, and have yet to be made.
    pub(super) awaits_frames: bool,
    /// How many recorded turns the playhead is to move forward on the next update, when it is not live.
    pub(super) due: usize,
    /// The number of a frame to pause on.
    pub(super) stop_at: Option<usize>,
}

/// Playing, paused, or on the way to a moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PlayState {
    #[default]
    Playing,
    Paused,
    /// Waiting for `goal` to be recorded, so that the playhead can jump to it.
    Seeking {
        goal: RoundAndTurn,
        then_play: bool,
    },
}

impl PlaybackControl {
    pub(super) fn run_to(&mut self, worker: &mut BattleThread, goal: RoundAndTurn, then_play: bool) {
        worker.send(BattleThreadCommand::RunTo(goal));
        self.state = PlayState::Seeking { goal, then_play };
    }
}
