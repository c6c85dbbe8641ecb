//! One nearest-neighbour model within an ensemble.

use super::BINS;
use crate::bot::TankId;
use crate::tactics::knowledge::{ObservationLog, Situation, WaveObservation, WaveOutcome};
use crate::tactics::learning::{AxisWeights, Histogram, KnnIndex, ModelPerEnemy, Neighbour, NeighbourWorth, Slopes};
use crate::tactics::prelude::*;

/// Added to each reach, so that the GuessFactor of a target that had no room is not stretched without limit.
const LEAST_REACH: f64 = 0.05;
/// A neighbour's weight is infinitely steep at no distance, so a nearer one than this is given the slope here.
const CUSP: f64 = 0.05;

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

    /// A view of a few waves, each spread widely.
    pub fn rough(from: TrainingWaves, trust: f64) -> Self {
        Self { from, trust, neighbours: 30, smoothing: 0.12, floor: 0.05, ..Self::default() }
    }

    pub fn read(&mut self, enemy: TankId, log: &ObservationLog<WaveObservation>) {
        self.past.catch_up_reusing(enemy, log, KnnIndex::clear, |past, seen| {
            if self.from.takes(seen.outcome) {
                past.add(&self.weights, seen);
            }
        });
    }

    /// The logarithm of this view's curve over GuessFactors, for a situation.
    pub fn log_curve(&self, enemy: TankId, situation: &Situation) -> Histogram {
        let Some(past) = self.past.get(enemy).filter(|_| self.trust != 0.0) else { return Histogram::new(BINS) };
        self.marks(past, situation).spread(self.smoothing).map(|height| libm::logf(height + self.floor as f32))
    }

    /// Adds the slopes against its parameters, given those against each bin of the `log_curve` that it made.
    pub fn add_slopes(
        &self,
        enemy: TankId,
        situation: &Situation,
        log_curve: &Histogram,
        pull: &Histogram,
        slopes: &mut Slopes,
    ) {
        let Some(past) = self.past.get(enemy).filter(|_| self.trust != 0.0) else { return };
        let on_heights = pull.times(&log_curve.clone().map(|log| libm::expf(-log)));
        slopes.add("floor", on_heights.0.iter().sum::<f32>().into());

        let (marks, step) = (self.marks(past, situation), 0.02 * self.smoothing);
        let [on_marks, on_wider] = [0.0, step].map(|step| on_heights.spread(self.smoothing + step));
        slopes.add("smoothing", (marks.dot(&on_wider) - marks.dot(&on_marks)) / step);
        slopes.add_to_weights(past.weight_slopes(&self.weights, situation, self.neighbours as usize, |near| {
            let (guess_factor, weight) = self.mark(near, situation);
            let gain = weight * on_marks.at(guess_factor);
            NeighbourWorth { gain, slope: -gain / (2.0 * near.squared_distance.sqrt().max(CUSP)) }
        }));
    }

    fn marks(&self, past: &KnnIndex, situation: &Situation) -> Histogram {
        let nearest = past.nearest(&self.weights, situation, self.neighbours as usize);
        Histogram::of_marks(BINS, nearest.map(|near| self.mark(&near, situation)))
    }

    /// Where a neighbour puts its weight, and how much.
    fn mark(&self, near: &Neighbour, situation: &Situation) -> (f64, f64) {
        let reach = f64::from(situation.reach_towards(near.guess_factor));
        let stretch = if self.by_reach { (reach + LEAST_REACH) / (near.reach + LEAST_REACH) } else { 1.0 };
        (near.guess_factor * stretch, libm::expf(-near.squared_distance.sqrt() as f32).into())
    }
}
