//! Moving the playhead: playing, stepping and seeking.

use super::worker::{BattleThreadCommand, BattleThreadEndReason};
use super::{PauseCondition, PlayState, PlaybackAdvanced, Session};
use crate::app::shown::ExplainedHit;
use crate::audit::HitAnalysis;
use crate::bot::TankId;
use crate::frame::RoundAndTurn;

const THE_END: RoundAndTurn = RoundAndTurn { round: u32::MAX, turn: 0 };

impl Session<'_> {
    pub(super) fn toggle_pause(&mut self) {
        if !self.is_rerunning() {
            self.worker.send(BattleThreadCommand::Halt);
        }
        self.playhead.state = match self.playhead.state {
            PlayState::Playing => PlayState::Paused,
            PlayState::Paused => PlayState::Playing,
            PlayState::Seeking { goal, .. } => PlayState::Seeking { goal, then_play: false },
        };
    }

    pub(super) fn step_back(&mut self) {
        let RoundAndTurn { round, turn } = self.shown.frame.moment;
        match turn.checked_sub(1) {
            Some(turn) => self.seek(RoundAndTurn { round, turn }),
            None => self.seek(RoundAndTurn { round: round - 1, turn: u32::MAX }),
        }
    }

    /// Lets the playhead move on one turn. If it is live, the battle's thread is asked to play that turn.
    pub(super) fn grant_turn(&mut self) {
        if self.playhead.is_live { self.worker.send(BattleThreadCommand::Step) } else { self.playhead.due += 1 }
    }

    /// Starts or stops the battle running ahead as fast as it can.
    pub(super) fn run_flat_out(&mut self, on: bool) {
        match (on, self.playhead.state) {
            (true, _) if self.playhead.is_live && self.worker.backlog() == 0 => {
                self.worker.send(BattleThreadCommand::RunTo(THE_END))
            }
            (true, _) if !self.playhead.is_live => self.playhead.due = self.shown.round.last_turn() as usize + 1,
            (false, PlayState::Playing | PlayState::Paused) => self.worker.send(BattleThreadCommand::Halt),
            _ => {}
        }
    }

    /// Goes to the start of the next round, or to the end of the last.
    pub(super) fn skip_round(&mut self) {
        let (next, then_play) = (self.shown.frame.moment.round + 1, self.playhead.state == PlayState::Playing);
        let last = self.shown.timeline.header.rounds;
        self.playhead.run_to(
            &mut self.worker,
            if next > last {
                RoundAndTurn { round: last, turn: u32::MAX }
            } else {
                RoundAndTurn { round: next, turn: 0 }
            },
            then_play,
        );
    }

    /// Pauses at a recorded moment, or at the round's last recorded turn if the moment is past that.
    pub(super) fn seek(&mut self, moment: RoundAndTurn) {
        let is_only_waiting = self.playhead.awaits_frames && !self.is_rerunning();
        let is_busy = matches!(self.playhead.state, PlayState::Seeking { .. }) && !is_only_waiting;
        if is_busy || self.shown.timeline.round(moment.round).is_none() {
            return;
        }
        self.worker.send(BattleThreadCommand::Halt);
        (self.playhead.state, self.playhead.is_live, self.playhead.due) = (PlayState::Paused, false, 0);
        self.show_or_await(moment);
    }

    /// Pauses at the latest frame.
    pub(super) fn seek_latest(&mut self) {
        if let Some(frame) = self.shown.timeline.latest_frame() {
            self.seek(frame.moment);
        }
    }

    /// Goes back to the shot that hit a tank in this round, to explain it.
    pub(super) fn explain_hit(&mut self, victim: TankId, analysis: HitAnalysis) {
        self.seek(RoundAndTurn { round: self.shown.round.number, turn: analysis.wave.fired + 1 });
        let frames = (analysis.wave.fired..analysis.hit_on)
            .filter_map(|turn| self.shown.timeline.frame(self.shown.round.first + turn as usize));
        let driven = frames.map(|frame| frame.tanks[victim].status.chassis.position).collect();
        (self.shown.chosen, self.shown.explained_hit) = (victim, Some(ExplainedHit { victim, analysis, driven }));
    }

    /// Catches up with the timeline, and returns whether the playhead moved.
    pub(super) fn update(&mut self) -> bool {
        match self.worker.poll() {
            Some(BattleThreadEndReason::Diverged) => self.abandon_rerun(),
            Some(BattleThreadEndReason::Failed(why)) => {
                self.playhead.state = PlayState::Paused;
                self.tell(why);
            }
            None => {}
        }
        let shown = &mut *self.shown;
        shown.timeline.update_round_summaries(&mut shown.round_summaries);
        let Some(head) = self.shown.timeline.head() else { return false };
        let before = self.shown.frame_number();
        if let PlayState::Seeking { goal, then_play } = self.playhead.state {
            self.finish_seeking(goal, then_play, head);
        } else {
            let due = std::mem::take(&mut self.playhead.due);
            self.advance(if self.playhead.is_live { head } else { head.min(before + due) });
        }
        if !self.playhead.is_live
            && self.tuning.is_some()
            && self.worker.backlog() == 0
            && self.shown.frame_number() == head
        {
            self.playhead.is_live = true;
            self.apply_pending();
        }
        self.shown.frame_number() != before
    }

    fn finish_seeking(&mut self, goal: RoundAndTurn, then_play: bool, head: usize) {
        if self.worker.backlog() > 0 && (self.tuning.is_some() || self.shown.timeline.number_of(goal).is_none()) {
            return;
        }
        let Some(front) = self.shown.timeline.frame(head) else { return };
        self.playhead.is_live = false;
        if !self.confirm_rerun() {
            return self.abandon_rerun();
        }
        if !self.show(goal.min(front.moment)) {
            return;
        }
        self.playhead.state = if then_play { PlayState::Playing } else { PlayState::Paused };
        if self.shown.frame.moment != goal && goal.turn != u32::MAX {
            let RoundAndTurn { round, turn } = self.shown.frame.moment;
            let why = if self.shown.frame.verdict.is_some() && round == goal.round {
                format!("Round {round} ends on turn {turn}")
            } else {
                format!("This is {}", self.shown.frame.moment)
            };
            self.tell(format!("{why}, short of {goal}."));
        }
    }

    /// Moves the playhead forward to frame `target`, but pauses early at a "pause when" condition or at `stop_at`.
    fn advance(&mut self, target: usize) {
        let (from, mut round) = (
            self.shown.frame_number() + usize::from(self.playhead.has_begun),
            self.shown.timeline.round(self.shown.round.number),
        );
        while let Some(passed) = round {
            let alerts = PauseCondition::all_in(&passed, self.shown.chosen).filter(|(_, alert)| {
                self.playhead.state == PlayState::Playing && self.playhead.pause_when.contains(alert)
            });
            let stops = alerts.map(|(turn, _)| passed.first + turn as usize).chain(self.playhead.stop_at);
            let stop = stops.filter(|frame| (from..=target).contains(frame)).min();
            if stop.is_some() {
                self.playhead.stop_at = None;
                self.worker.send(BattleThreadCommand::Halt);
                (self.playhead.state, self.playhead.is_live) = (PlayState::Paused, false);
            }
            let turn = (stop.unwrap_or(target) - passed.first) as u32;
            let turns = from.saturating_sub(passed.first) as u32..=turn.min(passed.last_turn());
            self.played.write_batch((!turns.is_empty()).then(|| PlaybackAdvanced { round: passed.clone(), turns }));
            if turn <= passed.last_turn() {
                let moment = RoundAndTurn { round: passed.number, turn };
                // A live playhead that misses one glimpse of a skimmed battle just takes the next.
                return if self.playhead.is_live { _ = self.show(moment) } else { self.show_or_await(moment) };
            }
            round = self.shown.timeline.round(passed.number + 1);
        }
    }

    /// Has the frames of skimmed turns made, those at the playhead first, and shows them in place of their outlines.
    pub(super) fn refill(&mut self) {
        let now = self.shown.frame.moment;
        let wanted = if let PlayState::Seeking { goal, .. } = self.playhead.state { goal } else { now };
        let timelines = || [&self.shown.timeline].into_iter().chain(&self.shown.ghost);
        timelines().for_each(|timeline| timeline.refill_in_background(wanted.round));
        let is_lacking = timelines().any(|timeline| !timeline.has_whole_round(wanted.round));
        if std::mem::replace(&mut self.playhead.awaits_frames, is_lacking) && !is_lacking && !self.is_rerunning() {
            self.show(now);
        }
        self.playhead.is_catching_up |= is_lacking;
    }

    /// Shows a moment, or else waits for its frame if that was skimmed.
    fn show_or_await(&mut self, goal: RoundAndTurn) {
        if !self.show(goal) {
            self.playhead.state = PlayState::Seeking { goal, then_play: self.playhead.state == PlayState::Playing };
        }
    }

    fn show(&mut self, moment: RoundAndTurn) -> bool {
        let is_shown = self.shown.go_to(moment);
        self.playhead.has_begun |= is_shown;
        is_shown
    }
}
