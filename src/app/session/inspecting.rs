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
        shown.memory.answers.extend(self.worker.take_inspection().map(|answer| (answer.tank, answer)));
        if shown.memory.is_on_show() {
            shown.memory.requests.entry(shown.chosen).or_default();
        }
        if self.tuning.is_some() {
            // New requests go first, since the robot on show always has a reason to be asked again.
            shown.memory.requests.iter().for_each(|(&tank, request)| self.worker.inspect(tank, request, None));
            if let Some(request) = shown.memory.requests.get(&shown.chosen).filter(|_| shown.memory.is_open) {
                self.worker.inspect(shown.chosen, request, shown.timeline.head());
            }
        }
    }
}
