use itertools::Itertools;

use super::{Aim, FINE_BINS, Gun, aim_at_peak};
use crate::tactics::knowledge::WaveOutcome;
use crate::tactics::learning::{AxisWeights, Histogram, KnnIndex, ModelPerEnemy};
use crate::tactics::prelude::*;

/// For targets that learn: goes by real waves only, forgets fast, and avoids where it has hit.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct AntiSurferGun {
    /// How many past waves it goes by.
    #[default(30)]
    #[reflect(@ParameterRange(1.0, 200.0, "waves"))]
    neighbours: u32,
    /// How wide a mark each of them leaves.
    #[default(1.2)]
    #[reflect(@ParameterRange(0.1, 5.0, "half tanks"))]
    smoothing: f64,
    /// A wave counts half once this many newer ones have landed.
    #[default(100.0)]
    #[reflect(@ParameterRange(1.0, 1000.0, "waves"))]
    half_life: f64,
    /// How much a hit counts against its spot, which a surfer will now shun.
    #[default(1.5)]
    #[reflect(@ParameterRange(0.0, 5.0, ""))]
    avoid_hits: f64,
    weights: AxisWeights,
    #[reflect(ignore)]
    #[serde(skip)]
    waves: ModelPerEnemy<KnnIndex>,
}

impl Gun for AntiSurferGun {
    fn label(&self) -> &'static str {
        "anti-surfer gun"
    }

    fn learns(&self) -> bool {
        true
    }

    fn learn(&mut self, know: &Knowledge) {
        let Some(target) = know.target() else { return };
        self.waves.catch_up(target.tank, &know.experience[target.tank].outgoing, |waves, wave| {
            if matches!(wave.outcome, WaveOutcome::Pass | WaveOutcome::Hit) {
                waves.add(&self.weights, wave);
            }
        });
    }

    fn aim(&self, wave: &Wave, _: &Knowledge) -> Aim {
        let Some(waves) = self.waves.get(wave.target.tank) else { return Aim::default() };
        let nearest = waves.nearest(&self.weights, &wave.situation(), self.neighbours as usize);
        let mut histogram = Histogram::new(FINE_BINS);
        for past in nearest.sorted_by_key(|past| past.age) {
            let sign = if past.outcome == WaveOutcome::Pass { 1.0 } else { -self.avoid_hits };
            histogram
                .add(past.guess_factor, sign * past.similarity() * libm::exp2(-f64::from(past.age) / self.half_life));
        }
        aim_at_peak(wave, &histogram, self.smoothing)
    }
}
