//! RoboRunner's figures, as fractions of its 100, and their intervals.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::lab::record::StoredBotResult;
use crate::lab::{MeanWithInterval, StoredBattleResult};
use crate::roster::TestBedScoring;

impl TestBedScoring {
    pub fn title(self) -> &'static str {
        match self {
            Self::PercentScore => "percent score",
            Self::SurvivalFirsts => "percent of rounds won",
            Self::SurvivalScore => "percent of survival points",
            Self::BulletDamage => "bullet damage a round",
            Self::MovementChallenge => "energy conserved",
        }
    }

    /// The points of one bot that this scoring looks at.
    fn points(self, bot: &StoredBotResult) -> f64 {
        match self {
            Self::PercentScore => bot.score,
            Self::SurvivalFirsts => bot.firsts.into(),
            Self::SurvivalScore => bot.parts.unwrap_or_default().survival,
            Self::BulletDamage | Self::MovementChallenge => bot.parts.unwrap_or_default().bullet_damage,
        }
    }

    /// The challenger's figure, from its points a round and then each opponent's.
    fn figure(self, points: &[f64]) -> f64 {
        let (mine, theirs) = (points[0], &points[1..]);
        let share = |other: &f64| if mine + other > 0.0 { mine / (mine + other) } else { 0.5 };
        match self {
            Self::BulletDamage => mine / 100.0,
            Self::MovementChallenge => 1.0 - theirs[0] / 100.0,
            _ => theirs.iter().map(share).sum::<f64>() / theirs.len() as f64,
        }
    }

    /// A tank that hits gains energy, and so can take more than 100 damage in a round.
    pub(super) fn possible(self, opponents: usize) -> RangeInclusive<f64> {
        match self {
            Self::BulletDamage => 0.0..=3.0 * opponents as f64,
            Self::MovementChallenge => -2.0..=1.0,
            _ => 0.0..=1.0,
        }
    }
}

/// One value for each of a line's battles. Their mean is the line's figure, and their spread gives its interval.
#[derive(Clone)]
pub struct LineSample(pub Vec<f64>);

impl LineSample {
    /// RoboRunner averages the points before it takes shares, so the values are the jackknife's pseudo-values.
    pub fn of<'a>(battles: impl IntoIterator<Item = &'a StoredBattleResult>, scoring: TestBedScoring) -> Self {
        let points_in = |battle: &StoredBattleResult| {
            battle.bots.iter().map(|bot| scoring.points(bot) / f64::from(battle.rounds)).collect_vec()
        };
        let points = battles.into_iter().map(points_in).collect_vec();
        if points.len() < 2 {
            return Self(points.iter().map(|only| scoring.figure(only)).collect());
        }
        let (count, bots) = (points.len() as f64, 0..points[0].len());
        let sums = bots.map(|bot| points.iter().map(|battle| battle[bot]).sum::<f64>()).collect_vec();
        let whole = scoring.figure(&sums.iter().map(|sum| sum / count).collect_vec());
        let without = |battle: &Vec<f64>| {
            scoring.figure(&sums.iter().zip(battle).map(|(sum, own)| (sum - own) / (count - 1.0)).collect_vec())
        };
        let others = Self(points.iter().map(without).collect());
        Self(others.0.iter().map(|other| whole + (count - 1.0) * (others.mean() - other)).collect())
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    pub fn variance(&self) -> f64 {
        let mean = self.mean();
        self.0.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / (self.0.len() as f64 - 1.0).max(1.0)
    }

    pub fn minus(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| a - b).collect())
    }
}

/// The weighted mean of some lines' figures. Lines that have no battle are left out.
pub fn weighted_mean<'a>(
    lines: impl IntoIterator<Item = (&'a LineSample, f64)>,
    possible: RangeInclusive<f64>,
) -> Option<MeanWithInterval> {
    let lines = lines.into_iter().filter(|(sample, _)| !sample.0.is_empty()).collect_vec();
    let scale = lines.len() as f64 / lines.iter().map(|(_, weight)| weight).sum::<f64>();
    let battles = lines
        .iter()
        .enumerate()
        .flat_map(|(line, (sample, weight))| sample.0.iter().map(move |value| vec![(line, value * weight * scale)]));
    MeanWithInterval::stratified(&battles.collect_vec(), possible)
}
