//! Classic Robocode's turn. [`add_steps`] is its rule book, top to bottom.

mod bullets;
mod deaths;
mod guns;
mod movement;
mod tanks;

use bevy::prelude::*;

pub use self::tanks::extra_energy;
use super::{orders, radar, waves};

pub fn add_steps(turn: &mut Schedule) {
    turn.add_systems(
        (
            // New orders replace what was left of the old ones.
            orders::begin_turn,
            orders::take_orders,
            // Bullets leave and fly before any tank moves or turns.
            guns::fire_guns,
            bullets::fly_bullets,
            guns::cool_guns,
            // One tank after another steers, drives, meets walls and tanks, and drains if all is idle.
            movement::move_tanks,
            guns::turn_guns_and_radars,
            // Everyone is seen as they now stand.
            radar::scan,
            orders::deliver_messages,
            // The dead are announced, the living are paid, and the round may be over.
            deaths::score_deaths,
            deaths::decide_round,
            waves::retire_waves,
        )
            .chain(),
    );
}
