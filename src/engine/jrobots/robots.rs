//! Robots: driving, walls and death. They never collide.

use bevy::prelude::*;

use crate::engine::components::*;
use crate::engine::resources::*;
use crate::frame::Incident;
use crate::geometry::{Angle, Point};
use crate::rules::jrobots::{Flight, Robot, Scan, TICK, WALL_DAMAGE};

#[derive(Component, Deref, DerefMut)]
#[require(Scanner, Breech)]
pub struct Machine(pub Robot);

#[derive(Component, Default)]
pub struct Scanner {
    /// This tick's.
    pub scans: Vec<Scan>,
    /// Where it last looked.
    pub degrees: u16,
}

/// A missile that has been fired, and is about to leave.
#[derive(Component, Default)]
pub struct Breech(pub Option<Flight>);

pub fn drive(
    roll: Res<Roll>,
    mut robots: Query<(&Tank, &mut Machine, &mut Vitals, &mut Scanner)>,
    mut incidents: ResMut<Incidents>,
) {
    let mut robots = robots.iter_many_mut(&**roll);
    while let Some((tank, mut machine, mut vitals, mut scanner)) = robots.fetch_next() {
        scanner.scans.clear();
        if vitals.energy == 0.0 {
            continue;
        }
        let (moved, wall) = machine.after(TICK);
        machine.0 = moved;
        if let Some(wall) = wall {
            harm(&mut vitals, WALL_DAMAGE);
            incidents.push(Incident::WallHit { tank: tank.id, wall: Angle::of(wall * Point::new(1.0, -1.0)) });
        }
    }
}

/// A robot's energy is the damage that it can still take.
pub fn harm(vitals: &mut Vitals, damage: u32) {
    vitals.energy = (vitals.energy - f64::from(damage)).max(0.0);
}

pub fn bury(roll: Res<Roll>, mut robots: Query<(&Tank, &mut Vitals)>, mut incidents: ResMut<Incidents>) {
    let mut robots = robots.iter_many_mut(&**roll);
    while let Some((tank, mut vitals)) = robots.fetch_next() {
        if vitals.alive && vitals.energy == 0.0 {
            vitals.alive = false;
            incidents.push(Incident::Died(tank.id));
        }
    }
}
