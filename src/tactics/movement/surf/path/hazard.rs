//! The expected cost of being at any range of GuessFactors on one wave.

use crate::bot::debug_info::GuessFactorRange;
use crate::tactics::knowledge::{EnemyWave, TankAngularSpan};
use crate::tactics::learning::Histogram;
use crate::tactics::prelude::*;

/// Enough bins to place the edge of a shadow to within a unit or two.
const BINS: u32 = 401;

/// One wave's danger by angle, ready for rating many routes against.
#[derive(Clone)]
pub struct DangerByAngle {
    pub wave: Wave,
    /// The angles that the tank had already covered on this wave when the search began.
    pub covered: TankAngularSpan,
    /// The cumulative cost, from GuessFactor -1 up to each bin's centre.
    below: Histogram,
}

impl DangerByAngle {
    /// `stake` is what a hit costs.
    pub fn new(threat: &EnemyWave, danger: &Histogram, shadows: bool, stake: f64) -> Self {
        let open = Histogram::unshaded(BINS, threat.shadows().filter(|_| shadows));
        let mut below = Histogram::from_fn(BINS, |guess_factor| danger.at(guess_factor)).normalised().times(&open);
        let mut sum = 0.0;
        for bin in &mut below.0 {
            let cost = *bin * stake as f32;
            *bin = sum + cost / 2.0;
            sum += cost;
        }
        Self { wave: threat.wave, covered: threat.covered, below }
    }

    pub fn cost(&self, span: GuessFactorRange) -> f64 {
        self.below.at(span.high) - self.below.at(span.low)
    }
}
