//! Who plays whom in a league.

use std::sync::Arc;

use itertools::Itertools;
use rand::seq::SliceRandom;

use super::{Contender, Job, Study, Terms, check_battles};
use crate::dice::Stream;
use crate::rules::jrobots::Mode;
use crate::rules::{Field, Physics, RuleSet};

/// A season of melees has at most this many groupings, unless so few would leave a bot out.
const MAX_MELEES: usize = 200;

pub struct League {
    /// Season by season.
    pub jobs: Vec<Job>,
    /// How many groupings there are, if each season is only a sample of them.
    pub sampled_from: Option<f64>,
}

impl League {
    pub const USUAL_SEASONS: usize = 5;

    pub fn usual_physics(rules: RuleSet, size: usize) -> Physics {
        let mut physics = rules.physics();
        match rules {
            RuleSet::Classic | RuleSet::Royale if size > 2 => physics.field = Field::MELEE,
            RuleSet::Jrobots if size == Mode::Team.sides() => physics.contest.mode = Mode::Team,
            _ => {}
        }
        physics
    }

    pub fn new(mut bots: Vec<Arc<Contender>>, size: usize, seasons: usize, terms: Terms) -> Result<Self, String> {
        if bots.len() < size {
            return Err(format!("a league of battles of {size} needs at least {size} bots, not {}", bots.len()));
        }
        // The order in which they were named must not matter.
        bots.sort_by(|a, b| a.entry.name.cmp(&b.entry.name));

        let groupings =
            (0..size).fold(1.0, |ways, chosen| ways * (bots.len() - chosen) as f64 / (chosen + 1) as f64).round();
        let sample = MAX_MELEES.max(bots.len().div_ceil(size));
        let sampled_from = (size > 2 && groupings > sample as f64).then_some(groupings);
        let planned = seasons.saturating_mul(if sampled_from.is_some() { sample } else { groupings as usize });
        check_battles(planned)?;

        let mut dice = Stream::Shuffle.of(terms.seed);
        let mut jobs = Vec::new();
        for season in 0..seasons {
            let groups: Vec<Vec<usize>> = match sampled_from {
                None => (0..bots.len()).combinations(size).collect(),
                Some(_) => deal(bots.len(), size, |deck| deck.shuffle(&mut dice)).unique().take(sample).collect(),
            };
            for group in groups {
                let bots: Vec<_> = group.into_iter().map(|bot| bots[bot].clone()).collect();
                let terms = Terms { seed: terms.seed_for(Study::League, season, &bots), ..terms };
                let job = Job { study: Study::League, terms, bots, planned: Some(planned) };
                job.setup().check()?;
                jobs.push(job);
            }
        }
        Ok(Self { jobs, sampled_from })
    }
}

/// Endless groups from one shuffled deck after another, so that every bot plays about as often.
fn deal(bots: usize, size: usize, mut shuffle: impl FnMut(&mut [usize])) -> impl Iterator<Item = Vec<usize>> {
    std::iter::repeat_with(move || {
        let mut deck: Vec<_> = (0..bots).collect();
        shuffle(&mut deck);
        // The last hand is filled up from the top.
        let hand = |first: usize| (first..first + size).map(|card| deck[card % bots]).sorted().collect();
        (0..bots).step_by(size).map(hand).collect::<Vec<_>>()
    })
    .flatten()
}
