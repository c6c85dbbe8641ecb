//! Past situations, searched by likeness.

use super::tree::KdTree;
use crate::tactics::knowledge::{Axis, Observation, Outcome, Situation};
use crate::tactics::prelude::*;

/// How much a difference on each axis counts.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Weights {
    /// How much a difference in distance counts.
    #[default(3.0)]
    #[reflect(@Within(0.0, 10.0, ""))]
    distance: f64,
    /// How much a difference in speed across the line of fire counts.
    #[default(4.0)]
    #[reflect(@Within(0.0, 10.0, ""))]
    lateral_velocity: f64,
    /// How much a difference in speed towards the shooter counts.
    #[default(2.0)]
    #[reflect(@Within(0.0, 10.0, ""))]
    advancing_velocity: f64,
    /// How much a difference in braking or speeding up counts.
    #[default(2.0)]
    #[reflect(@Within(0.0, 10.0, ""))]
    acceleration: f64,
    /// How much a difference in the room before a wall counts.
    #[default(4.0)]
    #[reflect(@Within(0.0, 10.0, ""))]
    wall_distance: f64,
    /// How much a difference in the room to turn back into counts.
    #[default(2.0)]
    #[reflect(@Within(0.0, 10.0, ""))]
    wall_behind: f64,
    /// How much a difference in the time since turning back counts.
    #[default(2.0)]
    #[reflect(@Within(0.0, 10.0, ""))]
    since_reversal: f64,
    /// How much a difference in the time since braking counts.
    #[default(2.0)]
    #[reflect(@Within(0.0, 10.0, ""))]
    since_braking: f64,
    /// How much a difference in the ground covered over ten turns counts.
    #[default(1.5)]
    #[reflect(@Within(0.0, 10.0, ""))]
    travelled: f64,
}

impl Weights {
    fn point(&self, situation: &Situation) -> [f32; Axis::COUNT] {
        Axis::ALL.map(|axis| {
            let weight = match axis {
                Axis::Distance => self.distance,
                Axis::LateralVelocity => self.lateral_velocity,
                Axis::AdvancingVelocity => self.advancing_velocity,
                Axis::Acceleration => self.acceleration,
                Axis::WallDistance => self.wall_distance,
                Axis::WallBehind => self.wall_behind,
                Axis::SinceReversal => self.since_reversal,
                Axis::SinceBraking => self.since_braking,
                Axis::Travelled => self.travelled,
            };
            situation[axis] * weight as f32
        })
    }
}

#[derive(Clone, Default)]
pub struct Neighbours {
    tree: KdTree<{ Axis::COUNT }>,
    /// By the order in which they were added.
    results: Vec<(Outcome, f32)>,
}

pub struct Neighbour {
    pub outcome: Outcome,
    pub guess_factor: f64,
    /// 1 for the same situation, falling towards 0 with the weighted distance.
    pub likeness: f64,
    /// How many observations were added after it.
    pub age: u32,
}

impl Neighbours {
    pub fn add(&mut self, weights: &Weights, observation: &Observation) {
        self.tree.insert(weights.point(&observation.situation), self.results.len() as u32);
        self.results.push((observation.outcome, observation.guess_factor));
    }

    pub fn len(&self) -> usize {
        self.results.len()
    }

    /// The `count` most like a situation, newest first.
    pub fn nearest(&self, weights: &Weights, situation: &Situation, count: usize) -> impl Iterator<Item = Neighbour> {
        let mut found = self.tree.nearest(&weights.point(situation), count);
        found.sort_unstable_by_key(|&(_, id)| std::cmp::Reverse(id));
        found.into_iter().map(|(squared_distance, id)| {
            let (outcome, guess_factor) = self.results[id as usize];
            let likeness = 1.0 / (1.0 + f64::from(squared_distance));
            Neighbour { outcome, guess_factor: guess_factor.into(), likeness, age: self.results.len() as u32 - 1 - id }
        })
    }
}
