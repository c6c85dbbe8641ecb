//! Missiles, which hit nothing in flight and damage every robot near where they explode.

use bevy::prelude::*;
use itertools::Itertools;

use super::robots::{JrobotsRobotState, PendingMissile, harm};
use crate::bot::BulletId;
use crate::engine::components::*;
use crate::engine::resources::*;
use crate::frame::TurnEvent;
use crate::rules::jrobots::{MissileFlight, blast_damage, spot};

/// A Jrobots missile in flight.
#[derive(Component, Clone, Copy)]
#[require(DespawnAtRoundEnd)]
pub struct Missile {
    pub id: BulletId,
    pub owner: Tank,
    pub flight: MissileFlight,
}

pub fn launch(
    mut commands: Commands,
    tank_order: Res<TankEntitiesById>,
    mut robots: Query<(&Tank, &mut PendingMissile, &mut RoundScore)>,
    mut round: ResMut<RoundState>,
    mut incidents: ResMut<TurnEventLog>,
) {
    let mut robots = robots.iter_many_mut(&**tank_order);
    while let Some((&owner, mut breech, mut score)) = robots.fetch_next() {
        let Some(flight) = breech.0.take() else { continue };
        commands.spawn(Missile { id: round.next_bullet, owner, flight });
        round.next_bullet += 1;
        score.shots += 1;
        incidents.push(TurnEvent::Launched(owner.id));
    }
}

pub fn explode(
    mut commands: Commands,
    tank_order: Res<TankEntitiesById>,
    round: Res<RoundState>,
    missiles: Query<(Entity, &Missile)>,
    mut robots: Query<(&Tank, &JrobotsRobotState, &mut TankVitals)>,
    mut score: Query<&mut RoundScore>,
    mut incidents: ResMut<TurnEventLog>,
) -> Result {
    let due =
        missiles.iter().filter_map(|(entity, missile)| Some((missile.flight.explodes(round.turn)?, missile, entity)));
    for (instant, missile, entity) in due.sorted_by(|a, b| a.0.total_cmp(&b.0).then(a.1.id.cmp(&b.1.id))) {
        let (owner, centre, mut hit_an_enemy) = (missile.owner.id, missile.flight.target(), false);
        incidents.push(TurnEvent::Exploded { owner, at: spot(centre) });
        let mut robots = robots.iter_many_mut(&**tank_order);
        while let Some((tank, machine, mut vitals)) = robots.fetch_next() {
            let damage = blast_damage(machine.after(instant).0.position.distance(centre));
            if damage > 0 && vitals.energy > 0.0 {
                harm(&mut vitals, damage);
                hit_an_enemy |= tank.side != missile.owner.side;
                incidents.push(TurnEvent::Hurt { victim: tank.id, owner, damage });
            }
        }
        score.get_mut(tank_order[owner])?.hits += u32::from(hit_an_enemy);
        commands.entity(entity).despawn();
    }
    Ok(())
}
