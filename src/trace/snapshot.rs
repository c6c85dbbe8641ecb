//! The engine's state, in the shape that a trace records Robocode's.

use serde_json::{Value, json};

use crate::bot::{Event, TankStatus};
use crate::engine::RobocodeEngine;
use crate::frame::Frame;
use crate::geometry::Angle;

pub fn tanks(frame: &Frame) -> Value {
    let state = |TankStatus { chassis, energy, gun_heading, gun_heat, radar_heading, .. }| {
        json!({
            "x": chassis.position.x, "y": chassis.position.y, "heading": chassis.heading.radians(),
            "gun": gun_heading.radians(), "radar": radar_heading.radians(),
            "velocity": chassis.velocity, "energy": energy, "gun_heat": gun_heat,
        })
    };
    frame.tanks.iter().map(|tank| tank.alive.then(|| state(tank.status))).collect()
}

pub fn bullets(frame: &Frame) -> Value {
    let shots = frame.bullets.iter().map(|bullet| bullet.shot);
    shots
        .map(|shot| json!({ "owner": shot.owner, "x": shot.position.x, "y": shot.position.y, "heading": shot.heading.radians(), "power": shot.power }))
        .collect()
}

pub fn events(frame: &Frame, engine: &RobocodeEngine) -> Value {
    let of_tank = |tank| {
        let senses = engine.senses(tank);
        senses.events.iter().filter_map(|event| describe(event, &senses.me)).collect::<Value>()
    };
    frame.tanks.iter().enumerate().map(|(id, tank)| tank.alive.then(|| of_tank(id))).collect()
}

pub fn scores(frame: &Frame) -> Value {
    let tallies = frame.tanks.iter().map(|tank| tank.tally);
    tallies
        .map(|tally| {
            json!({
                "survival": tally.survival, "last_survivor": tally.last_survivor,
                "bullet_damage": tally.bullet_damage, "bullet_bonus": tally.bullet_bonus,
                "ram_damage": tally.ram_damage, "ram_bonus": tally.ram_bonus,
            })
        })
        .collect()
}

/// `None` for the events that the recorder does not note.
fn describe(event: &Event, me: &TankStatus) -> Option<Value> {
    Some(match *event {
        Event::Scanned(seen) => json!({
            "kind": "scanned", "other": seen.tank,
            "bearing": me.chassis.heading.turn_to(Angle::between(me.chassis.position, seen.position)).radians(),
            "distance": me.chassis.position.distance(seen.position),
            "energy": seen.energy, "heading": seen.heading.radians(), "velocity": seen.velocity,
        }),
        Event::BulletHit { bullet, victim, energy } => {
            json!({ "kind": "bullet_hit", "other": victim, "energy": energy, "power": bullet.power })
        }
        Event::BulletMissed(bullet) => json!({ "kind": "bullet_missed", "power": bullet.power }),
        Event::BulletHitBullet { other, .. } => json!({
            "kind": "bullet_hit_bullet", "other": other.owner, "power": other.power, "x": other.position.x, "y": other.position.y,
        }),
        Event::HitByBullet { bullet, bearing, .. } => json!({
            "kind": "hit_by_bullet", "other": bullet.owner, "bearing": bearing.radians(),
            "power": bullet.power, "x": bullet.position.x, "y": bullet.position.y,
        }),
        Event::HitWall { bearing } => json!({ "kind": "hit_wall", "bearing": bearing.radians() }),
        Event::HitTank { other, bearing, energy, my_fault, .. } => json!({
            "kind": "hit_tank", "other": other, "bearing": bearing.radians(), "energy": energy, "my_fault": my_fault,
        }),
        Event::TankDied(other) => json!({ "kind": "tank_died", "other": other }),
        Event::Fired(_) | Event::Heard { .. } | Event::Turned { .. } | Event::ScoredMost => return None,
    })
}
