//! Moving the playhead: playing, stepping and seeking.

use std::ops::RangeInclusive;

use super::worker::{Command, Stop};
use super::{Alert, Case, DRIVING, EFFECT_TURNS, Session, State};
use crate::audit::Inquest;
use crate::bot::TankId;
use crate::bot::insight::Level;
use crate::frame::Moment;
use crate::replay::{Note, Round};

const THE_END: Moment = Moment { round: u32::MAX, turn: 0 };

impl Session {
    /// The number of the frame on show.
    pub(super) fn playhead(&self) -> usize {
        self.round.first + self.frame.moment.turn as usize
    }

    /// Whether edits act at once. Otherwise the playhead is in the past, or in a replay.
    pub fn is_live(&self) -> bool {
        self.live
    }

    /// Whether the playhead has nowhere further to go.
    pub fn is_at_end(&self) -> bool {
        self.is_over() || (self.is_replay() && self.backlog() == 0 && self.timeline.head() == Some(self.playhead()))
    }

    /// Whether there are frames on their way to the playhead.
    pub fn is_catching_up(&self) -> bool {
        self.backlog() > 0 || self.due > 0 || (self.live && self.timeline.head() != Some(self.playhead()))
    }

    pub fn is_replay(&self) -> bool {
        self.tuning.is_none()
    }

    pub fn toggle_pause(&mut self) {
        if !self.is_rerunning() {
            self.worker.send(Command::Halt);
        }
        self.notice.take_if(|notice| notice == DRIVING);
        self.state = match self.state {
            State::Playing => State::Paused,
            State::Paused => State::Playing,
            State::Seeking { goal, .. } => State::Seeking { goal, then_play: false },
        };
    }

    /// Pauses if it is playing, and otherwise goes on exactly one turn.
    pub fn step(&mut self) {
        if self.state == State::Paused { self.grant_turn() } else { self.toggle_pause() }
    }

    pub fn step_back(&mut self) {
        let Moment { round, turn } = self.frame.moment;
        match turn.checked_sub(1) {
            Some(turn) => self.seek(Moment { round, turn }),
            None => self.seek(Moment { round: round - 1, turn: u32::MAX }),
        }
    }

    /// Lets the playhead move on a turn, which must first be fought if it is at the front.
    pub fn grant_turn(&mut self) {
        if self.live { self.worker.send(Command::Step) } else { self.due += 1 }
    }

    /// Starts or stops the battle running ahead as fast as it can.
    pub fn sprint(&mut self, on: bool) {
        match (on, self.state) {
            (true, _) if self.live && self.backlog() == 0 => self.worker.send(Command::RunTo(THE_END)),
            (true, _) if !self.live => self.due = self.round.last_turn() as usize + 1,
            (false, State::Playing | State::Paused) => self.worker.send(Command::Halt),
            _ => {}
        }
    }

    /// Goes to the start of the next round, or to the end of the last.
    pub fn skip_round(&mut self) {
        let (next, then_play) = (self.frame.moment.round + 1, self.state == State::Playing);
        let last = self.timeline.header.rounds;
        self.run_to(
            if next > last { Moment { round: last, turn: u32::MAX } } else { Moment { round: next, turn: 0 } },
            then_play,
        );
    }

    /// Pauses at a moment that has been recorded, or at the last one of its round.
    pub fn seek(&mut self, moment: Moment) {
        if matches!(self.state, State::Seeking { .. }) || self.timeline.round(moment.round).is_none() {
            return;
        }
        self.worker.send(Command::Halt);
        (self.state, self.live, self.due) = (State::Paused, false, 0);
        self.show(moment);
    }

    /// Pauses at the latest frame.
    pub fn seek_front(&mut self) {
        if let Some(frame) = self.timeline.head().and_then(|head| self.timeline.frame(head)) {
            self.seek(frame.moment);
        }
    }

    /// Goes back to the shot that hit a tank in this round, to explain it.
    pub fn ask_why(&mut self, victim: TankId, inquest: Inquest) {
        self.seek(Moment { round: self.round.number, turn: inquest.wave.fired + 1 });
        let frames = (inquest.wave.fired..inquest.hit_on)
            .filter_map(|turn| self.timeline.frame(self.round.first + turn as usize));
        let driven = frames.map(|frame| frame.tanks[victim].status.chassis.position).collect();
        (self.chosen, self.case) = (victim, Some(Case { victim, inquest, driven }));
    }

    /// Catches up with the timeline, and returns whether the playhead moved.
    pub fn update(&mut self) -> bool {
        if let Some(stop) = self.worker.poll() {
            let why = match stop {
                Stop::Diverged => self.abandon_rerun(),
                Stop::Failed(why) => why,
            };
            (self.notice, self.state) = (Some(why), State::Paused);
        }
        self.timeline.update_outlines(&mut self.outlines);
        let Some(head) = self.timeline.head() else { return false };
        let before = self.playhead();
        if let State::Seeking { goal, then_play } = self.state {
            self.finish_seeking(goal, then_play, head);
        } else {
            let due = std::mem::take(&mut self.due);
            self.advance(if self.live { head } else { head.min(before + due) });
        }
        if !self.live && !self.is_replay() && self.backlog() == 0 && self.playhead() == head {
            self.live = true;
            self.apply_pending();
        }
        self.refresh_sliders();
        self.playhead() != before
    }

    fn finish_seeking(&mut self, goal: Moment, then_play: bool, head: usize) {
        if self.backlog() > 0 && (!self.is_replay() || self.timeline.number_of(goal).is_none()) {
            return;
        }
        let Some(front) = self.timeline.frame(head) else { return };
        self.live = false;
        if !self.settle_rerun() {
            (self.notice, self.state) = (Some(self.abandon_rerun()), State::Paused);
            return;
        }
        self.show(goal.min(front.moment));
        self.state = if then_play { State::Playing } else { State::Paused };
        if self.frame.moment != goal && goal.turn != u32::MAX {
            let Moment { round, turn } = self.frame.moment;
            let why = if self.frame.verdict.is_some() && round == goal.round {
                format!("Round {round} ends on turn {turn}")
            } else {
                format!("This is {}", self.frame.moment)
            };
            self.notice = Some(format!("{why}, short of {goal}."));
        }
    }

    /// Moves on to a frame, unless something that the user is waiting for happens on the way.
    fn advance(&mut self, target: usize) {
        let (from, mut round) = (self.playhead() + usize::from(self.begun), self.timeline.round(self.round.number));
        while let Some(passed) = round {
            let alerts = Alert::all_in(&passed, self.chosen)
                .filter(|(_, alert)| self.state == State::Playing && self.pause_when.contains(alert));
            let stops = alerts.map(|(turn, _)| passed.first + turn as usize).chain(self.stop_at);
            let stop = stops.filter(|frame| (from..=target).contains(frame)).min();
            if stop.is_some() {
                self.stop_at = None;
                self.worker.send(Command::Halt);
                (self.state, self.live) = (State::Paused, false);
            }
            let turn = (stop.unwrap_or(target) - passed.first) as u32;
            self.announce(&passed, from.saturating_sub(passed.first) as u32..=turn);
            if turn <= passed.last_turn() {
                return self.show(Moment { round: passed.number, turn });
            }
            round = self.timeline.round(passed.number + 1);
        }
    }

    /// Brings up a breakpoint that has stopped play, or a new error, among the turns just passed.
    fn announce(&mut self, round: &Round, turns: RangeInclusive<u32>) {
        let recent = round.notes_until(*turns.end()).iter().rev().take_while(|(turn, _)| turns.contains(turn));
        for (turn, note) in recent {
            let Note::Said(tank, line) = note else { continue };
            let name = &self.line_up.tanks[*tank].name;
            if line.level == Level::Breakpoint && self.state == State::Paused && turn == turns.end() {
                (self.notice, self.chosen) = (Some(format!("{name} paused: {}", line.text)), *tank);
            } else if line.level == Level::Error && line.text != self.announced {
                self.notice = Some(format!("{name}, in round {}, turn {turn}:\n{}", round.number, line.text));
                self.announced.clone_from(&line.text);
                return;
            }
        }
    }

    fn show(&mut self, moment: Moment) {
        let Some(round) = self.timeline.round(moment.round) else { return };
        let turn = moment.turn.min(round.last_turn());
        let turns = turn.saturating_sub(EFFECT_TURNS as u32)..=turn;
        let trail: Option<Vec<_>> = turns.map(|turn| self.timeline.frame(round.first + turn as usize)).collect();
        let Some((frame, trail)) = trail.and_then(|trail| Some((trail.last()?.clone(), trail))) else { return };
        if round.number != self.round.number {
            self.case = None;
        }
        (self.frame, self.trail, self.round, self.begun) = (frame, trail, round, true);
    }
}
