//! Changing a battle: sliders, reloaded files, and the user's driving.

use std::mem::take;
use std::sync::Arc;

use super::Session;
use crate::battle::LoggedEdit;
use crate::battle::{BattleEdit, EnteredBot};
use crate::bot::{ParameterValue, TankId};
use crate::frame::RecordedEdit;

const RELOADED: &str = "file reloaded";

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

    /// Passes on the user's keys or mouse, which change no bot and count only while the battle is live.
    pub(super) fn drive(&mut self, edit: BattleEdit) {
        if let Some(tuning) = self.tuning.as_ref().filter(|_| self.playhead.is_live) {
            tuning.edits.add(LoggedEdit { edit, result: None });
        }
    }
}
