//! The simulation: a Bevy `World` of its own, advanced one turn at a time. A rule set is a folder of systems.
//!
//! It knows nothing of who decides what the tanks do.

mod change;
mod components;
pub mod jrobots;
mod resources;
mod robocode;
mod world;

pub use self::change::{ForcedShot, TankChange, counted_from_1};
#[cfg(test)]
pub use self::robocode::tests;
pub use self::robocode::{RequestedStartPose, RobocodeEngine, StartPosition, place_tanks};
pub use self::world::BattleWorld;
use crate::rules::TankKind;

/// A tank's side, whether it is that side's leader, and what kind of tank it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct TankSideAndKind {
    pub side: usize,
    pub leader: bool,
    pub build: TankKind,
}
