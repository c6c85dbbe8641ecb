//! Jrobots' rules, in its own terms: metres, seconds, y downwards, and whole degrees clockwise from east.
//!
//! [`spot`] and [`compass`] convert positions and directions to Robocode's, which frames use.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::geometry::{Angle, Point, Rect};

pub const SIZE: f64 = 1000.0;
pub const ARENA: Rect = Rect { min: Point::ZERO, max: Point::splat(SIZE) };

pub const TICKS_A_SECOND: u32 = 50;
pub const TICK: f64 = 1.0 / TICKS_A_SECOND as f64;
/// The first tick after a quarter of a second, before which no result is declared.
pub const FIRST_RESULT: u32 = 13;
pub const TIME_LIMIT: u32 = 180 * TICKS_A_SECOND;

pub const MAX_SPEED: f64 = 30.0;
pub const ACCELERATION: f64 = 5.0;
/// The speed that a robot at rest has at once when it starts to drive.
pub const STARTING_SPEED: f64 = 0.3;
pub const MAX_TURNING_SPEED: f64 = 15.0;
/// A tolerance for speeds. They are sums of many steps, so a threshold must not depend on their last bits.
const ROUNDING: f64 = 1e-9;

pub const SCAN_WIDTHS: RangeInclusive<i32> = 1..=20;
pub const RELOAD: u32 = TICKS_A_SECOND;
pub const REACH: u32 = 700;
pub const MISSILE_SPEED: f64 = 300.0;
/// The radius and the damage of each ring of a blast, innermost first.
pub const BLAST: [(f64, u32); 3] = [(5.0, 10), (20.0, 5), (40.0, 3)];
pub const WALL_DAMAGE: u32 = 2;
pub const FATAL_DAMAGE: u32 = 100;

/// Single, Double or Team: how many sides a Jrobots match has, and how many robots each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum JrobotsMode {
    /// Two sides of one robot
    #[default]
    Single,
    /// Two sides of two
    Double,
    /// Four sides of eight
    Team,
}

impl JrobotsMode {
    pub const ALL: [Self; 3] = [Self::Single, Self::Double, Self::Team];

    pub fn sides(self) -> usize {
        if self == Self::Team { 4 } else { 2 }
    }

    pub fn robots_a_side(self) -> usize {
        match self {
            Self::Single => 1,
            Self::Double => 2,
            Self::Team => 8,
        }
    }
}

impl fmt::Display for JrobotsMode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}

/// What can be chosen about a match.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct JrobotsSettings {
    pub mode: JrobotsMode,
    /// How many calls a robot can make before the clock moves on.
    pub calls: u32,
    /// How far apart the robots of a Single start.
    pub start_distance: Option<u32>,
}

impl JrobotsSettings {
    pub const USUAL: Self = Self { mode: JrobotsMode::Single, calls: 50, start_distance: None };
    pub const CALLS: RangeInclusive<u32> = 1..=1000;
    pub const START_DISTANCES: RangeInclusive<u32> = 1..=1000;
}

impl Default for JrobotsSettings {
    fn default() -> Self {
        Self::USUAL
    }
}

/// A robot's engine and cannon.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JrobotsMotionAndCannon {
    pub position: Point,
    pub heading: u16,
    pub speed: f64,
    target_speed: f64,
    /// The direction of the latest shot. `fired` is its tick, and starts at 0, so a robot begins by reloading.
    pub aim: u16,
    fired: u32,
}

impl JrobotsMotionAndCannon {
    pub fn at(position: Point) -> Self {
        Self { position, ..Self::default() }
    }

    pub fn drive(&mut self, degrees: i32, percent: i32) {
        self.target_speed = f64::from(percent.clamp(0, 100)) * MAX_SPEED / 100.0;
        if self.speed <= MAX_TURNING_SPEED + ROUNDING {
            self.heading = wrap(degrees);
        }
        if self.speed == 0.0 && self.target_speed > 0.0 {
            self.speed = STARTING_SPEED;
        }
    }

    /// The heading, the speed and the target speed: all that [`Self::drive`] can change.
    pub fn course(&self) -> (u16, f64, f64) {
        (self.heading, self.speed, self.target_speed)
    }

    /// Takes a [course](Self::course) at once, whatever its speed. An impossible speed becomes 0.
    pub fn set_course(&mut self, (heading, speed, target_speed): (u16, f64, f64)) {
        let possible = |speed: f64| if (0.0..=MAX_SPEED + ROUNDING).contains(&speed) { speed } else { 0.0 };
        (self.heading, self.speed, self.target_speed) = (wrap(heading.into()), possible(speed), possible(target_speed));
    }

    pub fn speed_in_percent(&self) -> u32 {
        (self.speed * 100.0 / MAX_SPEED + ROUNDING) as u32
    }

    /// The robot after `seconds`, and a vector towards the wall that stopped it, if one did.
    pub fn after(mut self, seconds: f64) -> (Self, Option<Point>) {
        let change = self.target_speed - self.speed;
        let changing = (change.abs() / ACCELERATION).min(seconds);
        let speed =
            if changing < seconds { self.target_speed } else { self.speed + ACCELERATION.copysign(change) * seconds };
        let distance = (self.speed + speed) / 2.0 * changing + speed * (seconds - changing);

        let (start, way) = (self.position, direction(self.heading));
        (self.position, self.speed) = (start + way * distance, speed);
        if ARENA.contains(self.position) {
            return (self, None);
        }
        let outwards = self.position - ARENA.nearest_to(self.position);
        let position = ARENA.nearest_to(start + way * ARENA.room(start, way));
        (Self { position, speed: 0.0, target_speed: 0.0, ..self }, Some(outwards))
    }

    /// The ticks until it can fire.
    pub fn reloading(&self, tick: u32) -> u32 {
        (self.fired + RELOAD).saturating_sub(tick)
    }

    pub fn fire(&mut self, tick: u32, degrees: i32, range: i32) -> Option<MissileFlight> {
        (self.reloading(tick) == 0).then(|| self.fire_regardless(tick, degrees, range))
    }

    /// Fires even if the cannon is reloading.
    pub fn fire_regardless(&mut self, tick: u32, degrees: i32, range: i32) -> MissileFlight {
        (self.aim, self.fired) = (wrap(degrees), tick);
        MissileFlight { origin: self.position, degrees: self.aim, range: range.unsigned_abs().min(REACH), fired: tick }
    }
}

/// All that there is to know about a missile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MissileFlight {
    pub origin: Point,
    pub degrees: u16,
    pub range: u32,
    fired: u32,
}

impl MissileFlight {
    pub fn target(&self) -> Point {
        self.origin + direction(self.degrees) * f64::from(self.range)
    }

    /// How far the missile has flown by `tick`, in metres.
    pub fn flown(&self, tick: u32) -> f64 {
        f64::from(tick - self.fired) * MISSILE_SPEED / f64::from(TICKS_A_SECOND)
    }

    /// If it explodes in the step that ends on `tick`, how many seconds into that step.
    pub fn explodes(&self, tick: u32) -> Option<f64> {
        let range = f64::from(self.range);
        (self.flown(tick) >= range).then(|| (range - self.flown(tick - 1)) / MISSILE_SPEED)
    }
}

pub fn blast_damage(distance: f64) -> u32 {
    BLAST.into_iter().find(|&(radius, _)| distance < radius).map_or(0, |(_, damage)| damage)
}

/// Where one robot is from another.
#[derive(Clone, Copy, Debug)]
pub struct RangeAndBearing {
    degrees: f64,
    distance: f64,
}

impl RangeAndBearing {
    pub fn of(offset: Point) -> Self {
        Self { degrees: libm::atan2(offset.y, offset.x).to_degrees(), distance: offset.length() }
    }
}

/// One scan by a Jrobots robot, and the distance that it read. A tick has hundreds, so each is stored as three numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[u16; 3]", into = "[u16; 3]")]
pub struct JrobotsScan {
    pub degrees: u16,
    pub width: u16,
    /// The distance to the nearest robot in the sector, or 0 if there was none.
    pub range: u16,
}

impl JrobotsScan {
    pub fn of(echoes: &[RangeAndBearing], degrees: i32, width: i32) -> Self {
        let (degrees, width) = (wrap(degrees), width.clamp(*SCAN_WIDTHS.start(), *SCAN_WIDTHS.end()) as u16);
        let seen = echoes.iter().filter(|echo| {
            let apart = (f64::from(degrees) - echo.degrees).abs();
            apart.min((apart - 360.0).abs()) < f64::from(width) / 2.0
        });
        Self { degrees, width, range: seen.map(|echo| echo.distance as u16).min().unwrap_or(0) }
    }
}

impl From<[u16; 3]> for JrobotsScan {
    fn from([degrees, width, range]: [u16; 3]) -> Self {
        Self { degrees, width, range }
    }
}

impl From<JrobotsScan> for [u16; 3] {
    fn from(scan: JrobotsScan) -> Self {
        [scan.degrees, scan.width, scan.range]
    }
}

fn wrap(degrees: i32) -> u16 {
    degrees.rem_euclid(360) as u16
}

/// One metre along a heading. It is exact along the walls, so that a robot can follow one.
pub fn direction(degrees: u16) -> Point {
    let (sin, cos) = libm::sincos(f64::from(degrees).to_radians());
    if degrees.is_multiple_of(90) { Point::new(cos, sin).round() } else { Point::new(cos, sin) }
}

/// Converts a position to a frame's coordinates, where y is upwards, or back again.
pub fn spot(position: Point) -> Point {
    Point::new(position.x, SIZE - position.y)
}

/// Converts a direction to a Robocode heading, as frames use.
pub fn compass(degrees: u16) -> Angle {
    Angle::from_degrees(f64::from(degrees) + 90.0).absolute()
}
