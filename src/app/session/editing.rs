//! Changing a battle: sliders, reloaded files, the user's driving, and re-running from the playhead.

use std::mem::{replace, take};
use std::sync::Arc;

use super::edit_log::LoggedEdit;
use super::tuning::BattleBeforeRerun;
use super::worker::{BattleThread, BattleThreadCommand};
use super::{PlayState, Session};
use crate::battle::{BattleEdit, EnteredBot};
use crate::bot::{HumanInput, ParameterValue, SavedDataMode, TankId};
use crate::frame::RecordedEdit;
use crate::replay::Recorder;

/// A re-run of an explained hit pauses this many turns after the original hit, when the bullet has clearly gone by.
const TURNS_TO_PASS: usize = 2;

const RELOADED: &str = "file reloaded";
const DOES_NOT_REPEAT: &str = "This battle does not repeat, so it cannot be re-run from here: a bot has randomness \
    or threads of its own, or has been rebuilt. Restart plays it anew with these values.";

impl Session<'_> {
    /// While rewound, the number of the last frame whose edits count.
    pub(super) fn edited_until(&self) -> Option<usize> {
        (!self.playhead.is_live).then(|| self.shown.frame_number())
    }

    /// A tank's bot as it is at the playhead, with any pending changes. `None` in a replay.
    fn member(&self, tank: TankId) -> Option<EnteredBot> {
        Some(self.tuning.as_ref()?.member(tank, self.edited_until()))
    }

    pub(super) fn tune(&mut self, path: &str, value: ParameterValue) {
        let (tank, Some(member)) = (self.shown.chosen, self.member(self.shown.chosen)) else { return };
        let is_choice = matches!(value, ParameterValue::Name(_));
        let tuned = if is_choice { member.choosing(path, &value) } else { member.tuned(path, &value) };
        match tuned {
            Ok(member) if is_choice => {
                self.replace_bot(tank, member, &RecordedEdit::Set { tank, path: path.into(), value }.to_string())
            }
            Ok(member) => self.change(tank, BattleEdit::Set { tank, path: path.into(), value }, member),
            Err(error) => self.tell(error),
        }
    }

    pub(super) fn reset_tuning(&mut self) {
        if let Some(member) = self.member(self.shown.chosen) {
            self.replace_bot(
                self.shown.chosen,
                EnteredBot { recipe: member.original.clone(), ..member },
                "values reset",
            );
        }
    }

    pub(super) fn reload(&mut self, tank: TankId, member: EnteredBot) {
        if let Some(tuning) = &mut self.tuning {
            tuning.reloaded.insert(tank, member.clone());
        }
        self.replace_bot(tank, member, RELOADED);
    }

    /// Applies again each bot file that was reloaded after the playhead, so that discarding later turns keeps it.
    pub(super) fn catch_up_with_files(&mut self) {
        for (tank, saved) in self.tuning.as_ref().map(|tuning| tuning.reloaded.clone()).unwrap_or_default() {
            if let Some(stale) = self.member(tank).filter(|member| !Arc::ptr_eq(&member.original, &saved.original)) {
                self.replace_bot(
                    tank,
                    EnteredBot { original: saved.original.clone(), ..stale.rebased(&saved) },
                    RELOADED,
                );
            }
        }
    }

    fn replace_bot(&mut self, tank: TankId, member: EnteredBot, why: &str) {
        self.change(tank, BattleEdit::Reload { tank, recipe: member.recipe.clone(), why: why.into() }, member);
    }

    fn change(&mut self, tank: TankId, edit: BattleEdit, member: EnteredBot) {
        if let Some(tuning) = self.tuning.as_deref_mut() {
            tuning
                .pending
                .push(LoggedEdit { edit, result: Some((tuning.first.tanks_of_same_bot(tank).start, member)) });
        }
        if self.playhead.is_live {
            self.apply_pending();
        }
    }

    pub(super) fn apply_pending(&mut self) {
        let Some(tuning) = self.tuning.as_deref_mut().filter(|tuning| tuning.has_pending()) else { return };
        for edit in take(&mut tuning.pending) {
            edit.moved(|tank| tuning.member(tank, None)).into_iter().for_each(|edit| tuning.edits.add(edit));
        }
        self.catch_up_with_files();
    }

    pub(super) fn drive(&mut self, controls: HumanInput) {
        if let Some(tuning) = self.tuning.as_ref().filter(|_| self.playhead.is_live) {
            tuning.edits.add(LoggedEdit { edit: BattleEdit::Control(controls), result: None });
        }
    }

    /// Re-runs from the playhead. Brains cannot be copied, so new ones are built and played from round 1.
    pub(super) fn rerun(&mut self) {
        if matches!(self.playhead.state, PlayState::Seeking { .. }) {
            return;
        }
        if self.tuning.as_ref().is_some_and(|tuning| tuning.has_pending()) {
            self.catch_up_with_files();
        }
        let (Some(tuning), shown) = (self.tuning.as_deref_mut(), &mut *self.shown) else { return };
        if tuning.first.has_guest() {
            return self.tell("A bot that you start yourself cannot be re-run. Restart plays anew.");
        }
        let pending = take(&mut tuning.pending);
        let edits = tuning.edits.rewritten(shown.frame_number(), pending.clone());
        let recorder = Recorder::fork(&shown.timeline, &shown.round);
        shown.ghost = Some(replace(&mut shown.timeline, recorder.timeline().clone()));
        shown.round_summaries.truncate(shown.round.number as usize - 1);
        self.worker.send(BattleThreadCommand::Halt);
        let again = BattleThread::fight(
            tuning.first.clone(),
            SavedDataMode::Again(tuning.snapshot.clone()),
            edits.clone(),
            recorder,
        );
        let old = BattleBeforeRerun {
            worker: replace(&mut self.worker, again),
            edits: replace(&mut tuning.edits, edits),
            pending,
        };
        // Only one JVM at a time can listen for a debugger, so the old run is not kept if a robot is being debugged.
        tuning.replaced = tuning.first.tanks().all(|(_, member)| member.debug_port.is_none()).then_some(old);
        // If a hit was being explained, pause just after its turn, to show what becomes of the bullet this time.
        let hit_on = shown.explained_hit.take().map(|hit| shown.round.first + hit.analysis.hit_on as usize);
        (self.playhead.stop_at, self.playhead.is_live) = (hit_on.map(|frame| frame + TURNS_TO_PASS), false);
        self.playhead.run_to(&mut self.worker, shown.frame.moment, true);
    }

    /// Whether a re-run is still on its way to the playhead.
    pub(super) fn is_rerunning(&self) -> bool {
        self.tuning.as_ref().is_some_and(|tuning| tuning.replaced.is_some())
    }

    /// Drops the old run if the re-run reproduced the frame on show. Returns false only if a re-run did not.
    pub(super) fn confirm_rerun(&mut self) -> bool {
        let (timeline, frame) = (&self.shown.timeline, &self.shown.frame);
        let arrival = timeline.number_of(frame.moment).and_then(|number| timeline.frame(number));
        let Some(tuning) = &mut self.tuning else { return true };
        tuning.replaced.take_if(|_| arrival.is_some_and(|arrival| arrival.repeats(frame)));
        tuning.replaced.is_none()
    }

    /// Goes back to the run that a re-run failed to repeat, and says so.
    pub(super) fn abandon_rerun(&mut self) {
        if let Some(tuning) = self.tuning.as_deref_mut()
            && let Some((old, timeline)) = tuning.replaced.take().zip(self.shown.ghost.take())
        {
            (*self.worker, tuning.edits, tuning.pending) = (old.worker, old.edits, old.pending);
            (self.shown.timeline, self.playhead.stop_at) = (timeline, None);
        }
        self.playhead.state = PlayState::Paused;
        self.tell(DOES_NOT_REPEAT);
    }
}
