//! Checking Tank Royale's rules against one of its recordings.
//!
//! A recording has no orders, so each turn's are worked out from what the tank did. All that follows from them is
//! compared: positions, energy, gun heat, bullets, collisions, scans and deaths.

use itertools::{Itertools, iproduct};
use serde_json::{Value, json};

use super::{TraceMismatch, snapshot};
use crate::bot::{Orders, TankId};
use crate::engine::{RobocodeEngine, StartPosition, TankSideAndKind};
use crate::frame::{Frame, TurnEvent};
use crate::geometry::Angle;
use crate::recording::{RecordedTank, Recording, RecordingFrames};
use crate::rules::royale::{self, RoyaleTargetRates};
use crate::rules::{Chassis, Field, MAX_VELOCITY, RAM_DAMAGE, TankKind, bullet_damage, bullet_refund};

/// Plays each round of a recording. Returns how many of its turns matched, and each round's first difference if any.
pub fn verify_recording(recording: Recording) -> (usize, Vec<(u32, TraceMismatch)>) {
    let (physics, line_up) = (recording.physics, recording.line_up.clone());
    let rates = recording.rounds.iter().flatten().map(|turn| turn.tanks.clone()).collect_vec();
    let (mut engine, mut matched, mut mismatches) = (RobocodeEngine::new(physics, None), 0, Vec::new());
    for (recorded, tanks) in RecordingFrames::from(recording).zip(rates) {
        let (round, turn) = (recorded.moment.round, recorded.moment.turn);
        if turn == 0 {
            engine.start_round(line_up.tanks.iter().zip(&tanks).map(|(info, tank)| {
                let (build, body) = (TankKind { droid: info.droid, ..TankKind::default() }, tank.status.chassis);
                let start = StartPosition { position: body.position, heading: body.heading };
                (TankSideAndKind { side: info.side, leader: false, build }, start)
            }));
        } else if mismatches.last().is_none_or(|(failed, _)| *failed != round) {
            let before = engine.frame(round);
            for (id, tank) in tanks.iter().enumerate().filter(|(id, _)| before.tanks[*id].alive) {
                engine.order(id, orders_for(id, tank, &before, &recorded, physics.field));
            }
            engine.play_turn();
            let computed = engine.frame(round);
            let parts: [(_, fn(&Frame) -> Value); 3] =
                [("tanks", snapshot::tanks), ("bullets", snapshot::bullets), ("happenings", happenings)];
            let compare = |(name, part): (_, fn(&Frame) -> Value)| {
                TraceMismatch::check(turn, name, &part(&recorded), &part(&computed))
            };
            match parts.into_iter().try_for_each(compare) {
                Ok(()) => matched += 1,
                Err(mismatch) => mismatches.push((round, mismatch)),
            }
        }
    }
    (matched, mismatches)
}

/// Who hit and saw what, in a fixed order. Tanks are counted from 0.
fn happenings(frame: &Frame) -> Value {
    let collisions = frame.incidents.iter().filter_map(|incident| match *incident {
        TurnEvent::Hit { bullet, victim } => Some(format!("{} shoots {victim}", bullet.owner)),
        TurnEvent::Rammed { rammer, victim } => Some(format!("{rammer} rams {victim}")),
        TurnEvent::WallHit { tank, .. } => Some(format!("{tank} hits a wall")),
        _ => None,
    });
    let living = frame.tanks.iter().enumerate().filter(|(_, tank)| tank.alive);
    let scans = living.flat_map(|(id, tank)| tank.scanned.iter().map(move |other| format!("{id} sees {other}")));
    json!(collisions.chain(scans).sorted().join(", "))
}

fn orders_for(id: TankId, tank: &RecordedTank, before: &Frame, after: &Frame, field: Field) -> Orders {
    let (old, new, rates) = (before.tanks[id].status, tank.status, tank.rates);
    let shot = after.incidents.iter().find_map(|incident| match incident {
        TurnEvent::Fired(shot) if shot.owner == id => Some(shot),
        _ => None,
    });
    let misfit = |from: Angle, turn: Angle, to: Angle| (from + turn).turn_to(to).radians().abs() > 1e-9;
    let adjusts_gun = misfit(old.gun_heading, rates.gun + rates.body, new.gun_heading);
    let radar_fits = |&(for_gun, for_body): &(bool, bool)| {
        let carried = if for_gun { rates.body } else { old.gun_heading.turn_to(new.gun_heading) };
        let undone = if for_body { rates.body } else { Angle::ZERO };
        !misfit(old.radar_heading, carried - undone + rates.radar, new.radar_heading)
    };
    let (for_gun, for_body) = iproduct!([false, true], [false, true]).find(radar_fits).unwrap_or_default();
    Orders {
        rates: Some(RoyaleTargetRates { speed: wanted_speed(id, before, after, field), ..rates }),
        fire: shot.map(|shot| shot.power),
        assist: shot.map(|shot| misfit(old.gun_heading, Angle::ZERO, shot.heading)),
        scan: !tank.scanned.is_empty(),
        adjust_gun_for_body: Some(adjusts_gun),
        adjust_radar_for_gun: Some(for_gun),
        adjust_radar_for_body: Some(for_body),
        ..Orders::default()
    }
}

/// A crash leaves a speed of 0. A rammer is then taken to have gone flat out, and a wall's damage gives the rest.
fn wanted_speed(id: TankId, before: &Frame, after: &Frame, field: Field) -> f64 {
    let (old, new) = (before.tanks[id].status, after.tanks[id].status);
    let (mut lost, mut bumped, mut rammed, mut hit_wall) = (old.energy - new.energy, Vec::new(), None, false);
    for incident in &after.incidents {
        match *incident {
            TurnEvent::Fired(shot) if shot.owner == id => lost -= shot.power,
            TurnEvent::Hit { bullet, .. } if bullet.owner == id => lost += bullet_refund(bullet.power),
            TurnEvent::Hit { bullet, victim } if victim == id => lost -= bullet_damage(bullet.power),
            TurnEvent::Rammed { rammer, victim } if rammer == id || victim == id => {
                bumped.push(rammer + victim - id);
                rammed = rammed.or((rammer == id).then_some(victim));
            }
            TurnEvent::WallHit { tank, .. } => hit_wall |= tank == id,
            _ => {}
        }
    }
    lost -= RAM_DAMAGE * bumped.iter().unique().count() as f64;
    let either_way = |speed: f64| [speed, -speed];
    if let Some(victim) = rammed {
        let target = before.tanks[victim].status.chassis.position;
        let is_towards = |velocity: &f64| royale::is_ramming(&Chassis { velocity: *velocity, ..old.chassis }, target);
        return either_way(MAX_VELOCITY).into_iter().find(is_towards).unwrap_or(0.0);
    }
    let explains_the_crash = |&speed: &f64| {
        let (mut chassis, rates) = (old.chassis, RoyaleTargetRates { speed, ..RoyaleTargetRates::default() });
        royale::drive(&mut chassis, Some(rates), field).1.is_some_and(|hit| (hit.damage - lost).abs() < 1e-6)
    };
    // A wall costs half of the speed, less 1.
    let speeds = [2.0 * (lost + 1.0), MAX_VELOCITY].into_iter().flat_map(either_way);
    let crash_speed = speeds.filter(|_| hit_wall).find(explains_the_crash);
    // A tank that is told to reverse slows down more than one that is told to go slowly.
    let gives_the_speed = |speed: &f64| royale::next_speed(old.chassis.velocity, *speed) == new.chassis.velocity;
    let speed = [new.chassis.velocity, -old.chassis.velocity].into_iter().find(gives_the_speed);
    crash_speed.unwrap_or(if hit_wall { old.chassis.velocity } else { speed.unwrap_or(new.chassis.velocity) })
}
