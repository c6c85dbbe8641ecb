//! The circumstances of a shot, by which guns and danger models find similar past waves.

use std::ops::Index;

use serde::{Deserialize, Serialize};

use super::escape::PlannedShot;
use super::track::{TRAVEL_TURNS, TrackedScan};
use super::volley::PlaceInVolley;
use crate::bot::debug_info::GuessFactorAngles;
use crate::geometry::{Angle, Point};
use crate::rules::{Field, HALF_TANK, MAX_POWER, MAX_VELOCITY, bullet_speed};

/// The number of turns at one velocity after which `Steadiness` is 0.5.
const HALF_STEADY: f64 = 8.0;

/// One measure of the target, as the shooter sees it.
///
/// Saved experience lists the values in this order, so a new axis goes last, with a new format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SituationAxis {
    Distance,
    LateralVelocity,
    AdvancingVelocity,
    Acceleration,
    /// The GuessFactor at which orbiting onwards meets a wall.
    WallDistance,
    WallBehind,
    /// The time since the target last reversed, in bullet flight times.
    SinceReversal,
    SinceBraking,
    Travelled,
    PowerRule,
    FlightTime,
    /// The furthest GuessFactor that the target can reach, allowing for walls and its present speed.
    ReachAhead,
    ReachBehind,
    /// Rises steeply over the first turns at a steady speed, and then levels off.
    Steadiness,
    /// The target's lateral velocity, averaged over recent turns.
    Drift,
    /// How fast the target is turning towards the shooter.
    Turning,
    /// These four are the fields of [`PlaceInVolley`].
    FromShot,
    Riding,
    RidingFor,
    Previous,
}

impl SituationAxis {
    pub const COUNT: usize = Self::ALL.len();
    pub const ALL: [Self; 20] = [
        Self::Distance,
        Self::LateralVelocity,
        Self::AdvancingVelocity,
        Self::Acceleration,
        Self::WallDistance,
        Self::WallBehind,
        Self::SinceReversal,
        Self::SinceBraking,
        Self::Travelled,
        Self::PowerRule,
        Self::FlightTime,
        Self::ReachAhead,
        Self::ReachBehind,
        Self::Steadiness,
        Self::Drift,
        Self::Turning,
        Self::FromShot,
        Self::Riding,
        Self::RidingFor,
        Self::Previous,
    ];

    /// The axis's name, and its lowest and highest value. Values outside that range are clamped.
    pub fn describe(self) -> (&'static str, f64, f64) {
        match self {
            Self::Distance => ("distance", 0.0, 800.0),
            Self::LateralVelocity => ("lateral velocity", 0.0, MAX_VELOCITY),
            Self::AdvancingVelocity => ("advancing velocity", -MAX_VELOCITY, MAX_VELOCITY),
            Self::Acceleration => ("acceleration", -1.0, 1.0),
            Self::WallDistance => ("wall distance", 0.0, 1.2),
            Self::WallBehind => ("wall behind", 0.0, 1.0),
            Self::SinceReversal => ("since reversal", 0.0, 1.2),
            Self::SinceBraking => ("since braking", 0.0, 1.2),
            Self::Travelled => ("travelled", 0.0, MAX_VELOCITY * f64::from(TRAVEL_TURNS)),
            Self::PowerRule => ("power", 0.0, MAX_POWER),
            Self::FlightTime => ("flight time", 0.0, 64.0),
            Self::ReachAhead => ("reach ahead", 0.0, 1.0),
            Self::ReachBehind => ("reach behind", 0.0, 1.0),
            Self::Steadiness => ("steadiness", 0.0, 1.0),
            Self::Drift => ("drift", -MAX_VELOCITY, MAX_VELOCITY),
            Self::Turning => ("turning", -6.0, 6.0),
            Self::FromShot => ("from shot", 0.0, 8.0),
            Self::Riding => ("riding", -1.0, 1.0),
            Self::RidingFor => ("riding for", 0.0, 16.0),
            Self::Previous => ("previous", -1.0, 1.0),
        }
    }
}

/// A target's distance, velocity and other measures when a wave left, each scaled to run from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<f32>")]
pub struct Situation([f32; SituationAxis::COUNT]);

/// Learned data of format 1 lacks a wave's place in its volley, and gets that of a lone wave.
impl TryFrom<Vec<f32>> for Situation {
    type Error = String;

    fn try_from(values: Vec<f32>) -> Result<Self, String> {
        if ![SituationAxis::FromShot as usize, SituationAxis::COUNT].contains(&values.len()) {
            return Err(format!("a situation has {} values, not {}", SituationAxis::COUNT, values.len()));
        }
        let mut situation = Self::default();
        situation.set_place(PlaceInVolley { riding_for: f32::INFINITY, ..PlaceInVolley::default() });
        situation.0[..values.len()].copy_from_slice(&values);
        Ok(situation)
    }
}

impl Situation {
    pub fn new(
        fan: &GuessFactorAngles,
        shooter: Point,
        target: &TrackedScan,
        power: f64,
        place: PlaceInVolley,
        field: Field,
    ) -> Self {
        let (outward, distance) = (target.position - shooter).normalize_and_length();
        let flight_time = (distance / bullet_speed(power)).max(1.0);
        let [ahead, behind] = walls(fan, shooter, distance, field);
        let onward = -outward.perp() * fan.escape.direction();
        let reach = |way: Point| {
            let flight = PlannedShot { shooter, target: target.position, power, field };
            flight.escape(way, target.motion().dot(way)) / fan.escape.abs()
        };
        let steady_for = f64::from(target.turn - target.steady_since);
        let mut situation = Self::default();
        situation.set(SituationAxis::Distance, distance);
        situation.set(SituationAxis::LateralVelocity, target.motion().perp_dot(outward).abs());
        situation.set(SituationAxis::AdvancingVelocity, -target.motion().dot(outward));
        situation.set(SituationAxis::Acceleration, target.acceleration);
        situation.set(SituationAxis::WallDistance, ahead);
        situation.set(SituationAxis::WallBehind, behind);
        situation.set(SituationAxis::SinceReversal, f64::from(target.turn - target.reversed_on) / flight_time);
        situation.set(SituationAxis::SinceBraking, f64::from(target.turn - target.braked_on) / flight_time);
        situation.set(SituationAxis::Travelled, target.travelled);
        situation.set(SituationAxis::PowerRule, power);
        situation.set(SituationAxis::FlightTime, flight_time);
        situation.set(SituationAxis::ReachAhead, reach(onward));
        situation.set(SituationAxis::ReachBehind, reach(-onward));
        situation.set(SituationAxis::Steadiness, steady_for / (steady_for + HALF_STEADY));
        situation.set(SituationAxis::Drift, target.drift.dot(onward));
        situation.set(SituationAxis::Turning, target.turn_rate.degrees() * fan.escape.direction());
        situation.set_place(place);
        situation
    }

    fn set_place(&mut self, PlaceInVolley { from_shot, riding, riding_for, previous }: PlaceInVolley) {
        self.set(SituationAxis::FromShot, from_shot.into());
        self.set(SituationAxis::Riding, riding.into());
        self.set(SituationAxis::RidingFor, riding_for.into());
        self.set(SituationAxis::Previous, previous.into());
    }

    #[inline(always)]
    fn set(&mut self, axis: SituationAxis, value: f64) {
        let (_, least, most) = axis.describe();
        self.0[axis as usize] = ((value - least) / (most - least)).clamp(0.0, 1.0) as f32;
    }

    /// An axis's value in its own units.
    pub fn value(&self, axis: SituationAxis) -> f64 {
        let (_, least, most) = axis.describe();
        least + f64::from(self[axis]) * (most - least)
    }

    /// The furthest that the target can reach, in GuessFactors, on the same side as `guess_factor`.
    pub fn reach_towards(&self, guess_factor: f64) -> f32 {
        self[if guess_factor < 0.0 { SituationAxis::ReachBehind } else { SituationAxis::ReachAhead }]
    }

    pub fn is_valid(&self) -> bool {
        self.0.iter().all(|value| (0.0..=1.0).contains(value))
    }
}

impl Index<SituationAxis> for Situation {
    type Output = f32;

    fn index(&self, axis: SituationAxis) -> &f32 {
        &self.0[axis as usize]
    }
}

/// How many GuessFactors the target can orbit, onwards and back, before it meets a wall.
fn walls(fan: &GuessFactorAngles, shooter: Point, distance: f64, field: Field) -> [f64; 2] {
    // A little beyond where tanks can go, so that one against the wall is still inside.
    let inside = field.inset(HALF_TANK - 1.0);
    let rooms =
        [inside.max.y - shooter.y, inside.max.x - shooter.x, shooter.y - inside.min.y, shooter.x - inside.min.x];
    let mut free = [Angle::FULL; 2];
    for (quarters, room) in [0.0, 1.0, 2.0, 3.0].into_iter().zip(rooms).filter(|&(_, room)| room < distance) {
        let half_blocked = Angle::QUARTER - Angle::asin(room / distance);
        let to_wall = (Angle::QUARTER * quarters - fan.bearing) * fan.escape.direction();
        free = [free[0].min((to_wall - half_blocked).absolute()), free[1].min((-to_wall - half_blocked).absolute())];
    }
    free.map(|angle| angle / fan.escape.abs())
}
