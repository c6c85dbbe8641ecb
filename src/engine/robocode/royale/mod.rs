//! Tank Royale's turn. [`add_steps`] is its rule book, top to bottom. Nothing in it is shuffled.

mod bullets;
mod deaths;
mod guns;
mod movement;
mod tanks;
#[cfg(test)]
mod tests;

use bevy::prelude::*;

use super::{orders, radar, waves};

pub fn add_steps(turn: &mut Schedule) {
    turn.add_systems(
        (
            orders::begin_turn,
            orders::take_orders,
            // A gun does one or the other, before anything moves.
            guns::fire_or_cool,
            // Each tank moves, then turns, and meets any wall. Only then do tanks meet each other.
            movement::drive_tanks,
            movement::collide_tanks,
            // Scans show energy from before this turn's hits.
            radar::scan,
            guns::mark_targets,
            orders::deliver_messages,
            // All hits are found before any is applied.
            bullets::fly_bullets,
            deaths::drain_idlers,
            // Until here, a tank with less than no energy can still be saved by a hit of its own.
            deaths::record_deaths,
            deaths::decide_round,
            waves::retire_waves,
        )
            .chain(),
    );
}
