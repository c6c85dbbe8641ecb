//! The stretches that routes are made of: one for each wave.

use crate::rules::{Chassis, Course, Field};
use crate::tactics::prelude::*;
use crate::tactics::steering::{DriveOrders, smooth};

/// Closer than this to its centre, a random leg may lead nearly straight away from it.
const TOO_CLOSE: f64 = 250.0;

/// A stretch of a route that circles a point, and may stop, start or reverse on one turn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RouteLeg {
    centre: Point,
    /// The direction before the turn `switch`, and from then on: +1 is clockwise, -1 anticlockwise, and 0 brakes.
    gears: [f64; 2],
    switch: u32,
    /// How far the tank moves outwards for each unit that it moves around the centre.
    slope: f64,
    stick: f64,
}

impl RouteLeg {
    /// A leg at full speed in one direction.
    pub fn orbit(centre: Point, direction: f64) -> Self {
        Self { centre, gears: [direction; 2], switch: 0, slope: 0.0, stick: 100.0 }
    }

    /// A random leg, to be driven from turn `start` to turn `end`.
    pub fn random(centre: Point, position: Point, [start, end]: [u32; 2], rng: &mut BattleRng) -> Self {
        let way = if rng.random() { 1.0 } else { -1.0 };
        let gears = [[way, way], [way, 0.0], [way, -way], [0.0, way]][rng.random_range(0..4)];
        let steepest = if centre.distance(position) < TOO_CLOSE { 3.0 } else { 0.9 };
        let lean: f64 = rng.random_range(-0.7..1.0);
        Self {
            centre,
            gears,
            switch: rng.random_range(start..=end.max(start)),
            slope: lean * lean.abs() * if lean > 0.0 { steepest } else { 0.9 },
            stick: rng.random_range(40.0..150.0),
        }
    }

    /// This leg, with a small random change to its switching turn and its slope.
    pub fn nudged(self, rng: &mut BattleRng) -> Self {
        let switch = self.switch.saturating_add_signed(rng.random_range(-2..=2));
        Self { switch, slope: self.slope + rng.random_range(-0.15..0.15), ..self }
    }

    pub fn drive(&self, chassis: &Chassis, turn: u32, field: Field) -> DriveOrders {
        DriveOrders::following(chassis, self.course(chassis.position, turn, field))
    }

    #[inline(always)]
    pub fn course(&self, position: Point, turn: u32, field: Field) -> Course {
        let gear = self.gears[usize::from(turn >= self.switch)];
        // While the tank brakes, it steers as it does in the part of the leg in which it drives.
        let direction = if gear == 0.0 { self.gears[0] + self.gears[1] } else { gear };
        let outward = position - self.centre;
        let course = (outward * self.slope - outward.perp() * direction).normalize_or(Point::Y);
        let direction = smooth(course, position, direction, self.stick, field);
        Course { direction, distance: if gear == 0.0 { 0.0 } else { f64::INFINITY } }
    }
}
