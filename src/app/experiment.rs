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
    /// `None` once it has been stopped.
    runner: Option<Arc<Runner>>,
    arrivals: SyncCell<Receiver<(usize, Record)>>,
}

impl Experiment {
    pub fn start(jobs: Vec<Job>) -> Result<Self, BadInput> {
        // One core is left for the window and its own battle.
        let runner = Arc::new(Runner::new((Runner::cores() - 1).max(1), None)?);
        let (jobs, (report, arrivals)) = (Arc::<[Job]>::from(jobs), mpsc::channel());
        thread::spawn({
            let (runner, jobs) = (runner.clone(), jobs.clone());
            move || runner.run(&jobs, |index, record, _| drop(report.send((index, record.clone()))))
        });
        let records = vec![None; jobs.len()];
        Ok(Self { jobs, records, finished: 0, runner: Some(runner), arrivals: SyncCell::new(arrivals) })
    }

    /// Takes in the battles that have finished, and returns whether there were any.
    pub fn poll(&mut self) -> bool {
        let before = self.finished;
        for (index, record) in self.arrivals.get().try_iter() {
            self.records[index] = Some(record);
            self.finished += 1;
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
