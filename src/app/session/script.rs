//! The user's edits, each stamped with the frame that it first acts on. With the set-up, they are the battle.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::battle::{Edit, Member};
use crate::bot::TankId;

/// An edit, and the tank that it changes as that is afterwards.
#[derive(Clone)]
pub struct Step {
    pub edit: Edit,
    pub result: Option<(TankId, Member)>,
}

/// Shared by the window, which adds to it, and the battle's thread, which plays it.
#[derive(Clone)]
pub struct Script(Arc<Mutex<Stamped>>);

struct Stamped {
    /// In order of their frames.
    steps: Vec<(usize, Step)>,
    /// The frame that the battle will make next.
    next: usize,
}

impl Script {
    pub fn empty() -> Self {
        Self::of(Vec::new())
    }

    fn of(steps: Vec<(usize, Step)>) -> Self {
        Self(Arc::new(Mutex::new(Stamped { steps, next: 1 })))
    }

    fn lock(&self) -> MutexGuard<'_, Stamped> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes an edit now. It replaces whatever an earlier run had done from here on.
    pub fn add(&self, step: Step) {
        let script = &mut *self.lock();
        script.steps.truncate(script.until(script.next));
        script.steps.push((script.next, step));
    }

    /// The edits for the next frame, which the caller is about to make.
    pub fn take_due(&self) -> Vec<Edit> {
        let script = &mut *self.lock();
        script.next += 1;
        script.steps[script.until(script.next - 2)..script.until(script.next - 1)]
            .iter()
            .map(|(_, step)| step.edit.clone())
            .collect()
    }

    /// The script for another run. With no `changes` it is the same; with any, they follow `frame` and nothing else does.
    pub fn rewritten(&self, frame: usize, changes: Vec<Step>) -> Self {
        let script = self.lock();
        let kept = if changes.is_empty() { script.steps.len() } else { script.until(frame + 1) };
        Self::of(
            script.steps[..kept].iter().cloned().chain(changes.into_iter().map(|step| (frame + 1, step))).collect(),
        )
    }

    /// A tank as the edits had made it while `frame` was on show, or by now, if any had changed it.
    pub fn member(&self, tank: TankId, frame: Option<usize>) -> Option<Member> {
        let script = self.lock();
        let made = &script.steps[..script.until(frame.map_or(script.next, |frame| frame + 1))];
        made.iter().rev().find_map(|(_, step)| step.made_of(tank)).cloned()
    }
}

impl Stamped {
    /// How many steps act on `frame` or sooner.
    fn until(&self, frame: usize) -> usize {
        self.steps.partition_point(|(stamp, _)| *stamp <= frame)
    }
}

impl Step {
    pub fn made_of(&self, tank: TankId) -> Option<&Member> {
        self.result.as_ref().filter(|(changed, _)| *changed == tank).map(|(_, member)| member)
    }

    /// The same edit at another moment, when its tank is as `member_of` says. That may no longer have the parameter.
    pub fn moved(self, member_of: impl Fn(TankId) -> Option<Member>) -> Option<Self> {
        let (Edit::Set { path, value, .. }, Some((tank, _))) = (&self.edit, &self.result) else { return Some(self) };
        let result = Some((*tank, member_of(*tank)?.tuned(path, value).ok()?));
        Some(Self { result, ..self })
    }
}
