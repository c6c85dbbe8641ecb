//! A bot's processes as one group, which cannot outlive wavetank.

use std::io::{self, PipeReader};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus};

use super::EXIT_GRACE_TIME;
use crate::system::ProcessTree;

/// A bot's first process and all that it starts, which are ended together.
pub struct ProcessGroup {
    leader: Child,
    /// `None` once the group has been killed.
    tree: Option<ProcessTree>,
}

impl ProcessGroup {
    /// See [`ProcessTree::start`].
    pub fn start(
        command: &mut Command,
        output: PipeReader,
        leftovers: &[&Path],
        spawn: impl FnOnce(&mut Command) -> io::Result<Child>,
    ) -> io::Result<Self> {
        let (tree, leader) = ProcessTree::start(command, EXIT_GRACE_TIME, output, leftovers, spawn)?;
        Ok(Self { leader, tree: Some(tree) })
    }

    pub fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout)> {
        self.leader.stdin.take().zip(self.leader.stdout.take())
    }

    pub fn status(&mut self) -> Option<ExitStatus> {
        self.leader.try_wait().ok().flatten()
    }

    /// Asks the processes to exit. Returns false if the system has no way to ask, or if none is left.
    pub fn ask_to_end(&self) -> bool {
        self.tree.as_ref().is_some_and(ProcessTree::ask_to_end)
    }

    pub fn kill(&mut self) -> io::Result<ExitStatus> {
        self.tree = None;
        // On Windows this fails for a process that is already dying.
        let _ = self.leader.kill();
        self.leader.wait()
    }
}
