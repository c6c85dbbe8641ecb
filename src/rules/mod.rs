//! The rules, as constants and pure functions.
//!
//! The engine and the bots' predictor both call these, which is why prediction is exact.

mod chassis;
mod choices;
pub mod classic;
mod error;
mod field;
mod game;
pub mod jrobots;
mod physics;
mod quick;
pub mod royale;
mod units;

pub use chassis::{Chassis, WallHit};
pub use choices::RuleOverrides;
pub use error::RulesError;
pub use field::Field;
pub use game::{GameDescription, GameFamily, RuleSet};
pub use physics::Physics;
pub use quick::{Course, QuickChassis};

use crate::geometry::Angle;

/// From a tank's centre to its side.
pub const HALF_TANK: f64 = 18.0;
pub const MAX_VELOCITY: f64 = 8.0;
pub const ACCELERATION: f64 = 1.0;
pub const BRAKING: f64 = 2.0;
/// A standing tank's turn limit.
pub const MAX_BODY_TURN: Angle = Angle::from_degrees(10.0);
pub const MAX_GUN_TURN: Angle = Angle::from_degrees(20.0);
pub const MAX_RADAR_TURN: Angle = Angle::from_degrees(45.0);
pub const RADAR_RANGE: f64 = 1200.0;
pub const MIN_POWER: f64 = 0.1;
pub const MAX_POWER: f64 = 3.0;
pub const START_ENERGY: f64 = 100.0;
/// The extra energy that a droid starts with.
pub const DROID_ENERGY: f64 = 20.0;
pub const START_GUN_HEAT: f64 = 3.0;
/// What both tanks lose in a ram.
pub const RAM_DAMAGE: f64 = 0.6;
/// What every tank loses each turn once the battle has been idle for too long.
pub const INACTIVITY_DRAIN: f64 = 0.1;

pub const SURVIVAL_POINTS: f64 = 50.0;
pub const LAST_SURVIVOR_POINTS: f64 = 10.0;
pub const RAM_POINTS: f64 = 1.2;
/// The bonus for a kill, as a fraction of the damage that the killer's side has done to the victim.
pub const BULLET_KILL_BONUS: f64 = 0.2;
pub const RAM_KILL_BONUS: f64 = 0.3;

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

/// How much a hit changes the difference in energy: its damage plus its refund.
pub fn energy_swing(power: f64) -> f64 {
    bullet_damage(power) + bullet_refund(power)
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

/// How a tank differs from the usual one, which is Robocode's `AdvancedRobot`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TankKind {
    /// It has no radar, and more energy.
    pub droid: bool,
    /// It stays in the border, harms only tanks that enter the border, and neither scores nor can win.
    pub sentry: bool,
    /// Walls do it no harm, and aim assist can apply to its shots at a tank that it has just scanned.
    pub basic_robot: bool,
}
