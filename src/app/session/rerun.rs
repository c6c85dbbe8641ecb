//! Playing on anew from the playhead, with other sliders or a what-if's changes, beside the old run as a ghost.

use std::mem::{replace, take};
use std::sync::Arc;

use super::tuning::{BattleBeforeRerun, GUEST_CANNOT_REPEAT};
use super::worker::{BattleThread, BattleThreadCommand};
use super::{PlayState, Session};
use crate::battle::{BattleSetup, Situation, TapeRecorder};
use crate::frame::RoundAndTurn;
use crate::replay::Recorder;

/// A re-run of an explained hit pauses this many turns after the original hit, when the bullet has clearly gone by.
const TURNS_TO_PASS: usize = 2;

const DOES_NOT_REPEAT: &str = "This battle does not repeat, so it cannot be re-run from here: a bot has randomness \
    or threads of its own, or has been rebuilt. Restart plays it anew with these values.";

impl Session<'_> {
    /// Brains cannot be copied, so new ones are built and led from round 1 along the tape of the present run.
    pub(super) fn rerun(&mut self) {
        if matches!(self.playhead.state, PlayState::Seeking { .. }) {
            return;
        }
        if self.tuning.as_ref().is_some_and(|tuning| tuning.has_pending()) {
            self.catch_up_with_files();
        }
        let changes = self.changes_here();
        let (Some(tuning), shown) = (self.tuning.as_deref_mut(), &mut *self.shown) else { return };
        if tuning.first.has_guest() {
            return self.tell(GUEST_CANNOT_REPEAT);
        }
        let (frame, moment) = (shown.frame_number(), shown.frame.moment);
        let past = Some(Arc::new(tuning.tape.until(frame, moment)));
        let situation = Some(Arc::new(Situation { past, changes, ..Situation::default() }));
        let setup = BattleSetup { situation: situation.clone(), ..tuning.first.clone() };
        let (tape, pending) = (TapeRecorder::new(&setup), take(&mut tuning.pending));
        let (edits, recorder) =
            (tuning.edits.rewritten(frame, pending.clone()), Recorder::fork(&shown.timeline, &shown.round));

        shown.what_if.take_if(|what_if| what_if.frame != frame);
        let is_another_go = shown.what_if.as_mut().is_some_and(|what_if| what_if.begin_to_play());
        let timeline = replace(&mut shown.timeline, recorder.timeline().clone());
        let is_ghost = !is_another_go || shown.ghost.is_none();
        if is_ghost {
            shown.ghost = Some(timeline.clone());
        }
        shown.round_summaries.truncate(shown.round.number as usize - 1);
        self.worker.send(BattleThreadCommand::Halt);
        let again = BattleThread::fight(setup, tuning.data_as_it_was(), edits.clone(), tape.clone(), recorder);
        let old = BattleBeforeRerun {
            worker: replace(&mut self.worker, again),
            timeline,
            edits: replace(&mut tuning.edits, edits),
            tape: replace(&mut tuning.tape, tape),
            situation: replace(&mut tuning.situation, situation),
            is_ghost,
            pending,
        };
        // Only one JVM at a time can listen for a debugger, so the old run is not kept if a robot is being debugged.
        tuning.replaced = tuning.first.tanks().all(|(_, member)| member.debug_port.is_none()).then_some(old);
        // If a hit was being explained, pause just after its turn, to show what becomes of the bullet this time.
        let hit_on = shown.explained_hit.take().map(|hit| shown.round.first + hit.analysis.hit_on as usize);
        (self.playhead.stop_at, self.playhead.is_live) = (hit_on.map(|frame| frame + TURNS_TO_PASS), false);
        self.playhead.run_to(&mut self.worker, moment, true);
    }

    /// Whether a re-run is still on its way to the playhead.
    pub(super) fn is_rerunning(&self) -> bool {
        self.tuning.as_ref().is_some_and(|tuning| tuning.replaced.is_some())
    }

    /// Accepts the re-run if it reproduced the frame on show. Returns false only if a re-run did not.
    pub(super) fn confirm_rerun(&mut self) -> bool {
        let (timeline, frame) = (&self.shown.timeline, &self.shown.frame);
        let arrival = timeline.number_of(frame.moment).and_then(|number| timeline.frame(number));
        let Some(tuning) = &mut self.tuning else { return true };
        let old = tuning.replaced.take_if(|_| arrival.is_some_and(|arrival| arrival.repeats(frame)));
        // The old run may have got no further than this turn, and a ghost needs a future. Nobody drives it, though.
        if let Some(BattleBeforeRerun { mut worker, .. }) = old.filter(|old| old.is_ghost && !tuning.has_driver()) {
            worker.send(BattleThreadCommand::RunTo(RoundAndTurn { turn: u32::MAX, ..frame.moment }));
            tuning.ghost_worker = Some(worker);
        }
        tuning.replaced.is_none()
    }

    /// Lets the ghost's thread go once it has finished its round. Returns whether it is still playing.
    pub(super) fn is_ghost_playing(&mut self) -> bool {
        let Some(tuning) = &mut self.tuning else { return false };
        tuning.ghost_worker.take_if(|worker| worker.poll().is_some() || worker.backlog() == 0);
        tuning.ghost_worker.is_some()
    }

    /// Goes back to the run that a re-run failed to repeat, and says so.
    pub(super) fn abandon_rerun(&mut self) {
        if let Some(tuning) = self.tuning.as_deref_mut()
            && let Some(old) = tuning.replaced.take()
        {
            (*self.worker, tuning.edits, tuning.pending) = (old.worker, old.edits, old.pending);
            (tuning.tape, tuning.situation) = (old.tape, old.situation);
            (self.shown.timeline, self.playhead.stop_at) = (old.timeline, None);
            (self.shown.ghost, self.shown.what_if) = (None, None);
        }
        self.playhead.state = PlayState::Paused;
        self.tell(DOES_NOT_REPEAT);
    }
}
