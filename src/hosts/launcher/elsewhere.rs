//! The fallback for systems on which a bot cannot be confined.

use std::process::{Child, Command};
use std::sync::Arc;

use super::{AccessLog, SandboxPolicy, SpawnError};

pub fn spawn_confined(_: &mut Command, _: SandboxPolicy, _: &Arc<AccessLog>) -> Result<Child, SpawnError> {
    Err(SpawnError::CannotConfine("that takes Linux on x86-64 or ARM".into()))
}
