//! Nearest-neighbour search among past situations.

use smallvec::SmallVec;

use super::tree::KdTree;
use crate::tactics::knowledge::{Situation, SituationAxis, WaveObservation, WaveOutcome};
use crate::tactics::prelude::*;

/// How much a difference on each axis counts.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AxisWeights {
    /// How much a difference in distance counts.
    #[default(3.0)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    distance: f64,
    /// How much a difference in speed across the line of fire counts.
    #[default(4.0)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    lateral_velocity: f64,
    /// How much a difference in speed towards the shooter counts.
    #[default(2.0)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    advancing_velocity: f64,
    /// How much a difference in braking or speeding up counts.
    #[default(2.0)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    acceleration: f64,
    /// How much a difference in the room before a wall counts.
    #[default(4.0)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    wall_distance: f64,
    /// How much a difference in the room to turn back into counts.
    #[default(2.0)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    wall_behind: f64,
    /// How much a difference in the time since turning back counts.
    #[default(2.0)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    since_reversal: f64,
    /// How much a difference in the time since braking counts.
    #[default(2.0)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    since_braking: f64,
    /// How much a difference in the ground covered over ten turns counts.
    #[default(1.5)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    travelled: f64,
    /// How much a difference in the bullet's power counts.
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    power: f64,
    /// How much a difference in the bullet's flight time counts.
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    flight_time: f64,
    /// How much a difference in how far onwards the target can get counts.
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    reach_ahead: f64,
    /// How much a difference in how far back the target can get counts.
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    reach_behind: f64,
    /// How much a difference in the time since the velocity changed counts.
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    steadiness: f64,
    /// How much a difference in the lateral velocity over the last twenty turns counts.
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    drift: f64,
    /// How much a difference in the rate of turn counts.
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    turning: f64,
    /// How much it counts to be a hundred real waves older.
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    age: f64,
}

impl AxisWeights {
    /// A situation and its time as a point of the k-d tree. Axes with a weight of 0 are left out.
    fn point(&self, situation: &Situation, clock: u32) -> SmallVec<[f32; SituationAxis::COUNT + 1]> {
        let axes = SituationAxis::ALL.map(|axis| {
            let weight = match axis {
                SituationAxis::Distance => self.distance,
                SituationAxis::LateralVelocity => self.lateral_velocity,
                SituationAxis::AdvancingVelocity => self.advancing_velocity,
                SituationAxis::Acceleration => self.acceleration,
                SituationAxis::WallDistance => self.wall_distance,
                SituationAxis::WallBehind => self.wall_behind,
                SituationAxis::SinceReversal => self.since_reversal,
                SituationAxis::SinceBraking => self.since_braking,
                SituationAxis::Travelled => self.travelled,
                SituationAxis::PowerRule => self.power,
                SituationAxis::FlightTime => self.flight_time,
                SituationAxis::ReachAhead => self.reach_ahead,
                SituationAxis::ReachBehind => self.reach_behind,
                SituationAxis::Steadiness => self.steadiness,
                SituationAxis::Drift => self.drift,
                SituationAxis::Turning => self.turning,
            };
            (situation[axis], weight)
        });
        let counted = axes.into_iter().chain([(clock as f32 / 100.0, self.age)]).filter(|&(_, weight)| weight > 0.0);
        counted.map(|(value, weight)| value * weight as f32).collect()
    }
}

/// Past observations, searchable by their similarity to a situation.
#[derive(Clone, Default)]
pub struct KnnIndex {
    tree: KdTree,
    /// Each observation's outcome, GuessFactor, and the target's reach on that side, in the order of adding.
    results: Vec<(WaveOutcome, f32, f32)>,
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

impl KnnIndex {
    pub fn add(&mut self, weights: &AxisWeights, observation: &WaveObservation) {
        let &WaveObservation { outcome, guess_factor, situation } = observation;
        self.tree.insert(&weights.point(&situation, self.clock), self.results.len() as u32);
        self.results.push((outcome, guess_factor, situation.reach_towards(guess_factor.into())));
        self.clock += u32::from(outcome != WaveOutcome::Virtual);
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
        self.tree.nearest(&weights.point(situation, self.clock), count).into_iter().map(|(squared_distance, id)| {
            let (outcome, guess_factor, reach) = self.results[id as usize];
            let [guess_factor, reach, squared_distance] = [guess_factor, reach, squared_distance].map(f64::from);
            Neighbour { outcome, guess_factor, reach, squared_distance, age: self.results.len() as u32 - 1 - id }
        })
    }
}
