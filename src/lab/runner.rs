//! Fights jobs, one battle to a thread.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::iter::{ParallelBridge, ParallelIterator};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Job, Journal, Record};
use crate::files::BadInput;

/// What a main thread has, so that a bot can recurse as deeply here as in `battle`.
const STACK_BYTES: usize = 8 << 20;

pub struct Runner {
    pool: ThreadPool,
    journal: Option<Journal>,
    stop: AtomicBool,
}

impl Runner {
    pub fn cores() -> usize {
        std::thread::available_parallelism().map_or(1, NonZero::get)
    }

    pub fn new(threads: usize, journal: Option<Journal>) -> Result<Self, BadInput> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
        let pool = pool.map_err(|error| format!("cannot start {threads} threads: {error}"))?;
        Ok(Self { pool, journal, stop: AtomicBool::new(false) })
    }

    /// Abandons the battles under way, and any that are asked for later.
    pub fn stop(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }

    /// The jobs' records in order, from the journal where it has them. `done` is told of each as it comes,
    /// with its job's index and whether it had to be fought.
    pub fn run(&self, jobs: &[Job], done: impl Fn(usize, &Record, bool) + Sync) -> Result<Vec<Record>, BadInput> {
        let recall = |job: &Job| self.journal.as_ref()?.get(&job.id()).cloned();
        let mut records: Vec<_> = jobs.iter().map(recall).collect();
        records
            .iter()
            .enumerate()
            .for_each(|(index, record)| record.iter().for_each(|record| done(index, record, false)));

        // A bridge hands jobs out in order, so that a table fills in evenly.
        let missing = records.iter_mut().enumerate().filter(|(_, record)| record.is_none()).par_bridge();
        let fight = |(index, slot): (usize, &mut Option<Record>)| {
            let record = jobs[index].fight(&self.stop).ok_or_else(|| BadInput("stopped".into()))?;
            self.journal.iter().try_for_each(|journal| journal.append(&record))?;
            done(index, slot.insert(record), true);
            Ok::<_, BadInput>(())
        };
        self.pool.install(|| missing.try_for_each(fight))?;
        Ok(records.into_iter().flatten().collect())
    }
}
