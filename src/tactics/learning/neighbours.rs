//! Nearest-neighbour search among past situations.

use super::tree::KdTree;
use super::weights::{AxisWeights, PerAxis};
use crate::tactics::knowledge::{Situation, SituationAxis, WaveObservation, WaveOutcome, push_in_place};

/// A weight of 0 has no slope, so a smaller weight than this is given the slope that it would have here.
const SMALLEST_WEIGHT: f64 = 0.1;

/// Past observations, searchable by their similarity to a situation.
#[derive(Clone, Default)]
pub struct KnnIndex {
    tree: KdTree,
    /// Each observation's outcome, GuessFactor, and the target's reach on that side, in the order of adding.
    results: Vec<(WaveOutcome, f32, f32)>,
    /// Each observation's situation and time, with no weights.
    measures: Vec<PerAxis<f32>>,
    /// How many of the observations were of real waves.
    clock: u32,
}

/// A past observation that a search has found, and how near it is.
pub struct Neighbour {
    pub outcome: WaveOutcome,
    pub guess_factor: f64,
    /// The furthest GuessFactor that the target could have reached on that side.
    pub reach: f64,
    /// The squared distance from the query, over the weighted axes.
    pub squared_distance: f64,
    /// How many observations were added after it.
    pub age: u32,
}

impl Neighbour {
    /// 1 for the same situation, falling slowly towards 0.
    pub fn similarity(&self) -> f64 {
        1.0 / (1.0 + self.squared_distance)
    }
}

/// What a neighbour does for a prediction that is being fitted.
pub struct NeighbourWorth {
    /// What the prediction gains from having it.
    pub gain: f64,
    /// The slope of that against its squared distance.
    pub slope: f64,
}

impl KnnIndex {
    pub fn add(&mut self, weights: &AxisWeights, observation: &WaveObservation) {
        let &WaveObservation { outcome, guess_factor, situation } = observation;
        let measures = self.measure(&situation);
        self.tree.insert(&weights.point(&measures), self.results.len() as u32);
        push_in_place(&mut self.results, (outcome, guess_factor, situation.reach_towards(guess_factor.into())));
        push_in_place(&mut self.measures, measures);
        self.clock += u32::from(outcome != WaveOutcome::Virtual);
    }

    pub fn clear(&mut self) {
        self.clock = 0;
        self.tree.clear();
        self.results.clear();
        self.measures.clear();
    }

    pub fn len(&self) -> usize {
        self.results.len()
    }

    /// The `count` observations most like a situation, in no order.
    pub fn nearest(
        &self,
        weights: &AxisWeights,
        situation: &Situation,
        count: usize,
    ) -> impl Iterator<Item = Neighbour> + use<'_> {
        self.tree
            .nearest(&weights.point(&self.measure(situation)), count)
            .into_iter()
            .map(|found| self.neighbour(found))
    }

    /// The slope of a prediction's worth against each weight, if it goes by the `count` nearest observations.
    ///
    /// A weight moves the neighbours that there are, and it also decides which are neighbours. That second effect is
    /// averaged over the band from half of `count` to one and a half times it.
    pub fn weight_slopes(
        &self,
        weights: &AxisWeights,
        situation: &Situation,
        count: usize,
        worth: impl Fn(&Neighbour) -> NeighbourWorth,
    ) -> PerAxis<f64> {
        let query = self.measure(situation);
        let mut found = self.tree.nearest(&weights.point(&query), count + count / 2);
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        let worths: Vec<_> = found.iter().map(|&one| worth(&self.neighbour(one))).collect();

        // How much the worth rises with each one's squared distance.
        let mut pulls: Vec<_> = worths.iter().take(count).map(|worth| worth.slope).collect();
        pulls.resize(found.len(), 0.0);
        let band = count.min(found.len()) * 2 - found.len()..found.len();
        if let [(inner, _), .., (outer, _)] = found[band.clone()] {
            // Among ties the band has no width, and the true slope is a step.
            let width = f64::from((outer - inner).max(0.05 * outer).max(1e-3));
            let usual = worths[band.clone()].iter().map(|worth| worth.gain).sum::<f64>() / band.len() as f64;
            band.for_each(|rank| pulls[rank] -= (worths[rank].gain - usual) / width);
        }

        let mut slopes: PerAxis<f32> = [0.0; _];
        for (&(_, id), pull) in found.iter().zip(pulls) {
            for (slope, then, now) in itertools::izip!(&mut slopes, &self.measures[id as usize], &query) {
                *slope += pull as f32 * (then - now) * (then - now);
            }
        }
        let weights = weights.values();
        std::array::from_fn(|axis| 2.0 * weights[axis].max(SMALLEST_WEIGHT) * f64::from(slopes[axis]))
    }

    fn measure(&self, situation: &Situation) -> PerAxis<f32> {
        let mut measures: PerAxis<f32> = [self.clock as f32 / 100.0; _];
        SituationAxis::ALL.into_iter().for_each(|axis| measures[axis as usize] = situation[axis]);
        measures
    }

    fn neighbour(&self, (squared_distance, id): (f32, u32)) -> Neighbour {
        let (outcome, guess_factor, reach) = self.results[id as usize];
        let [guess_factor, reach, squared_distance] = [guess_factor, reach, squared_distance].map(f64::from);
        Neighbour { outcome, guess_factor, reach, squared_distance, age: self.results.len() as u32 - 1 - id }
    }
}
