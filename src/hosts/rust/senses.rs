//! What a Rust bot is told.

use crate::bot::{self, BattleInfo, BulletInfo};
use crate::geometry::{Angle, Point};

/// Everything that a bot learns from one turn.
///
/// The origin is the field's bottom left corner. Angles are in degrees, clockwise, and heading 0 is north.
/// Tanks' ids count from 1, in entry order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Senses {
    /// The round's number, from 1.
    pub round: u32,
    /// The turn's number, from 0 in each round, or from 1 under Tank Royale's rules.
    pub turn: u32,
    /// The field's size along x.
    pub width: f64,
    /// The field's size along y.
    pub height: f64,
    /// A seed for this tank's own randomness, which follows from the battle's and is the same on every turn.
    pub seed: u64,
    /// The bot's own tank.
    pub me: Tank,
    /// What happened to the tank on this turn.
    pub events: Vec<Event>,
}

/// A bot's own tank.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Tank {
    /// Its number in the battle, from 1.
    pub id: usize,
    /// Its centre, from the left wall.
    pub x: f64,
    /// Its centre, from the bottom wall.
    pub y: f64,
    /// The way that its body faces.
    pub heading: f64,
    /// Its velocity in units a turn, which is negative in reverse.
    pub velocity: f64,
    /// Its energy. At 0, the tank is disabled.
    pub energy: f64,
    /// The way that its gun points.
    pub gun_heading: f64,
    /// Its gun's heat. The gun can fire when this is 0.
    pub gun_heat: f64,
    /// The way that its radar points.
    pub radar_heading: f64,
    /// What is left of its order to drive.
    pub distance_remaining: f64,
    /// What is left of its order to turn.
    pub turn_remaining: f64,
}

/// Another tank, as the radar finds it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Scan {
    /// Its number in the battle, from 1.
    pub id: usize,
    /// Whether it is on this bot's side.
    pub teammate: bool,
    /// Its centre, from the left wall.
    pub x: f64,
    /// Its centre, from the bottom wall.
    pub y: f64,
    /// The way that its body faces.
    pub heading: f64,
    /// Its velocity in units a turn, which is negative in reverse.
    pub velocity: f64,
    /// Its energy. A drop of 0.1 to 3 is most likely a shot.
    pub energy: f64,
    /// Its distance from this bot's tank, from centre to centre.
    pub distance: f64,
    /// The heading from this bot's tank to it.
    pub absolute_bearing: f64,
}

/// A bullet, at the moment of an event.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Bullet {
    /// The id of the tank that fired it.
    pub owner: usize,
    /// Its distance from the left wall.
    pub x: f64,
    /// Its distance from the bottom wall.
    pub y: f64,
    /// The way that it flies.
    pub heading: f64,
    /// Its power, from 0.1 to 3.
    pub power: f64,
}

/// Something that happened to a tank. Bearings are from its body's heading, from -180 to 180.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// Its radar saw a tank.
    Scanned(Scan),
    /// Its gun went off.
    #[non_exhaustive]
    Fired {
        /// The bullet, where it started.
        bullet: Bullet,
    },
    /// One of its bullets hit a tank.
    #[non_exhaustive]
    BulletHit {
        /// The bullet that hit.
        bullet: Bullet,
        /// The id of the tank that was hit.
        victim: usize,
    },
    /// One of its bullets struck a wall.
    #[non_exhaustive]
    BulletMissed {
        /// The bullet that missed.
        bullet: Bullet,
    },
    /// One of its bullets met another, and both are gone.
    #[non_exhaustive]
    BulletHitBullet {
        /// This tank's bullet.
        bullet: Bullet,
        /// The bullet that it met.
        other: Bullet,
    },
    /// A bullet hit it.
    #[non_exhaustive]
    HitByBullet {
        /// The bullet that hit.
        bullet: Bullet,
        /// Where it came from.
        bearing: f64,
    },
    /// It drove into a wall.
    #[non_exhaustive]
    HitWall {
        /// Where the wall is.
        bearing: f64,
    },
    /// It rammed a tank, or was rammed.
    #[non_exhaustive]
    HitTank {
        /// That tank's id.
        other: usize,
        /// Where that tank is.
        bearing: f64,
        /// Whether this tank did the ramming.
        my_fault: bool,
    },
    /// Another tank died.
    #[non_exhaustive]
    TankDied {
        /// That tank's id.
        other: usize,
    },
}

impl Senses {
    pub(super) fn new(senses: &bot::Senses, battle_info: &BattleInfo, round: u32, seed: u64) -> Self {
        let (status, body, size) = (&senses.me, &senses.me.chassis, battle_info.physics.field.size());
        let me = Tank {
            id: battle_info.me + 1,
            x: body.position.x,
            y: body.position.y,
            heading: body.heading.degrees(),
            velocity: body.velocity,
            energy: status.energy,
            gun_heading: status.gun_heading.degrees(),
            gun_heat: status.gun_heat,
            radar_heading: status.radar_heading.degrees(),
            distance_remaining: body.distance_remaining,
            turn_remaining: body.turn_remaining.degrees(),
        };
        let events = senses.events.iter().filter_map(|event| Event::new(event, body.position, battle_info)).collect();
        Self { round, turn: senses.turn, width: size.x, height: size.y, seed, me, events }
    }
}

impl Event {
    fn new(event: &bot::Event, position: Point, battle_info: &BattleInfo) -> Option<Self> {
        let plain = |BulletInfo { owner, position, heading, power, .. }| Bullet {
            owner: owner + 1,
            x: position.x,
            y: position.y,
            heading: heading.absolute().degrees(),
            power,
        };
        Some(match *event {
            bot::Event::Scanned(seen) => Self::Scanned(Scan {
                id: seen.tank + 1,
                teammate: battle_info.sides[seen.tank] == battle_info.sides[battle_info.me],
                x: seen.position.x,
                y: seen.position.y,
                heading: seen.heading.degrees(),
                velocity: seen.velocity,
                energy: seen.energy,
                distance: position.distance(seen.position),
                absolute_bearing: Angle::between(position, seen.position).absolute().degrees(),
            }),
            bot::Event::Fired(bullet) => Self::Fired { bullet: plain(bullet) },
            bot::Event::BulletHit { bullet, victim, .. } => {
                Self::BulletHit { bullet: plain(bullet), victim: victim + 1 }
            }
            bot::Event::BulletMissed(bullet) => Self::BulletMissed { bullet: plain(bullet) },
            bot::Event::BulletHitBullet { bullet, other } => {
                Self::BulletHitBullet { bullet: plain(bullet), other: plain(other) }
            }
            bot::Event::HitByBullet { bullet, bearing, .. } => {
                Self::HitByBullet { bullet: plain(bullet), bearing: bearing.degrees() }
            }
            bot::Event::HitWall { bearing } => Self::HitWall { bearing: bearing.degrees() },
            bot::Event::HitTank { other, bearing, my_fault, .. } => {
                Self::HitTank { other: other + 1, bearing: bearing.degrees(), my_fault }
            }
            bot::Event::TankDied(tank) => Self::TankDied { other: tank + 1 },
            bot::Event::Heard { .. } | bot::Event::Turned { .. } | bot::Event::ScoredMost => return None,
        })
    }
}
