//! Jrobots' tick. [`add_steps`] lists its systems in the order in which they run.

mod engine;
mod missiles;
mod placement;
mod robots;
#[cfg(test)]
mod tests;
mod verdict;

use bevy::prelude::*;

pub use self::engine::JrobotsEngine;
pub use self::placement::place_robots;

fn add_steps(tick: &mut Schedule) {
    tick.add_systems(
        (
            // The robots' calls have already acted. At the time limit nothing more happens.
            verdict::advance_clock,
            (
                missiles::launch,
                // Each blast uses the robots' positions at the exact instant of the explosion, within the tick.
                missiles::explode,
                robots::drive,
                robots::record_deaths,
            )
                .chain()
                .run_if(verdict::in_time),
            verdict::decide_match,
        )
            .chain(),
    );
}
