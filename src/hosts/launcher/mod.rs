//! The one way in which a Java robot or a Tank Royale bot is started. `docs/confinement.md` is its manual.
//!
//! A bot is confined unless the user trusts it. On a system that cannot confine it, it runs only if it is trusted.

// Much of this module is used only on systems that can confine a bot.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

mod access_log;
mod grants;
mod group;
mod output;
mod quota;
mod runtime;
mod trust;

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#[path = "linux/mod.rs"]
mod sandbox;
#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
#[path = "elsewhere.rs"]
mod sandbox;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, ChildStdout, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use tempfile::TempDir;

pub use self::access_log::AccessLog;
use self::grants::SandboxPolicy;
pub use self::grants::{ResourceLimits, SandboxPermissions};
use self::group::ProcessGroup;
pub use self::output::ProcessOutput;
use self::quota::DataQuota;
pub use self::sandbox::check_can_confine;
pub use self::trust::{TrustStatus, TrustedPaths, UntrustedBot};
use super::data::BotDataFolder;
use crate::files::{self, tree};
use crate::system;

/// How long a program has to end by itself once it has been asked to.
const EXIT_GRACE_TIME: Duration = Duration::from_secs(2);

/// A program that is about to be started.
pub struct LaunchCommand<'a> {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    /// Environment variables to set. One with no value is removed from the environment.
    pub variables: Vec<(&'static str, Option<String>)>,
    /// The bot's data folder, which is also its working folder.
    pub data: &'a BotDataFolder,
    pub trust_status: &'a TrustStatus,
    /// What the bot may do if it is confined.
    pub grants: SandboxPermissions,
    pub access_log: &'a Arc<AccessLog>,
    /// Whether standard input and output are pipes to us. If not, standard output is collected with standard error.
    pub is_piped: bool,
    /// The bot's private temporary folder. The caller makes it, so that the arguments can name it.
    pub scratch: TempDir,
}

/// A running bot. All of its processes end when this is dropped, or when wavetank exits or is killed.
pub struct BotProcess {
    pub pipes: Option<(ChildStdin, ChildStdout)>,
    pub output: ProcessOutput,
    group: ProcessGroup,
    /// `None` if the bot is trusted.
    quota: Option<DataQuota>,
    scratch: TempDir,
}

enum SpawnError {
    /// The system lacks something that confinement needs.
    CannotConfine(String),
    Failed(io::Error),
}

impl LaunchCommand<'_> {
    pub fn start(self) -> io::Result<BotProcess> {
        let Self { program, arguments, variables, data, trust_status, grants, access_log, is_piped, scratch } = self;
        let named = |cause: &str| format!("`{}` {cause}", program.display());
        let found = which::which(&program).map_err(|_| named("is not installed, or cannot be run"));
        let found = found.map_err(|why| io::Error::new(io::ErrorKind::NotFound, why)).and_then(std::path::absolute)?;
        let mut command = system::command(&found);
        if !trust_status.is_trusted {
            let home = grants.home.as_deref().unwrap_or(scratch.path());
            runtime::prepare_home(home)?;
            command.env_clear().envs(runtime::environment(home, scratch.path()));
        }
        for (name, value) in variables {
            match value.filter(|value| !value.is_empty()) {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let (reader, writer) = io::pipe()?;
        let (input, output) =
            if is_piped { (Stdio::piped(), Stdio::piped()) } else { (Stdio::null(), writer.try_clone()?.into()) };
        command.args(arguments).current_dir(&data.path).stdin(input).stdout(output).stderr(writer);

        let quota = (!trust_status.is_trusted).then(|| DataQuota::new(&data.path, grants.limits.quota_bytes));
        let leftovers: Vec<&Path> = [scratch.path()].into_iter().chain(data.scratch()).collect();
        let mut group = ProcessGroup::start(&mut command, reader.try_clone()?, &leftovers, |command| {
            if trust_status.is_trusted {
                access_log.lose_track();
                return command.spawn();
            }
            runtime::note_in(access_log);
            let policy = SandboxPolicy::new(grants, &found, data, files::place(scratch.path()));
            sandbox::spawn_confined(command, policy, access_log).map_err(|error| match error {
                SpawnError::Failed(error) => error,
                SpawnError::CannotConfine(why) => io::Error::other(trust_status.refusal(why)),
            })
        })?;
        drop(command);
        Ok(BotProcess { pipes: group.take_pipes(), output: ProcessOutput::keep(reader)?, group, quota, scratch })
    }
}

impl BotProcess {
    /// The exit status of the bot's first process, if it has ended.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.group.status()
    }

    /// Makes the bot's temporary folder as it was at the start.
    pub fn empty_temporary_folder(&self) -> io::Result<()> {
        tree::empty(self.scratch.path())?;
        self.quota.as_ref().map_or(Ok(()), |_| runtime::prepare_home(self.scratch.path()))
    }

    /// Kills all of the bot's processes at once, and returns the exit status of the first.
    pub fn kill(&mut self) -> io::Result<ExitStatus> {
        let status = self.group.kill();
        self.quota.iter().for_each(DataQuota::cut_back);
        status
    }
}

/// Asks the processes to exit before killing them, so that they can tidy up.
impl Drop for BotProcess {
    fn drop(&mut self) {
        if self.group.ask_to_end() {
            self.output.wait_for_end(EXIT_GRACE_TIME);
        }
        let _ = self.kill();
        // Windows cannot remove a folder that a dying process still works in.
        self.output.wait_for_end(EXIT_GRACE_TIME);
    }
}
