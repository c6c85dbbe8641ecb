//! Classic Robocode's turn. Its two systems list its steps in the order in which they happen.
//!
//! A system for each step would spend more on fetching the tanks than a duel's steps do on moving them.

mod bullets;
mod deaths;
mod guns;
mod movement;
mod tanks;

use bevy::prelude::*;

use self::tanks::ClassicTankQuery;
pub use self::tanks::extra_energy;
use super::components::*;
use super::resources::*;
use super::{orders, radar, waves};
use crate::engine::resources::*;

pub fn add_steps(turn: &mut Schedule) {
    // The new bullets are spawned in between.
    turn.add_systems((take_orders_and_fire, move_and_settle).chain());
}

fn take_orders_and_fire(mut tanks: ClassicTankQuery, mut round: ResMut<RoundState>, mut commands: Commands) {
    let tanks = &mut tanks.tanks();
    orders::take_orders(&mut tanks.all, &mut round, tanks.incidents);
    guns::fire_guns(tanks, &mut round, &mut commands);
}

fn move_and_settle(
    mut tanks: ClassicTankQuery,
    mut bullets: Query<(Entity, &mut Bullet)>,
    mut arcs: Query<&mut RadarArc>,
    waves: Query<(Entity, &TrueWave)>,
    physics: Res<BattlePhysics>,
    mut shuffle: ResMut<MoveOrderShuffle>,
    mut round: ResMut<RoundState>,
    mut commands: Commands,
) {
    let tanks = &mut tanks.tanks();
    // Bullets fly before any tank moves or turns.
    bullets::fly_bullets(tanks, &mut bullets, &physics, &mut shuffle, &mut commands);
    guns::cool_guns(tanks, &physics);
    // Each tank in turn steers, drives, hits walls and tanks, and loses energy if the battle is inactive.
    movement::move_tanks(tanks, &physics, &mut shuffle);
    guns::turn_guns_and_radars(tanks);
    // Scans see the tanks after they have all moved.
    radar::scan(&mut tanks.all, &mut arcs, &physics, round.turn);
    orders::deliver_messages(&mut tanks.all);
    // Deaths are announced, survivors score, and the round may end.
    deaths::settle_deaths(tanks, &mut round);
    waves::retire_waves(&tanks.all, &waves, round.turn, &mut commands);
}
