//! The simulation: a Bevy `World` of its own, advanced one turn at a time. A rule set is a folder of systems.
//!
//! It knows nothing of who decides what the tanks do.

mod components;
pub mod jrobots;
mod resources;
mod robocode;
mod stage;

#[cfg(test)]
pub use self::robocode::tests;
pub use self::robocode::{Engine, Start, Wish, place_tanks};
pub use self::stage::Stage;
use crate::rules::Build;

/// A tank's part in a round.
#[derive(Clone, Copy, Debug, Default)]
pub struct Role {
    pub side: usize,
    pub leader: bool,
    pub build: Build,
}
