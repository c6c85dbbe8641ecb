//! The battlefield and its limits.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{HALF_TANK, RulesError};
use crate::geometry::{Point, Rect};

/// The size of a battlefield, always within [`Field::SIDES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "(u32, u32)", into = "(u32, u32)")]
pub struct Field {
    width: u32,
    height: u32,
}

impl Field {
    pub const SIDES: RangeInclusive<u32> = 100..=10_000;
    /// No field takes more tanks than this.
    pub const MAX_TANKS: usize = 256;
    pub const DUEL: Self = Self { width: 800, height: 600 };
    /// The RoboRumble's melee field, for ten bots.
    pub const MELEE: Self = Self { width: 1000, height: 1000 };

    pub fn size(self) -> Point {
        Point::new(self.width.into(), self.height.into())
    }

    pub fn centre(self) -> Point {
        self.size() / 2.0
    }

    /// The field without a border of `margin`.
    pub fn inset(self, margin: f64) -> Rect {
        Rect { min: Point::splat(margin), max: self.size() - margin }
    }

    /// Where a tank's centre can be.
    pub fn drivable(self) -> Rect {
        self.inset(HALF_TANK)
    }

    /// Where a tank's centre can be at a random start.
    pub fn start_area(self) -> Rect {
        self.inset(2.0 * HALF_TANK)
    }

    /// How many tanks are sure to find a free spot, however badly the earlier ones were placed.
    pub fn capacity(self) -> usize {
        let area = self.start_area();
        let blocked_by_one = Point::splat(4.0 * HALF_TANK);
        (((area.max - area.min) / blocked_by_one).element_product() as usize).min(Self::MAX_TANKS)
    }
}

impl Default for Field {
    fn default() -> Self {
        Self::DUEL
    }
}

impl TryFrom<(u32, u32)> for Field {
    type Error = RulesError;

    fn try_from((width, height): (u32, u32)) -> Result<Self, RulesError> {
        if Self::SIDES.contains(&width) && Self::SIDES.contains(&height) {
            return Ok(Self { width, height });
        }
        Err(RulesError::FieldSize { width, height })
    }
}

impl From<Field> for (u32, u32) {
    fn from(field: Field) -> Self {
        (field.width, field.height)
    }
}

impl FromStr for Field {
    type Err = RulesError;

    fn from_str(text: &str) -> Result<Self, RulesError> {
        let sides = text
            .split_once(['x', 'X', '×'])
            .and_then(|(width, height)| Some((width.trim().parse().ok()?, height.trim().parse().ok()?)));
        sides.ok_or(RulesError::FieldSyntax)?.try_into()
    }
}

impl fmt::Display for Field {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}x{}", self.width, self.height)
    }
}
