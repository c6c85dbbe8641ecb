//! Classic Robocode's turn. [`add_steps`] lists its systems in the order in which they run.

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
            // Each tank in turn steers, drives, hits walls and tanks, and loses energy if the battle is inactive.
            movement::move_tanks,
            guns::turn_guns_and_radars,
            // Scans see the tanks after they have all moved.
            radar::scan,
            orders::deliver_messages,
            // Deaths are announced, survivors score, and the round may end.
            deaths::score_deaths,
            deaths::decide_round,
            waves::retire_waves,
        )
            .chain(),
    );
}
