//! One turn as plain data: all that the window and the audit ever see of a battle.

mod tally;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub use self::tally::{ScoreParts, ScoreTally};
use crate::bot::{BotDebugInfo, BulletId, BulletInfo, Parameter, ParameterValue, TankId, TankStatus, TurnTime};
use crate::geometry::{Angle, Point, Sector, compact};
use crate::rules::jrobots::JrobotsScan;
use crate::rules::{HALF_TANK, bullet_speed};

/// A turn of a battle. Rounds count from 1; turn 0 is the line-up before anything moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RoundAndTurn {
    pub round: u32,
    pub turn: u32,
}

impl FromStr for RoundAndTurn {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(round, turn): (&str, &str)| Some(Self { round: round.parse().ok()?, turn: turn.parse().ok()? });
        let moment = text.split_once(':').and_then(parse).filter(|moment| moment.round > 0);
        moment.ok_or("expected ROUND:TURN, such as 3:250, with rounds counted from 1")
    }
}

impl fmt::Display for RoundAndTurn {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "round {}, turn {}", self.round, self.turn)
    }
}

/// One turn of a battle as plain data: all that the window draws and a replay keeps.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Frame {
    pub moment: RoundAndTurn,
    /// By tank id, the dead included.
    pub tanks: Vec<TankSnapshot>,
    /// In firing order.
    pub bullets: Vec<BulletSnapshot>,
    /// The true waves, in firing order.
    pub waves: Vec<TrueWaveSnapshot>,
    /// Jrobots missiles, in firing order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missiles: Vec<MissileSnapshot>,
    pub incidents: Vec<TurnEvent>,
    /// Set on a round's last turn.
    pub verdict: Option<RoundWinner>,
    /// What the user changed just before the bots saw this turn.
    pub changes: Vec<RecordedEdit>,
}

impl Frame {
    /// Whether the tanks' energies and positions match those of another run's frame, to the precision of a timeline.
    pub fn repeats(&self, other: &Self) -> bool {
        let alike = |(a, b): (&TankSnapshot, &TankSnapshot)| {
            a.status.energy == b.status.energy && a.status.chassis.position.abs_diff_eq(b.status.chassis.position, 1e-3)
        };
        self.moment == other.moment && self.tanks.iter().zip(&other.tanks).all(alike)
    }

    /// Where a tank believes its enemy to be, and where the living enemy nearest to that really is.
    pub fn estimate(&self, tank: TankId, is_enemy: impl Fn(TankId) -> bool) -> Option<[Point; 2]> {
        let believed = self.tanks[tank].debug_info.estimate?.0;
        let enemies = self.tanks.iter().enumerate().filter(|&(other, state)| state.alive && is_enemy(other));
        let spots = enemies.map(|(_, state)| state.status.chassis.position);
        Some([believed, spots.min_by(|a, b| a.distance(believed).total_cmp(&b.distance(believed)))?])
    }
}

/// The name of the watched value that a battle adds for a tank with an [estimate](Frame::estimate).
pub const ESTIMATE_ERROR: &str = "estimate error";

/// An edit to a bot or its tank, as a frame records it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RecordedEdit {
    Set {
        tank: TankId,
        path: String,
        value: ParameterValue,
    },
    /// The bot was reloaded, as when its file is saved or a part is swapped. Any of its parameters may have changed.
    Remade {
        tank: TankId,
        why: String,
        parameters: Vec<Parameter>,
    },
    /// The tank was moved or otherwise changed, in a what-if or a situation.
    Tank {
        tank: TankId,
        what: String,
    },
}

impl RecordedEdit {
    pub fn tank(&self) -> TankId {
        match self {
            Self::Set { tank, .. } | Self::Remade { tank, .. } | Self::Tank { tank, .. } => *tank,
        }
    }

    /// Applies the edit to a list of the bot's parameters.
    pub fn apply(&self, list: &mut Vec<Parameter>) {
        match self {
            Self::Set { path, value, .. } => {
                list.iter_mut().filter(|one| one.path == *path).for_each(|one| one.value = value.clone());
            }
            Self::Remade { parameters, .. } => list.clone_from(parameters),
            Self::Tank { .. } => {}
        }
    }
}

impl fmt::Display for RecordedEdit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Set { path, value, .. } => write!(formatter, "{} = {value}", path.rsplit('.').next().unwrap_or(path)),
            Self::Remade { why, .. } => why.fmt(formatter),
            Self::Tank { what, .. } => what.fmt(formatter),
        }
    }
}

/// One tank in a frame, with what its bot shows the debugger.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TankSnapshot {
    pub alive: bool,
    pub status: TankStatus,
    /// What the radar swept on this turn, if it scanned.
    pub beam: Option<Sector>,
    /// The tanks that the radar saw on this turn.
    pub scanned: Vec<TankId>,
    /// The scans that a Jrobots robot made on this tick.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scans: Vec<JrobotsScan>,
    /// The tank's score in this round so far.
    pub tally: ScoreTally,
    #[serde(rename = "insight")]
    pub debug_info: BotDebugInfo,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<RecordedTurnTime>,
}

/// The microseconds that a bot took over a turn, and the turns that Robocode would have skipped meanwhile.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(from = "(u32, u32)", into = "(u32, u32)")]
pub struct RecordedTurnTime {
    pub micros: u32,
    pub skips: u32,
}

impl From<(u32, u32)> for RecordedTurnTime {
    fn from((micros, skips): (u32, u32)) -> Self {
        Self { micros, skips }
    }
}

impl From<RecordedTurnTime> for (u32, u32) {
    fn from(time: RecordedTurnTime) -> Self {
        (time.micros, time.skips)
    }
}

impl From<TurnTime> for RecordedTurnTime {
    fn from(time: TurnTime) -> Self {
        Self { micros: time.spent.as_micros().try_into().unwrap_or(u32::MAX), skips: time.skips }
    }
}

/// One bullet in a frame.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BulletSnapshot {
    pub shot: BulletInfo,
    #[serde(with = "compact::point")]
    pub origin: Point,
}

/// One Jrobots missile in a frame.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct MissileSnapshot {
    pub owner: TankId,
    #[serde(with = "compact::point")]
    pub origin: Point,
    /// Where it will explode.
    #[serde(with = "compact::point")]
    pub target: Point,
    pub flown: f32,
}

/// The circle on which a bullet lies. It outlives a bullet that strikes a wall.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TrueWaveSnapshot {
    pub bullet: BulletId,
    pub owner: TankId,
    #[serde(with = "compact::point")]
    pub origin: Point,
    pub power: f64,
    /// The turn on which its radius was zero.
    pub fired: u32,
}

impl TrueWaveSnapshot {
    /// Whether the wave is clear of a tank at `position`, on a turn.
    pub fn has_passed(&self, position: Point, turn: u32) -> bool {
        let clearance = f64::from(turn - self.fired) * bullet_speed(self.power) - 2.0 * HALF_TANK;
        clearance > 0.0 && clearance * clearance > self.origin.distance_squared(position)
    }
}

/// Something that happened on a turn and that the window shows, such as a shot, a hit or a death.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TurnEvent {
    /// The bullet is where it started.
    Fired(BulletInfo),
    Hit {
        bullet: BulletInfo,
        victim: TankId,
    },
    Missed(BulletInfo),
    BulletsCollided {
        #[serde(with = "compact::point")]
        at: Point,
    },
    WallHit {
        tank: TankId,
        wall: Angle,
    },
    Rammed {
        rammer: TankId,
        victim: TankId,
    },
    /// A tank fired a missile.
    Launched(TankId),
    Exploded {
        owner: TankId,
        #[serde(with = "compact::point")]
        at: Point,
    },
    /// A blast caught a tank.
    Hurt {
        victim: TankId,
        owner: TankId,
        damage: u32,
    },
    Died(TankId),
    /// An order was NaN, and was ignored.
    BadOrder {
        tank: TankId,
        #[serde(skip)]
        order: &'static str,
    },
}

impl TurnEvent {
    /// The tank that fired, if this is a shot.
    pub fn firer(&self) -> Option<TankId> {
        match *self {
            Self::Fired(BulletInfo { owner, .. }) | Self::Launched(owner) => Some(owner),
            _ => None,
        }
    }

    /// Whose bullet or blast struck whom, if this is a hit.
    pub fn shooter_and_victim(&self) -> Option<(TankId, TankId)> {
        match *self {
            Self::Hit { bullet: BulletInfo { owner, .. }, victim } | Self::Hurt { owner, victim, .. } => {
                Some((owner, victim))
            }
            _ => None,
        }
    }
}

/// How a round ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RoundWinner {
    WonBy {
        side: usize,
    },
    /// The last tanks died on the same turn, or time ran out.
    Draw,
}

/// Who is fighting: what an onlooker needs beside the frames.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LineUp {
    /// In entry order.
    pub sides: Vec<SideInfo>,
    /// By tank id.
    pub tanks: Vec<TankInfo>,
}

/// The name and the colour of a bot or a team in a line-up.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SideInfo {
    pub name: String,
    /// sRGB.
    pub colour: [u8; 3],
}

/// What stays the same about one tank all through a battle.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TankInfo {
    pub name: String,
    pub side: usize,
    pub droid: bool,
    #[serde(default)]
    pub sentry: bool,
    /// The user drives or aims it.
    #[serde(default)]
    pub driven: bool,
    pub summary: String,
}

impl TankInfo {
    /// The name without its bot's folder, for where there is little room.
    pub fn short_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or(&self.name)
    }
}

impl LineUp {
    pub fn tanks_of(&self, side: usize) -> impl Iterator<Item = TankId> {
        (0..self.tanks.len()).filter(move |&tank| self.tanks[tank].side == side)
    }

    /// Adds up the tanks' tallies for each side.
    pub fn by_side(&self, tallies: impl IntoIterator<Item = ScoreTally>) -> Vec<ScoreTally> {
        let mut sides = vec![ScoreTally::default(); self.sides.len()];
        for (tank, tally) in self.tanks.iter().zip(tallies) {
            sides[tank.side] += tally;
        }
        sides
    }
}
