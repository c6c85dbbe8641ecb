//! Brains that run users' own code.

mod data;
pub mod java;
pub mod launcher;
pub mod luau;
mod properties;
mod reports;
pub mod royale;
pub mod rust;

/// The default time limit for a turn. A bot that takes this long has hung, however busy the machine is.
pub const USUAL_TURN_TIME: std::time::Duration = std::time::Duration::from_secs(10);

/// Hashes the facts that decide how a bot plays. The hash is the same on every machine.
fn digest_of(facts: impl std::fmt::Debug) -> u64 {
    xxhash_rust::xxh3::xxh3_64(format!("{facts:?}").as_bytes())
}
