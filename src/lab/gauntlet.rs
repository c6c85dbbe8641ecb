//! Opponents and seeds that several bots can each be put through.

use std::sync::Arc;

use super::job::seed_for;
use super::{Contender, Job, Study, Terms};

pub struct Gauntlet {
    pub terms: Terms,
    /// Everyone else in each kind of battle. Never empty.
    pub fields: Vec<Vec<Arc<Contender>>>,
}

impl Gauntlet {
    /// A bot's battle of some number. Every bot gets the same opponents and seed for it, and is entered first.
    pub fn job(&self, study: Study, bot: &Arc<Contender>, number: usize) -> Job {
        let others = &self.fields[number % self.fields.len()];
        let names: Vec<_> = others.iter().map(|bot| &*bot.entry.name).collect();
        let seed = seed_for(self.terms.seed, study, number / self.fields.len(), &names);
        let bots = std::iter::once(bot).chain(others).cloned().collect();
        Job { study, terms: Terms { seed, ..self.terms }, bots, league: None }
    }

    /// Says why some battle of these bots could not be fought, if any.
    pub fn check(&self, bots: &[Arc<Contender>]) -> Result<(), String> {
        self.jobs(Study::Compare, bots, 1).iter().try_for_each(|job| job.setup().check())
    }

    /// So many battles of each kind for each bot: everyone's first, then everyone's second, and so on.
    pub fn jobs(&self, study: Study, bots: &[Arc<Contender>], battles: usize) -> Vec<Job> {
        let numbers = 0..battles * self.fields.len();
        numbers.flat_map(|number| bots.iter().map(move |bot| self.job(study, bot, number))).collect()
    }
}
