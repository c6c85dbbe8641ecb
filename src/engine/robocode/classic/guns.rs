//! Firing, cooling, and turning the gun and the radar.

use bevy::prelude::*;

use super::tanks::BorrowedClassicTanks;
use crate::bot::Event;
use crate::engine::resources::*;
use crate::engine::robocode::components::*;
use crate::engine::robocode::parts::TankParts;
use crate::frame::TurnEvent;
use crate::geometry::Angle;
use crate::rules::{MAX_GUN_TURN, MAX_POWER, MAX_RADAR_TURN, MIN_POWER, Physics, gun_heat};

/// A bullet starts at the tank's centre, along the heading that the gun had before this turn.
pub fn fire_guns(tanks: &mut BorrowedClassicTanks, round: &mut RoundState, commands: &mut Commands) {
    // The sides that have energy before anyone fires, so that entry order cannot decide whose shot counts.
    let threats = std::cell::OnceCell::new();
    for id in tanks.ids() {
        let TankParts { tank, orders, gun, vitals, body, .. } = tanks.get(id);
        let Some(request) = orders.fire.filter(|_| gun.heat == 0.0 && vitals.energy != 0.0) else { continue };
        let active_sides: &Vec<usize> = threats.get_or_init(|| {
            tanks.living().filter(|other| other.vitals.energy > 0.0).map(|other| other.tank.side).collect()
        });
        let power = request.clamp(MIN_POWER, MAX_POWER).min(vitals.energy);
        let assisted = orders.fire_along.filter(|_| tank.build.basic_robot && gun.radar_aligned);
        let heading = assisted.map_or(gun.swivel.heading, Angle::absolute);
        let counted = active_sides.iter().any(|&side| side != tank.side);
        let bullet = Bullet::launch(commands, round, tank, (body.position, heading, power), None, counted);
        tanks.harm(id, power);
        tanks.incidents.push(TurnEvent::Fired(bullet.shot()));
        let shooter = tanks.get_mut(id);
        shooter.gun.heat += gun_heat(power);
        shooter.score.shots += u32::from(bullet.counted);
        shooter.inbox.push(Event::Fired(bullet.shot()));
    }
}

pub fn cool_guns(tanks: &mut BorrowedClassicTanks, physics: &Physics) {
    for TankParts { gun, .. } in &mut tanks.all {
        gun.heat = physics.cooled(gun.heat);
    }
}

/// The body carries the gun and both carry the radar, and then each turns within its own limit.
pub fn turn_guns_and_radars(tanks: &mut BorrowedClassicTanks) {
    for TankParts { motion, gun, radar, .. } in tanks.all.iter_mut().filter(|parts| parts.vitals.alive) {
        let gun_before = gun.swivel.heading;
        radar.previous = radar.swivel.heading;

        carry(&mut gun.swivel, motion.body_turn, gun.adjust_for_body);
        carry(&mut radar.swivel, motion.body_turn, radar.adjust_for_body);
        let gun_turn = work_off(&mut gun.swivel, MAX_GUN_TURN);
        carry(&mut radar.swivel, gun_turn, radar.adjust_for_gun);
        work_off(&mut radar.swivel, MAX_RADAR_TURN);

        gun.radar_aligned = gun_before == radar.previous && gun.swivel.heading == radar.swivel.heading;
        motion.moved |= gun.swivel.heading != gun_before || radar.swivel.heading != radar.previous;
    }
}

/// Turns a part with its mount. An adjusted part also gets the opposite turn added to its remaining turn.
fn carry(swivel: &mut PartRotation, turn: Angle, adjusted: bool) {
    swivel.heading += turn;
    if adjusted {
        swivel.turn_remaining -= turn;
    }
}

fn work_off(swivel: &mut PartRotation, limit: Angle) -> Angle {
    let turn = swivel.turn_remaining.limited_to(limit);
    swivel.turn_remaining -= turn;
    swivel.heading = (swivel.heading + turn).absolute();
    turn
}
