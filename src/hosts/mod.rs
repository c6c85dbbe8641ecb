//! Brains that run users' own code.

mod data;
pub mod java;
pub mod launcher;
pub mod luau;
mod reports;
pub mod royale;
pub mod rust;

/// A program that takes this long over one turn has hung. No machine is so busy as to hold up a sound one for that long.
pub const USUAL_TURN_TIME: std::time::Duration = std::time::Duration::from_secs(10);
