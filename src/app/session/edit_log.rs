//! The user's edits, each stamped with the frame that it first acts on. With the set-up, they are the battle.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::battle::{BattleEdit, EnteredBot};
use crate::bot::TankId;

/// An edit, and the tank that it changes as that is afterwards.
#[derive(Clone)]
pub struct LoggedEdit {
    pub edit: BattleEdit,
    pub result: Option<(TankId, EnteredBot)>,
}

/// Every edit of a battle. It is shared by the window, which adds to it, and the battle's thread, which plays it.
#[derive(Clone)]
pub struct EditLog(Arc<Mutex<Stamped>>);

struct Stamped {
    /// In order of their frames.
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

    /// Makes an edit now. It replaces whatever an earlier run had done from here on.
    pub fn add(&self, step: LoggedEdit) {
        let log = &mut *self.lock();
        log.steps.truncate(log.until(log.next));
        log.steps.push((log.next, step));
    }

    /// The edits for the next frame, which the caller is about to make.
    pub fn take_due(&self) -> Vec<BattleEdit> {
        let log = &mut *self.lock();
        log.next += 1;
        log.steps[log.until(log.next - 2)..log.until(log.next - 1)].iter().map(|(_, step)| step.edit.clone()).collect()
    }

    /// The log for another run. With no `changes` it is the same. With any, they replace all edits after `frame`.
    pub fn rewritten(&self, frame: usize, changes: Vec<LoggedEdit>) -> Self {
        let log = self.lock();
        let kept = if changes.is_empty() { log.steps.len() } else { log.until(frame + 1) };
        Self::of(log.steps[..kept].iter().cloned().chain(changes.into_iter().map(|step| (frame + 1, step))).collect())
    }

    /// A tank as the edits had made it while `frame` was on show, or by now, if any had changed it.
    pub fn member(&self, tank: TankId, frame: Option<usize>) -> Option<EnteredBot> {
        let log = self.lock();
        let made = &log.steps[..log.until(frame.map_or(log.next, |frame| frame + 1))];
        made.iter().rev().find_map(|(_, step)| step.made_of(tank)).cloned()
    }
}

impl Stamped {
    /// How many steps act on `frame` or sooner.
    fn until(&self, frame: usize) -> usize {
        self.steps.partition_point(|(stamp, _)| *stamp <= frame)
    }
}

impl LoggedEdit {
    pub fn made_of(&self, tank: TankId) -> Option<&EnteredBot> {
        self.result.as_ref().filter(|(changed, _)| *changed == tank).map(|(_, member)| member)
    }

    /// The same edit at another moment, when its tank is as `member_of` says. That may no longer have the parameter.
    pub fn moved(self, member_of: impl Fn(TankId) -> EnteredBot) -> Option<Self> {
        let (BattleEdit::Set { path, value, .. }, Some((tank, _))) = (&self.edit, &self.result) else {
            return Some(self);
        };
        let result = Some((*tank, member_of(*tank).tuned(path, value).ok()?));
        Some(Self { result, ..self })
    }
}
