//! What a bot is told.

use serde::{Deserialize, Serialize};

use super::{BattleRunOptions, BulletId, TankId, TeamMessage};
use crate::geometry::{Angle, Point, compact};
use crate::rules::royale::RoyaleTargetRates;
use crate::rules::{Chassis, Physics};

/// What a bot knows before the battle starts.
#[derive(Clone, Debug)]
pub struct BattleInfo {
    pub me: TankId,
    pub physics: Physics,
    pub rounds: u32,
    /// Each tank's side. Tanks of one side are a team, and the first of them leads it.
    pub sides: Vec<usize>,
    pub sentries: Vec<TankId>,
    /// Each tank's name, with a number if several share it.
    pub names: Vec<String>,
    pub run_options: BattleRunOptions,
    /// The port on which to wait for a debugger.
    pub debug_port: Option<u16>,
}

impl BattleInfo {
    pub fn is_enemy(&self, tank: TankId) -> bool {
        self.sides[tank] != self.sides[self.me]
    }

    /// The info for the first tank in a duel of one round.
    pub fn duel() -> Self {
        Self {
            me: 0,
            physics: Physics::USUAL,
            rounds: 1,
            sides: vec![0, 1],
            sentries: Vec::new(),
            names: vec![String::new(); 2],
            run_options: BattleRunOptions::default(),
            debug_port: None,
        }
    }
}

/// How a battle has gone for a tank or a side.
#[derive(Clone, Copy, Debug)]
pub struct OwnBattleResult {
    /// The rank by score, counted from 1.
    pub rank: u32,
    /// The total score, then survival, last survivor bonus, bullet damage, bullet bonus, ram damage and ram bonus.
    pub points: [f64; 7],
    /// First, second and third places.
    pub places: [u32; 3],
}

/// Everything that a bot learns from one turn.
#[derive(Clone, Debug)]
pub struct Senses<'a> {
    pub turn: u32,
    pub me: TankStatus,
    pub events: &'a [Event],
}

/// How a round ended for a tank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TankRoundOutcome {
    Died,
    Won,
    /// It lives, in a round of Tank Royale that nobody can win.
    Stalled,
}

/// A tank's own state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TankStatus {
    pub chassis: Chassis,
    pub energy: f64,
    pub gun_heading: Angle,
    pub gun_heat: f64,
    pub radar_heading: Angle,
    #[serde(skip)]
    pub gun_turn_remaining: Angle,
    #[serde(skip)]
    pub radar_turn_remaining: Angle,
}

impl TankStatus {
    /// A tank whose gun and radar point along its body, with no turn remaining for either.
    pub fn at_rest(chassis: Chassis, energy: f64, gun_heat: f64) -> Self {
        let (heading, none) = (chassis.heading, Angle::ZERO);
        Self {
            chassis,
            energy,
            gun_heading: heading,
            gun_heat,
            radar_heading: heading,
            gun_turn_remaining: none,
            radar_turn_remaining: none,
        }
    }
}

/// A tank as a scan finds it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScannedTank {
    pub tank: TankId,
    pub turn: u32,
    pub position: Point,
    pub heading: Angle,
    pub velocity: f64,
    pub energy: f64,
}

/// A bullet as an event shows it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BulletInfo {
    pub id: BulletId,
    pub owner: TankId,
    #[serde(with = "compact::point")]
    pub position: Point,
    pub heading: Angle,
    pub power: f64,
    /// The colour that a Tank Royale bot gave the bullet. A tank that it hits can see this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub colour: Option<[u8; 3]>,
}

/// Something that happened to a tank during a turn. Bearings are relative to its body.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Scanned(ScannedTank),
    /// The tank's own gun went off. The bullet is where it started.
    Fired(BulletInfo),
    /// One of its bullets hit `victim`, leaving it `energy`.
    BulletHit {
        bullet: BulletInfo,
        victim: TankId,
        energy: f64,
    },
    /// One of its bullets struck a wall.
    BulletMissed(BulletInfo),
    /// One of its bullets met another, and both are gone.
    BulletHitBullet {
        bullet: BulletInfo,
        other: BulletInfo,
    },
    /// A bullet hit the tank, leaving it `energy`.
    HitByBullet {
        bullet: BulletInfo,
        bearing: Angle,
        energy: f64,
    },
    HitWall {
        bearing: Angle,
    },
    /// It rammed `other` or was rammed by it, leaving that tank at `position` with `energy`.
    HitTank {
        other: TankId,
        position: Point,
        bearing: Angle,
        energy: f64,
        my_fault: bool,
    },
    TankDied(TankId),
    /// The tank's ordered [rates](super::Orders::rates) were limited to these, and its radar turned by `sweep` in all.
    Turned {
        rates: RoyaleTargetRates,
        sweep: Angle,
    },
    /// In Tank Royale, the round is over and no tank has scored more in it.
    ScoredMost,
    /// A teammate sent this with its orders for this turn.
    Heard {
        from: TankId,
        message: TeamMessage,
    },
}
