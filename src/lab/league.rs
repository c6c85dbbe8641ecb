//! Who plays whom in a league.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::identity::seed_for;
use super::{BattleJob, LabError, StudyBot, StudyKind, StudySettings, check_battles};
use crate::rng::RngStreamId;
use crate::rules::{Field, Physics, RuleSet};

/// A season of melees has at most this many groupings, unless so few would leave a bot out.
const MAX_MELEES: usize = 200;

/// All the battles in which some bots meet each other.
pub struct League {
    /// The battles, season by season.
    pub jobs: Vec<BattleJob>,
    /// How many groupings there are, if each season is only a sample of them.
    pub sampled_from: Option<f64>,
}

/// All that decides who meets whom, and on which seeds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeaguePlan {
    pub(super) seed: u64,
    seasons: usize,
    /// Each bot's version, sorted by name, so that the order in which the bots were named does not matter.
    pub(super) bots: BTreeMap<String, String>,
}

/// Who meets whom in a league, and on which seed.
pub(super) struct LeagueSchedule<'a> {
    /// Each battle's seed and bots, season by season.
    pub meetings: Vec<(u64, Vec<&'a str>)>,
    sampled_from: Option<f64>,
}

impl League {
    pub const USUAL_SEASONS: usize = 5;

    pub fn usual_physics(rules: RuleSet, size: usize) -> Physics {
        let physics = rules.physics_for(size);
        if size > 2 { Physics { field: Field::MELEE, ..physics } } else { physics }
    }

    pub fn new(
        bots: Vec<Arc<StudyBot>>,
        size: usize,
        seasons: usize,
        settings: StudySettings,
    ) -> Result<Self, LabError> {
        let versions = bots.iter().map(|bot| (bot.entry.name.clone(), bot.version.clone())).collect();
        let plan = Arc::new(LeaguePlan { seed: settings.seed, seasons, bots: versions });
        let bots: BTreeMap<_, _> = bots.iter().map(|bot| (&*bot.entry.name, bot)).collect();
        let LeagueSchedule { meetings, sampled_from } = plan.schedule(size)?;
        let job = |(seed, names): &(u64, Vec<&str>)| {
            let (bots, league) =
                (names.iter().map(|name| bots[name].clone()).collect(), Some((plan.clone(), meetings.len())));
            let job = BattleJob {
                study: StudyKind::League,
                settings: StudySettings { seed: *seed, ..settings },
                bots,
                league,
            };
            job.setup().check().map(|()| job)
        };
        Ok(Self { jobs: meetings.iter().map(job).try_collect()?, sampled_from })
    }
}

impl LeaguePlan {
    /// The schedule for battles of `size` bots. Results files rely on this algorithm never changing.
    pub(super) fn schedule(&self, size: usize) -> Result<LeagueSchedule<'_>, LabError> {
        let bots = self.bots.keys().map(String::as_str).collect_vec();
        if bots.len() < size {
            return Err(LabError::TooFewBots { size, bots: bots.len() });
        }
        let groupings =
            (0..size).fold(1.0, |ways, chosen| ways * (bots.len() - chosen) as f64 / (chosen + 1) as f64).round();
        let sample = MAX_MELEES.max(bots.len().div_ceil(size));
        let sampled_from = (size > 2 && groupings > sample as f64).then_some(groupings);
        check_battles(self.seasons.saturating_mul(if sampled_from.is_some() { sample } else { groupings as usize }))?;

        let mut rng = RngStreamId::Shuffle.of(self.seed);
        let mut meetings = Vec::new();
        for season in 0..self.seasons {
            let groups: Vec<Vec<usize>> = match sampled_from {
                None => (0..bots.len()).combinations(size).collect(),
                Some(_) => deal(bots.len(), size, |deck| deck.shuffle(&mut rng)).unique().take(sample).collect(),
            };
            let groups = groups.into_iter().map(|group| group.into_iter().map(|bot| bots[bot]).collect_vec());
            meetings.extend(groups.map(|names| (seed_for(self.seed, StudyKind::League, season, &names), names)));
        }
        Ok(LeagueSchedule { meetings, sampled_from })
    }
}

/// Endless groups from one shuffled deck after another, so that every bot plays about as often.
fn deal(bots: usize, size: usize, mut shuffle: impl FnMut(&mut [usize])) -> impl Iterator<Item = Vec<usize>> {
    std::iter::repeat_with(move || {
        let mut deck: Vec<_> = (0..bots).collect();
        shuffle(&mut deck);
        // If too few bots are left for the last group, it is filled up from the start of the deck.
        let hand = |first: usize| (first..first + size).map(|card| deck[card % bots]).sorted().collect();
        (0..bots).step_by(size).map(hand).collect::<Vec<_>>()
    })
    .flatten()
}
