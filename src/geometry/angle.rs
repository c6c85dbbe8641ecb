//! The one angle type, so that degrees, radians and compass conventions cannot mix.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Point;

/// A heading (0 is north) or a turn. Both grow clockwise.
///
/// Trigonometry goes through `libm`, which gives the same bits on every platform.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Angle(f64);

impl Angle {
    pub const ZERO: Self = Self(0.0);
    pub const QUARTER: Self = Self(FRAC_PI_2);
    pub const HALF: Self = Self(PI);
    pub const FULL: Self = Self(TAU);
    /// A turn that never completes.
    pub const ENDLESS: Self = Self(f64::INFINITY);

    pub const fn from_radians(radians: f64) -> Self {
        Self(radians)
    }

    pub const fn from_degrees(degrees: f64) -> Self {
        Self(degrees.to_radians())
    }

    /// The heading along which `offset` points.
    pub fn of(offset: Point) -> Self {
        Self(libm::atan2(offset.x, offset.y))
    }

    /// The heading that leads from one point to another.
    pub fn between(from: Point, to: Point) -> Self {
        Self::of(to - from)
    }

    /// The angle whose sine is `ratio`, or a right angle past ±1.
    pub fn asin(ratio: f64) -> Self {
        Self(libm::asin(ratio.clamp(-1.0, 1.0)))
    }

    /// The angle whose tangent is `ratio`.
    pub fn atan(ratio: f64) -> Self {
        Self(libm::atan(ratio))
    }

    pub const fn radians(self) -> f64 {
        self.0
    }

    pub const fn degrees(self) -> f64 {
        self.0.to_degrees()
    }

    /// The unit vector along this heading.
    pub fn unit(self) -> Point {
        let (sin, cos) = libm::sincos(self.0);
        Point::new(sin, cos)
    }

    pub fn tan(self) -> f64 {
        libm::tan(self.0)
    }

    /// The same direction, in [0°, 360°).
    pub fn absolute(self) -> Self {
        let wrapped = self.within_a_circle();
        Self(if wrapped < 0.0 { wrapped + TAU } else { wrapped })
    }

    /// The same direction, in [-180°, 180°).
    pub fn relative(self) -> Self {
        Self(match self.within_a_circle() {
            wrapped if wrapped >= PI => wrapped - TAU,
            wrapped if wrapped < -PI => wrapped + TAU,
            wrapped => wrapped,
        })
    }

    /// The shortest turn from this heading to another.
    pub fn turn_to(self, heading: Self) -> Self {
        (heading - self).relative()
    }

    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    /// +1 for a clockwise turn or none, -1 for an anticlockwise one.
    pub fn direction(self) -> f64 {
        if self.0 < 0.0 { -1.0 } else { 1.0 }
    }

    /// As much of this turn as `limit` allows, either way.
    pub fn limited_to(self, limit: Self) -> Self {
        Self(self.0.clamp(-limit.0, limit.0))
    }

    fn within_a_circle(self) -> f64 {
        // The `%` operation is slow, and rarely needed.
        match self.0.abs() {
            size if size < TAU => self.0,
            // This subtraction is exact, so it gives the same bits.
            size if size < 2.0 * TAU => (size - TAU).copysign(self.0),
            _ => self.0 % TAU,
        }
    }
}

/// An angle is stored as an `f32` of radians, which is exact enough to draw.
impl Serialize for Angle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f32(self.0 as f32)
    }
}

impl<'de> Deserialize<'de> for Angle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        f64::deserialize(deserializer).map(Self)
    }
}

impl Add for Angle {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Angle {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl AddAssign for Angle {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl SubAssign for Angle {
    fn sub_assign(&mut self, other: Self) {
        self.0 -= other.0;
    }
}

impl Neg for Angle {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Mul<f64> for Angle {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self(self.0 * factor)
    }
}

impl Div for Angle {
    type Output = f64;
    fn div(self, other: Self) -> f64 {
        self.0 / other.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_start_north_and_grow_clockwise() {
        assert_eq!(Angle::of(Point::Y), Angle::ZERO);
        assert_eq!(Angle::of(Point::X), Angle::QUARTER);
        assert!(Angle::QUARTER.unit().abs_diff_eq(Point::X, 1e-15));
    }

    #[test]
    fn a_bearing_dead_astern_is_negative() {
        assert_eq!(Angle::HALF.relative(), -Angle::HALF);
        assert_eq!((-Angle::HALF).relative(), -Angle::HALF);
    }

    #[test]
    fn the_shortest_turn_crosses_north() {
        let turn = Angle::from_degrees(350.0).turn_to(Angle::from_degrees(730.0));
        assert!((turn.radians().to_degrees() - 20.0).abs() < 1e-9);
    }
}
