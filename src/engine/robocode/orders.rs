//! Applying the bots' orders, and delivering their team messages.

use bevy::prelude::*;

use super::components::*;
use crate::bot::{Event, Orders};
use crate::engine::components::*;
use crate::engine::resources::*;
use crate::frame::TurnEvent;

/// Begins a turn: what the last one told is forgotten, and new orders replace what was left of the old ones.
pub fn take_orders(
    mut round: ResMut<RoundState>,
    mut incidents: ResMut<TurnEventLog>,
    mut tanks: Query<(
        &Tank,
        &TankVitals,
        &mut CurrentTankOrders,
        &mut EventInbox,
        &mut Body,
        &mut GunState,
        &mut RadarState,
    )>,
) {
    round.turn += 1;
    incidents.clear();
    for (tank, vitals, mut orders, mut inbox, mut body, mut gun, mut radar) in &mut tanks {
        inbox.clear();
        orders.drop_nan(|order| incidents.push(TurnEvent::BadOrder { tank: tank.id, order }));
        orders.steer(&mut body, vitals.energy == 0.0);
        gun.swivel.turn_remaining = orders.turn_gun.unwrap_or(gun.swivel.turn_remaining);
        gun.adjust_for_body = orders.adjust_gun_for_body.unwrap_or(gun.adjust_for_body);
        radar.swivel.turn_remaining = orders.turn_radar.unwrap_or(radar.swivel.turn_remaining);
        radar.adjust_for_gun = orders.adjust_radar_for_gun.unwrap_or(radar.adjust_for_gun);
        radar.adjust_for_body = orders.adjust_radar_for_body.unwrap_or(radar.adjust_for_body);
    }
    incidents.sort_by_key(|incident| if let TurnEvent::BadOrder { tank, .. } = incident { *tank } else { 0 });
}

/// Delivers team messages, and clears the turn's orders so that none can act twice. No later system needs them.
pub fn deliver_messages(mut tanks: Query<(&Tank, &TankVitals, &mut CurrentTankOrders, &mut EventInbox)>) {
    let mut letters = Vec::new();
    for (sender, vitals, mut orders, _) in &mut tanks {
        if vitals.alive && !orders.messages.is_empty() {
            letters.push((*sender, std::mem::take(&mut orders.messages)));
        }
        orders.0 = Orders::default();
    }
    letters.sort_by_key(|(sender, _)| sender.id);
    for (sender, messages) in letters {
        for (receiver, .., mut inbox) in &mut tanks {
            if receiver.side == sender.side && receiver.id != sender.id {
                inbox.extend(messages.iter().cloned().map(|message| Event::Heard { from: sender.id, message }));
            }
        }
    }
}
