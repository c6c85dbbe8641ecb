//! Keeping the view of the chosen robot's memory up to date, and each robot's pins and corrections in force.

use super::Session;
use crate::bot::memory::MemoryRequest;

impl Session<'_> {
    pub(super) fn change_inspection(&mut self, request: MemoryRequest) {
        let chosen = self.shown.chosen;
        self.shown.memory.requests.insert(chosen, request);
    }

    pub(super) fn keep_inspecting(&mut self) {
        let shown = &mut *self.shown;
        shown.memory.is_available =
            self.tuning.as_ref().is_some_and(|it| it.sliders.member.recipe.facts().has_open_memory);
        if let Some(answer) = self.worker.take_inspection() {
            shown.memory.latest = Some(answer);
        }
        if shown.memory.is_on_show() {
            shown.memory.requests.entry(shown.chosen).or_default();
        }
        for (&tank, request) in shown.memory.requests.iter().filter(|_| self.tuning.is_some()) {
            let is_watched = tank == shown.chosen && shown.memory.is_open;
            self.worker.inspect(tank, request, shown.timeline.head().filter(|_| is_watched));
        }
    }
}
