//! Scanning.

use bevy::prelude::*;

use super::components::*;
use super::resources::*;
use crate::bot::{Event, Sighting};
use crate::engine::components::*;
use crate::engine::resources::*;
use crate::geometry::Sector;
use crate::rules::RADAR_RANGE;

/// A radar that moved or was told to scan reports every tank between its old heading and its new one.
pub fn scan(
    laws: Res<Laws>,
    round: Res<Round>,
    roll: Res<Roll>,
    mut arcs: Query<&mut RadarArc>,
    mut scanners: Query<(&Body, &Vitals, &Radar, &Stir, &Commanded, &mut Inbox)>,
    targets: Query<(&Tank, &Body, &Vitals)>,
) -> Result {
    for mut arc in &mut arcs {
        let (body, vitals, radar, stir, orders, mut inbox) = scanners.get_mut(roll[arc.tank])?;
        arc.beam = (vitals.alive && (stir.moved || orders.scan)).then(|| Sector {
            centre: body.position,
            radius: RADAR_RANGE,
            start: radar.previous,
            sweep: radar.previous.turn_to(radar.swivel.heading),
        });
        let Some(touches) = arc.beam.map(|beam| laws.scanner(beam)) else { continue };
        for (tank, body, vitals) in targets.iter_many(roll.iter()) {
            if tank.id != arc.tank && vitals.alive && touches(body.position) {
                inbox.push(Event::Scanned(Sighting {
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
