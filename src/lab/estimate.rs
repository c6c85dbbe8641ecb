//! Means with 95 % intervals. The sampling unit is always the battle, since a battle's rounds are not independent.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

pub const CONFIDENCE: f64 = 0.95;

/// The range of possible values of a share or a rate.
pub const FRACTIONS: RangeInclusive<f64> = 0.0..=1.0;

/// A mean over battles, with its 95 % interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct MeanWithInterval {
    pub mean: f64,
    /// `None` until more than half of the opponents have been met in at least two battles.
    pub low: Option<f64>,
    pub high: Option<f64>,
}

#[derive(Default)]
struct Stratum {
    count: f64,
    sum: f64,
    /// This stratum's contribution to the variance of the overall mean.
    variance: f64,
}

impl MeanWithInterval {
    pub fn of(fractions: impl IntoIterator<Item = f64>) -> Option<Self> {
        Self::stratified(&fractions.into_iter().map(|value| vec![((), value)]).collect::<Vec<_>>(), FRACTIONS)
    }

    /// The mean of the means against each opponent, with Welch's interval.
    ///
    /// A battle has a value for each opponent in it. A melee's values are correlated, and the variance allows for that.
    pub fn stratified<K: Ord>(battles: &[Vec<(K, f64)>], possible: RangeInclusive<f64>) -> Option<Self> {
        Self::stratified_at(CONFIDENCE, battles, possible)
    }

    pub fn stratified_at<K: Ord>(
        confidence: f64,
        battles: &[Vec<(K, f64)>],
        possible: RangeInclusive<f64>,
    ) -> Option<Self> {
        let (least, most) = possible.into_inner();
        let mut strata = BTreeMap::<_, Stratum>::new();
        for (opponent, value) in battles.iter().flatten() {
            let stratum = strata.entry(opponent).or_default();
            (stratum.count, stratum.sum) = (stratum.count + 1.0, stratum.sum + value);
        }
        let kinds = Some(strata.len() as f64).filter(|kinds| *kinds > 0.0)?;
        let mean = strata.values().map(|stratum| stratum.sum / stratum.count).sum::<f64>() / kinds;
        // In a sampled melee league, some opponents are met only once. Their variance is taken from the other strata.
        let repeated = strata.values().filter(|stratum| stratum.count > 1.0).count() as f64;
        if 2.0 * repeated <= kinds {
            return Some(Self { mean, low: None, high: None });
        }

        let mut variance = 0.0;
        for battle in battles {
            let mut pull = 0.0;
            for (opponent, value) in battle {
                let Some(stratum) = strata.get_mut(opponent).filter(|stratum| stratum.count > 1.0) else { continue };
                let part =
                    (value - stratum.sum / stratum.count) / (stratum.count * (stratum.count - 1.0)).sqrt() / kinds;
                stratum.variance += part * part;
                pull += part;
            }
            variance += pull * pull;
        }
        let apart: f64 = strata.values().map(|stratum| stratum.variance).sum();
        if apart < 1e-24 {
            // Zero variance is not certainty: by the exact binomial bound, this fraction of battles could still differ.
            let unseen = 1.0 - libm::pow((1.0 - confidence) / 2.0, (battles.len() as f64).recip());
            let [low, high] = [least, most].map(|end| Some(mean + (end - mean) * unseen));
            return Some(Self { mean, low, high });
        }
        let of_one_battle = strata.values().map(|stratum| stratum.variance * stratum.count).sum::<f64>() / repeated;
        let variance = variance + (kinds - repeated) * of_one_battle;

        let weights = strata.values().map(|stratum| (stratum.variance / apart, (stratum.count - 1.0).max(1.0)));
        let doubt = weights.map(|(weight, freedom)| weight * weight / freedom);
        let freedom = doubt.sum::<f64>().recip().min(battles.len() as f64 - 1.0).max(1.0);
        let margin = StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(0.5 + confidence / 2.0) * variance.sqrt();
        Some(Self { mean, low: Some((mean - margin).max(least)), high: Some((mean + margin).min(most)) })
    }

    /// A ratio estimate: the sum of the parts over the sum of the wholes. Each battle is `(stratum, [part, whole])`.
    pub fn ratio<K: Ord>(battles: Vec<(K, [f64; 2])>) -> Option<Self> {
        let [part, whole] = [0, 1].map(|which| battles.iter().map(|(_, both)| both[which]).sum::<f64>());
        if whole == 0.0 {
            return None;
        }
        let (ratio, usual_whole) = (part / whole, whole / battles.len() as f64);
        // The delta method: to first order, the ratio varies as the mean of these linearised values does.
        let linear = |(kind, [part, whole]): (K, [f64; 2])| vec![(kind, ratio + (part - ratio * whole) / usual_whole)];
        let Self { mean, low, high } =
            Self::stratified(&battles.into_iter().map(linear).collect::<Vec<_>>(), FRACTIONS)?;
        let [low, high] = [low, high].map(|end| end.map(|end| (end - mean + ratio).clamp(0.0, 1.0)));
        Some(Self { mean: ratio, low, high })
    }

    pub fn is_above(&self, level: f64) -> bool {
        self.low.is_some_and(|low| low > level)
    }

    pub fn is_below(&self, level: f64) -> bool {
        self.high.is_some_and(|high| high < level)
    }

    /// In per cent: "61.2 (58.0 to 64.4)".
    pub fn percent(&self) -> String {
        self.worded(|fraction| format!("{:.1}", 100.0 * fraction))
    }

    /// In percentage points, with signs: "+1.2 (-0.5 to +2.9)".
    pub fn points(&self) -> String {
        self.worded(|fraction| format!("{:+.1}", 100.0 * fraction))
    }

    fn worded(&self, word: fn(f64) -> String) -> String {
        let interval = self.low.zip(self.high).map(|(low, high)| format!(" ({} to {})", word(low), word(high)));
        word(self.mean) + &interval.unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::rng::RngStreamId;

    #[test]
    fn one_sample_gets_student_s_interval() {
        // The standard error is 0.1 / √2, and t is 2.7764 on 4 degrees of freedom.
        let estimate = MeanWithInterval::of([0.1, 0.2, 0.3, 0.4, 0.5]).unwrap();
        assert!((estimate.mean - 0.3).abs() < 1e-12 && (estimate.high.unwrap() - 0.49632).abs() < 1e-5, "{estimate:?}");
        assert_eq!((MeanWithInterval::of([1.0]).unwrap().low, MeanWithInterval::of([])), (None, None));
    }

    #[test]
    fn ten_wins_in_ten_get_the_exact_binomial_interval() {
        assert_eq!(MeanWithInterval::of([1.0; 10]).unwrap().percent(), "100.0 (69.2 to 100.0)");
    }

    #[test]
    fn intervals_miss_the_truth_one_time_in_twenty_in_duels_and_in_melees() {
        let mut rng = RngStreamId::Shuffle.of(1);
        let mut noise = |scale: f64| (0..3).map(|_| rng.random_range(-scale..scale)).sum::<f64>();
        for melee in [false, true] {
            let misses = (0..2000).filter(|_| {
                let battles: Vec<Vec<_>> = (0..15)
                    .map(|battle| {
                        let (form, opponents) = (noise(1.0), if melee { 0..3 } else { battle % 3..battle % 3 + 1 });
                        opponents
                            .map(|other| (other, f64::from(other) + form + noise(0.1 + f64::from(other))))
                            .collect()
                    })
                    .collect();
                let estimate = MeanWithInterval::stratified(&battles, -99.0..=99.0).unwrap();
                estimate.is_above(1.0) || estimate.is_below(1.0)
            });
            let rate = misses.count() as f64 / 2000.0;
            assert!((0.035..0.065).contains(&rate), "{rate} with melee {melee}");
        }
    }
}
