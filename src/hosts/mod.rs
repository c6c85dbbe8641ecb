//! Brains that run users' own code.

pub mod java;
pub mod luau;
mod process;
mod reports;
pub mod royale;
pub mod rust;
