//! Scanning.

use bevy::prelude::*;

use super::components::*;
use super::parts::TankParts;
use crate::bot::{Event, ScannedTank};
use crate::geometry::Sector;
use crate::rules::{Chassis, Physics, RADAR_RANGE};

/// A radar that moved or was told to scan reports every tank between its old heading and its new one.
pub fn scan(tanks: &mut [TankParts], arcs: &mut Query<&mut RadarArc>, physics: &Physics, turn: u32) {
    arcs.iter_mut().for_each(|mut arc| {
        let TankParts { body, vitals, radar, motion, orders, .. } = &tanks[arc.tank];
        arc.beam = (vitals.alive && (motion.moved || orders.scan)).then(|| Sector {
            centre: body.position,
            radius: RADAR_RANGE,
            start: radar.previous,
            sweep: radar.previous.turn_to(radar.swivel.heading),
        });
        let Some(touches) = arc.beam.map(|beam| physics.scanner(beam)) else { return };
        for tank in (0..tanks.len()).filter(|&tank| tank != arc.tank) {
            let (Chassis { position, heading, velocity, .. }, energy) = (tanks[tank].body.0, tanks[tank].vitals.energy);
            if tanks[tank].vitals.alive && touches(position) {
                tanks[arc.tank].inbox.push(Event::Scanned(ScannedTank {
                    tank,
                    turn,
                    position,
                    heading,
                    velocity,
                    energy,
                }));
            }
        }
    });
}
