//! Driving, turning, walls and collisions.

use bevy::prelude::*;
use itertools::Itertools;

use super::tanks::{RoyaleTankQueryData, RoyaleTankQueryDataItem, all_tanks};
use crate::bot::Event;
use crate::engine::resources::*;
use crate::engine::robocode::components::*;
use crate::engine::robocode::resources::*;
use crate::frame::TurnEvent;
use crate::geometry::Angle;
use crate::rules::royale::{self, RoyaleTargetRates};
use crate::rules::{HALF_TANK, MAX_GUN_TURN, MAX_RADAR_TURN, RAM_DAMAGE, RAM_KILL_BONUS, RAM_POINTS};

/// A disabled tank does not even coast.
pub fn drive_tanks(
    physics: Res<BattlePhysics>,
    mut incidents: ResMut<TurnEventLog>,
    mut query: Query<RoyaleTankQueryData>,
) {
    for tank in &mut all_tanks(&mut query) {
        (tank.previous_position.0, tank.radar.previous) = (tank.body.position, tank.radar.swivel.heading);
        *tank.motion = TurnMotion::default();
        if !tank.is_enabled() {
            continue;
        }
        let (body_turn, hit) = royale::drive(&mut tank.body, tank.orders.rates, physics.field);
        turn_gun_and_radar(tank, body_turn);
        if let Some(hit) = hit {
            tank.harm(hit.damage);
            tank.inbox.push(Event::HitWall { bearing: hit.bearing });
            incidents.push(TurnEvent::WallHit { tank: tank.tank.id, wall: tank.body.heading + hit.bearing });
        }
    }
}

/// An adjusted gun or radar is not turned by its mount at all, so it needs none of its turn rate to compensate.
fn turn_gun_and_radar(tank: &mut RoyaleTankQueryDataItem, body: Angle) {
    let rate = |swivel: &mut PartRotation, ordered: Option<Angle>, limit| {
        let rate = ordered.unwrap_or(swivel.turn_remaining).limited_to(limit);
        swivel.turn_remaining = if ordered.is_some() { Angle::ZERO } else { swivel.turn_remaining - rate };
        rate
    };
    let ordered = tank.orders.rates;
    let gun = rate(&mut tank.gun.swivel, ordered.map(|rates| rates.gun), MAX_GUN_TURN);
    let radar = rate(&mut tank.radar.swivel, ordered.map(|rates| rates.radar), MAX_RADAR_TURN);

    let unless = |adjusted: bool, turn: Angle| if adjusted { Angle::ZERO } else { turn };
    let gun_swing = gun + unless(tank.gun.adjust_for_body, body);
    let carried = if tank.radar.adjust_for_gun { body } else { gun_swing };
    let sweep = carried - unless(!tank.radar.adjust_for_body, body) + radar;
    tank.gun.swivel.heading = royale::turned(tank.gun.swivel.heading, gun_swing);
    tank.radar.swivel.heading = royale::turned(tank.radar.swivel.heading, sweep);
    tank.motion.moved = [body, gun_swing, sweep] != [Angle::ZERO; 3];
    let rates = RoyaleTargetRates { speed: tank.body.velocity, body, gun, radar };
    tank.inbox.extend(ordered.map(|_| Event::Turned { rates, sweep }));
}

/// Both tanks of a pair go back to where they stood, but only one that was driving at the other stops and scores.
pub fn collide_tanks(mut incidents: ResMut<TurnEventLog>, mut query: Query<RoyaleTankQueryData>) {
    let mut tanks = all_tanks(&mut query);
    let living = tanks.iter().filter(|tank| tank.vitals.alive).map(|tank| (tank.tank.id, &tank.body.0));
    let touching =
        living.tuple_combinations().filter(|((_, a), (_, b))| a.position.distance(b.position) <= 2.0 * HALF_TANK);
    let pairs = touching.map(|((first, a), (second, b))| {
        ([first, second], [royale::is_ramming(a, b.position), royale::is_ramming(b, a.position)])
    });
    for (ids, rams) in pairs.collect_vec() {
        let [first, second] = tanks.get_disjoint_mut(ids).expect("a pair is of two tanks");
        let killed = [&mut *first, &mut *second].map(|tank| {
            tank.body.position = tank.previous_position.0;
            tank.harm(RAM_DAMAGE)
        });
        bump(first, second, rams[0], killed[1], &mut incidents);
        bump(second, first, rams[1], killed[0], &mut incidents);
    }
    for tank in &mut tanks {
        tank.motion.moved |= tank.body.position != tank.previous_position.0;
    }
}

fn bump(
    tank: &mut RoyaleTankQueryDataItem,
    other: &mut RoyaleTankQueryDataItem,
    rams: bool,
    kills: bool,
    incidents: &mut TurnEventLog,
) {
    let (position, energy) = (other.body.position, other.vitals.energy);
    let bearing = tank.body.heading.turn_to(Angle::between(tank.body.position, position));
    tank.inbox.push(Event::HitTank { other: other.tank.id, position, bearing, energy, my_fault: rams });
    if rams {
        incidents.push(TurnEvent::Rammed { rammer: tank.tank.id, victim: other.tank.id });
        tank.body.crash();
        tank.body.rammed = true;
        let done = other.damage_taken.add(tank.tank.id, RAM_DAMAGE);
        tank.score.ram_damage += RAM_POINTS;
        tank.score.ram_bonus += if kills { done * RAM_KILL_BONUS } else { 0.0 };
    }
}
