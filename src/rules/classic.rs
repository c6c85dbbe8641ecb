//! The rules that only classic Robocode has: its motion, and its constants for energy, teams and sentries.

use super::{ACCELERATION, BRAKING, Chassis, Field, HALF_TANK, MAX_BODY_TURN, MAX_VELOCITY, WallHit, wall_damage};
use crate::geometry::{Angle, Point};

/// From this far away a tank can still drive one turn at full speed: 8 + 6 + 4 + 2.
const FULL_SPEED_DISTANCE: f64 = 20.0;
/// Robocode's tolerance for "at a right angle" and "at rest".
const NEAR: f64 = 1e-5;
const BULLET_RADIUS: f64 = 3.0;

/// Less energy than this counts as none.
pub const LEAST_ENERGY: f64 = 0.01;
pub const LEADER_ENERGY: f64 = 100.0;
pub const SENTRY_ENERGY: f64 = 400.0;
/// The energy that each living teammate loses when the leader dies.
pub const LEADER_DEATH_DAMAGE: f64 = 30.0;
/// The energy that tanks must lose between them to reset the inactivity timer. A death counts as this much.
pub const ACTIVITY_QUOTA: f64 = 10.0;

/// 10° less 0.75° for each unit of speed, written so as to round as Robocode does.
pub fn body_turn_limit(velocity: f64) -> Angle {
    MAX_BODY_TURN * (0.4 + 0.6 * (1.0 - velocity.abs() / MAX_VELOCITY))
}

/// Turns the body by as much of its remaining turn as the limits allow, and returns how far it turned.
pub fn turn_body(chassis: &mut Chassis) -> Angle {
    if std::mem::take(&mut chassis.rammed) || chassis.turn_remaining == Angle::ZERO {
        return Angle::ZERO;
    }
    let turn = chassis.turn_remaining.limited_to(body_turn_limit(chassis.velocity).min(chassis.max_turn_rate));
    chassis.turn_remaining -= turn;
    chassis.heading = (chassis.heading + turn).absolute();
    if chassis.turn_remaining == Angle::ZERO {
        let right_angle = Angle::QUARTER * (chassis.heading / Angle::QUARTER).round();
        if (chassis.heading - right_angle).radians().abs() < NEAR {
            chassis.heading = right_angle.absolute();
        }
    }
    turn
}

/// Changes speed, moves along the heading, and stops at a wall.
pub fn drive(chassis: &mut Chassis, field: Field) -> Option<WallHit> {
    advance(chassis, next_velocity(chassis.velocity, chassis.distance_remaining, chassis.max_velocity));
    stop_at_wall(chassis, field)
}

/// Moves along the heading at a new velocity, and takes that off the distance left.
pub(super) fn advance(chassis: &mut Chassis, velocity: f64) {
    if chassis.overshooting && velocity.abs() < NEAR {
        chassis.distance_remaining = 0.0;
        chassis.overshooting = false;
    }
    let turning_back = chassis.distance_remaining * velocity < 0.0;
    if !turning_back {
        chassis.overshooting = braking_distance(velocity) > chassis.distance_remaining.abs();
    }
    chassis.velocity = velocity;
    chassis.distance_remaining -= velocity;
    if velocity != 0.0 {
        chassis.position += chassis.heading.unit() * velocity;
    }
}

/// The velocity that covers `distance` soonest and still stops there.
#[inline(always)]
pub(super) fn next_velocity(velocity: f64, distance: f64, max_velocity: f64) -> f64 {
    let gear = if distance < 0.0 { -1.0 } else { 1.0 };
    gear * next_forward_velocity(gear * velocity, gear * distance, max_velocity)
}

#[inline(always)]
fn next_forward_velocity(velocity: f64, distance: f64, max_velocity: f64) -> f64 {
    let goal = approach_speed(distance).min(max_velocity);
    if velocity >= 0.0 {
        return goal.clamp(velocity - BRAKING, velocity + ACCELERATION);
    }
    // Whatever is left of the turn after braking to zero goes into accelerating.
    let braking_time = (-velocity / BRAKING).min(1.0);
    let change = braking_time * BRAKING + (1.0 - braking_time) * ACCELERATION;
    goal.clamp(velocity - ACCELERATION, velocity + change)
}

/// The highest speed from which a tank can stop in exactly `distance`.
#[inline(always)]
fn approach_speed(distance: f64) -> f64 {
    // This also keeps huge distances away from the formula, which overflows on them.
    if distance >= FULL_SPEED_DISTANCE {
        return MAX_VELOCITY;
    }
    if distance <= BRAKING {
        return distance.abs();
    }
    let turns = (((4.0 * distance + 1.0).sqrt() - 1.0) / 2.0).ceil().max(1.0);
    (turns - 1.0) * BRAKING + (distance - turns * (turns - 1.0)) / turns
}

/// How far a tank rolls on after this turn if it brakes as hard as it can.
fn braking_distance(velocity: f64) -> f64 {
    let (mut speed, mut distance) = (velocity.abs(), 0.0);
    while speed > BRAKING {
        speed -= BRAKING;
        distance += speed;
    }
    distance
}

/// Backs a tank that has left the field along its heading until it fits.
fn stop_at_wall(chassis: &mut Chassis, field: Field) -> Option<WallHit> {
    let inside = field.drivable();
    let push = inside.nearest_to(chassis.position) - chassis.position;
    let wall = wall_behind(push)?;
    chassis.position = inside.nearest_to(chassis.position + way_back(chassis, push));
    Some(crash(chassis, wall))
}

/// The direction of the wall that pushes a tank back by `push`. In a corner, it is the top or the bottom wall.
pub(super) fn wall_behind(push: Point) -> Option<Angle> {
    match (push.x, push.y) {
        (_, y) if y > 0.0 => Some(Angle::HALF),
        (_, y) if y < 0.0 => Some(Angle::ZERO),
        (x, _) if x > 0.0 => Some(Angle::QUARTER * 3.0),
        (x, _) if x < 0.0 => Some(Angle::QUARTER),
        _ => None,
    }
}

/// To a sentry, the inner edge of its border is a wall.
pub fn stop_at_safe_zone(chassis: &mut Chassis, field: Field, border: u32) -> Option<WallHit> {
    let (closed, at) = (field.inset(f64::from(border) - HALF_TANK), chassis.position);
    let ways_out = [
        (Point::NEG_X, at.x - closed.min.x),
        (Point::X, closed.max.x - at.x),
        (Point::NEG_Y, at.y - closed.min.y),
        (Point::Y, closed.max.y - at.y),
    ];
    // The sentry goes back out by the side that it came in through. One that was placed deep inside stays there.
    let step = chassis.heading.unit() * chassis.velocity;
    let came_through = |&(out, depth): &(Point, f64)| depth <= -out.dot(step) + 1e-9;
    let (out, depth) = ways_out.into_iter().filter(|_| closed.surrounds(at)).find(came_through)?;
    chassis.position += way_back(chassis, out * depth).clamp_length_max(step.length());
    Some(crash(chassis, Angle::of(-out)))
}

/// The move along a tank's heading that takes it at least as far as `push`.
fn way_back(chassis: &Chassis, push: Point) -> Point {
    let slope = chassis.heading.tan();
    if chassis.heading.radians() % Angle::QUARTER.radians() == 0.0 {
        push
    } else if (push.x / slope).abs() > push.y.abs() {
        Point::new(push.x, push.x / slope)
    } else {
        Point::new(push.y * slope, push.y)
    }
}

pub(super) fn crash(chassis: &mut Chassis, wall: Angle) -> WallHit {
    let damage = wall_damage(chassis.velocity);
    chassis.crash();
    WallHit { bearing: chassis.heading.turn_to(wall), damage }
}

pub fn bullet_at_wall(position: Point, field: Field) -> bool {
    (position - BULLET_RADIUS).cmple(Point::ZERO).any() || (position + BULLET_RADIUS).cmpge(field.size()).any()
}
