//! The weights that decide which moments of a tank's driving in a melee are alike.

use crate::tactics::knowledge::{Footprint, MEASURES};
use crate::tactics::prelude::*;

/// How much a difference in each of a footprint's measures counts.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Likeness {
    /// How much a difference in speed counts.
    #[default(1.8)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    speed: f64,
    /// How much a difference in braking or speeding up counts.
    #[default(3.2)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    acceleration: f64,
    /// How much a difference in the rate of turn counts.
    #[default(1.5)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    turning: f64,
    /// How much a difference in the time since turning back counts.
    #[default(1.0)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    since_reversal: f64,
    /// How much a difference in the room before a wall counts.
    #[default(8.0)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    wall_ahead: f64,
    /// How much a difference in the room to turn back into counts.
    #[default(3.0)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    wall_behind: f64,
    /// How much a difference in the room on the side away from the middle counts.
    #[default(3.2)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    wall_beside: f64,
    /// How much a difference in the distance to its nearest tank counts.
    #[default(4.8)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    nearest: f64,
    /// How much a difference in how far ahead that tank lies counts.
    #[default(1.5)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    nearest_ahead: f64,
    /// How much a difference in how far to the side that tank lies counts.
    #[default(1.0)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    nearest_beside: f64,
    /// How much a difference in the number of tanks left counts.
    #[default(3.2)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    crowd: f64,
    /// How much a difference in whether the other tanks press on it from ahead or behind counts.
    #[default(4.0)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    pressure: f64,
    /// How much a difference in how it has lately drifted to the side counts.
    #[default(2.5)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    swerve: f64,
    /// How much a difference in the distance to the nearest corner counts.
    #[default(4.0)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    corner: f64,
    /// How much a difference in how far ahead the middle of the field lies counts.
    #[default(4.0)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    middle_ahead: f64,
}

impl Likeness {
    /// A point of the k-d tree.
    pub fn point(&self, footprint: &Footprint) -> [f32; MEASURES] {
        let weights = [
            self.speed,
            self.acceleration,
            self.turning,
            self.since_reversal,
            self.wall_ahead,
            self.wall_behind,
            self.wall_beside,
            self.nearest,
            self.nearest_ahead,
            self.nearest_beside,
            self.crowd,
            self.pressure,
            self.swerve,
            self.corner,
            self.middle_ahead,
        ];
        std::array::from_fn(|axis| footprint.measures[axis] * weights[axis] as f32)
    }
}
