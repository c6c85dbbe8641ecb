//! Converting between a frame's units and those that a game's own bots and files use.
//!
//! They differ only in Jrobots, whose y runs downwards, whose degrees start at east, and whose speeds are per second.

use std::ops::RangeInclusive;

use super::jrobots::{self, FATAL_DAMAGE, MAX_SPEED, REACH, TICK};
use super::{GameFamily, MAX_POWER, MAX_VELOCITY, MIN_POWER, Physics};
use crate::geometry::{Angle, Point, Rect};

/// More energy than any tank starts with, and few enough digits to show.
const MOST_ENERGY: f64 = 999.0;

impl Physics {
    fn family(&self) -> GameFamily {
        self.game().family
    }

    /// Converts a position from the game's coordinates to a frame's, or back again.
    pub fn convert_position(&self, position: Point) -> Point {
        match self.family() {
            GameFamily::Robocode => position,
            GameFamily::Jrobots => jrobots::spot(position),
        }
    }

    /// The heading that the game calls 0°.
    fn zero_degrees(&self) -> Angle {
        match self.family() {
            GameFamily::Robocode => Angle::ZERO,
            GameFamily::Jrobots => jrobots::compass(0),
        }
    }

    pub fn heading_of(&self, degrees: f64) -> Angle {
        (Angle::from_degrees(degrees) + self.zero_degrees()).absolute()
    }

    pub fn degrees_of(&self, heading: Angle) -> f64 {
        (heading - self.zero_degrees()).absolute().degrees()
    }

    /// A frame's velocity for a speed of 1 in the game's units.
    pub fn velocity_per_speed(&self) -> f64 {
        match self.family() {
            GameFamily::Robocode => 1.0,
            GameFamily::Jrobots => TICK,
        }
    }

    /// Where a tank's centre can be.
    pub fn places(&self) -> Rect {
        match self.family() {
            GameFamily::Robocode => self.field.drivable(),
            GameFamily::Jrobots => jrobots::ARENA,
        }
    }

    pub fn speeds(&self) -> RangeInclusive<f64> {
        match self.family() {
            GameFamily::Robocode => -MAX_VELOCITY..=MAX_VELOCITY,
            GameFamily::Jrobots => 0.0..=MAX_SPEED,
        }
    }

    /// The energies that a living tank can be given. In Jrobots, that is the damage that a robot can still take.
    pub fn energies(&self) -> RangeInclusive<f64> {
        match self.family() {
            GameFamily::Robocode => 0.0..=MOST_ENERGY,
            GameFamily::Jrobots => 1.0..=FATAL_DAMAGE.into(),
        }
    }

    /// The name and the limits of the number that a shot takes besides its angle.
    pub fn shot_strength(&self) -> (&'static str, RangeInclusive<f64>) {
        match self.family() {
            GameFamily::Robocode => ("power", MIN_POWER..=MAX_POWER),
            GameFamily::Jrobots => ("range", 0.0..=REACH.into()),
        }
    }
}
