//! The rules that only Tank Royale has, as in its server 1.1.0. Angles follow Robocode's convention, not Tank Royale's.

use super::classic::{advance, crash, next_velocity, wall_behind};
use super::{ACCELERATION, BRAKING, Chassis, Field, MAX_VELOCITY, WallHit};
use crate::geometry::{Angle, Point};

/// With less energy than this a tank is disabled. It dies only when its energy is negative.
pub const LEAST_ENERGY: f64 = 1e-6;
/// Each tank starts in a cell of its own, of at least this size.
pub const START_CELL: f64 = 50.0;

/// The speed, and the turn rates of the body, the gun and the radar, for one turn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RoyaleTargetRates {
    pub speed: f64,
    pub body: Angle,
    pub gun: Angle,
    pub radar: Angle,
}

pub fn body_turn_limit(speed: f64) -> Angle {
    Angle::from_degrees(10.0 - 0.75 * speed.abs())
}

/// The server adds degrees, so a bot can turn to exactly 270 and drive along a wall without touching it. Radians come
/// only within rounding of that, so a heading that is so near to an axis is put on it.
pub fn turned(heading: Angle, turn: Angle) -> Angle {
    const ROUNDING: Angle = Angle::from_radians(1e-12);
    let heading = (heading + turn).absolute();
    let axis = Angle::QUARTER * (heading / Angle::QUARTER).round();
    if (heading - axis).abs() < ROUNDING { axis.absolute() } else { heading }
}

/// The next turn's speed. A target of 0, or one in the opposite direction, stops a tank sooner than braking could.
pub fn next_speed(speed: f64, target: f64) -> f64 {
    if speed < 0.0 {
        -next_speed(-speed, -target)
    } else if speed == 0.0 {
        target.clamp(-ACCELERATION, ACCELERATION)
    } else if target > 0.0 {
        target.clamp(speed - BRAKING, speed + ACCELERATION).min(MAX_VELOCITY)
    } else if target == 0.0 {
        0.0
    } else {
        (speed / BRAKING - 1.0) * ACCELERATION
    }
}

/// Moves along the old heading, turns by what the new speed allows, and stops at a wall. Returns how far it turned.
///
/// Without `rates`, the tank covers its remaining distance and turn within the limits, as the official clients do.
pub fn drive(chassis: &mut Chassis, rates: Option<RoyaleTargetRates>, field: Field) -> (Angle, Option<WallHit>) {
    let from = chassis.position;
    let legal = || next_velocity(chassis.velocity, chassis.distance_remaining, chassis.max_velocity);
    advance(chassis, next_speed(chassis.velocity, rates.map_or_else(legal, |rates| rates.speed)));

    let wanted = rates.map_or(chassis.turn_remaining.limited_to(chassis.max_turn_rate), |rates| rates.body);
    let turn = wanted.limited_to(body_turn_limit(chassis.velocity));
    chassis.turn_remaining -= turn;
    chassis.heading = turned(chassis.heading, turn);
    chassis.rammed = false;

    let hit = stop_at_wall(chassis, from, field).filter(|_| !chassis.hit_wall);
    chassis.hit_wall = hit.is_some();
    (turn, hit)
}

/// Backs a tank that has left the field along its path until it fits.
fn stop_at_wall(chassis: &mut Chassis, from: Point, field: Field) -> Option<WallHit> {
    let inside = field.drivable();
    let wall = wall_behind(inside.nearest_to(chassis.position) - chassis.position)?;
    let path = chassis.position - from;
    chassis.position = inside.nearest_to(from + path * inside.room(from, path).min(1.0));
    Some(crash(chassis, wall))
}

/// Whether a tank is driving towards a point.
pub fn is_ramming(chassis: &Chassis, other: Point) -> bool {
    (other - chassis.position).dot(chassis.heading.unit()) * chassis.velocity > 0.0
}
