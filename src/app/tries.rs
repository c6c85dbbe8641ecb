//! Plays a what-if with many seeds in the background.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use bevy::platform::cell::SyncCell;

use super::experiment::background_pool;
use crate::battle::BattleSetup;
use crate::bot::SavedDataMode;
use crate::files::InputError;
use crate::lab::{LabThreadPool, TryResult};

/// The tries of one situation, as far as they have got. Dropping it abandons those that are left.
pub struct RunningTries {
    pub results: Vec<TryResult>,
    pub error: Option<InputError>,
    /// `None` once the tries have ended, or have been stopped.
    pool: Option<Arc<LabThreadPool>>,
    /// `None` marks the end.
    arrivals: SyncCell<Receiver<Result<Option<TryResult>, InputError>>>,
}

impl RunningTries {
    pub fn start(setup: BattleSetup, data: SavedDataMode) -> Result<Self, InputError> {
        let (pool, (report, arrivals)) = (background_pool()?, mpsc::channel());
        thread::spawn({
            let pool = pool.clone();
            move || {
                let ended = pool.try_situation(&setup, &data, |result| drop(report.send(Ok(Some(result.clone())))));
                drop(report.send(ended.map(|_| None)));
            }
        });
        Ok(Self { results: Vec::new(), error: None, pool: Some(pool), arrivals: SyncCell::new(arrivals) })
    }

    pub fn poll(&mut self) {
        for arrival in self.arrivals.get().try_iter() {
            match arrival {
                Ok(Some(result)) => self.results.push(result),
                // Tries that the user stopped also end in an error, which is ignored.
                end => self.error = self.pool.take().and(end.err()),
            }
        }
    }

    pub fn is_running(&self) -> bool {
        self.pool.is_some()
    }

    pub fn stop(&mut self) {
        self.pool.take().inspect(|pool| pool.stop());
    }
}

impl Drop for RunningTries {
    fn drop(&mut self) {
        self.stop();
    }
}
