//! Precise prediction: where a tank will be, and which angles it covers on a wave, by the engine's own motion rules.
//!
//! It knows of walls, and nothing of other tanks, radars or guns.

use super::knowledge::TankAngularSpan;
use super::prelude::*;
use crate::bot::Orders;
use crate::bot::debug_info::GuessFactorRange;
use crate::rules::{Chassis, Course, Physics, QuickChassis};

/// A tank at some turn in an imagined future, just as the engine would have it. This is for a path that will be driven.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PredictedTank {
    pub chassis: Chassis,
    pub turn: u32,
    /// The damage that the tank has taken from walls so far in this prediction.
    pub wall_damage: f64,
}

/// The same but for rounding, and several times as quick. This is for the paths that are only weighed.
#[derive(Clone, Copy, Debug)]
pub struct QuickTank {
    pub chassis: QuickChassis,
    pub turn: u32,
    pub wall_damage: f64,
}

/// How a wave passes over a tank.
#[derive(Clone, Copy, Debug)]
pub struct WaveCrossing {
    /// The GuessFactors whose bullets would hit.
    pub span: GuessFactorRange,
    /// The tank when the wave reaches its centre.
    pub arrival: QuickTank,
}

impl PredictedTank {
    pub fn new(chassis: Chassis, turn: u32) -> Self {
        Self { chassis, turn, wall_damage: 0.0 }
    }

    pub fn step(&mut self, orders: &Orders, physics: &Physics) {
        orders.steer(&mut self.chassis, false);
        self.wall_damage += physics.step(&mut self.chassis).map_or(0.0, |hit| hit.damage);
        self.turn += 1;
    }

    /// The tank's position on each turn, from this one until the wave reaches its centre.
    pub fn path(mut self, wave: &Wave, physics: &Physics, mut driver: impl FnMut(&Chassis) -> Orders) -> Vec<Point> {
        let mut points = vec![self.chassis.position];
        while !wave.reaches(self.chassis.position, self.turn) {
            self.step(&driver(&self.chassis), physics);
            points.push(self.chassis.position);
        }
        points
    }
}

impl QuickTank {
    pub fn new(chassis: Chassis, turn: u32) -> Self {
        Self { chassis: chassis.into(), turn, wall_damage: 0.0 }
    }

    #[inline(always)]
    pub fn step(&mut self, course: Course, physics: &Physics) {
        self.wall_damage += self.chassis.follow(course, physics);
        self.turn += 1;
    }

    /// Drives until the wave reaches the tank's centre, and treats the tank as a disc there.
    ///
    /// The driver must go by nothing but the chassis, so that a tank that has come to rest can be left there.
    pub fn meet(mut self, wave: &Wave, physics: &Physics, driver: impl Fn(&QuickChassis) -> Course) -> WaveCrossing {
        let mut is_at_rest = false;
        while !wave.reaches(self.chassis.position, self.turn) {
            if is_at_rest {
                self.turn += 1;
            } else {
                let before = self.chassis;
                self.step(driver(&before), physics);
                is_at_rest = self.chassis.velocity == 0.0 && self.chassis == before;
            }
        }
        WaveCrossing { span: wave.span_of_disc(self.chassis.position), arrival: self }
    }

    /// Drives until the wave has passed, and finds every angle at which its bullet would touch the tank.
    pub fn cross(mut self, wave: &Wave, physics: &Physics, driver: impl Fn(&QuickChassis) -> Course) -> WaveCrossing {
        let (mut covered, mut arrival) = (TankAngularSpan::default(), None);
        while covered.sweep(wave, self.chassis.position, self.turn, physics) {
            if wave.reaches(self.chassis.position, self.turn) {
                arrival.get_or_insert(self);
            }
            self.step(driver(&self.chassis), physics);
        }
        let arrival = arrival.unwrap_or(self);
        let span = covered.span(wave).unwrap_or_else(|| wave.span_of_disc(arrival.chassis.position));
        WaveCrossing { span, arrival }
    }
}
