//! Fights jobs, one battle to a thread.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use itertools::Itertools;
use rayon::iter::{IntoParallelIterator, ParallelIterator};
use rayon::{BroadcastContext, ThreadPool, ThreadPoolBuilder};

use super::proofs::{self, ResultReuseChecker};
use super::queue::JobQueue;
use super::{BattleJob, ResultsFile, StoredBattleResult, TryResult};
use crate::battle::{Battle, BattleSetup};
use crate::bot::{SavedDataMode, WarmProcesses};
use crate::files::InputError;
use crate::tactics::RecordedDuel;

/// The stack size of a main thread, so that a bot can recurse as deeply here as in `wavetank battle`.
const STACK_BYTES: usize = 8 << 20;

/// Fights the lab's battles on several threads, and reuses those that a results file has.
pub struct LabThreadPool {
    pool: ThreadPool,
    journal: Option<ResultsFile>,
    proofs: Mutex<ResultReuseChecker>,
    warm: WarmProcesses,
    stop: AtomicBool,
}

impl LabThreadPool {
    pub fn cores() -> usize {
        std::thread::available_parallelism().map_or(1, NonZero::get)
    }

    pub fn new(threads: usize, journal: Option<ResultsFile>) -> Result<Self, InputError> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
        let pool = pool.map_err(|error| format!("cannot start {threads} threads: {error}"))?;
        Ok(Self {
            pool,
            journal,
            proofs: Mutex::default(),
            warm: WarmProcesses::default(),
            stop: AtomicBool::new(false),
        })
    }

    /// Abandons the battles under way, and any that are asked for later.
    pub fn stop(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }

    /// Returns the jobs' records in order, reusing those that the results file has. `done` is called with each record
    /// as it comes, with its job's index and whether it had to be fought.
    pub fn run(
        &self,
        jobs: &[BattleJob],
        done: impl Fn(usize, &StoredBattleResult, bool) + Sync,
    ) -> Result<Vec<StoredBattleResult>, InputError> {
        let mut records: Vec<_> = jobs.iter().map(|job| self.recall(job)).try_collect()?;
        records
            .iter()
            .enumerate()
            .for_each(|(index, record)| record.iter().for_each(|record| done(index, record, false)));

        let missing = jobs.iter().enumerate().filter(|&(index, _)| records[index].is_none());
        let fought = self
            .share_out(missing, |index| self.fight(&jobs[index], |_| {}).inspect(|record| done(index, record, true)))?;
        fought.into_iter().for_each(|(index, record)| records[index] = Some(record));
        Ok(records.into_iter().flatten().collect())
    }

    /// Fights duels, whether or not the results file has them, and gives each one's recording to `keep`.
    pub fn record(
        &self,
        jobs: &[BattleJob],
        keep: impl Fn(&BattleJob, &RecordedDuel) -> Result<(), InputError> + Sync,
    ) -> Result<Vec<StoredBattleResult>, InputError> {
        let fought = self.share_out(jobs.iter().enumerate(), |index| {
            let mut duel = RecordedDuel::new(jobs[index].settings.physics);
            let record = self.fight(&jobs[index], |battle| {
                battle.senses(0).zip(battle.senses(1)).into_iter().for_each(|senses| duel.add_turn(senses.into()));
            })?;
            keep(&jobs[index], &duel).map(|()| record)
        })?;
        Ok(fought.into_iter().sorted_by_key(|(index, _)| *index).map(|(_, record)| record).collect())
    }

    /// Has the threads `fight` each of these jobs, by its index, until one fails. The records come in no order.
    fn share_out<'a>(
        &self,
        jobs: impl Iterator<Item = (usize, &'a BattleJob)>,
        fight: impl Fn(usize) -> Result<StoredBattleResult, InputError> + Sync,
    ) -> Result<Vec<(usize, StoredBattleResult)>, InputError> {
        let queue = Mutex::new(JobQueue::new(jobs));
        let queue = || queue.lock().unwrap_or_else(PoisonError::into_inner);
        let work = |_: BroadcastContext| {
            let mut fought: Vec<(usize, _)> = Vec::new();
            while let Some(index) = { queue().next(fought.last().map(|(index, _)| *index)) } {
                fought.push((index, fight(index).inspect_err(|_| queue().abandon())?));
            }
            Ok(fought)
        };
        self.pool.broadcast(work).into_iter().flatten_ok().collect()
    }

    /// Plays a situation once for each of its tries, with seeds that count up from the set-up's.
    pub fn try_situation(
        &self,
        setup: &BattleSetup,
        data: &SavedDataMode,
        done: impl Fn(&TryResult) + Sync,
    ) -> Result<Vec<TryResult>, InputError> {
        let tries = setup.situation.as_ref().map_or(0, |situation| situation.tries);
        let play = |number: u32| {
            let setup = BattleSetup { seed: setup.seed.wrapping_add(number.into()), ..setup.clone() };
            TryResult::play(setup, data.clone(), &self.stop).inspect(&done)
        };
        self.pool.install(|| (0..tries).into_par_iter().map(play).collect())
    }

    pub fn has_stored(&self, job: &BattleJob) -> bool {
        self.recall(job).is_ok_and(|record| record.is_some())
    }

    /// The job's stored record, if any. If a bot has its own process, the files that it read must be unchanged.
    fn recall(&self, job: &BattleJob) -> Result<Option<StoredBattleResult>, InputError> {
        let Some(journal) = &self.journal else { return Ok(None) };
        let is_proven = |record: &&StoredBattleResult| {
            let mut programs = job.bots.iter().zip(&record.bots).filter(|(bot, _)| bot.has_programs());
            programs.all(|(_, outcome)| outcome.inputs.as_ref().is_some_and(|name| self.proofs().holds(name)))
        };
        let Some(record) = journal.get(&job.id()).filter(is_proven) else { return Ok(None) };
        journal.confirm(job, record)?;
        let mut record = record.in_league(job.planned(), None);
        record.command = job.command();
        Ok(Some(record))
    }

    fn fight(&self, job: &BattleJob, each_turn: impl FnMut(&Battle)) -> Result<StoredBattleResult, InputError> {
        let (mut record, inputs) = job.fight(&self.warm, &self.stop, each_turn)?;
        for (outcome, inputs) in record.bots.iter_mut().zip(inputs) {
            outcome.inputs = self.journal.as_ref().and(inputs.as_ref()).and_then(proofs::store);
            self.proofs().add(inputs.unwrap_or_default())?;
        }
        self.journal.iter().try_for_each(|journal| journal.append(job, &record)).map(|()| record)
    }

    fn proofs(&self) -> MutexGuard<'_, ResultReuseChecker> {
        self.proofs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
