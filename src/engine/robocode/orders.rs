//! Applying the bots' orders, and delivering their team messages.

use super::parts::TankParts;
use crate::bot::{Event, Orders};
use crate::engine::resources::*;
use crate::frame::TurnEvent;

/// Begins a turn: what the last one told is forgotten, and new orders replace what was left of the old ones.
pub fn take_orders(tanks: &mut [TankParts], round: &mut RoundState, incidents: &mut TurnEventLog) {
    round.turn += 1;
    incidents.clear();
    for TankParts { tank, vitals, orders, inbox, body, gun, radar, .. } in tanks {
        inbox.clear();
        orders.drop_nan(|order| incidents.push(TurnEvent::BadOrder { tank: tank.id, order }));
        orders.steer(body, vitals.energy == 0.0);
        gun.swivel.turn_remaining = orders.turn_gun.unwrap_or(gun.swivel.turn_remaining);
        gun.adjust_for_body = orders.adjust_gun_for_body.unwrap_or(gun.adjust_for_body);
        radar.swivel.turn_remaining = orders.turn_radar.unwrap_or(radar.swivel.turn_remaining);
        radar.adjust_for_gun = orders.adjust_radar_for_gun.unwrap_or(radar.adjust_for_gun);
        radar.adjust_for_body = orders.adjust_radar_for_body.unwrap_or(radar.adjust_for_body);
    }
}

/// Delivers team messages, and clears the turn's orders so that none can act twice. No later step needs them.
pub fn deliver_messages(tanks: &mut [TankParts]) {
    for from in 0..tanks.len() {
        let TankParts { tank, vitals, orders, .. } = &mut tanks[from];
        let (side, messages) = (tank.side, std::mem::take(&mut orders.messages));
        orders.0 = Orders::default();
        if vitals.alive && !messages.is_empty() {
            for receiver in tanks.iter_mut().filter(|other| other.tank.side == side && other.tank.id != from) {
                receiver.inbox.extend(messages.iter().cloned().map(|message| Event::Heard { from, message }));
            }
        }
    }
}
