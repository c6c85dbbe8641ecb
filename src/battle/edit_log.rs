//! The user's edits, each stamped with the first frame that it affects. The set-up and these determine the battle.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{BattleEdit, EnteredBot};
use crate::bot::TankId;

/// An edit, with the tank that it changes and that tank's bot after the edit. Driving changes no bot.
#[derive(Clone)]
pub struct LoggedEdit {
    pub edit: BattleEdit,
    pub result: Option<(TankId, EnteredBot)>,
}

/// Every edit of a battle. It is shared by the window, which adds to it, and the battle's thread, which plays it.
#[derive(Clone)]
pub struct EditLog(Arc<Mutex<Stamped>>);

struct Stamped {
    /// Each edit with the number of the first frame that it affects, in order.
    steps: Vec<(usize, LoggedEdit)>,
    /// The frame that the battle will make next.
    next: usize,
}

impl EditLog {
    pub fn empty() -> Self {
        Self::of(Vec::new())
    }

    fn of(steps: Vec<(usize, LoggedEdit)>) -> Self {
        Self(Arc::new(Mutex::new(Stamped { steps, next: 1 })))
    }

    fn lock(&self) -> MutexGuard<'_, Stamped> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds an edit for the next frame. Edits that an earlier run made on later frames are dropped.
    pub fn add(&self, step: LoggedEdit) {
        let log = &mut *self.lock();
        log.steps.truncate(log.until(log.next));
        log.steps.push((log.next, step));
    }

    /// Returns the edits for the next frame, which the caller is about to play, and moves on by one frame.
    pub fn take_due(&self) -> Vec<BattleEdit> {
        let log = &mut *self.lock();
        log.next += 1;
        log.steps[log.until(log.next - 2)..log.until(log.next - 1)].iter().map(|(_, step)| step.edit.clone()).collect()
    }

    /// A log for a re-run. With no `changes` it is a copy. Otherwise they replace every edit made after `frame`.
    pub fn rewritten(&self, frame: usize, changes: Vec<LoggedEdit>) -> Self {
        let log = self.lock();
        let kept = if changes.is_empty() { log.steps.len() } else { log.until(frame + 1) };
        Self::of(log.steps[..kept].iter().cloned().chain(changes.into_iter().map(|step| (frame + 1, step))).collect())
    }

    /// A tank's bot after the edits made while `frame` was on show or earlier, or after all so far. `None` if unedited.
    pub fn member(&self, tank: TankId, frame: Option<usize>) -> Option<EnteredBot> {
        let log = self.lock();
        let made = &log.steps[..log.until(frame.map_or(log.next, |frame| frame + 1))];
        made.iter().rev().find_map(|(_, step)| step.bot_after_edit(tank)).cloned()
    }
}

impl Stamped {
    /// How many edits take effect on `frame` or earlier.
    fn until(&self, frame: usize) -> usize {
        self.steps.partition_point(|(stamp, _)| *stamp <= frame)
    }
}

impl LoggedEdit {
    pub fn bot_after_edit(&self, tank: TankId) -> Option<&EnteredBot> {
        self.result.as_ref().filter(|(changed, _)| *changed == tank).map(|(_, member)| member)
    }

    /// Redoes a parameter edit on the bot that `member_of` gives for its tank. `None` if that bot rejects the edit.
    pub fn moved(self, member_of: impl Fn(TankId) -> EnteredBot) -> Option<Self> {
        let (BattleEdit::Set { path, value, .. }, Some((tank, _))) = (&self.edit, &self.result) else {
            return Some(self);
        };
        let result = Some((*tank, member_of(*tank).tuned(path, value).ok()?));
        Some(Self { result, ..self })
    }
}
