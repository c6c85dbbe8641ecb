//! Robots: driving, walls and death. They never collide.

use bevy::prelude::*;

use crate::engine::components::*;
use crate::engine::resources::*;
use crate::frame::TurnEvent;
use crate::geometry::{Angle, Point};
use crate::rules::jrobots::{JrobotsMotionAndCannon, JrobotsScan, MissileFlight, TICK, WALL_DAMAGE};

/// A Jrobots robot's position, speed and cannon, as a component.
#[derive(Component, Deref, DerefMut)]
#[require(JrobotsScanner, PendingMissile)]
pub struct JrobotsRobotState(pub JrobotsMotionAndCannon);

/// A Jrobots robot's scanner, with the scans that it has made on this tick.
#[derive(Component, Default)]
pub struct JrobotsScanner {
    /// The scans made on this tick.
    pub scans: Vec<JrobotsScan>,
    /// The direction of the latest scan.
    pub degrees: u16,
}

/// A missile that has been fired, and is about to leave.
#[derive(Component, Default)]
pub struct PendingMissile(pub Option<MissileFlight>);

pub fn drive(
    tank_order: Res<TankEntitiesById>,
    mut robots: Query<(&Tank, &mut JrobotsRobotState, &mut TankVitals, &mut JrobotsScanner)>,
    mut incidents: ResMut<TurnEventLog>,
) {
    let mut robots = robots.iter_many_mut(&**tank_order);
    while let Some((tank, mut machine, mut vitals, mut scanner)) = robots.fetch_next() {
        scanner.scans.clear();
        if vitals.energy == 0.0 {
            continue;
        }
        let (moved, wall) = machine.after(TICK);
        machine.0 = moved;
        if let Some(wall) = wall {
            harm(&mut vitals, WALL_DAMAGE);
            incidents.push(TurnEvent::WallHit { tank: tank.id, wall: Angle::of(wall * Point::new(1.0, -1.0)) });
        }
    }
}

/// Damages a robot. Its energy is the damage that it can still take.
pub fn harm(vitals: &mut TankVitals, damage: u32) {
    vitals.energy = (vitals.energy - f64::from(damage)).max(0.0);
}

pub fn record_deaths(
    tank_order: Res<TankEntitiesById>,
    mut robots: Query<(&Tank, &mut TankVitals)>,
    mut incidents: ResMut<TurnEventLog>,
) {
    let mut robots = robots.iter_many_mut(&**tank_order);
    while let Some((tank, mut vitals)) = robots.fetch_next() {
        if vitals.alive && vitals.energy == 0.0 {
            vitals.alive = false;
            incidents.push(TurnEvent::Died(tank.id));
        }
    }
}
