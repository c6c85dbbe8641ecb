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
    // Each system costs as much to run as a duel's tanks do to move, so steps that share their data share a system.
    let shooting = (
        // New orders replace what was left of the old ones.
        orders::take_orders,
        // Bullets leave before any tank moves or turns.
        guns::fire_and_cool_guns,
    );
    let moving = (
        bullets::fly_bullets,
        // Each tank in turn steers, drives, hits walls and tanks, and loses energy if the battle is inactive.
        movement::move_tanks,
        guns::turn_guns_and_radars,
        // Scans see the tanks after they have all moved.
        radar::scan,
        orders::deliver_messages,
        // Deaths are announced, survivors score, and the round may end.
        deaths::settle_deaths,
        waves::retire_waves,
    );
    // New bullets must be spawned before they fly. Spent ones can wait for the end of the turn.
    turn.add_systems((shooting.chain(), moving.chain_ignore_deferred()).chain());
}
