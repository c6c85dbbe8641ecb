//! A study being fought in the background.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use bevy::platform::cell::SyncCell;

use crate::files::BadInput;
use crate::lab::{Job, Record, Runner};

/// Dropping it abandons the battles that are left.
pub struct Experiment {
    pub jobs: Arc<[Job]>,
    /// One for each job, once it has been fought.
    pub records: Vec<Option<Record>>,
    pub finished: usize,
    /// Why it could not go on.
    pub error: Option<BadInput>,
    /// `None` once it has been stopped.
    runner: Option<Arc<Runner>>,
    arrivals: SyncCell<Receiver<Result<(usize, Record), BadInput>>>,
}

impl Experiment {
    pub fn start(jobs: Vec<Job>) -> Result<Self, BadInput> {
        // One core is left for the window and its own battle.
        let runner = Arc::new(Runner::new((Runner::cores() - 1).max(1), None)?);
        let (jobs, (report, arrivals)) = (Arc::<[Job]>::from(jobs), mpsc::channel());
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
                // One that was stopped ends in an error too.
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
    pub fn fought(&self) -> impl Iterator<Item = (usize, &Record)> {
        self.records.iter().enumerate().filter_map(|(index, record)| Some((index, record.as_ref()?)))
    }
}

impl Drop for Experiment {
    fn drop(&mut self) {
        self.stop();
    }
}
