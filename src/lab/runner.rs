//! Fights jobs, one battle to a thread.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use itertools::Itertools;
use rayon::iter::{ParallelBridge, ParallelIterator};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::proofs::{self, Proofs};
use super::{Job, Journal, Record};
use crate::files::BadInput;

/// What a main thread has, so that a bot can recurse as deeply here as in `battle`.
const STACK_BYTES: usize = 8 << 20;

pub struct Runner {
    pool: ThreadPool,
    journal: Option<Journal>,
    proofs: Mutex<Proofs>,
    stop: AtomicBool,
}

impl Runner {
    pub fn cores() -> usize {
        std::thread::available_parallelism().map_or(1, NonZero::get)
    }

    pub fn new(threads: usize, journal: Option<Journal>) -> Result<Self, BadInput> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
        let pool = pool.map_err(|error| format!("cannot start {threads} threads: {error}"))?;
        Ok(Self { pool, journal, proofs: Mutex::default(), stop: AtomicBool::new(false) })
    }

    /// Abandons the battles under way, and any that are asked for later.
    pub fn stop(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }

    /// The jobs' records in order, from the journal where it has them. `done` is told of each as it comes,
    /// with its job's index and whether it had to be fought.
    pub fn run(&self, jobs: &[Job], done: impl Fn(usize, &Record, bool) + Sync) -> Result<Vec<Record>, BadInput> {
        let mut records: Vec<_> = jobs.iter().map(|job| self.recall(job)).try_collect()?;
        records
            .iter()
            .enumerate()
            .for_each(|(index, record)| record.iter().for_each(|record| done(index, record, false)));

        // A bridge hands jobs out in order, so that a table fills in evenly.
        let missing = records.iter_mut().enumerate().filter(|(_, record)| record.is_none()).par_bridge();
        let fight = |(index, slot): (usize, &mut Option<Record>)| {
            done(index, slot.insert(self.fight(&jobs[index])?), true);
            Ok::<_, BadInput>(())
        };
        self.pool.install(|| missing.try_for_each(fight))?;
        Ok(records.into_iter().flatten().collect())
    }

    /// A program's battle is reused only with proof that nothing that it read has changed.
    fn recall(&self, job: &Job) -> Result<Option<Record>, BadInput> {
        let Some(journal) = &self.journal else { return Ok(None) };
        let is_proven = |record: &&Record| {
            let mut programs = job.bots.iter().zip(&record.bots).filter(|(bot, _)| bot.has_programs());
            programs.all(|(_, outcome)| outcome.inputs.as_ref().is_some_and(|name| self.proofs().holds(name)))
        };
        let Some(record) = journal.get(&job.id()).filter(is_proven) else { return Ok(None) };
        journal.confirm(job, record)?;
        let mut record = record.in_league(job.planned(), None);
        record.command = job.command();
        Ok(Some(record))
    }

    fn fight(&self, job: &Job) -> Result<Record, BadInput> {
        let (mut record, inputs) = job.fight(&self.stop)?;
        for (outcome, inputs) in record.bots.iter_mut().zip(inputs) {
            outcome.inputs = self.journal.as_ref().and(inputs.as_ref()).and_then(proofs::store);
            self.proofs().add(inputs.unwrap_or_default())?;
        }
        self.journal.iter().try_for_each(|journal| journal.append(job, &record)).map(|()| record)
    }

    fn proofs(&self) -> MutexGuard<'_, Proofs> {
        self.proofs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
