//! A league's table, by the RoboRumble's measures and Jrobots' own. Its JSON is a public format, and must not change.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use super::estimate::FRACTIONS;
use super::{BotErrorSummary, MeanWithInterval, StoredBattleResult};

/// A league's bots in order, best first.
#[derive(Default, Serialize)]
pub struct LeagueTable {
    pub battles: usize,
    /// Best first.
    pub bots: Vec<LeagueRow>,
    pub failures: Vec<BotErrorSummary>,
}

/// One bot's figures in a league.
#[derive(Serialize)]
pub struct LeagueRow {
    pub name: String,
    pub battles: usize,
    /// The bot's wins, as a fraction of the decided matches that it was in. Only Jrobots has this, and ranks by it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub won: Option<MeanWithInterval>,
    /// Average percentage score: the mean over opponents of its share of the two bots' scores.
    pub aps: MeanWithInterval,
    /// The fraction of its opponents against whom its share is over half. The interval runs from those that it
    /// surely beats to those that it may beat.
    pub wins: MeanWithInterval,
    /// The fraction of its rounds that the bot wins.
    pub survival: MeanWithInterval,
    /// Its share against each opponent that it has met.
    pub against: BTreeMap<String, MeanWithInterval>,
}

/// For each of a bot's battles, a value against each opponent in it.
type Values<'a> = Vec<Vec<(&'a str, f64)>>;

impl LeagueTable {
    pub fn of<'a>(records: impl IntoIterator<Item = &'a StoredBattleResult>) -> Self {
        // Sort the records, since the last bit of a floating-point sum depends on the order of its terms.
        let records: Vec<_> = records.into_iter().sorted_by_key(|record| &record.id).collect();
        let mut values = BTreeMap::<_, [Values; 2]>::new();
        for record in &records {
            for bot in &record.bots {
                let rivals = record.bots.iter().filter(|rival| rival.name != bot.name);
                let survival = f64::from(bot.firsts) / f64::from(record.rounds);
                let [shares, survivals] = values.entry(&bot.name).or_default();
                shares.push(rivals.clone().map(|rival| (&*rival.name, bot.share([rival]))).collect());
                survivals.push(rivals.map(|rival| (&*rival.name, survival)).collect());
            }
        }
        let bots = values.iter().filter_map(|(name, [shares, survivals])| {
            Some(LeagueRow { won: won(name, &records), ..LeagueRow::new(name, shares, survivals)? })
        });
        Self {
            battles: records.len(),
            bots: bots.sorted_by(|a, b| b.rating().mean.total_cmp(&a.rating().mean)).collect(),
            failures: BotErrorSummary::all_in(records),
        }
    }

    /// The heading and the meaning of what the bots are [ranked by](LeagueRow::rating).
    pub fn measure(&self) -> (&'static str, &'static str) {
        match self.bots.iter().any(|bot| bot.won.is_some()) {
            true => ("won", "Its wins, as a part of the decided matches that it was in"),
            false => ("APS", "Average percentage score: its mean share against each opponent"),
        }
    }
}

/// The fraction of its decided Jrobots matches that a bot won, or `None` in other games. All draws give an even share.
fn won(name: &str, records: &[&StoredBattleResult]) -> Option<MeanWithInterval> {
    let battles = records.iter().filter(|record| record.jrobots.is_some()).filter_map(|record| {
        let wins = record.bots.iter().find(|bot| bot.name == name)?.score;
        Some((
            record.bots.iter().map(|bot| &bot.name).collect_vec(),
            [wins, record.bots.iter().map(|bot| bot.score).sum()],
        ))
    });
    let battles = battles.collect_vec();
    let even = MeanWithInterval { mean: 1.0 / battles.first()?.0.len() as f64, low: None, high: None };
    MeanWithInterval::ratio(battles).or(Some(even))
}

impl LeagueRow {
    pub fn rating(&self) -> MeanWithInterval {
        self.won.unwrap_or(self.aps)
    }

    fn new(name: &str, shares: &Values, survivals: &Values) -> Option<Self> {
        let by_rival = shares.iter().flatten().copied().into_group_map().into_iter();
        let against: BTreeMap<_, _> =
            by_rival.filter_map(|(rival, shares)| Some((rival.into(), MeanWithInterval::of(shares)?))).collect();
        let part = |counts: fn(&MeanWithInterval) -> bool| {
            against.values().filter(|one| counts(one)).count() as f64 / against.len() as f64
        };
        let wins = MeanWithInterval {
            mean: part(|share| share.mean > 0.5),
            low: Some(part(|share| share.is_above(0.5))),
            high: Some(part(|share| !share.is_below(0.5))),
        };
        let [aps, survival] = [shares, survivals].map(|values| MeanWithInterval::stratified(values, FRACTIONS));
        Some(Self {
            name: name.into(),
            won: None,
            battles: shares.len(),
            aps: aps?,
            wins,
            survival: survival?,
            against,
        })
    }
}
