//! A paired comparison of two bots, A and B. Its JSON is a public format, and must not change.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::estimate::CONFIDENCE;
use super::{BotErrorSummary, MeanWithInterval, StoredBattleResult};

/// Two bots' results against the same opponents on the same seeds.
#[derive(Serialize)]
pub struct Comparison {
    #[serde(flatten)]
    pub overall: ShareDifference,
    pub opponents: Vec<OpponentComparison>,
    /// Whether A's battle and B's were the same, turn for turn, in every pair.
    pub identical: bool,
    pub failures: Vec<BotErrorSummary>,
}

/// The part of a comparison that is against one opponent.
#[derive(Serialize)]
pub struct OpponentComparison {
    pub name: String,
    #[serde(flatten)]
    pub result: ShareDifference,
}

/// How much more of the score one bot takes than another, and whether that is beyond chance.
#[derive(Serialize)]
pub struct ShareDifference {
    pub verdict: ComparisonVerdict,
    /// A's share less B's.
    pub difference: MeanWithInterval,
    pub share_a: f64,
    pub share_b: f64,
    /// How many battles each of the two bots fought.
    pub battles: usize,
}

/// Whether the first of two bots is better, worse, or too close to call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ComparisonVerdict {
    Better,
    Worse,
    CannotTell,
}

impl fmt::Display for ComparisonVerdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Better => "better",
            Self::Worse => "worse",
            Self::CannotTell => "cannot tell",
        })
    }
}

/// A's battle and B's, against the same opponents on the same seed.
type Pair<'a> = (&'a StoredBattleResult, &'a StoredBattleResult);

fn opponents((record, _): &Pair) -> String {
    record.bots[1..].iter().map(|bot| &bot.name).join(", ")
}

impl Comparison {
    pub const USUAL_BATTLES: usize = 30;

    /// `None` if there are no pairs.
    pub fn of<'a>(pairs: impl IntoIterator<Item = Pair<'a>>) -> Option<Self> {
        Self::with_confidence(CONFIDENCE, pairs)
    }

    pub(super) fn with_confidence<'a>(confidence: f64, pairs: impl IntoIterator<Item = Pair<'a>>) -> Option<Self> {
        let pairs: Vec<_> = pairs.into_iter().collect();
        let opponent = |name: String| {
            let theirs: Vec<_> = pairs.iter().copied().filter(|pair| opponents(pair) == name).collect();
            Some(OpponentComparison { result: ShareDifference::of(&theirs, confidence)?, name })
        };
        Some(Self {
            overall: ShareDifference::of(&pairs, confidence)?,
            opponents: pairs.iter().map(opponents).unique().filter_map(opponent).collect(),
            identical: pairs.iter().all(|(a, b)| a.hash == b.hash),
            failures: BotErrorSummary::all_in(pairs.iter().flat_map(|&(a, b)| [a, b])),
        })
    }
}

impl ShareDifference {
    fn of(pairs: &[Pair], confidence: f64) -> Option<Self> {
        let estimate = |value: fn(&Pair) -> f64| {
            let values = pairs.iter().map(|pair| vec![(opponents(pair), value(pair))]);
            MeanWithInterval::stratified_at(confidence, &values.collect_vec(), -1.0..=1.0)
        };
        let difference = estimate(|(a, b)| a.share() - b.share())?;
        let verdict = match (difference.is_above(0.0), difference.is_below(0.0)) {
            (true, _) => ComparisonVerdict::Better,
            (_, true) => ComparisonVerdict::Worse,
            _ => ComparisonVerdict::CannotTell,
        };
        let (share_a, share_b) = (estimate(|(a, _)| a.share())?.mean, estimate(|(_, b)| b.share())?.mean);
        Some(Self { verdict, difference, share_a, share_b, battles: pairs.len() })
    }
}
