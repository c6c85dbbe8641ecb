//! Precise prediction: where a tank will be, and which angles it covers on a wave, by the engine's own motion rules.
//!
//! It knows of walls, and nothing of other tanks, radars or guns.

use super::knowledge::TankAngularSpan;
use super::prelude::*;
use crate::bot::Orders;
use crate::bot::debug_info::GuessFactorRange;
use crate::rules::{Chassis, Physics};

/// A tank at some turn in an imagined future.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PredictedTank {
    pub chassis: Chassis,
    pub turn: u32,
    /// The damage that the tank has taken from walls so far in this prediction.
    pub wall_damage: f64,
}

/// How a wave passes over a tank.
#[derive(Clone, Copy, Debug)]
pub struct WaveCrossing {
    /// The GuessFactors whose bullets would hit.
    pub span: GuessFactorRange,
    /// The tank when the wave reaches its centre.
    pub arrival: PredictedTank,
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

    /// Drives until the wave reaches the tank's centre, and treats the tank as a disc there.
    pub fn meet(mut self, wave: &Wave, physics: &Physics, mut driver: impl FnMut(&Chassis) -> Orders) -> WaveCrossing {
        while !wave.reaches(self.chassis.position, self.turn) {
            self.step(&driver(&self.chassis), physics);
        }
        WaveCrossing { span: wave.span_of_disc(self.chassis.position), arrival: self }
    }

    /// The tank's position on each turn, from this one until the wave reaches its centre.
    pub fn path(self, wave: &Wave, physics: &Physics, mut driver: impl FnMut(&Chassis) -> Orders) -> Vec<Point> {
        let mut points = Vec::new();
        let crossing = self.meet(wave, physics, |chassis| {
            points.push(chassis.position);
            driver(chassis)
        });
        points.push(crossing.arrival.chassis.position);
        points
    }

    /// Drives until the wave has passed, and finds every angle at which its bullet would touch the tank.
    pub fn cross(mut self, wave: &Wave, physics: &Physics, mut driver: impl FnMut(&Chassis) -> Orders) -> WaveCrossing {
        let (mut covered, mut arrival) = (TankAngularSpan::default(), None);
        while covered.sweep(wave, self.chassis.position, self.turn, physics) {
            if wave.radius(self.turn + 1) >= wave.fan.origin.distance(self.chassis.position) {
                arrival.get_or_insert(self);
            }
            self.step(&driver(&self.chassis), physics);
        }
        let arrival = arrival.unwrap_or(self);
        let span = covered.span(wave).unwrap_or_else(|| wave.span_of_disc(arrival.chassis.position));
        WaveCrossing { span, arrival }
    }
}
