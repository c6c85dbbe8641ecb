//! Scanning.

use bevy::prelude::*;

use super::components::*;
use super::resources::*;
use crate::bot::{Event, ScannedTank};
use crate::engine::components::*;
use crate::engine::resources::*;
use crate::geometry::Sector;
use crate::rules::RADAR_RANGE;

/// A radar that moved or was told to scan reports every tank between its old heading and its new one.
pub fn scan(
    physics: Res<BattlePhysics>,
    round: Res<RoundState>,
    tank_order: Res<TankEntitiesById>,
    mut arcs: Query<&mut RadarArc>,
    mut scanners: Query<(&Body, &TankVitals, &RadarState, &TurnMotion, &CurrentTankOrders, &mut EventInbox)>,
    targets: Query<(&Tank, &Body, &TankVitals)>,
) -> Result {
    for mut arc in &mut arcs {
        let (body, vitals, radar, motion, orders, mut inbox) = scanners.get_mut(tank_order[arc.tank])?;
        arc.beam = (vitals.alive && (motion.moved || orders.scan)).then(|| Sector {
            centre: body.position,
            radius: RADAR_RANGE,
            start: radar.previous,
            sweep: radar.previous.turn_to(radar.swivel.heading),
        });
        let Some(touches) = arc.beam.map(|beam| physics.scanner(beam)) else { continue };
        for (tank, body, vitals) in targets.iter_many(tank_order.iter()) {
            if tank.id != arc.tank && vitals.alive && touches(body.position) {
                inbox.push(Event::Scanned(ScannedTank {
                    tank: tank.id,
                    turn: round.turn,
                    position: body.position,
                    heading: body.heading,
                    velocity: body.velocity,
                    energy: vitals.energy,
                }));
            }
        }
    }
    Ok(())
}
