//! The battle on show, as plain data. The arena and the overlays draw from nothing else, so a picture needs no window.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;

use crate::audit::{HitAnalysis, WaveCounts};
use crate::bot::debug_info::{PinnedPoints, TankColours};
use crate::bot::memory::{MemoryRequest, MemoryView};
use crate::bot::{BotDebugInfo, Parameter, TankId, TankStatus};
use crate::engine::TankChange;
use crate::frame::{Frame, LineUp, RoundAndTurn, ScoreTally, TankSnapshot};
use crate::geometry::Point;
use crate::replay::{RoundPlotsAndNotes, RoundStartTotals, RoundSummary, Timeline, TimelineNote};
use crate::rules::Physics;

/// An incident's effect plays out within this many turns.
pub const EFFECT_TURNS: f64 = 45.0;

/// The recorded battle, the turn of it that is on show, and whose view is shown. Only `session` changes it.
#[derive(Resource)]
pub struct ShownBattle {
    pub timeline: Timeline,
    pub line_up: LineUp,
    pub physics: Physics,
    /// Every finished round, whether or not the playhead has passed it.
    pub round_summaries: Vec<RoundSummary>,
    /// The run that the latest re-run replaced.
    pub ghost: Option<Timeline>,

    /// The frame at the playhead, and its round as far as that has been recorded.
    pub frame: Arc<Frame>,
    pub round: Arc<RoundPlotsAndNotes>,
    /// The last few frames of this round, ending with the frame at the playhead.
    pub recent_frames: Vec<Arc<Frame>>,
    /// How far the picture is from the previous frame to this one, from 0 to 1.
    pub blend: f64,
    /// Turns that have gone by since the round was decided, in which its last explosion plays out.
    pub turns_since_round_end: f64,

    /// The tank whose view is shown.
    pub chosen: TankId,
    /// The hit that "Why was I hit?" is explaining.
    pub explained_hit: Option<ExplainedHit>,
    /// The first tank that the user drives, or drove.
    pub driven: Option<TankId>,
    pub what_if: Option<WhatIf>,
    pub memory: RobotMemory,
}

/// What the user has asked to see of the Java robots' memories, and the latest answer for each.
#[derive(Default)]
pub struct RobotMemory {
    pub is_open: bool,
    /// Whether the chosen tank's bot is a Java robot that is running.
    pub is_available: bool,
    pub requests: BTreeMap<TankId, MemoryRequest>,
    pub answers: BTreeMap<TankId, InspectedMemory>,
}

impl RobotMemory {
    pub fn is_on_show(&self) -> bool {
        self.is_open && self.is_available
    }
}

/// One robot's memory after the battle's latest turn. It has no view once its JVM has ended.
pub struct InspectedMemory {
    pub tank: TankId,
    pub moment: RoundAndTurn,
    pub view: Option<MemoryView>,
}

/// The changes that the user is trying out on one turn.
#[derive(Clone, PartialEq)]
pub struct WhatIf {
    pub frame: usize,
    pub moment: RoundAndTurn,
    /// At most one for each tank, in their order.
    pub changes: Vec<TankChange>,
    /// Whether the run on show makes exactly these changes.
    pub is_in_force: bool,
    /// Whether it has been played with these changes or others, so that the ghost is the run without it.
    pub has_been_played: bool,
}

impl WhatIf {
    pub fn change_to(&self, tank: TankId) -> TankChange {
        self.changes.iter().copied().find(|change| change.tank == tank).unwrap_or(TankChange::none(tank))
    }

    /// Returns whether it has been played before.
    pub fn begin_to_play(&mut self) -> bool {
        self.is_in_force = true;
        std::mem::replace(&mut self.has_been_played, true)
    }
}

/// A hit, with the path that its victim drove between the shot and the impact.
pub struct ExplainedHit {
    pub victim: TankId,
    pub analysis: HitAnalysis,
    pub driven: Vec<Point>,
}

impl ShownBattle {
    /// Shows the frame `first` until `go_to` moves to a recorded frame.
    pub fn new(timeline: Timeline, first: Arc<Frame>) -> Self {
        let mut round = RoundPlotsAndNotes::new(1, 0, vec![RoundStartTotals::default(); first.tanks.len()]);
        round.add(&first, Vec::new());
        Self {
            driven: timeline.header.line_up.tanks.iter().position(|tank| tank.driven),
            line_up: timeline.header.line_up.clone(),
            physics: timeline.header.physics,
            timeline,
            round_summaries: Vec::new(),
            ghost: None,
            round: Arc::new(round),
            recent_frames: vec![first.clone()],
            frame: first,
            blend: 1.0,
            turns_since_round_end: 0.0,
            chosen: 0,
            explained_hit: None,
            what_if: None,
            memory: RobotMemory::default(),
        }
    }

    /// Goes to a moment, or to its round's last recorded turn if that is sooner. Returns false if there is no such frame.
    pub fn go_to(&mut self, moment: RoundAndTurn) -> bool {
        let Some(round) = self.timeline.round(moment.round) else { return false };
        let turn = moment.turn.min(round.last_turn());
        let turns = (turn.saturating_sub(EFFECT_TURNS as u32)..=turn).rev();
        let mut recent_frames: Vec<_> =
            turns.map_while(|turn| self.timeline.frame(round.first + turn as usize)).collect();
        recent_frames.reverse();
        let Some(frame) = recent_frames.last().cloned() else { return false };
        self.explained_hit.take_if(|_| round.number != self.round.number);
        (self.frame, self.recent_frames, self.round) = (frame, recent_frames, round);
        true
    }

    /// The number of the frame on show, counted from the start of the battle.
    pub fn frame_number(&self) -> usize {
        self.round.first + self.frame.moment.turn as usize
    }

    /// Whether the playhead is on the battle's last frame.
    pub fn is_over(&self) -> bool {
        self.frame.verdict.is_some() && self.frame.moment.round == self.timeline.header.rounds
    }

    /// The frame before the playhead's, or the same one at the start of a round.
    pub fn previous(&self) -> &Frame {
        &self.recent_frames[self.recent_frames.len().saturating_sub(2)]
    }

    /// The replaced run's frame for this moment.
    pub fn ghost_frame(&self) -> Option<Arc<Frame>> {
        let ghost = self.ghost.as_ref()?;
        ghost.frame(ghost.number_of(self.frame.moment)?)
    }

    /// The what-if, if the playhead is on its turn.
    pub fn what_if_here(&self) -> Option<&WhatIf> {
        self.what_if.as_ref().filter(|what_if| what_if.moment == self.frame.moment)
    }

    /// A tank in one of the recent frames, with the what-if's changes made if that is its frame.
    pub fn status_in(&self, frame: &Frame, tank: TankId) -> TankStatus {
        let what_if = self.what_if.as_ref().filter(|what_if| what_if.moment == frame.moment);
        let what_if = what_if.filter(|what_if| what_if.is_in_force || frame.moment == self.frame.moment);
        let status = frame.tanks[tank].status;
        what_if.map_or(status, |what_if| what_if.change_to(tank).applied_to(status, &self.physics))
    }

    pub fn chosen_tank(&self) -> &TankSnapshot {
        &self.frame.tanks[self.chosen]
    }

    /// Whether a tank's bot reports believed waves at the playhead, or did earlier in the battle.
    pub fn reports_waves(&self, tank: TankId) -> bool {
        self.frame.tanks[tank].debug_info.waves.is_some()
            || self.round.report(tank, self.frame.moment.turn).waves != WaveCounts::default()
    }

    /// The chosen tank's parameters at the playhead, going by the timeline alone.
    pub fn recorded_parameters(&self) -> Vec<Parameter> {
        let was_edited =
            |round: &u32| self.round_summaries.get(*round as usize - 1).is_some_and(|outline| outline.edited);
        let earlier: Vec<_> =
            (1..self.round.number).filter(was_edited).filter_map(|round| self.timeline.round(round)).collect();
        let mut parameters = self.timeline.header.parameters[self.chosen].clone();
        for (_, note) in
            earlier.iter().flat_map(|round| &round.notes).chain(self.round.notes_until(self.frame.moment.turn))
        {
            if let TimelineNote::Change(change) = note
                && change.tank() == self.chosen
            {
                change.apply(&mut parameters);
            }
        }
        parameters
    }

    pub fn debug_info(&self) -> &BotDebugInfo {
        &self.chosen_tank().debug_info
    }

    /// The chosen robot's pinned points. A pin that was set on this very turn is not in the frame, which is older.
    pub fn pinned_points(&self) -> &[PinnedPoints] {
        let latest = self.memory.answers.get(&self.chosen).filter(|it| it.moment == self.frame.moment);
        latest.and_then(|it| it.view.as_ref()).map_or(&self.debug_info().pinned, |view| &view.pinned)
    }

    /// Each side's tally up to the playhead.
    pub fn standings(&self) -> Vec<ScoreTally> {
        self.line_up.by_side((0..self.frame.tanks.len()).map(|tank| self.round.tally(tank, &self.frame)))
    }

    /// A tank's energy as a fraction of what it started the round with.
    pub fn energy_fraction(&self, tank: TankId) -> f64 {
        self.status_in(&self.frame, tank).energy / f64::from(self.round.energies[tank][0])
    }

    pub fn side_of(&self, tank: TankId) -> usize {
        self.line_up.tanks[tank].side
    }

    /// The colours that a bot has given its tank by the playhead.
    pub fn bot_colours(&self, tank: TankId) -> TankColours {
        // A tank has no debug info on its last turn or after it, so look back through the recent frames.
        self.recent_frames.iter().rev().find_map(|frame| frame.tanks[tank].debug_info.colours).unwrap_or_default()
    }

    pub fn side_colour(&self, tank: TankId) -> [u8; 3] {
        self.line_up.sides[self.side_of(tank)].colour
    }
}
