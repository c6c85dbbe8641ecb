//! A comparison that stops as soon as its answer is clear.
//!
//! Testing at 5 % after every battle would find a difference between equal bots far more often than that. So there are
//! only a few looks, and they share the 5 % between them.

use itertools::Itertools;

use super::{Comparison, MeanWithInterval, StoredBattleResult};

/// The battles against each opponent at each look, and the level of its test. The levels can add up to more than
/// 5 %, since the looks share their battles. A test checks the total.
const LOOKS: [(usize, f64); 5] =
    [(10, 0.005), (15, 0.008), (20, 0.012), (Comparison::USUAL_BATTLES, 0.028), (60, 0.015)];
/// From the usual number of battles on, a difference under this part of its margin is not worth more battles.
const HOPELESS: f64 = 0.43;

impl Comparison {
    /// `fight` gives the records of so many battles against each opponent, A's and B's in turn, and is asked for more
    /// until the answer is clear.
    pub fn until_clear<E>(mut fight: impl FnMut(usize) -> Result<Vec<StoredBattleResult>, E>) -> Result<Self, E> {
        let mut comparison = None;
        for (battles, level) in LOOKS {
            let look = Self::with_confidence(1.0 - level, fight(battles)?.iter().tuples());
            let look = comparison.insert(look.expect("there is an opponent"));
            if look.identical || is_clear(look.overall.difference, battles) {
                break;
            }
        }
        Ok(comparison.expect("there is a look"))
    }
}

fn is_clear(difference: MeanWithInterval, battles: usize) -> bool {
    let is_slight = difference.high.is_some_and(|high| difference.mean.abs() < HOPELESS * (high - difference.mean));
    difference.is_above(0.0) || difference.is_below(0.0) || (is_slight && battles >= Comparison::USUAL_BATTLES)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::rng::RngStreamId;

    /// How often a difference is found, when pairs of battles differ by `truth` with a standard deviation of 0.05.
    fn found(truth: f64, comparisons: u32) -> f64 {
        let mut rng = RngStreamId::Shuffle.of(1);
        let mut pair = |_| vec![((), truth + (0..3).map(|_| rng.random_range(-0.05..0.05)).sum::<f64>())];
        let finds = (0..comparisons).filter(|_| {
            let pairs: Vec<_> = (0..60).map(&mut pair).collect();
            let look = |(battles, level): (usize, f64)| {
                (battles, MeanWithInterval::stratified_at(1.0 - level, &pairs[..battles], -1.0..=1.0).unwrap())
            };
            let last = LOOKS.into_iter().map(look).find(|&(battles, difference)| is_clear(difference, battles));
            last.is_some_and(|(_, difference)| difference.is_above(0.0) || difference.is_below(0.0))
        });
        finds.count() as f64 / f64::from(comparisons)
    }

    #[test]
    fn equal_bots_are_told_apart_one_time_in_twenty_and_bots_three_points_apart_nearly_always() {
        let (false_alarms, power) = (found(0.0, 10_000), found(0.03, 500));
        assert!((0.04..0.055).contains(&false_alarms) && power > 0.95, "{false_alarms}, {power}");
    }
}
