//! Driving, walls, rams and the inactivity drain.

use smallvec::SmallVec;

use super::tanks::BorrowedClassicTanks;
use crate::bot::{Event, TankId};
use crate::engine::robocode::components::TurnMotion;
use crate::engine::robocode::resources::*;
use crate::frame::TurnEvent;
use crate::geometry::Angle;
use crate::rules::{INACTIVITY_DRAIN, Physics, RAM_DAMAGE, RAM_KILL_BONUS, RAM_POINTS, classic};

/// Steers, drives, rams and drains. Each tank finishes all that before the next starts.
pub fn move_tanks(tanks: &mut BorrowedClassicTanks, physics: &Physics, shuffle: &mut MoveOrderShuffle) {
    let draining = tanks.inactivity.idle_turns > physics.inactivity_time;
    let mut order: SmallVec<[TankId; 16]> = tanks.ids().collect();
    shuffle.shuffle(&mut order);

    for &id in &order {
        let tank = tanks.get_mut(id);
        if !tank.vitals.alive {
            continue;
        }
        let before = tank.body.0;
        let body_turn = classic::turn_body(tank.body);
        drive(id, physics, tanks);
        if let Some(victim) = shuffle.first(in_the_way(id, physics, tanks)) {
            ram(id, victim, tanks);
        }
        let tank = tanks.get_mut(id);
        let moved = tank.body.position != before.position || tank.body.heading != before.heading;
        *tank.motion = TurnMotion { body_turn, moved };
        if draining {
            drain(id, tanks);
        }
    }

    // The hit box of a tank that bounced off another moves back only after every tank has moved.
    for id in tanks.ids() {
        let tank = tanks.get_mut(id);
        tank.hit_box.0 = tank.body.position;
    }
}

fn drive(id: TankId, physics: &Physics, tanks: &mut BorrowedClassicTanks) {
    let tank = tanks.get_mut(id);
    let (build, field) = (tank.tank.build, physics.field);
    let mut hit = classic::drive(tank.body, field);
    if build.sentry {
        hit = hit.or_else(|| classic::stop_at_safe_zone(tank.body, field, physics.sentry_border));
    }
    tank.hit_box.0 = tank.body.position;
    if let Some(hit) = hit {
        tank.inbox.push(Event::HitWall { bearing: hit.bearing });
        let (energy, wall) = (tank.vitals.energy, tank.body.heading + hit.bearing);
        // This does not use `harm`, because wall damage does not reset the inactivity timer.
        tanks.set_energy(id, if build.basic_robot { energy } else { energy - hit.damage });
        tanks.incidents.push(TurnEvent::WallHit { tank: id, wall });
    }
}

/// The tanks that this one overlaps and is driving towards.
fn in_the_way(id: TankId, physics: &Physics, tanks: &BorrowedClassicTanks) -> impl Iterator<Item = TankId> {
    let body = tanks.get(id).body.0;
    let hit_box = physics.hit_box(body.position);
    tanks
        .living()
        .filter(move |other| other.tank.id != id && hit_box.overlaps(physics.hit_box(**other.hit_box)))
        .filter(move |other| {
            let off = body.heading.turn_to(Angle::between(body.position, other.body.position)).abs();
            (body.velocity > 0.0 && off < Angle::QUARTER) || (body.velocity < 0.0 && off > Angle::QUARTER)
        })
        .map(|other| other.tank.id)
}

/// The rammer bounces back and both are hurt, but only the victim can die of it.
fn ram(rammer: TankId, victim: TankId, tanks: &mut BorrowedClassicTanks) {
    tanks.incidents.push(TurnEvent::Rammed { rammer, victim });
    let towards = Angle::between(tanks.get(rammer).body.position, tanks.get(victim).body.position);
    let body = &mut tanks.get_mut(rammer).body;
    let step = body.heading.unit() * body.velocity;
    body.position -= step;
    body.rammed = true;
    body.crash();

    tanks.harm(rammer, RAM_DAMAGE);
    let killed = tanks.harm_and_check_death(victim, RAM_DAMAGE);
    if let Some(done_by_side) = tanks.credit(rammer, victim, RAM_DAMAGE) {
        let score = &mut tanks.get_mut(rammer).score;
        score.ram_damage += RAM_POINTS;
        if killed {
            score.ram_bonus += done_by_side * RAM_KILL_BONUS;
        }
    }

    for (id, other, direction) in [(rammer, victim, towards), (victim, rammer, towards + Angle::HALF)] {
        let (position, energy) = (tanks.get(other).body.position, tanks.get(other).vitals.energy);
        let tank = tanks.get_mut(id);
        let bearing = tank.body.heading.turn_to(direction);
        tank.inbox.push(Event::HitTank { other, position, bearing, energy, my_fault: id == rammer });
    }
}

fn drain(id: TankId, tanks: &mut BorrowedClassicTanks) {
    let energy = tanks.get(id).vitals.energy;
    if energy == 0.0 {
        tanks.kill(id);
    } else {
        let left = energy - INACTIVITY_DRAIN;
        tanks.set_energy(id, if left < INACTIVITY_DRAIN { 0.0 } else { left });
    }
}
