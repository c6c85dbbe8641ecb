//! How the playhead is moving.

use std::collections::BTreeSet;

use bevy::prelude::*;
use smart_default::SmartDefault;

use super::PauseCondition;
use super::worker::{BattleThread, ThreadCommand};
use crate::frame::RoundAndTurn;

/// Whether the battle on show is playing, and what will stop it. Where it has got to is in `ShownBattle`.
#[derive(Resource, SmartDefault)]
pub struct Playhead {
    pub state: PlayState,
    #[default([PauseCondition::Breakpoint].into())]
    pub pause_when: BTreeSet<PauseCondition>,
    /// It keeps up with the battle's latest frame, so edits act at once. Otherwise it is in the past, or in a replay.
    pub is_live: bool,
    /// It has nowhere further to go.
    pub is_at_end: bool,
    /// There are frames on their way to it.
    #[default(true)]
    pub is_catching_up: bool,
    /// A recorded frame has been shown, and not only the line-up's preview.
    pub(super) has_begun: bool,
    /// Recorded turns that it has been granted.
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
    /// Waiting for a moment to be recorded, to go there.
    Seeking {
        goal: RoundAndTurn,
        then_play: bool,
    },
}

impl Playhead {
    pub(super) fn run_to(&mut self, worker: &mut BattleThread, goal: RoundAndTurn, then_play: bool) {
        worker.send(ThreadCommand::RunTo(goal));
        self.state = PlayState::Seeking { goal, then_play };
    }
}
