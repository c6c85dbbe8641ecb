//! One turn as plain data: all that the window and the audit ever see of a battle.

use std::fmt;
use std::ops::AddAssign;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::bot::{BulletId, Insight, Shot, Status, TankId, Value};
use crate::geometry::compact;
use crate::geometry::{Angle, Point, Sector};

/// A turn of a battle. Rounds count from 1; turn 0 is the line-up before anything moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment {
    pub round: u32,
    pub turn: u32,
}

impl FromStr for Moment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(round, turn): (&str, &str)| Some(Self { round: round.parse().ok()?, turn: turn.parse().ok()? });
        let moment = text.split_once(':').and_then(parse).filter(|moment| moment.round > 0);
        moment.ok_or("expected ROUND:TURN, such as 3:250, with rounds counted from 1")
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "round {}, turn {}", self.round, self.turn)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Frame {
    pub moment: Moment,
    /// By tank id, the dead included.
    pub tanks: Vec<TankFrame>,
    /// In firing order.
    pub bullets: Vec<BulletFrame>,
    /// The true waves, in firing order.
    pub waves: Vec<WaveFrame>,
    pub incidents: Vec<Incident>,
    /// Set on a round's last turn.
    pub verdict: Option<Verdict>,
    /// What the user changed just before the bots saw this turn.
    pub changes: Vec<Change>,
}

impl Frame {
    /// Whether the tanks are as they were in another run, as nearly as a timeline keeps that.
    pub fn repeats(&self, other: &Self) -> bool {
        let alike = |(a, b): (&TankFrame, &TankFrame)| {
            a.status.energy == b.status.energy && a.status.chassis.position.abs_diff_eq(b.status.chassis.position, 1e-3)
        };
        self.moment == other.moment && self.tanks.iter().zip(&other.tanks).all(alike)
    }
}

/// An edit, as an onlooker sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    Set { tank: TankId, path: String, value: Value },
    Reloaded { tank: TankId },
}

impl Change {
    pub fn tank(&self) -> TankId {
        match self {
            Self::Set { tank, .. } | Self::Reloaded { tank } => *tank,
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Set { path, value, .. } => write!(formatter, "{} = {value}", path.rsplit('.').next().unwrap_or(path)),
            Self::Reloaded { .. } => write!(formatter, "file reloaded"),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TankFrame {
    pub alive: bool,
    pub status: Status,
    /// What the radar swept on this turn, if it scanned.
    pub beam: Option<Sector>,
    /// The tanks that it saw with that.
    pub scanned: Vec<TankId>,
    /// This round's so far.
    pub tally: Tally,
    pub insight: Insight,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BulletFrame {
    pub shot: Shot,
    #[serde(with = "compact::point")]
    pub origin: Point,
}

/// The circle on which a bullet lies. It outlives a bullet that strikes a wall.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct WaveFrame {
    pub bullet: BulletId,
    pub owner: TankId,
    #[serde(with = "compact::point")]
    pub origin: Point,
    pub power: f64,
    /// The turn on which its radius was zero.
    pub fired: u32,
}

/// Something that an onlooker would notice.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Incident {
    /// The bullet is where it started.
    Fired(Shot),
    Hit {
        bullet: Shot,
        victim: TankId,
    },
    Missed(Shot),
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
    Died(TankId),
    /// An order was NaN, and was ignored.
    BadOrder {
        tank: TankId,
        #[serde(skip)]
        order: &'static str,
    },
}

/// How a round ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    WonBy {
        side: usize,
    },
    /// The last tanks died on the same turn.
    Draw,
}

/// What a tank or a side has earned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub survival: f64,
    pub last_survivor: f64,
    pub bullet_damage: f64,
    pub bullet_bonus: f64,
    pub ram_damage: f64,
    pub ram_bonus: f64,
    /// First, second and third places. A team's are its leader's.
    pub places: [u32; 3],
    /// Shots fired while an enemy was alive and not disabled.
    pub shots: u32,
    /// Those of them that hit an enemy.
    pub hits: u32,
}

impl Tally {
    /// The headings of a results table, for [`Tally::cells`].
    pub const COLUMNS: [&str; 10] =
        ["share", "score", "survival", "bullets", "ramming", "1sts", "2nds", "3rds", "shots", "hit rate"];

    pub fn cells(&self, everyone: &[Self]) -> [String; 10] {
        let parts = [
            self.score(),
            self.survival + self.last_survivor,
            self.bullet_damage + self.bullet_bonus,
            self.ram_damage + self.ram_bonus,
        ];
        let [score, survival, bullets, ramming] = parts.map(|points| format!("{points:.0}"));
        let [share, hit_rate] =
            [self.share_of(everyone), self.hit_rate()].map(|fraction| format!("{:.1} %", 100.0 * fraction));
        let [firsts, seconds, thirds] = self.places.map(|count| count.to_string());
        [share, score, survival, bullets, ramming, firsts, seconds, thirds, self.shots.to_string(), hit_rate]
    }

    pub fn score(&self) -> f64 {
        self.survival + self.last_survivor + self.bullet_damage + self.bullet_bonus + self.ram_damage + self.ram_bonus
    }

    pub fn firsts(&self) -> u32 {
        self.places[0]
    }

    pub fn hit_rate(&self) -> f64 {
        f64::from(self.hits) / f64::from(self.shots.max(1))
    }

    /// This score as a part of everyone's.
    pub fn share_of(&self, everyone: &[Self]) -> f64 {
        let total: f64 = everyone.iter().map(Self::score).sum();
        if total > 0.0 { self.score() / total } else { 0.0 }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.survival += other.survival;
        self.last_survivor += other.last_survivor;
        self.bullet_damage += other.bullet_damage;
        self.bullet_bonus += other.bullet_bonus;
        self.ram_damage += other.ram_damage;
        self.ram_bonus += other.ram_bonus;
        self.places = std::array::from_fn(|place| self.places[place] + other.places[place]);
        self.shots += other.shots;
        self.hits += other.hits;
    }
}

/// Who is fighting: what an onlooker needs beside the frames.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LineUp {
    /// In entry order.
    pub sides: Vec<Competitor>,
    /// By tank id.
    pub tanks: Vec<TankInfo>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Competitor {
    pub name: String,
    /// sRGB.
    pub colour: [u8; 3],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TankInfo {
    pub name: String,
    pub side: usize,
    pub droid: bool,
    #[serde(default)]
    pub sentry: bool,
    pub summary: String,
}

impl LineUp {
    pub fn tanks_of(&self, side: usize) -> impl Iterator<Item = TankId> {
        (0..self.tanks.len()).filter(move |&tank| self.tanks[tank].side == side)
    }

    /// Adds the tanks' tallies up into their sides'.
    pub fn by_side(&self, tallies: impl IntoIterator<Item = Tally>) -> Vec<Tally> {
        let mut sides = vec![Tally::default(); self.sides.len()];
        for (tank, tally) in self.tanks.iter().zip(tallies) {
            sides[tank.side] += tally;
        }
        sides
    }
}
