//! How a bot explains itself: its beliefs and choices on one turn, as plain data.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::TankId;
use crate::geometry::{Angle, Point, compact};
use crate::rules::{HALF_TANK, escape_angle};

/// How much of its thinking a bot is asked to show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// All that the audit, the console and the plots read. It can lack the aim and the paint, and all paths but the
    /// chosen one's first step, which cost several times as much as the turn itself.
    Outline,
    Whole,
}

/// What a bot shows the debugger of its thinking on one turn. All of it is optional.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BotDebugInfo {
    /// The enemy waves that the bot believes in, in order of arrival; `None` if it does not look for any.
    pub waves: Option<Vec<BelievedWave>>,
    /// The paths that the bot considered.
    pub paths: Vec<CandidatePath>,
    /// The bot's danger statistics, if they are segmented.
    ///
    /// They change seldom, so a replay stores them apart from the frames.
    #[serde(skip)]
    pub segments: Option<Arc<SegmentedStats>>,
    /// The segment that the first wave falls in.
    pub current_segment: Option<usize>,
    pub aim: Option<Aim>,
    /// The spots that the bot rated as destinations.
    pub risks: Vec<RatedSpot>,
    /// Where the bot last saw each living enemy.
    pub contacts: Vec<RadarContact>,
    /// Named values, which are plotted over time.
    pub watched: Vec<(Cow<'static, str>, f32)>,
    /// The bot's console lines for this turn.
    pub log: Vec<ConsoleLine>,
    pub paint: Vec<PaintedShape>,
    /// Named values that are not numbers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub noted: Vec<(String, String)>,
    #[serde(rename = "livery", default, skip_serializing_if = "Option::is_none")]
    pub colours: Option<TankColours>,
    /// Where a Jrobots robot believes its enemy to be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub estimate: Option<JrobotsEnemyEstimate>,
    /// The points in a Java robot's memory that the user has pinned.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pinned: Vec<PinnedPoints>,
}

/// The point or the points in one field of a robot.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PinnedPoints {
    pub path: String,
    #[serde(with = "compact::path")]
    pub points: Vec<Point>,
}

/// Where a Jrobots robot believes its enemy to be.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct JrobotsEnemyEstimate(#[serde(with = "compact::point")] pub Point);

/// The sRGB colours that a bot has given its tank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TankColours {
    pub body: Option<[u8; 3]>,
    pub gun: Option<[u8; 3]>,
    pub radar: Option<[u8; 3]>,
    pub bullet: Option<[u8; 3]>,
    pub scan: Option<[u8; 3]>,
    /// The bot's process has declared itself a droid, so the tank has no radar.
    #[serde(default)]
    pub droid: bool,
}

/// A line of a bot's console.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ConsoleLine {
    pub text: String,
    pub level: ConsoleLineKind,
}

/// What kind of line a bot's console has: a print, an error or a breakpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ConsoleLineKind {
    Remark,
    /// The bot asks the window to stop on this turn.
    Breakpoint,
    Error,
    /// A line that a bot made of built-in parts logs by itself, such as when it fires.
    Commentary,
}

impl ConsoleLineKind {
    pub fn needs_attention(self) -> bool {
        matches!(self, Self::Breakpoint | Self::Error)
    }
}

impl ConsoleLine {
    pub fn new(level: ConsoleLineKind, text: impl Into<String>) -> Self {
        Self { text: text.into(), level }
    }
}

/// Something that a bot draws on the field.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PaintedShape {
    pub figure: ShapeGeometry,
    /// sRGB and opacity; `None` for the bot's own colour.
    pub colour: Option<[u8; 4]>,
    pub filled: bool,
}

impl From<ShapeGeometry> for PaintedShape {
    fn from(figure: ShapeGeometry) -> Self {
        Self { figure, colour: None, filled: false }
    }
}

/// The outline or the text of something that a bot paints.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ShapeGeometry {
    Line(#[serde(with = "compact::path")] Vec<Point>),
    Circle {
        #[serde(with = "compact::point")]
        centre: Point,
        radius: f32,
    },
    Text {
        #[serde(with = "compact::point")]
        at: Point,
        text: String,
    },
}

impl ShapeGeometry {
    pub fn points_mut(&mut self) -> &mut [Point] {
        match self {
            Self::Line(points) => points,
            Self::Circle { centre: point, .. } | Self::Text { at: point, .. } => std::slice::from_mut(point),
        }
    }
}

/// The angles that GuessFactors stand for on one wave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GuessFactorAngles {
    #[serde(with = "compact::point")]
    pub origin: Point,
    /// The heading of GuessFactor 0.
    pub bearing: Angle,
    /// The turn from GuessFactor 0 to +1: the escape angle, with the sign of the target's lateral direction.
    pub escape: Angle,
}

impl GuessFactorAngles {
    /// The scale for a bullet from `origin`, aimed along `line` at a target that last moved along `course`.
    pub fn new(origin: Point, line: Point, course: Point, power: f64) -> Self {
        let direction = if course.perp_dot(line) >= 0.0 { 1.0 } else { -1.0 };
        Self { origin, bearing: Angle::of(line), escape: escape_angle(power) * direction }
    }

    /// Half a tank's width at `distance`, in GuessFactors.
    pub fn half_width(&self, distance: f64) -> f64 {
        Angle::asin(HALF_TANK / distance) / self.escape.abs()
    }

    pub fn heading(&self, guess_factor: f64) -> Angle {
        self.bearing + self.escape * guess_factor
    }

    pub fn point(&self, guess_factor: f64, distance: f64) -> Point {
        self.origin + self.heading(guess_factor).unit() * distance
    }

    /// The GuessFactor of a heading. It is not clamped, since a tank's edge can reach past ±1.
    pub fn guess_factor(&self, heading: Angle) -> f64 {
        self.bearing.turn_to(heading) / self.escape
    }

    pub fn guess_factor_at(&self, point: Point) -> f64 {
        self.guess_factor(Angle::between(self.origin, point))
    }
}

/// A range of GuessFactors.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GuessFactorRange {
    pub low: f64,
    pub high: f64,
}

impl GuessFactorRange {
    pub fn between(a: f64, b: f64) -> Self {
        Self { low: a.min(b), high: a.max(b) }
    }

    /// The smallest range that contains both.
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
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BulletShadow {
    pub span: GuessFactorRange,
    /// The chance that an enemy bullet there is shot down: 1, or 0.5 if that depends on which bullet moves first.
    pub safety: f64,
}

/// An enemy wave as a bot believes it to be, with the danger that it sees on it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BelievedWave {
    pub shooter: TankId,
    pub fan: GuessFactorAngles,
    /// The turn on which its radius was zero.
    pub fired: u32,
    pub power: f64,
    /// The wave has reached the tank, and the bot no longer dodges it.
    pub passed: bool,
    /// The danger in evenly spaced bins from GuessFactor -1 to +1; empty if the bot does not rate waves.
    #[serde(with = "compact::bins")]
    pub danger: Vec<f32>,
    pub shadows: Vec<BulletShadow>,
    /// Where the tank's centre can be when the wave arrives.
    pub reach: Option<GuessFactorRange>,
    /// The GuessFactor at which the tank plans to be when the wave arrives.
    pub goal: Option<f64>,
}

/// A path that a bot considered, with its danger.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CandidatePath {
    /// The tank's position on each turn until the wave arrives, starting from now.
    #[serde(with = "compact::path")]
    pub points: Vec<Point>,
    pub danger: f64,
    pub chosen: bool,
}

impl CandidatePath {
    /// As much of the chosen path as an [outline](Detail::Outline) has.
    pub fn first_step(from: Point, to: Option<Point>) -> Self {
        Self { points: [from].into_iter().chain(to).collect(), danger: 0.0, chosen: true }
    }
}

/// Statistics kept apart by situation.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SegmentedStats {
    pub axes: Vec<SegmentAxis>,
    /// The segments that have samples, numbered by their slices with the last axis varying fastest.
    pub segments: BTreeMap<usize, SegmentBins>,
}

/// One measure by which statistics are segmented, and its slices.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SegmentAxis {
    pub name: Cow<'static, str>,
    /// The range that each slice covers, in words.
    pub slices: Vec<String>,
}

/// One segment's histogram, and its number of samples.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SegmentBins {
    pub samples: u32,
    /// Evenly spaced from GuessFactor -1 to +1.
    pub bins: Vec<f32>,
}

/// The shot that the gun would take now.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Aim {
    pub fan: GuessFactorAngles,
    /// How far off the target is.
    pub distance: f64,
    pub power: f64,
    pub guess_factor: f64,
    /// Where the gun expects the target, evenly spaced from GuessFactor -1 to +1; empty if it keeps no statistics.
    #[serde(with = "compact::bins")]
    pub histogram: Vec<f32>,
    /// The path that the gun expects the target to drive, if it predicts one.
    #[serde(with = "compact::path")]
    pub forecast: Vec<Point>,
    pub virtual_guns: Vec<VirtualGunReport>,
}

/// Where one of a bot's competing guns would aim, and how well it has done.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VirtualGunReport {
    pub name: Cow<'static, str>,
    pub guess_factor: f64,
    /// The fraction of recent shots that would have hit if this gun had aimed them.
    pub score: f64,
    pub chosen: bool,
}

/// One spot that a melee movement rated, with its risk and whether it was chosen.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RatedSpot {
    #[serde(with = "compact::point")]
    pub position: Point,
    pub risk: f64,
    pub chosen: bool,
}

/// Where a bot last saw an enemy, and how many turns ago.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RadarContact {
    pub tank: TankId,
    #[serde(with = "compact::point")]
    pub position: Point,
    /// Turns since it was seen there.
    pub age: u32,
}
