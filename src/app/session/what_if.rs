//! Setting up a what-if at the playhead. Playing it is a re-run.

use super::{PlayState, Session};
use crate::app::shown::WhatIf;
use crate::battle::Situation;
use crate::engine::TankChange;
use crate::frame::RoundAndTurn;

const NEEDS_BOTS: &str = "A replay has no bots to play on with. Open the battle itself to try a what-if.";
const NEEDS_A_ROUND: &str = "This round is over. Go back a turn or more to try a what-if.";

impl Session<'_> {
    /// The changes that a re-run from the playhead makes there: the open what-if's, or else those of the present run.
    pub(super) fn changes_here(&self) -> Vec<TankChange> {
        let in_force = || self.tuning.as_ref().map(|tuning| tuning.changes_after(self.shown.frame_number()));
        self.shown.what_if_here().map(|what_if| what_if.changes.clone()).or_else(in_force).unwrap_or_default()
    }

    /// Pauses, and opens a what-if at the playhead in place of any other. Returns false, and says why, if it cannot.
    pub(super) fn open_what_if(&mut self) -> bool {
        if self.shown.what_if_here().is_some() {
            return true;
        }
        if matches!(self.playhead.state, PlayState::Seeking { .. }) || !self.playhead.has_begun {
            return false;
        }
        let (frame, moment, changes) = (self.shown.frame_number(), self.shown.frame.moment, self.changes_here());
        let what_if = WhatIf { frame, moment, is_in_force: true, changes, has_been_played: false };
        let refusal = match &self.tuning {
            None => Some(NEEDS_BOTS.into()),
            Some(_) if self.shown.frame.verdict.is_some() => Some(NEEDS_A_ROUND.into()),
            Some(tuning) => tuning.setup_for(&what_if, Situation::default()).err().map(|why| why.to_string()),
        };
        if let Some(why) = refusal {
            self.tell(why);
            return false;
        }
        self.seek(moment);
        self.shown.what_if = Some(what_if);
        true
    }

    /// A what-if with nothing in it yet goes wherever the user pauses.
    pub(super) fn keep_empty_what_if_at_playhead(&mut self) {
        let (frame, moment) = (self.shown.frame_number(), self.shown.frame.moment);
        let can_move = self.playhead.state == PlayState::Paused && self.shown.frame.verdict.is_none();
        if let Some(what_if) = &mut self.shown.what_if
            && can_move
            && what_if.changes.is_empty()
            && !what_if.has_been_played
        {
            (what_if.frame, what_if.moment) = (frame, moment);
        }
    }

    /// Replaces all that the what-if changes about one tank. A tank is not put on top of another.
    pub(super) fn change_tank(&mut self, mut change: TankChange) {
        if !self.open_what_if() || change.check(&self.shown.physics).is_err() {
            return;
        }
        let (shown, tank) = (&mut *self.shown, change.tank);
        let hit_box =
            shown.physics.hit_box(change.applied_to(shown.frame.tanks[tank].status, &shown.physics).chassis.position);
        let is_blocked = shown.physics.game().has_waves()
            && shown
                .poses()
                .any(|(other, pose)| other != tank && shown.physics.hit_box(pose.position).overlaps(hit_box));
        let Some(what_if) = &mut shown.what_if else { return };
        if is_blocked {
            TankChange { x: change.x, y: change.y, .. } = what_if.change_to(tank);
        }
        what_if.is_in_force &= what_if.change_to(tank) == change;
        what_if.changes.retain(|other| other.tank != tank);
        what_if.changes.extend(Some(change).filter(|change| !change.is_none()));
        what_if.changes.sort_by_key(|change| change.tank);
    }

    /// Whether the playhead is on a what-if whose changes have yet to be played.
    pub(super) fn has_unplayed_what_if(&self) -> bool {
        self.playhead.state == PlayState::Paused
            && self.shown.what_if_here().is_some_and(|what_if| !what_if.is_in_force)
    }

    /// Plays just the first turn of the what-if at the playhead.
    pub(super) fn step_what_if(&mut self) {
        let RoundAndTurn { round, turn } = self.shown.frame.moment;
        self.rerun();
        self.playhead.run_to(&mut self.worker, RoundAndTurn { round, turn: turn + 1 }, false);
    }

    /// Goes back to the what-if, wherever the playhead is, and plays on from it.
    pub(super) fn play_what_if(&mut self) {
        let Some(what_if) = self.shown.what_if.clone() else { return };
        self.seek(what_if.moment);
        if what_if.is_in_force && !self.tuning.as_ref().is_some_and(|tuning| tuning.has_pending()) {
            self.playhead.state = PlayState::Playing;
        } else {
            self.rerun();
        }
    }
}
