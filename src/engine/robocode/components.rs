//! The components of Robocode's tanks, bullets, waves and radar arcs.

use bevy::prelude::*;

use crate::bot::{self, BulletId, BulletInfo, Orders, TankId};
use crate::engine::components::{DespawnAtRoundEnd, Tank};
use crate::engine::resources::RoundState;
use crate::frame::TrueWaveSnapshot;
use crate::geometry::{Angle, LineSegment, Point, Sector};
use crate::rules::{Chassis, bullet_speed};

/// A tank's position, heading and velocity, and the distance and the turn that it has remaining.
#[derive(Component, Deref, DerefMut)]
#[require(EventInbox, CurrentTankOrders, DamageByAttacker, TurnMotion)]
pub struct Body(pub Chassis);

/// The centre of the box that others collide with. It lags behind a tank that has just bounced, and in Tank Royale
/// it is where the tank stood before this turn.
#[derive(Component, Deref, DerefMut)]
pub struct HitBoxCentre(pub Point);

/// A part that turns on its own, and is carried by whatever it is mounted on.
#[derive(Clone, Copy)]
pub struct PartRotation {
    pub heading: Angle,
    pub turn_remaining: Angle,
}

/// A tank's gun: where it points, and how hot it is.
#[derive(Component)]
pub struct GunState {
    pub swivel: PartRotation,
    pub heat: f64,
    pub adjust_for_body: bool,
    /// The radar was in line with the gun before the latest turn, and still is. Classic aim assist needs this.
    pub radar_aligned: bool,
    /// In Tank Royale, the position of the first tank scanned on the latest turn. Aim assist fires at it.
    pub mark: Option<Point>,
}

/// A tank's radar. A droid has one too, since its heading is part of every tank's state, but no [`RadarArc`].
#[derive(Component)]
pub struct RadarState {
    pub swivel: PartRotation,
    /// The radar's heading before this turn.
    pub previous: Angle,
    pub adjust_for_gun: bool,
    pub adjust_for_body: bool,
}

/// What a tank's body did on this turn.
#[derive(Component, Default)]
pub struct TurnMotion {
    pub body_turn: Angle,
    /// The tank's position or one of its headings changed, which sets off a scan.
    pub moved: bool,
}

/// The orders that a tank has been given for this turn.
#[derive(Component, Default, Deref, DerefMut)]
pub struct CurrentTankOrders(pub Orders);

/// The events that a tank will be told of after this turn.
#[derive(Component, Default, Deref, DerefMut)]
pub struct EventInbox(Vec<bot::Event>);

/// The damage done to this tank by each enemy side, or in Tank Royale by each tank. Kill bonuses are based on it.
#[derive(Component, Default)]
pub struct DamageByAttacker(Vec<f64>);

impl DamageByAttacker {
    /// Adds to an attacker's damage, and returns its total.
    pub fn add(&mut self, attacker: usize, damage: f64) -> f64 {
        self.0.resize(self.0.len().max(attacker + 1), 0.0);
        self.0[attacker] += damage;
        self.0[attacker]
    }
}

/// A bullet in flight.
#[derive(Component, Clone, Copy)]
#[require(DespawnAtRoundEnd)]
pub struct Bullet {
    pub id: BulletId,
    pub owner: TankId,
    pub power: f64,
    pub heading: Angle,
    pub colour: Option<[u8; 3]>,
    pub origin: Point,
    /// How far it moves each turn.
    pub stride: Point,
    /// The bullet's latest move. It ends at the bullet's present position.
    pub path: LineSegment,
    /// Whether it counts towards its owner's hit rate.
    pub counted: bool,
    pub from_sentry: bool,
    /// It has hit something, and is about to be despawned.
    pub spent: bool,
}

impl Bullet {
    /// Spawns a bullet and its wave.
    pub fn launch(
        commands: &mut Commands,
        round: &mut RoundState,
        owner: &Tank,
        (origin, heading, power): (Point, Angle, f64),
        colour: Option<[u8; 3]>,
        counted: bool,
    ) -> Self {
        let bullet = Self {
            id: round.next_bullet,
            owner: owner.id,
            power,
            heading,
            colour,
            origin,
            stride: heading.unit() * bullet_speed(power),
            path: LineSegment { from: origin, to: origin },
            counted,
            from_sentry: owner.build.sentry,
            spent: false,
        };
        round.next_bullet += 1;
        commands.spawn(bullet);
        commands.spawn(TrueWave(TrueWaveSnapshot {
            bullet: bullet.id,
            owner: owner.id,
            origin,
            power,
            fired: round.turn - 1,
        }));
        bullet
    }

    pub fn advance(&mut self) {
        self.path = LineSegment { from: self.path.to, to: self.path.to + self.stride };
    }

    pub fn shot(&self) -> BulletInfo {
        let Self { id, owner, heading, power, colour, .. } = *self;
        BulletInfo { id, owner, position: self.path.to, heading, power, colour }
    }
}

/// The true wave of a bullet. It has no effect on the battle.
#[derive(Component, Deref)]
#[require(DespawnAtRoundEnd)]
pub struct TrueWave(pub TrueWaveSnapshot);

/// A tank's radar beam.
#[derive(Component)]
#[require(DespawnAtRoundEnd)]
pub struct RadarArc {
    pub tank: TankId,
    /// The sector that the radar swept on this turn, if it scanned.
    pub beam: Option<Sector>,
}
