//! The Jrobots engine from outside: it lends each robot a cockpit, and gives frames.

use std::rc::Rc;

use bevy::prelude::*;

use super::add_steps;
use super::missiles::Missile;
use super::robots::{Breech, Machine, Scanner};
use super::verdict::Deadline;
use crate::bot::{Cockpit, Insight, Status, TankId};
use crate::engine::components::*;
use crate::engine::{Role, Stage};
use crate::frame::{Frame, MissileFrame, TankFrame};
use crate::geometry::Point;
use crate::rules::Chassis;
use crate::rules::jrobots::{FATAL_DAMAGE, Robot, TICK, TIME_LIMIT, compass, spot};

#[derive(Deref, DerefMut)]
pub struct Engine(Stage);

impl Default for Engine {
    fn default() -> Self {
        Self(Stage::new(add_steps))
    }
}

impl Engine {
    /// Clears the field and lines the robots up, at tick 0. Each side's first is its leader.
    pub fn start_round(&mut self, robots: impl IntoIterator<Item = (Role, Point)>) {
        let robots = robots.into_iter().enumerate().map(|(id, (Role { side, leader, build }, start))| {
            let vitals = Vitals::new(FATAL_DAMAGE.into());
            (Tank { id, side, leader, build }, Machine(Robot::at(start)), vitals)
        });
        self.reset(|world| world.spawn_batch(robots).collect());
        self.world.insert_resource(Deadline(TIME_LIMIT));
    }

    /// Makes the match a draw on its next tick.
    pub fn call_off(&mut self) {
        self.world.insert_resource(Deadline(0));
    }

    /// Lets each living robot act on this tick. One for which `operate` returns false dies.
    pub fn operate(&mut self, mut operate: impl FnMut(TankId, &mut Cockpit) -> bool) {
        let living = (0..self.roll.len()).filter(|&tank| self.part::<Vitals>(tank).alive);
        let living: Rc<[_]> = living.map(|tank| (tank, self.part::<Machine>(tank).position)).collect();
        for &(tank, _) in &*living {
            let (robot, damage) = self.state(tank);
            let mut cockpit = Cockpit::new(self.turn(), tank, robot, damage, living.clone());
            if !operate(tank, &mut cockpit) {
                self.part_mut::<Vitals>(tank).energy = 0.0;
            }
            self.part_mut::<Machine>(tank).0 = cockpit.robot;
            if cockpit.shot.is_some() {
                self.part_mut::<Breech>(tank).0 = cockpit.shot;
            }
            let mut scanner = self.part_mut::<Scanner>(tank);
            scanner.degrees = cockpit.scans.last().map_or(scanner.degrees, |scan| scan.degrees);
            scanner.scans = cockpit.scans;
        }
    }

    /// A robot, and its damage.
    pub fn state(&self, tank: TankId) -> (Robot, u32) {
        (self.part::<Machine>(tank).0, FATAL_DAMAGE - self.part::<Vitals>(tank).energy as u32)
    }

    /// The present tick as plain data, with every insight left empty.
    pub fn frame(&self, round: u32) -> Frame {
        let mut missiles = self.each(|missile: &Missile| *missile);
        missiles.sort_by_key(|missile| missile.id);
        let missiles = missiles.iter().map(|Missile { owner, flight, .. }| MissileFrame {
            owner: owner.id,
            origin: spot(flight.origin),
            target: spot(flight.target()),
            flown: flight.flown(self.turn()) as f32,
        });
        Frame { missiles: missiles.collect(), ..self.bare_frame(round, |tank| self.tank_frame(tank)) }
    }

    /// Its velocity is in metres a tick, and its gun's heat is the seconds until it can fire.
    fn tank_frame(&self, tank: TankId) -> TankFrame {
        let (robot, vitals, scanner) =
            (self.part::<Machine>(tank), self.part::<Vitals>(tank), self.part::<Scanner>(tank));
        let chassis =
            Chassis { velocity: robot.speed * TICK, ..Chassis::new(spot(robot.position), compass(robot.heading)) };
        let status = Status::at_rest(chassis, vitals.energy, f64::from(robot.reloading(self.turn())) * TICK);
        TankFrame {
            alive: vitals.alive,
            status: Status { gun_heading: compass(robot.aim), radar_heading: compass(scanner.degrees), ..status },
            beam: None,
            scanned: Vec::new(),
            scans: scanner.scans.clone(),
            tally: self.tally(tank),
            insight: Insight::default(),
        }
    }
}
