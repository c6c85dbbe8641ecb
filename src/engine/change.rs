//! A change that the user makes to a tank between two turns, in a what-if or in a situation file.

use std::ops::RangeInclusive;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::bot::{TankId, TankStatus};
use crate::geometry::Point;
use crate::rules::Physics;

/// What to change about one tank, in its game's own units. Whatever is `None` stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TankChange {
    #[serde(with = "counted_from_1")]
    pub tank: TankId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y: Option<f64>,
    /// The body's heading, in degrees.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub energy: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fire: Option<ForcedShot>,
}

/// A shot that a tank is made to fire, however hot its gun is and whatever its bot wants.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ForcedShot {
    /// In degrees. Without it, the shot goes where the gun points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub angle: Option<f64>,
    /// In Jrobots, the missile's range.
    #[serde(alias = "range")]
    pub power: f64,
}

/// Files count tanks from 1.
pub mod counted_from_1 {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(tank: &usize, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(*tank as u64 + 1)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
        usize::deserialize(deserializer)?.checked_sub(1).ok_or(serde::de::Error::custom("tanks are numbered from 1"))
    }
}

impl TankChange {
    /// Changes nothing about this tank.
    pub fn none(tank: TankId) -> Self {
        Self { tank, ..Self::default() }
    }

    pub fn is_none(&self) -> bool {
        *self == Self::none(self.tank)
    }

    /// The tank's new position, given its old one, both in the game's coordinates.
    pub fn position(&self, old: Point) -> Point {
        Point::new(self.x.unwrap_or(old.x), self.y.unwrap_or(old.y))
    }

    /// How a frame's tank looks with this change made.
    pub fn applied_to(&self, mut status: TankStatus, physics: &Physics) -> TankStatus {
        let body = &mut status.chassis;
        body.position = physics.convert_position(self.position(physics.convert_position(body.position)));
        body.heading = self.heading.map_or(body.heading, |degrees| physics.heading_of(degrees));
        body.velocity = self.speed.map_or(body.velocity, |speed| speed * physics.velocity_per_speed());
        status.energy = self.energy.unwrap_or(status.energy);
        let aim = self.fire.and_then(|shot| shot.angle);
        status.gun_heading = aim.map_or(status.gun_heading, |degrees| physics.heading_of(degrees));
        status
    }

    /// If a value is impossible in this game, returns its key and the limits.
    pub fn check(&self, physics: &Physics) -> Result<(), (&'static str, String)> {
        const DEGREES: RangeInclusive<f64> = -360.0..=360.0;
        let (places, (strength, strengths)) = (physics.places(), physics.shot_strength());
        let values = [
            ("x", "x", self.x, places.min.x..=places.max.x),
            ("y", "y", self.y, places.min.y..=places.max.y),
            ("heading", "heading", self.heading, DEGREES),
            ("speed", "speed", self.speed, physics.speeds()),
            ("energy", "energy", self.energy, physics.energies()),
            ("fire", "angle", self.fire.and_then(|shot| shot.angle), DEGREES),
            ("fire", strength, self.fire.map(|shot| shot.power), strengths),
        ];
        values.into_iter().try_for_each(|(key, name, value, limits)| {
            let Some(value) = value.filter(|value| !limits.contains(value)) else { return Ok(()) };
            Err((key, format!("`{name}` must be from {} to {}, not {value}", limits.start(), limits.end())))
        })
    }

    /// A few words for the timeline, such as "moved, made to fire".
    pub fn summary(&self) -> String {
        let parts = [
            (self.x.or(self.y).is_some(), "moved"),
            (self.heading.is_some(), "turned"),
            (self.speed.is_some(), "speed set"),
            (self.energy.is_some(), "energy set"),
            (self.fire.is_some(), "made to fire"),
        ];
        parts.iter().filter(|(is_changed, _)| *is_changed).map(|(_, words)| words).join(", ")
    }
}
