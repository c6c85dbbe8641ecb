//! One nearest-neighbour model within an ensemble.

use super::BINS;
use crate::bot::TankId;
use crate::tactics::knowledge::{ObservationLog, Situation, WaveObservation, WaveOutcome};
use crate::tactics::learning::{AxisWeights, Histogram, KnnIndex, ModelPerEnemy};
use crate::tactics::prelude::*;

/// Added to each reach, so that the GuessFactor of a target that had no room is not stretched without limit.
const LEAST_REACH: f64 = 0.05;

/// One nearest-neighbour model of an ensemble, with its own weights and its own choice of past waves.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct KnnEnsembleMember {
    /// Which past waves it goes by.
    pub from: TrainingWaves,
    /// How far it is trusted at first. 0 leaves it out, and below 0 the wave is expected wherever this view does not say.
    #[default(0.5)]
    #[reflect(@ParameterRange(-2.0, 3.0, ""))]
    pub trust: f64,
    /// How many of the most similar it takes.
    #[default(50)]
    #[reflect(@ParameterRange(1.0, 400.0, "waves"))]
    neighbours: u32,
    /// How far to either side of each the curve has fallen to half.
    #[default(0.08)]
    #[reflect(@ParameterRange(0.01, 0.5, "GF"))]
    smoothing: f64,
    /// The height of the curve where there is none, beside that of one from the very same situation.
    #[default(0.01)]
    #[reflect(@ParameterRange(0.0001, 1.0, ""))]
    floor: f64,
    /// Stretches each from the room that its target had to the room that this one has.
    by_reach: bool,
    weights: AxisWeights,
    #[reflect(ignore)]
    #[serde(skip)]
    past: ModelPerEnemy<KnnIndex>,
}

/// Which past waves a model of an ensemble learns from.
#[derive(Clone, Copy, Default, PartialEq, Eq, Reflect, Deserialize)]
#[serde(rename = "from")]
pub enum TrainingWaves {
    /// Where bullets were, when they hit or were shot down.
    #[default]
    Bullets,
    /// Where the target was when a real wave arrived.
    RealWaves,
    /// Where the target was when any wave arrived. One leaves on every turn.
    AllWaves,
}

impl TrainingWaves {
    fn takes(self, outcome: WaveOutcome) -> bool {
        match outcome {
            WaveOutcome::Hit | WaveOutcome::Intercepted => self == Self::Bullets,
            WaveOutcome::Pass => self != Self::Bullets,
            WaveOutcome::Virtual => self == Self::AllWaves,
        }
    }
}

impl KnnEnsembleMember {
    pub fn of(from: TrainingWaves) -> Self {
        Self { from, ..Self::default() }
    }

    pub fn read(&mut self, enemy: TankId, log: &ObservationLog<WaveObservation>) {
        self.past.catch_up(enemy, log, |past, seen| {
            if self.from.takes(seen.outcome) {
                past.add(&self.weights, seen);
            }
        });
    }

    /// The logarithm of this view's curve over GuessFactors, for a situation.
    pub fn log_curve(&self, enemy: TankId, situation: &Situation) -> Histogram {
        let Some(past) = self.past.get(enemy).filter(|_| self.trust != 0.0) else { return Histogram::new(BINS) };
        let marks = past.nearest(&self.weights, situation, self.neighbours as usize).map(|near| {
            let reach = f64::from(situation.reach_towards(near.guess_factor));
            let stretch = if self.by_reach { (reach + LEAST_REACH) / (near.reach + LEAST_REACH) } else { 1.0 };
            (near.guess_factor * stretch, libm::expf(-near.squared_distance.sqrt() as f32).into())
        });
        Histogram::of_marks(BINS, marks).spread(self.smoothing).map(|height| libm::logf(height + self.floor as f32))
    }
}
