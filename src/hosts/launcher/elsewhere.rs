//! A system on which no program can be confined.

use std::process::{Child, Command};
use std::sync::Arc;

use super::{Ledger, Policy, SpawnError};

pub fn spawn_confined(_: &mut Command, _: Policy, _: &Arc<Ledger>) -> Result<Child, SpawnError> {
    Err(SpawnError::CannotConfine("that takes Linux on x86-64 or ARM".into()))
}
