//! The weights that decide which situations are alike.

use smallvec::SmallVec;

use crate::tactics::knowledge::SituationAxis;
use crate::tactics::prelude::*;

/// A value for each [`SituationAxis`], and then one for age.
pub type PerAxis<T> = [T; SituationAxis::COUNT + 1];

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
    /// How much a difference in the turns from a real shot counts.
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    from_shot: f64,
    /// How much a difference in the target's GuessFactor on the wave that it is dodging counts.
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    riding: f64,
    /// How much a difference in the time until that wave arrives counts.
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    riding_for: f64,
    /// How much a difference in the GuessFactor at which the last real wave passed counts.
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    previous: f64,
    /// How much it counts to be a hundred real waves older.
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    age: f64,
}

impl AxisWeights {
    /// In the order of the fields.
    pub fn values(&self) -> PerAxis<f64> {
        [
            self.distance,
            self.lateral_velocity,
            self.advancing_velocity,
            self.acceleration,
            self.wall_distance,
            self.wall_behind,
            self.since_reversal,
            self.since_braking,
            self.travelled,
            self.power,
            self.flight_time,
            self.reach_ahead,
            self.reach_behind,
            self.steadiness,
            self.drift,
            self.turning,
            self.from_shot,
            self.riding,
            self.riding_for,
            self.previous,
            self.age,
        ]
    }

    /// A point of the k-d tree. Axes with a weight of 0 are left out.
    pub fn point(&self, measures: &PerAxis<f32>) -> SmallVec<[f32; 24]> {
        let counted = measures.iter().zip(self.values()).filter(|&(_, weight)| weight > 0.0);
        counted.map(|(value, weight)| value * weight as f32).collect()
    }
}
