//! Follows a command's processes through Linux's `/proc`, to say where their time and their memory go.

use std::collections::BTreeMap;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};
use std::{fs, io};

const INTERVAL: Duration = Duration::from_millis(100);
const TICKS_A_SECOND: f64 = 100.0;
const MEGABYTES_A_PAGE: f64 = 4096.0 / 1e6;

/// A process or a thread, as it was when it was last seen.
pub struct Task {
    pub name: String,
    /// Seconds of processor time, in the program's own code and in the kernel.
    pub user: f64,
    pub system: f64,
    megabytes: f64,
}

/// What a command and all that it started have used. A task's last moments can be missed.
#[derive(Default)]
pub struct Census {
    pub seconds: f64,
    pub processes: BTreeMap<String, Task>,
    /// By the ids of the process and of the thread.
    pub threads: BTreeMap<(String, String), Task>,
    /// The most that all the processes held at once.
    pub megabytes: f64,
}

impl Census {
    /// Runs a command until it ends, or until `is_enough`, when it is killed.
    pub fn of(command: &mut Command, mut is_enough: impl FnMut(&Self) -> bool) -> io::Result<Self> {
        let (start, mut census) = (Instant::now(), Self::default());
        let mut child = command.stdout(Stdio::null()).spawn()?;
        while !is_enough(&census) {
            census.megabytes = census.visit(&child.id().to_string()).max(census.megabytes);
            sleep(INTERVAL);
            census.seconds = start.elapsed().as_secs_f64();
            if let Some(status) = child.try_wait()? {
                return status.success().then_some(census).ok_or(io::Error::other(format!("{command:?}: {status}")));
            }
        }
        child.kill().and_then(|()| child.wait()).map(|_| census)
    }

    /// Notes a process and its descendants, and returns their memory.
    fn visit(&mut self, process: &str) -> f64 {
        let Some(task) = Task::read(&format!("/proc/{process}")) else { return 0.0 };
        let mut megabytes = task.megabytes;
        self.processes.insert(process.into(), task);
        for thread in fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten() {
            let (id, folder) = (thread.file_name().to_string_lossy().into_owned(), thread.path());
            self.threads.extend(Task::read(&folder.to_string_lossy()).map(|task| ((process.into(), id), task)));
            let children = fs::read_to_string(folder.join("children")).unwrap_or_default();
            megabytes += children.split_whitespace().map(|child| self.visit(child)).sum::<f64>();
        }
        megabytes
    }
}

impl Task {
    fn read(folder: &str) -> Option<Self> {
        let stat = fs::read_to_string(format!("{folder}/stat")).ok()?;
        let (name, rest) = stat.split_once('(')?.1.rsplit_once(") ")?;
        let field = |index| rest.split(' ').nth(index)?.parse::<f64>().ok();
        let [user, system] = [field(11)?, field(12)?].map(|ticks| ticks / TICKS_A_SECOND);
        Some(Self { name: name.into(), user, system, megabytes: field(21)? * MEGABYTES_A_PAGE })
    }
}
