//! The driving that movements share: headings, destinations, orbits and wall smoothing.

use super::prelude::*;
use crate::bot::Orders;
use crate::geometry::Rect;
use crate::rules::{Chassis, Course, Field, HALF_TANK, MAX_VELOCITY, Physics, QuickChassis};

/// Nearer than this, a tank has arrived.
const ARRIVED: f64 = 0.5;
/// Smoothing aims to pass this far inside the line at which a tank hits the wall.
const WALL_CLEARANCE: f64 = 4.0;
/// An orbit's slope outwards or inwards is this times its relative error in distance.
const DISTANCE_GAIN: f64 = 1.6;
const STEEPEST_APPROACH: f64 = 0.4;
const STEEPEST_RETREAT: f64 = 1.3;
/// The usual length of the wall stick for [`Orbit::smoothed`].
pub const WALL_STICK: f64 = 140.0;

/// One turn's orders for the body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DriveOrders {
    pub ahead: f64,
    pub turn: Angle,
    pub max_velocity: f64,
}

impl Default for DriveOrders {
    fn default() -> Self {
        Self::STOP
    }
}

impl DriveOrders {
    pub const STOP: Self = Self { ahead: 0.0, turn: Angle::ZERO, max_velocity: MAX_VELOCITY };

    /// Drives `distance` along `course`, in reverse if that is the smaller turn.
    pub fn along(chassis: &Chassis, course: Point, distance: f64) -> Self {
        let turn = chassis.heading.turn_to(Angle::of(course));
        if turn.abs() <= Angle::QUARTER {
            Self { ahead: distance, turn, ..Self::STOP }
        } else {
            Self { ahead: -distance, turn: (turn + Angle::HALF).relative(), ..Self::STOP }
        }
    }

    /// Drives to a point and stops there.
    pub fn to(chassis: &Chassis, destination: Point) -> Self {
        let course = destination - chassis.position;
        if course.length() < ARRIVED {
            return Self::STOP;
        }
        // Only the part of the way that lies ahead is driven, so a tank turns before it sets off sideways.
        Self { ahead: course.dot(chassis.heading.unit()), ..Self::along(chassis, course, 0.0) }
    }

    /// The orders that a prediction's [`Course`] stands for.
    pub fn following(chassis: &Chassis, Course { direction, distance }: Course) -> Self {
        Self::along(chassis, direction, distance)
    }

    /// Brakes instead, if there would be no room to stop after this turn.
    pub fn short_of_walls(self, chassis: &Chassis, physics: &Physics) -> Self {
        let (mut future, braking) = (*chassis, Self { ahead: 0.0, ..self });
        let crashes = [self, braking, braking, braking].into_iter().any(|drive| {
            drive.orders().steer(&mut future, false);
            physics.step(&mut future).is_some()
        });
        if crashes { braking } else { self }
    }

    pub fn orders(self) -> Orders {
        Orders {
            ahead: Some(self.ahead),
            turn: Some(self.turn),
            max_velocity: Some(self.max_velocity),
            ..Orders::default()
        }
    }
}

/// The course of [`DriveOrders::to`].
pub fn course_to(chassis: &QuickChassis, destination: Point) -> Course {
    let (direction, distance) = (destination - chassis.position).normalize_and_length();
    if distance < ARRIVED {
        return Course { direction: chassis.facing, distance: 0.0 };
    }
    Course { direction, distance: distance * direction.dot(chassis.facing).abs() }
}

/// Circling a point while working towards a distance from it.
#[derive(Clone, Copy, Debug)]
pub struct Orbit {
    pub centre: Point,
    /// +1 for clockwise and -1 for anticlockwise.
    pub direction: f64,
    pub distance: f64,
}

impl Orbit {
    /// The unit vector to drive along from `position`, walls aside.
    #[inline(always)]
    pub fn course(&self, position: Point) -> Point {
        let (outward, distance) = (position - self.centre).normalize_and_length();
        let slope = (DISTANCE_GAIN * (1.0 - distance / self.distance)).clamp(-STEEPEST_APPROACH, STEEPEST_RETREAT);
        (outward * slope - outward.perp() * self.direction).normalize()
    }

    /// The course, [bent](smooth) along the walls.
    #[inline(always)]
    pub fn smoothed(&self, position: Point, stick: f64, field: Field) -> Point {
        smooth(self.course(position), position, self.direction, stick, field)
    }

    /// How directly a course leads at the centre: 1 is straight at it, and -1 straight away.
    pub fn dive_towards(&self, position: Point, course: Point) -> f64 {
        course.dot((self.centre - position).normalize_or_zero())
    }

    pub fn reversed(self) -> Self {
        Self { direction: -self.direction, ..self }
    }
}

/// Wall smoothing: turns a course, as an orbit in `direction` would, until the wall stick's tip is inside the field.
#[inline(always)]
pub fn smooth(course: Point, position: Point, direction: f64, stick: f64, field: Field) -> Point {
    let inside = field.inset(HALF_TANK + WALL_CLEARANCE);
    if inside.contains(position + course * stick) { course } else { bend(course, position, direction, stick, inside) }
}

fn bend(mut course: Point, position: Point, direction: f64, stick: f64, Rect { min, max }: Rect) -> Point {
    let (below_max, above_min) = (max - position, position - min);
    // Bending away from one wall can point the stick at the next.
    for _ in 0..4 {
        let (outward, room) = match course * stick {
            tip if tip.y > below_max.y + 1e-9 => (Point::Y, below_max.y),
            tip if tip.x > below_max.x + 1e-9 => (Point::X, below_max.x),
            tip if -tip.y > above_min.y + 1e-9 => (-Point::Y, above_min.y),
            tip if -tip.x > above_min.x + 1e-9 => (-Point::X, above_min.x),
            _ => break,
        };
        let towards = (room / stick).clamp(-1.0, 1.0);
        course = outward * towards - outward.perp() * direction * (1.0 - towards * towards).sqrt();
    }
    course
}

/// An orbit's direction, remembered from turn to turn.
#[derive(Clone, Copy, Debug, SmartDefault)]
pub struct OrbitDirection {
    #[default(1.0)]
    pub direction: f64,
}

/// The tank reverses if wall smoothing points it at the enemy more directly than this, as a cosine.
const DEEPEST_DIVE: f64 = 0.5;

impl OrbitDirection {
    pub fn reverse(&mut self) {
        self.direction = -self.direction;
    }

    /// The smoothed course around the target, after turning back if a wall would force a dive at it.
    pub fn course(&mut self, know: &Knowledge, distance: f64, stick: f64) -> Point {
        let (position, field) = (know.position(), know.physics.field);
        let orbit = Orbit { centre: know.focus(), direction: self.direction, distance };
        let onward = orbit.smoothed(position, stick, field);
        let dive = orbit.dive_towards(position, onward);
        if dive > DEEPEST_DIVE || know.me.chassis.rammed {
            let back = orbit.reversed().smoothed(position, stick, field);
            if orbit.dive_towards(position, back) < dive || know.me.chassis.rammed {
                self.reverse();
                return back;
            }
        }
        onward
    }
}
