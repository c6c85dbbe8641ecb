//! The rules, as constants and pure functions.
//!
//! The engine and the bots' predictor both call these, which is why prediction is exact.

mod chassis;
mod choices;
pub mod classic;
mod field;
pub mod jrobots;

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

pub use chassis::{Chassis, WallHit};
pub use choices::{Choices, RuleSet};
pub use field::Field;

use crate::geometry::{Angle, Point, Rect};

/// From a tank's centre to its side.
pub const HALF_TANK: f64 = 18.0;
pub const MAX_VELOCITY: f64 = 8.0;
/// A standing tank's turn limit.
pub const MAX_BODY_TURN: Angle = Angle::from_degrees(10.0);
pub const MAX_GUN_TURN: Angle = Angle::from_degrees(20.0);
pub const MAX_RADAR_TURN: Angle = Angle::from_degrees(45.0);
pub const RADAR_RANGE: f64 = 1200.0;
pub const MIN_POWER: f64 = 0.1;
pub const MAX_POWER: f64 = 3.0;
pub const START_ENERGY: f64 = 100.0;
pub const START_GUN_HEAT: f64 = 3.0;
/// What both tanks lose in a ram.
pub const RAM_DAMAGE: f64 = 0.6;
/// What every tank loses each turn once the battle has been idle for too long.
pub const INACTIVITY_DRAIN: f64 = 0.1;

/// A tank's last shot can be weaker than [`MIN_POWER`], but flies no faster for it.
pub fn bullet_speed(power: f64) -> f64 {
    20.0 - 3.0 * power.max(MIN_POWER)
}

pub fn bullet_damage(power: f64) -> f64 {
    4.0 * power + 2.0 * (power - 1.0).max(0.0)
}

/// The least power whose hit does `damage`.
pub fn power_for_damage(damage: f64) -> f64 {
    (damage / 4.0).min((damage + 2.0) / 6.0)
}

/// The energy that a hit gives back to the shooter.
pub fn bullet_refund(power: f64) -> f64 {
    3.0 * power
}

pub fn gun_heat(power: f64) -> f64 {
    1.0 + power / 5.0
}

pub fn wall_damage(velocity: f64) -> f64 {
    (velocity.abs() / 2.0 - 1.0).max(0.0)
}

/// The widest angle, seen from the shooter, by which a tank can outrun a bullet.
pub fn escape_angle(power: f64) -> Angle {
    Angle::asin(MAX_VELOCITY / bullet_speed(power))
}

/// The physics of one battle. Tactics ask this, and never a rule set directly.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Physics {
    #[serde(default)]
    pub rules: RuleSet,
    pub field: Field,
    /// Heat that a gun loses each turn.
    pub gun_cooling: f64,
    /// Idle turns after which tanks start to drain.
    pub inactivity_time: u32,
    /// The width of the strip along the walls to which sentries keep.
    #[serde(default)]
    pub sentry_border: u32,
    /// Robots are told numbers in place of their enemies' names.
    #[serde(default)]
    pub hide_names: bool,
    /// For Jrobots.
    #[serde(default)]
    pub contest: jrobots::Contest,
}

/// How a tank differs from the usual one, which is Robocode's `AdvancedRobot`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Build {
    /// It has no radar, and more energy.
    pub droid: bool,
    /// It keeps to the border, harms only those who enter that, and neither scores nor counts.
    pub sentry: bool,
    /// Walls do it no harm, and its shots at a fresh scan can be assisted.
    pub beginner: bool,
}

impl Default for Physics {
    fn default() -> Self {
        Self::USUAL
    }
}

impl Physics {
    pub const USUAL: Self = Self {
        rules: RuleSet::Classic,
        field: Field::DUEL,
        gun_cooling: 0.1,
        inactivity_time: 450,
        sentry_border: 100,
        hide_names: false,
        contest: jrobots::Contest::USUAL,
    };
    pub const GUN_COOLINGS: RangeInclusive<f64> = 0.01..=3.0;
    pub const INACTIVITY_TIMES: RangeInclusive<u32> = 0..=100_000;
    pub const SENTRY_BORDERS: RangeInclusive<u32> = 50..=2500;

    /// Moves a tank through one turn in which it meets no other tank.
    pub fn step(&self, chassis: &mut Chassis) -> Option<WallHit> {
        classic::turn_body(chassis);
        classic::drive(chassis, self.field)
    }

    /// How far a tank at this velocity can turn.
    pub fn turn_limit(&self, velocity: f64) -> Angle {
        classic::body_turn_limit(velocity)
    }

    /// What bullets and scans must touch to find a tank at `position`.
    pub fn hit_box(&self, position: Point) -> Rect {
        Rect::around(position, HALF_TANK)
    }

    /// Guns cool by repeated subtraction, so rounding decides the turn on which one is ready.
    pub fn cooled(&self, heat: f64) -> f64 {
        (heat - self.gun_cooling).max(0.0)
    }

    /// Whether a point is out of the sentries' reach.
    pub fn is_in_safe_zone(&self, point: Point) -> bool {
        self.field.inset(self.sentry_border.into()).surrounds(point)
    }

    /// Whether a bullet at `position` has struck a wall.
    pub fn stops_bullet(&self, position: Point) -> bool {
        classic::bullet_at_wall(position, self.field)
    }
}
