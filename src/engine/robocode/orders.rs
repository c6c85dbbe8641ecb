//! Applying the bots' orders, and delivering their team messages.

use bevy::prelude::*;

use super::components::*;
use crate::bot::Event;
use crate::engine::components::*;
use crate::engine::resources::*;
use crate::frame::TurnEvent;

pub fn begin_turn(
    mut round: ResMut<RoundState>,
    mut incidents: ResMut<TurnEventLog>,
    mut inboxes: Query<&mut EventInbox>,
) {
    round.turn += 1;
    incidents.clear();
    for mut inbox in &mut inboxes {
        inbox.clear();
    }
}

pub fn take_orders(
    tank_order: Res<TankEntitiesById>,
    mut incidents: ResMut<TurnEventLog>,
    mut tanks: Query<(&Tank, &TankVitals, &mut CurrentTankOrders, &mut Body, &mut GunState, &mut RadarState)>,
) {
    let mut tanks = tanks.iter_many_mut(tank_order.iter());
    while let Some((tank, vitals, mut orders, mut body, mut gun, mut radar)) = tanks.fetch_next() {
        orders.drop_nan(|order| incidents.push(TurnEvent::BadOrder { tank: tank.id, order }));
        orders.steer(&mut body, vitals.energy == 0.0);
        gun.swivel.turn_remaining = orders.turn_gun.unwrap_or(gun.swivel.turn_remaining);
        gun.adjust_for_body = orders.adjust_gun_for_body.unwrap_or(gun.adjust_for_body);
        radar.swivel.turn_remaining = orders.turn_radar.unwrap_or(radar.swivel.turn_remaining);
        radar.adjust_for_gun = orders.adjust_radar_for_gun.unwrap_or(radar.adjust_for_gun);
        radar.adjust_for_body = orders.adjust_radar_for_body.unwrap_or(radar.adjust_for_body);
    }
}

/// Delivers team messages, and clears the turn's orders so that none can act twice. No later system needs them.
pub fn deliver_messages(
    tank_order: Res<TankEntitiesById>,
    mut senders: Query<(&Tank, &TankVitals, &mut CurrentTankOrders)>,
    mut receivers: Query<(&Tank, &mut EventInbox)>,
) {
    let mut senders = senders.iter_many_mut(tank_order.iter());
    while let Some((sender, vitals, mut orders)) = senders.fetch_next() {
        let messages = std::mem::take(&mut orders.0).messages;
        if messages.is_empty() || !vitals.alive {
            continue;
        }
        for (receiver, mut inbox) in &mut receivers {
            if receiver.side == sender.side && receiver.id != sender.id {
                inbox.extend(messages.iter().cloned().map(|message| Event::Heard { from: sender.id, message }));
            }
        }
    }
}
