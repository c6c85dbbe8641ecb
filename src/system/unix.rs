//! Processes and links on Linux and macOS.

use std::ffi::{OsStr, OsString};
use std::io::{self, PipeReader, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use directories::UserDirs;
use rustix::process::{Pid, Signal, kill_process_group};

/// A script that reads the group's id, waits for its input to close when wavetank ends, and then kills the group.
const WATCH: &str = r#"tenths=$1; shift
    if read -r group; then
        read -r _; kill -s TERM -- "-$group"
        while [ $((tenths -= 1)) -ge 0 ] && kill -s 0 -- "-$group"; do sleep 0.1; done
        kill -s KILL -- "-$group"
    fi
    rm -rf -- "$@""#;

/// The program's name and arguments.
pub fn arguments() -> Vec<OsString> {
    env::args_os().collect()
}

/// The way to start any other program.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    Command::new(program)
}

/// The Finder starts an app in the root folder, where no bot can be saved, so that becomes `~/Documents/wavetank`.
pub fn prepare_for_window() {
    if cfg!(target_os = "macos")
        && env::current_dir().is_ok_and(|folder| folder == Path::new("/"))
        && let Some(folder) = UserDirs::new().and_then(|user| Some(user.document_dir()?.join("wavetank")))
    {
        let _ = fs::create_dir_all(&folder).and_then(|()| env::set_current_dir(folder));
    }
}

/// Makes a symbolic link.
pub fn link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// A process and all that it starts, as a process group. Dropping this kills them, and so does wavetank's death.
pub struct ProcessTree {
    group: Option<Pid>,
    /// A small shell that runs `WATCH`, outside the group and its sandbox.
    watchdog: Child,
}

impl ProcessTree {
    /// If wavetank dies first, the processes get `grace` to exit, with `output` kept open, and the `leftovers` are removed.
    pub fn start(
        command: &mut Command,
        grace: Duration,
        output: PipeReader,
        leftovers: &[&Path],
        spawn: impl FnOnce(&mut Command) -> io::Result<Child>,
    ) -> io::Result<(Self, Child)> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", WATCH, "sh", &(grace.as_millis() / 100).to_string()]).args(leftovers);
        let watchdog = shell.process_group(0).stdin(Stdio::piped()).stdout(output).stderr(Stdio::null()).spawn()?;
        let mut tree = Self { group: None, watchdog };
        let leader = spawn(command.process_group(0))?;
        tree.group = Some(Pid::from_child(&leader));
        tree.watchdog.stdin.iter_mut().for_each(|input| drop(writeln!(input, "{}", leader.id())));
        Ok((tree, leader))
    }

    /// Asks the processes to exit. Returns false if none is left.
    pub fn ask_to_end(&self) -> bool {
        self.signal(Signal::TERM)
    }

    fn signal(&self, signal: Signal) -> bool {
        self.group.is_some_and(|group| kill_process_group(group, signal).is_ok())
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
        let _ = self.watchdog.kill().and_then(|()| self.watchdog.wait());
    }
}
