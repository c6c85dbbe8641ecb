//! Runs the battles of the window's Lab in the background.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use bevy::platform::cell::SyncCell;

use crate::files::InputError;
use crate::lab::{BattleJob, LabThreadPool, StoredBattleResult};

/// A pool that leaves one core for the window and its own battle.
pub fn background_pool() -> Result<Arc<LabThreadPool>, InputError> {
    LabThreadPool::new((LabThreadPool::cores() - 1).max(1), None).map(Arc::new)
}

/// Battles that the window's Lab fights in the background. Dropping it abandons those that are left.
pub struct LabRun {
    pub jobs: Arc<[BattleJob]>,
    /// Each job's result, or `None` until its battle has been fought.
    pub records: Vec<Option<StoredBattleResult>>,
    pub finished: usize,
    /// The error that ended the run early.
    pub error: Option<InputError>,
    /// `None` once the run has been stopped, or has failed.
    runner: Option<Arc<LabThreadPool>>,
    arrivals: SyncCell<Receiver<Result<(usize, StoredBattleResult), InputError>>>,
}

impl LabRun {
    pub fn start(jobs: Vec<BattleJob>) -> Result<Self, InputError> {
        let runner = background_pool()?;
        let (jobs, (report, arrivals)) = (Arc::<[BattleJob]>::from(jobs), mpsc::channel());
        thread::spawn({
            let (runner, jobs) = (runner.clone(), jobs.clone());
            move || {
                let ran = runner.run(&jobs, |index, record, _| drop(report.send(Ok((index, record.clone())))));
                ran.err().map(|error| report.send(Err(error)).is_ok())
            }
        });
        let records = vec![None; jobs.len()];
        Ok(Self { jobs, records, finished: 0, error: None, runner: Some(runner), arrivals: SyncCell::new(arrivals) })
    }

    /// Takes in the battles that have finished, and returns whether there were any.
    pub fn poll(&mut self) -> bool {
        let before = self.finished;
        for arrival in self.arrivals.get().try_iter() {
            match arrival {
                Ok((index, record)) => (self.records[index], self.finished) = (Some(record), self.finished + 1),
                // A run that the user stopped also ends in an error, which is ignored.
                Err(error) => self.error = self.runner.take().map(|_| error),
            }
        }
        self.finished > before
    }

    pub fn is_complete(&self) -> bool {
        self.finished == self.jobs.len()
    }

    pub fn is_running(&self) -> bool {
        self.runner.is_some() && !self.is_complete()
    }

    pub fn stop(&mut self) {
        self.runner.take().inspect(|runner| runner.stop());
    }

    /// The finished battles, each with its job's index.
    pub fn fought(&self) -> impl Iterator<Item = (usize, &StoredBattleResult)> {
        self.records.iter().enumerate().filter_map(|(index, record)| Some((index, record.as_ref()?)))
    }
}

impl Drop for LabRun {
    fn drop(&mut self) {
        self.stop();
    }
}
