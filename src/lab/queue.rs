//! The order in which threads take a study's battles.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{BattleJob, StudyBot};

/// How far down the queue a thread looks for a battle whose bots are free.
const LOOK_AHEAD: usize = 256;

/// Hands out jobs in order, so that a league's table fills in evenly. But a job is passed over while one of its bots has
/// a process in another battle, since a second process of that bot would have to start and warm up.
pub struct JobQueue<'a> {
    /// Each with its index in the study.
    waiting: VecDeque<(usize, &'a BattleJob)>,
    running: Vec<(usize, &'a BattleJob)>,
}

impl<'a> JobQueue<'a> {
    pub fn new(jobs: impl Iterator<Item = (usize, &'a BattleJob)>) -> Self {
        Self { waiting: jobs.collect(), running: Vec::new() }
    }

    /// Notes that a job has `finished`, and gives the index of the next.
    pub fn next(&mut self, finished: Option<usize>) -> Option<usize> {
        self.running.retain(|&(index, _)| Some(index) != finished);
        let running = self.running.iter().flat_map(|(_, job)| &job.bots);
        let busy: Vec<_> = running.filter(|bot| bot.has_programs()).collect();
        let is_busy = |bot: &Arc<StudyBot>| busy.iter().any(|other| Arc::ptr_eq(bot, other));
        let free = self.waiting.iter().take(LOOK_AHEAD).position(|(_, job)| !job.bots.iter().any(is_busy));
        let next = self.waiting.remove(free.unwrap_or(0))?;
        self.running.push(next);
        Some(next.0)
    }

    pub fn abandon(&mut self) {
        self.waiting.clear();
    }
}
