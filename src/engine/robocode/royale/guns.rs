//! Firing, cooling and aim assist.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::tanks::{RoyaleTankQueryData, all_tanks};
use crate::bot::Event;
use crate::engine::resources::*;
use crate::engine::robocode::components::*;
use crate::engine::robocode::resources::*;
use crate::frame::TurnEvent;
use crate::geometry::Angle;
use crate::rules::{MAX_POWER, MIN_POWER, gun_heat};

/// A shot costs all the power that was asked for, even if that is more than a bullet's maximum.
pub fn fire_or_cool(
    mut commands: Commands,
    physics: Res<BattlePhysics>,
    mut round: ResMut<RoundState>,
    mut incidents: ResMut<TurnEventLog>,
    mut query: Query<RoyaleTankQueryData>,
) {
    let mut tanks = all_tanks(&mut query);
    let active: SmallVec<[_; 2]> = tanks.iter().filter(|tank| tank.is_enabled()).map(|tank| tank.tank.side).collect();
    for tank in &mut tanks {
        let can_fire = |request: &f64| tank.is_enabled() && *request >= MIN_POWER && tank.vitals.energy > *request;
        let Some(request) = tank.orders.fire.filter(|request| tank.gun.heat == 0.0 && can_fire(request)) else {
            tank.gun.heat = physics.cooled(tank.gun.heat);
            continue;
        };
        let (origin, aim, power) = (tank.body.position, tank.gun.swivel.heading, request.min(MAX_POWER));
        let is_assisted = tank.orders.assist.unwrap_or(!tank.radar.adjust_for_gun) && aim == tank.radar.swivel.heading;
        let heading = tank.gun.mark.filter(|_| is_assisted).map_or(aim, |mark| Angle::between(origin, mark).absolute());
        let counted = active.iter().any(|&side| side != tank.tank.side);
        let shot = Bullet::launch(
            &mut commands,
            &mut round,
            tank.tank,
            (origin, heading, power),
            tank.orders.bullet_colour,
            counted,
        )
        .shot();
        tank.gun.heat = gun_heat(power);
        tank.vitals.energy -= request;
        tank.score.shots += u32::from(counted);
        tank.inbox.push(Event::Fired(shot));
        incidents.push(TurnEvent::Fired(shot));
    }
}

pub fn mark_targets(mut guns: Query<(&mut GunState, &EventInbox)>) {
    for (mut gun, inbox) in &mut guns {
        gun.mark = inbox.iter().find_map(|event| match event {
            Event::Scanned(sighting) => Some(sighting.position),
            _ => None,
        });
    }
}
