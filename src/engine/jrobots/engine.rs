//! The interface of the Jrobots engine: it gives each robot its controls, and makes frames.

use std::rc::Rc;

use bevy::prelude::*;

use super::add_steps;
use super::missiles::Missile;
use super::robots::{JrobotsRobotState, JrobotsScanner, PendingMissile};
use super::verdict::MatchTickLimit;
use crate::bot::{BotDebugInfo, JrobotsControls, TankId, TankStatus};
use crate::engine::components::*;
use crate::engine::{BattleWorld, ForcedShot, TankChange, TankSideAndKind};
use crate::frame::{Frame, MissileSnapshot, TankSnapshot};
use crate::geometry::Point;
use crate::rules::Chassis;
use crate::rules::jrobots::{FATAL_DAMAGE, JrobotsMotionAndCannon, TICK, TIME_LIMIT, compass, spot};

/// The ECS world in which Jrobots matches are played.
#[derive(Deref, DerefMut)]
pub struct JrobotsEngine(BattleWorld);

impl Default for JrobotsEngine {
    fn default() -> Self {
        Self(BattleWorld::new(add_steps))
    }
}

impl JrobotsEngine {
    /// Clears the field and places the robots, at tick 0. Each side's first robot is its leader.
    pub fn start_round(&mut self, robots: impl IntoIterator<Item = (TankSideAndKind, Point)>) {
        let robots = robots.into_iter().enumerate().map(|(id, (TankSideAndKind { side, leader, build }, start))| {
            let vitals = TankVitals::new(FATAL_DAMAGE.into());
            (Tank { id, side, leader, build }, JrobotsRobotState(JrobotsMotionAndCannon::at(start)), vitals)
        });
        self.reset(|world| world.spawn_batch(robots).collect());
        self.world.insert_resource(MatchTickLimit(TIME_LIMIT));
    }

    /// Makes the match a draw on its next tick.
    pub fn end_in_draw(&mut self) {
        self.world.insert_resource(MatchTickLimit(0));
    }

    /// Lets each living robot act on this tick. One for which `operate` returns false dies.
    pub fn operate(&mut self, mut operate: impl FnMut(TankId, &mut JrobotsControls) -> bool) {
        let living = (0..self.tank_order.len()).filter(|&tank| self.part::<TankVitals>(tank).alive);
        let living: Rc<[_]> = living.map(|tank| (tank, self.part::<JrobotsRobotState>(tank).position)).collect();
        for &(tank, _) in &*living {
            let (robot, damage) = self.state(tank);
            let mut controls = JrobotsControls::new(self.turn(), tank, robot, damage, living.clone());
            if !operate(tank, &mut controls) {
                self.part_mut::<TankVitals>(tank).energy = 0.0;
            }
            self.part_mut::<JrobotsRobotState>(tank).0 = controls.robot;
            if controls.shot.is_some() {
                self.part_mut::<PendingMissile>(tank).0 = controls.shot;
            }
            let mut scanner = self.part_mut::<JrobotsScanner>(tank);
            scanner.degrees = controls.scans.last().map_or(scanner.degrees, |scan| scan.degrees);
            scanner.scans = controls.scans;
        }
    }

    /// Makes every change but the shots. A robot that is given a speed keeps it until its bot next drives.
    pub fn change_tanks(&mut self, changes: &[TankChange]) {
        for change in changes {
            let mut robot = self.part_mut::<JrobotsRobotState>(change.tank);
            let (heading, speed, target_speed) = robot.course();
            let heading = change.heading.map_or(heading, |degrees| degrees.round().rem_euclid(360.0) as u16);
            robot.set_course((heading, change.speed.unwrap_or(speed), change.speed.unwrap_or(target_speed)));
            robot.position = change.position(robot.position);
            let mut vitals = self.part_mut::<TankVitals>(change.tank);
            vitals.energy = change.energy.map_or(vitals.energy, f64::round);
        }
    }

    /// Makes a robot fire on this tick, even if it is reloading.
    pub fn force_shot(&mut self, tank: TankId, shot: ForcedShot) {
        let (tick, mut robot) = (self.turn(), self.part_mut::<JrobotsRobotState>(tank));
        let degrees = shot.angle.map_or(robot.aim.into(), |degrees| degrees.round() as i32);
        let flight = robot.fire_regardless(tick, degrees, shot.power.round() as i32);
        self.part_mut::<PendingMissile>(tank).0 = Some(flight);
    }

    /// A robot, and its damage.
    pub fn state(&self, tank: TankId) -> (JrobotsMotionAndCannon, u32) {
        (self.part::<JrobotsRobotState>(tank).0, FATAL_DAMAGE - self.part::<TankVitals>(tank).energy as u32)
    }

    /// The present tick as plain data, with every robot's debug info left empty.
    pub fn frame(&self, round: u32) -> Frame {
        let mut missiles = self.each(|missile: &Missile| *missile);
        missiles.sort_by_key(|missile| missile.id);
        let missiles = missiles.iter().map(|Missile { owner, flight, .. }| MissileSnapshot {
            owner: owner.id,
            origin: spot(flight.origin),
            target: spot(flight.target()),
            flown: flight.flown(self.turn()) as f32,
        });
        Frame { missiles: missiles.collect(), ..self.bare_frame(round, |tank| self.tank_frame(tank)) }
    }

    /// A robot as a tank's frame. Velocity is in metres a tick, and gun heat is the seconds until it can fire.
    fn tank_frame(&self, tank: TankId) -> TankSnapshot {
        let (robot, vitals, scanner) =
            (self.part::<JrobotsRobotState>(tank), self.part::<TankVitals>(tank), self.part::<JrobotsScanner>(tank));
        let chassis =
            Chassis { velocity: robot.speed * TICK, ..Chassis::new(spot(robot.position), compass(robot.heading)) };
        let status = TankStatus::at_rest(chassis, vitals.energy, f64::from(robot.reloading(self.turn())) * TICK);
        TankSnapshot {
            time: None,
            alive: vitals.alive,
            status: TankStatus { gun_heading: compass(robot.aim), radar_heading: compass(scanner.degrees), ..status },
            beam: None,
            scanned: Vec::new(),
            scans: scanner.scans.clone(),
            tally: self.tally(tank),
            debug_info: BotDebugInfo::default(),
        }
    }
}
