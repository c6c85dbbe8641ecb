//! Tank Royale's turn. [`add_steps`] lists its systems in the order in which they run. Nothing in it is shuffled.

mod bullets;
mod deaths;
mod guns;
mod movement;
mod tanks;
#[cfg(test)]
mod tests;

use bevy::prelude::*;

use super::components::*;
use super::parts::AllTanks;
use super::resources::*;
use super::{orders, radar, waves};
use crate::engine::resources::*;

pub fn add_steps(turn: &mut Schedule) {
    turn.add_systems(
        (
            take_orders,
            // A gun either fires or cools, before anything moves.
            guns::fire_or_cool,
            // Each tank moves, then turns, and stops at any wall. Only then do tanks collide with each other.
            movement::drive_tanks,
            movement::collide_tanks,
            // Scans show energy from before this turn's hits.
            scan,
            guns::mark_targets,
            deliver_messages,
            // All hits are found before any is applied.
            bullets::fly_bullets,
            deaths::drain_idlers,
            // Until here, a tank with negative energy can still be saved by the refund from its own bullet's hit.
            deaths::record_deaths,
            deaths::decide_round,
            retire_waves,
        )
            .chain(),
    );
}

fn take_orders(mut tanks: AllTanks, mut round: ResMut<RoundState>, mut incidents: ResMut<TurnEventLog>) {
    orders::take_orders(&mut tanks.by_id(), &mut round, &mut incidents);
}

fn scan(mut tanks: AllTanks, mut arcs: Query<&mut RadarArc>, physics: Res<BattlePhysics>, round: Res<RoundState>) {
    radar::scan(&mut tanks.by_id(), &mut arcs, &physics, round.turn);
}

fn deliver_messages(mut tanks: AllTanks) {
    orders::deliver_messages(&mut tanks.by_id());
}

fn retire_waves(
    mut tanks: AllTanks,
    waves: Query<(Entity, &TrueWave)>,
    round: Res<RoundState>,
    mut commands: Commands,
) {
    waves::retire_waves(&tanks.by_id(), &waves, round.turn, &mut commands);
}
