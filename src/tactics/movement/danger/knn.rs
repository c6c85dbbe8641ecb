use itertools::Itertools;

use super::{DangerModel, LearnFrom, NormalOrFlattener, head_on};
use crate::bot::TankId;
use crate::tactics::knowledge::{ObservationLog, WaveObservation};
use crate::tactics::learning::{AxisWeights, Histogram, KnnIndex, ModelPerEnemy, NeighbourWorth, Slopes};
use crate::tactics::prelude::*;

const BINS: u32 = 81;
/// The weight of the prior danger of a head-on shot, relative to one observation in the very same situation.
const HEAD_ON_WEIGHT: f64 = 0.01;

/// Goes by the sightings whose situations were most like this wave's.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct KnnDanger {
    /// How many sightings it goes by.
    #[default(20)]
    #[reflect(@ParameterRange(1.0, 200.0, "sightings"))]
    neighbours: u32,
    /// How far to either side of a sighting the danger has fallen to half.
    #[default(0.1)]
    #[reflect(@ParameterRange(0.0, 0.5, "GF"))]
    smoothing: f64,
    /// The weight of each of those sightings, beside the next newer one.
    #[default(0.95)]
    #[reflect(@ParameterRange(0.3, 1.0, ""))]
    decay: f64,
    weights: AxisWeights,
    #[reflect(ignore)]
    #[serde(skip)]
    layers: [ModelPerEnemy<KnnIndex>; 2],
}

impl DangerModel for KnnDanger {
    fn learn(&mut self, enemy: TankId, log: &ObservationLog<WaveObservation>, from: LearnFrom) {
        for layer in NormalOrFlattener::BOTH {
            self.layers[layer as usize].catch_up(enemy, log, |sightings, seen| {
                if layer.takes(seen, from) {
                    sightings.add(&self.weights, seen);
                }
            });
        }
    }

    fn rate(&mut self, wave: &Wave, layer: NormalOrFlattener) -> Histogram {
        let mut histogram = head_on(BINS, HEAD_ON_WEIGHT);
        if let Some(sightings) = self.layers[layer as usize].get(wave.shooter) {
            let mut freshness = 1.0;
            let nearest = sightings.nearest(&self.weights, &wave.situation(), self.neighbours as usize);
            for sighting in nearest.sorted_by_key(|sighting| sighting.age) {
                histogram.add(sighting.guess_factor, freshness * sighting.similarity() * sighting.similarity());
                freshness *= self.decay;
            }
        }
        histogram.spread(self.smoothing)
    }

    fn add_slopes(&mut self, wave: &Wave, truth: f64, weight: f64, slopes: &mut Slopes) {
        let on_marks = self.rate(wave, NormalOrFlattener::Learned).pull_towards(truth).spread(self.smoothing);
        let Some(sightings) = self.layers[NormalOrFlattener::Learned as usize].get(wave.shooter) else { return };
        let (situation, count) = (wave.situation(), self.neighbours as usize);
        let ages = sightings.nearest(&self.weights, &situation, count).map(|near| near.age).sorted().collect_vec();
        slopes.add_to_weights(sightings.weight_slopes(&self.weights, &situation, count, |near| {
            let freshness = libm::pow(self.decay, ages.partition_point(|&age| age < near.age) as f64);
            let gain = weight * freshness * near.similarity() * near.similarity() * on_marks.at(near.guess_factor);
            NeighbourWorth { gain, slope: -2.0 * gain * near.similarity() }
        }));
    }
}
