//! Bots' processes that wait between a study's battles, so that they need not start and warm up again.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

/// The most that wait at once. A waiting JVM holds about 100 MB.
const MOST_WAITING: usize = 32;

/// Processes that have finished a battle and can fight another. Clones share them, and they end with the last clone.
#[derive(Clone, Debug, Default)]
pub struct WarmProcesses(Arc<Mutex<VecDeque<Box<dyn Any + Send>>>>);

impl WarmProcesses {
    /// Adds a process. If there is no room, the one that has waited longest ends.
    pub fn keep(&self, process: impl Any + Send) {
        let _ended_after_the_lock_is_released = {
            let mut waiting = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            waiting.push_front(Box::new(process));
            let kept = waiting.len().min(MOST_WAITING);
            waiting.split_off(kept)
        };
    }

    /// Takes the process that suits and has fought most recently.
    pub fn take<T: Any>(&self, suits: impl Fn(&T) -> bool) -> Option<T> {
        let mut waiting = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let place = waiting.iter().position(|process| process.downcast_ref().is_some_and(&suits))?;
        waiting.remove(place)?.downcast().ok().map(|process| *process)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_process_that_has_waited_longest_makes_room() {
        let warm = WarmProcesses::default();
        (0..=MOST_WAITING).for_each(|number| warm.keep(number));
        assert_eq!(warm.take(|number: &usize| *number == 0), None);
        assert_eq!(warm.take(|number: &usize| *number < 4), Some(3));
        assert_eq!(warm.take(|number: &usize| *number < 4), Some(2));
    }
}
