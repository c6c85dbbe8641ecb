//! The fallback for systems on which a bot cannot be confined.

use std::process::{Child, Command};
use std::sync::Arc;

use super::{AccessLog, SandboxPolicy, SpawnError};

const WHY_NOT: &str = "that takes Linux on x86-64 or ARM";

pub fn check_can_confine() -> Result<(), &'static str> {
    Err(WHY_NOT)
}

pub fn spawn_confined(_: &mut Command, _: SandboxPolicy, _: &Arc<AccessLog>) -> Result<Child, SpawnError> {
    Err(SpawnError::CannotConfine(WHY_NOT.into()))
}
