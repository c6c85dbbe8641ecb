//! Brains that run users' own code.

mod data;
pub mod java;
pub mod launcher;
pub mod luau;
mod properties;
mod reports;
pub mod royale;
pub mod rust;

/// A program that takes this long over one turn has hung. No machine is busy enough to cause that.
pub const USUAL_TURN_TIME: std::time::Duration = std::time::Duration::from_secs(10);

/// Of all that decides how a program plays. It is the same on every machine.
fn digest_of(facts: impl std::fmt::Debug) -> u64 {
    xxhash_rust::xxh3::xxh3_64(format!("{facts:?}").as_bytes())
}
