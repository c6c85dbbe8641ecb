//! A tank's motion without trigonometry, for a bot that weighs thousands of futures.
//!
//! It is [`Physics::step`] with the heading held as a unit vector, and agrees with it but for rounding.

use super::classic::next_velocity;
use super::{Chassis, MAX_VELOCITY, Physics, royale};
use crate::geometry::{Angle, Point};

/// A [`Chassis`] that is given a new [`Course`] on every turn, and has no limits of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct QuickChassis {
    pub position: Point,
    /// The unit vector along its heading.
    pub facing: Point,
    pub velocity: f64,
    rammed: bool,
    hit_wall: bool,
}

/// An order to drive `distance` along the unit vector `direction`, in reverse if that is the smaller turn.
#[derive(Clone, Copy, Debug)]
pub struct Course {
    pub direction: Point,
    pub distance: f64,
}

impl From<Chassis> for QuickChassis {
    fn from(Chassis { position, heading, velocity, rammed, hit_wall, .. }: Chassis) -> Self {
        Self { position, facing: heading.unit(), velocity, rammed, hit_wall }
    }
}

impl QuickChassis {
    /// Whether two predictions are of the same state, and differ only by rounding.
    pub fn is_like(&self, other: &Self) -> bool {
        const ROUNDING: f64 = 1e-6;
        self.position.abs_diff_eq(other.position, ROUNDING)
            && self.facing.abs_diff_eq(other.facing, ROUNDING)
            && (self.velocity - other.velocity).abs() < ROUNDING
            && (self.rammed, self.hit_wall) == (other.rammed, other.hit_wall)
    }

    /// Moves through one turn in which it meets no other tank, and returns the damage that a wall does to it.
    #[inline(always)]
    pub fn follow(&mut self, Course { direction, distance }: Course, physics: &Physics) -> f64 {
        let gear = if self.facing.dot(direction) >= 0.0 { 1.0 } else { -1.0 };
        let (wanted, distance) = (direction * gear, distance * gear);
        let legal = next_velocity(self.velocity, distance, MAX_VELOCITY);
        let (velocity, facing, along) = if physics.moves_before_turning() {
            let velocity = royale::next_speed(self.velocity, legal);
            (velocity, turned(self.facing, wanted, physics.turn_limit(velocity)), self.facing)
        } else {
            let facing =
                if self.rammed { self.facing } else { turned(self.facing, wanted, physics.turn_limit(self.velocity)) };
            (legal, facing, facing)
        };
        let position = self.position + along * velocity;
        if !physics.field.drivable().contains(position) {
            let damage;
            (*self, damage) = self.crash(wanted, distance, physics);
            return damage;
        }
        *self = Self { position, facing, velocity, rammed: false, hit_wall: false };
        0.0
    }

    /// Leaves a turn that ends at a wall to the full rules.
    #[cold]
    fn crash(self, wanted: Point, distance_remaining: f64, physics: &Physics) -> (Self, f64) {
        let (Self { position, velocity, rammed, hit_wall, .. }, heading) = (self, Angle::of(self.facing).absolute());
        let turn_remaining = heading.turn_to(Angle::of(wanted));
        let start = Chassis::new(position, heading);
        let mut chassis = Chassis { velocity, distance_remaining, turn_remaining, rammed, hit_wall, ..start };
        let hit = physics.step(&mut chassis);
        (chassis.into(), hit.map_or(0.0, |hit| hit.damage))
    }
}

/// Turns one unit vector towards another, by no more than a body's turn `limit`.
#[inline(always)]
fn turned(facing: Point, wanted: Point, limit: Angle) -> Point {
    // These terms of Taylor's series leave an error of under 1e-16 at 10°.
    let (angle, square) = (limit.radians(), limit.radians() * limit.radians());
    let series = |terms: [f64; 6]| terms.into_iter().rev().fold(0.0, |sum, term| sum * -square + term.recip());
    let sin = angle * series([1.0, 6.0, 120.0, 5040.0, 362_880.0, 39_916_800.0]);
    let across = facing.perp_dot(wanted);
    if across.abs() <= sin {
        return wanted;
    }
    facing * series([1.0, 2.0, 24.0, 720.0, 40_320.0, 3_628_800.0]) + facing.perp() * sin.copysign(across)
}
