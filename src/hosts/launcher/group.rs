//! A bot's processes as one group, which cannot outlive wavetank.

use std::io::{self, PipeReader};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus};

/// A bot's first process and all that it starts, which are ended together.
pub struct ProcessGroup {
    leader: Child,
    /// `None` once the group has been killed.
    guard: Option<system::CleanupProcess>,
}

impl ProcessGroup {
    /// If wavetank dies first, a watchdog keeps `output` open while the bot exits, and then removes the `leftovers`.
    pub fn start(
        command: &mut Command,
        output: PipeReader,
        leftovers: &[&Path],
        spawn: impl FnOnce(&mut Command) -> io::Result<Child>,
    ) -> io::Result<Self> {
        let mut guard = system::CleanupProcess::spawn_beside(command, output, leftovers)?;
        let leader = spawn(command)?;
        guard.watch(&leader);
        Ok(Self { leader, guard: Some(guard) })
    }

    pub fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout)> {
        self.leader.stdin.take().zip(self.leader.stdout.take())
    }

    pub fn status(&mut self) -> Option<ExitStatus> {
        self.leader.try_wait().ok().flatten()
    }

    /// Asks the processes to exit. Returns false if the system has no way to ask, or if none is left.
    pub fn ask_to_end(&mut self) -> bool {
        self.guard.is_some() && system::ask_to_end(&self.leader)
    }

    pub fn kill(&mut self) -> io::Result<ExitStatus> {
        self.guard.take().inspect(|_| system::kill(&self.leader));
        self.leader.kill().and_then(|()| self.leader.wait())
    }
}

#[cfg(unix)]
mod system {
    use std::io::Write;
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process_group};

    use super::super::EXIT_GRACE_TIME;
    use super::*;

    /// A script that reads the group's id, waits for its input to close when wavetank ends, and then kills the group.
    const WATCH: &str = r#"tenths=$1; shift
        if read -r group; then
            read -r _; kill -s TERM -- "-$group"
            while [ $((tenths -= 1)) -ge 0 ] && kill -s 0 -- "-$group"; do sleep 0.1; done
            kill -s KILL -- "-$group"
        fi
        rm -rf -- "$@""#;

    /// A small shell that runs `WATCH`, outside the bot's process group and sandbox.
    pub struct CleanupProcess(Child);

    impl CleanupProcess {
        pub fn spawn_beside(program: &mut Command, output: PipeReader, leftovers: &[&Path]) -> io::Result<Self> {
            program.process_group(0);
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", WATCH, "sh", &(EXIT_GRACE_TIME.as_millis() / 100).to_string()]).args(leftovers);
            shell.process_group(0).stdin(Stdio::piped()).stdout(output).stderr(Stdio::null()).spawn().map(Self)
        }

        pub fn watch(&mut self, leader: &Child) {
            self.0.stdin.iter_mut().for_each(|input| drop(writeln!(input, "{}", leader.id())));
        }
    }

    impl Drop for CleanupProcess {
        fn drop(&mut self) {
            let _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }

    pub fn ask_to_end(leader: &Child) -> bool {
        kill_process_group(Pid::from_child(leader), Signal::TERM).is_ok()
    }

    pub fn kill(leader: &Child) {
        let _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
    }
}

#[cfg(windows)]
mod system {
    use super::*;

    /// Child processes inherit wavetank's job object, and Windows ends them all when wavetank's handle to it closes.
    pub struct CleanupProcess;

    impl CleanupProcess {
        pub fn spawn_beside(_: &mut Command, _: PipeReader, _: &[&Path]) -> io::Result<Self> {
            static JOINED: std::sync::Once = std::sync::Once::new();
            JOINED.call_once(|| {
                let mut limits = win32job::ExtendedLimitInfo::new();
                let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close());
                let _ = job.and_then(|job| job.assign_current_process().map(|()| job.into_handle()));
            });
            Ok(Self)
        }

        pub fn watch(&mut self, _: &Child) {}
    }

    pub fn ask_to_end(_: &Child) -> bool {
        false
    }

    pub fn kill(leader: &Child) {
        let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &leader.id().to_string()]).output();
    }
}
