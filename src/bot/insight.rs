//! How a bot explains itself: its beliefs and choices on one turn, as plain data.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::TankId;
use crate::geometry::{Angle, Point};

/// Whatever a bot cares to show of its thinking. All of it is optional.
#[derive(Clone, Debug, Default)]
pub struct Insight {
    /// The enemy waves that it believes in, first to arrive first; `None` if it does not look for any.
    pub waves: Option<Vec<BelievedWave>>,
    /// The ways to go that it weighed.
    pub paths: Vec<Path>,
    /// Its danger statistics, if they are segmented.
    pub segments: Option<Arc<Segmentation>>,
    /// The segment that the first wave falls in.
    pub current_segment: Option<usize>,
    pub aim: Option<Aim>,
    /// The spots that it rated as destinations.
    pub risks: Vec<Risk>,
    /// Where it last saw each living enemy.
    pub contacts: Vec<Contact>,
}

/// The angles that GuessFactors stand for on one wave.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fan {
    pub origin: Point,
    /// The heading of GuessFactor 0.
    pub bearing: Angle,
    /// From GuessFactor 0 to +1: the escape angle, signed as the target was moving.
    pub escape: Angle,
}

impl Fan {
    pub fn heading(&self, guess_factor: f64) -> Angle {
        self.bearing + self.escape * guess_factor
    }

    pub fn point(&self, guess_factor: f64, distance: f64) -> Point {
        self.origin + self.heading(guess_factor).unit() * distance
    }

    /// Not clamped: a tank's edge can reach past ±1.
    pub fn guess_factor(&self, heading: Angle) -> f64 {
        self.bearing.turn_to(heading) / self.escape
    }

    pub fn guess_factor_at(&self, point: Point) -> f64 {
        self.guess_factor(Angle::between(self.origin, point))
    }
}

/// A range of GuessFactors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    pub fn between(a: f64, b: f64) -> Self {
        Self { low: a.min(b), high: a.max(b) }
    }

    /// The least span that holds both.
    pub fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        (low < high).then_some(Self { low, high })
    }

    pub fn middle(self) -> f64 {
        (self.low + self.high) / 2.0
    }
}

/// A part of a wave that one of the bot's own bullets sweeps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shadow {
    pub span: Span,
    /// The chance that an enemy bullet there is shot down: 1, or a half where the order of moves decides.
    pub safety: f64,
}

#[derive(Clone, Debug)]
pub struct BelievedWave {
    pub shooter: TankId,
    pub fan: Fan,
    /// The turn on which its radius was zero.
    pub fired: u32,
    pub power: f64,
    /// It has reached the tank, and the bot no longer dodges it.
    pub passed: bool,
    /// Evenly spaced from GuessFactor -1 to +1; empty if the bot does not rate waves.
    pub danger: Vec<f32>,
    pub shadows: Vec<Shadow>,
    /// Where the tank's centre can be when the wave arrives.
    pub reach: Option<Span>,
    /// Where it means to be.
    pub goal: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Path {
    /// The tank's position on each turn until the wave arrives, starting from now.
    pub points: Vec<Point>,
    pub danger: f64,
    pub chosen: bool,
}

/// Statistics kept apart by situation.
#[derive(Clone, Debug, Default)]
pub struct Segmentation {
    pub axes: Vec<Axis>,
    /// Those that have samples, numbered by their slices with the last axis varying fastest.
    pub segments: BTreeMap<usize, Segment>,
}

#[derive(Clone, Debug)]
pub struct Axis {
    pub name: &'static str,
    /// The range that each slice covers, in words.
    pub slices: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Segment {
    pub samples: u32,
    /// Evenly spaced from GuessFactor -1 to +1.
    pub bins: Vec<f32>,
}

/// The shot that the gun would take now.
#[derive(Clone, Debug, Default)]
pub struct Aim {
    pub fan: Fan,
    /// How far off the target is.
    pub distance: f64,
    pub power: f64,
    pub guess_factor: f64,
    /// Where the gun expects the target, evenly spaced from GuessFactor -1 to +1; empty if it keeps no statistics.
    pub histogram: Vec<f32>,
    /// The way that it expects the target to drive, if it predicts one.
    pub forecast: Vec<Point>,
    pub virtual_guns: Vec<VirtualGun>,
}

#[derive(Clone, Debug)]
pub struct VirtualGun {
    pub name: &'static str,
    pub guess_factor: f64,
    /// The part of recent shots that it would have hit with.
    pub score: f64,
    pub chosen: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Risk {
    pub position: Point,
    pub risk: f64,
    pub chosen: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub tank: TankId,
    pub position: Point,
    /// Turns since it was seen there.
    pub age: u32,
}
