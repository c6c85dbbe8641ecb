//! Confinement on Linux, with no special rights and no namespaces.
//!
//! Landlock decides which files a program can use. A seccomp filter stops each call that Landlock does not cover, or
//! that we want to record, until the [`SandboxSupervisor`] has answered it. A program can change a call's path or
//! address after the supervisor has read it, so the supervisor lets such a call go on only if Landlock checks it again.
//! The supervisor makes any other allowed call itself, on the program's behalf.

mod calls;
mod census;
mod files;
mod filter;
mod notify;
mod shared_memory;
mod sockets;
mod supervisor;
#[cfg(test)]
mod tests;

use std::process::{Child, Command};
use std::sync::{Arc, mpsc};
use std::{io, thread};

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    RulesetStatus, Scope, path_beneath_rules,
};
use rustix::thread::{CapabilitySet, CapabilitySets, gettid, set_capabilities};

use self::notify::SeccompListener;
use self::supervisor::SandboxSupervisor;
use super::{AccessLog, SandboxPolicy, SpawnError};

/// The newest Landlock version tested. An older kernel enforces what it can, and the supervisor covers the rest.
const LANDLOCK: ABI = ABI::V6;
const NO_LANDLOCK: &str = "its kernel has no Landlock";

pub fn check_can_confine() -> Result<(), &'static str> {
    let rules = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    rules.handle_access(AccessFs::from_all(ABI::V1)).map(drop).map_err(|_| NO_LANDLOCK)
}

/// Confines a new thread and starts the program from it, so that the program inherits the confinement.
pub fn spawn_confined(
    command: &mut Command,
    policy: SandboxPolicy,
    access_log: &Arc<AccessLog>,
) -> Result<Child, SpawnError> {
    let (policy, (hand_over, handed)) = (Arc::new(policy), mpsc::sync_channel(0));
    let supervisor = SandboxSupervisor::new(policy.clone(), access_log);
    let serve = move || handed.recv().map(|(listener, starter)| supervisor.serve(&listener, starter));
    thread::Builder::new().name("supervisor".into()).spawn(serve).map_err(SpawnError::Failed)?;
    let start = || {
        let listener = confine_this_thread(&policy).map_err(|error| SpawnError::CannotConfine(error.to_string()))?;
        let _ = hand_over.send((listener, gettid()));
        command.spawn().map_err(SpawnError::Failed)
    };
    thread::scope(|scope| {
        let starter = thread::Builder::new().spawn_scoped(scope, start).map_err(SpawnError::Failed)?;
        starter.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn confine_this_thread(policy: &SandboxPolicy) -> io::Result<SeccompListener> {
    if restrict_files(policy).map_err(io::Error::other)? == RulesetStatus::NotEnforced {
        return Err(io::Error::other(NO_LANDLOCK));
    }
    // Drop all capabilities, in case wavetank is running as root.
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    notify::keep_files_from_children();
    SeccompListener::install(&filter::program()).map_err(|error| io::Error::other(format!("seccomp: {error}")))
}

fn restrict_files(policy: &SandboxPolicy) -> Result<RulesetStatus, RulesetError> {
    let (read, all) = (AccessFs::from_read(LANDLOCK), AccessFs::from_all(LANDLOCK));
    // wavetank writes to the data folder too, so the bot must not make symbolic links or special files there.
    let plain = all & !(AccessFs::MakeSym | AccessFs::MakeFifo | AccessFs::MakeSock);
    let rules = Ruleset::default().handle_access(all)?.handle_access(AccessNet::from_all(LANDLOCK))?;
    let rules = (rules.scope(Scope::from_all(LANDLOCK))?.create()?)
        .add_rules(path_beneath_rules(policy.runtime.iter().chain(&policy.grants.read), read))?
        .add_rules(path_beneath_rules([&policy.data], plain))?
        .add_rules(path_beneath_rules([&*policy.scratch, "/dev/null".as_ref()], all))?;
    Ok(rules.restrict_self()?.ruleset)
}
