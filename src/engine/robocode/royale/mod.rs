//! Tank Royale's turn. [`add_steps`] lists its systems in the order in which they run. Nothing in it is shuffled.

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
            orders::take_orders,
            // A gun either fires or cools, before anything moves.
            guns::fire_or_cool,
            // Each tank moves, then turns, and stops at any wall. Only then do tanks collide with each other.
            movement::drive_tanks,
            movement::collide_tanks,
            // Scans show energy from before this turn's hits.
            radar::scan,
            guns::mark_targets,
            orders::deliver_messages,
            // All hits are found before any is applied.
            bullets::fly_bullets,
            deaths::drain_idlers,
            // Until here, a tank with negative energy can still be saved by the refund from its own bullet's hit.
            deaths::record_deaths,
            deaths::decide_round,
            waves::retire_waves,
        )
            .chain(),
    );
}
