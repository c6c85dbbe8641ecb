//! Opponents and seeds that several bots can each be put through.

use std::sync::Arc;

use super::identity::seed_for;
use super::{BattleJob, LabError, StudyBot, StudyKind, StudySettings};

/// The opponents that bots are tried against, and the rules of those battles.
pub struct TestBed {
    pub settings: StudySettings,
    /// The line-ups of opponents: each is everyone else in one battle. Never empty.
    pub fields: Vec<Vec<Arc<StudyBot>>>,
}

impl TestBed {
    /// A bot's battle numbered `number`. Every bot gets the same opponents and seed for it, and is entered first.
    pub fn job(&self, study: StudyKind, bot: &Arc<StudyBot>, number: usize) -> BattleJob {
        let others = &self.fields[number % self.fields.len()];
        let names: Vec<_> = others.iter().map(|bot| &*bot.entry.name).collect();
        let seed = seed_for(self.settings.seed, study, number / self.fields.len(), &names);
        let bots = std::iter::once(bot).chain(others).cloned().collect();
        BattleJob { study, settings: StudySettings { seed, ..self.settings }, bots, league: None }
    }

    /// Fails if any of these bots cannot fight one of the line-ups of opponents.
    pub fn check(&self, bots: &[Arc<StudyBot>]) -> Result<(), LabError> {
        Ok(self.jobs(StudyKind::Compare, bots, 1).iter().try_for_each(|job| job.setup().check())?)
    }

    /// Jobs for each bot to fight each line-up `battles` times: all the first battles, then all the second, and so on.
    pub fn jobs(&self, study: StudyKind, bots: &[Arc<StudyBot>], battles: usize) -> Vec<BattleJob> {
        let numbers = 0..battles * self.fields.len();
        numbers.flat_map(|number| bots.iter().map(move |bot| self.job(study, bot, number))).collect()
    }
}
