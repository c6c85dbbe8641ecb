//! Brains that run users' own code.

pub mod luau;
pub mod rust;
