use super::{Aim, FINE_BINS, Gun, aim_at_peak};
use crate::tactics::knowledge::WaveOutcome;
use crate::tactics::learning::{AxisWeights, Histogram, KnnIndex, ModelPerEnemy, Neighbour, NeighbourWorth, Slopes};
use crate::tactics::prelude::*;

/// At most one in this many logged waves counts as a neighbour, which matters while the log is short.
const SELECTIVITY: usize = 8;

/// Dynamic clustering: finds the past waves most like this one, and shoots where their targets were densest.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct KnnGun {
    /// How many past waves it goes by.
    #[default(120)]
    #[reflect(@ParameterRange(1.0, 400.0, "waves"))]
    neighbours: u32,
    /// How wide a mark each of them leaves.
    #[default(1.0)]
    #[reflect(@ParameterRange(0.1, 5.0, "half tanks"))]
    smoothing: f64,
    /// What a wave with no bullet counts for, beside a real one. One leaves on every turn.
    #[default(0.8)]
    #[reflect(@ParameterRange(0.0, 1.0, ""))]
    virtual_waves: f64,
    weights: AxisWeights,
    #[reflect(ignore)]
    #[serde(skip)]
    visits: ModelPerEnemy<KnnIndex>,
}

impl Gun for KnnGun {
    fn label(&self) -> &'static str {
        "KNN gun"
    }

    fn learns(&self) -> bool {
        true
    }

    fn learn(&mut self, know: &Knowledge) {
        let Some(target) = know.target() else { return };
        self.visits.catch_up(target.tank, &know.experience[target.tank].outgoing, |visits, visit| {
            if visit.outcome == WaveOutcome::Pass || (visit.outcome == WaveOutcome::Virtual && self.virtual_waves > 0.0)
            {
                visits.add(&self.weights, visit);
            }
        });
    }

    fn aim(&self, wave: &Wave, _: &Knowledge) -> Aim {
        self.visits.get(wave.target.tank).map(|visits| self.aim_by(visits, wave)).unwrap_or_default()
    }

    fn add_slopes(&self, wave: &Wave, truth: f64, weight: f64, slopes: &mut Slopes) {
        let Some(visits) = self.visits.get(wave.target.tank) else { return };
        let pull = Histogram(self.aim_by(visits, wave).histogram).pull_towards(truth);
        let on_marks = pull.blurred(self.smoothing * wave.fan.half_width(wave.distance()));
        slopes.add_to_weights(visits.weight_slopes(&self.weights, &wave.situation(), self.count(visits), |visit| {
            let gain = weight * self.weight_of(visit) * on_marks.at(visit.guess_factor);
            NeighbourWorth { gain, slope: -gain * visit.similarity() }
        }));
    }
}

impl KnnGun {
    fn aim_by(&self, visits: &KnnIndex, wave: &Wave) -> Aim {
        let nearest = visits.nearest(&self.weights, &wave.situation(), self.count(visits));
        let marks = nearest.map(|visit| (visit.guess_factor, self.weight_of(&visit)));
        aim_at_peak(wave, &Histogram::of_marks(FINE_BINS, marks), self.smoothing)
    }

    fn count(&self, visits: &KnnIndex) -> usize {
        (self.neighbours as usize).min(visits.len().div_ceil(SELECTIVITY))
    }

    fn weight_of(&self, visit: &Neighbour) -> f64 {
        visit.similarity() * if visit.outcome == WaveOutcome::Virtual { self.virtual_waves } else { 1.0 }
    }
}
