//! A bot's processes, which all end when this is dropped or when wavetank does, however it does.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, PipeReader, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::{Folder, Lobby, Team};

/// This much of the end of its output is kept.
const KEPT_BYTES: usize = 16 << 10;
/// Runs its arguments beside a watchman, who kills the whole process group when our end of the input closes.
#[cfg(unix)]
const WATCHED: &str = r#"exec 3<&0 </dev/null; (read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-"#;

pub struct Program {
    child: Child,
    output: Arc<Mutex<VecDeque<u8>>>,
}

impl Program {
    /// `team` comes with a number that no other team of the battle has.
    pub fn start(folder: &Folder, team: Option<(usize, &Team)>, lobby: &Lobby) -> io::Result<Self> {
        let mut command = supervised(&folder.command().ok_or(io::Error::other("its start file has gone"))?);
        for (name, value) in folder.environment(team) {
            match value.filter(|value| !value.is_empty()) {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        // Some clients would send even a loopback address to a proxy.
        let exempt = std::env::var("no_proxy").map_or("127.0.0.1".into(), |others| others + ",127.0.0.1");
        command.env("SERVER_URL", lobby.url()).env("SERVER_SECRET", lobby.secret().unwrap_or_default());
        command.env("no_proxy", exempt).env("PYTHONUNBUFFERED", "1");

        let (reader, writer) = io::pipe()?;
        command.current_dir(&folder.path).stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
        let program = Self { child: command.spawn()?, output: Arc::default() };
        let output = program.output.clone();
        thread::Builder::new().spawn(move || keep_the_end(reader, &output))?;
        Ok(program)
    }

    /// A start script that succeeds may have left the bot running, so only a failure counts.
    pub fn failure(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten().filter(|status| !status.success())
    }

    /// The end of what it has written to its real streams since this was last asked.
    pub fn take_output(&self) -> String {
        String::from_utf8_lossy(&Vec::from(std::mem::take(&mut *lock(&self.output)))).into()
    }

    /// The same, but it is still there to be taken.
    pub fn peek_output(&self) -> String {
        String::from_utf8_lossy(lock(&self.output).make_contiguous()).into()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        #[cfg(windows)]
        let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &self.child.id().to_string()]).output();
        // Waiting closes its input.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[cfg(unix)]
fn supervised(words: &[OsString]) -> Command {
    let mut command = Command::new("/bin/sh");
    std::os::unix::process::CommandExt::process_group(&mut command, 0).args(["-c", WATCHED, "sh"]).args(words);
    command
}

#[cfg(windows)]
fn supervised(words: &[OsString]) -> Command {
    // Children inherit the job, and Windows ends them all when its handle closes with this process.
    static JOINED: std::sync::Once = std::sync::Once::new();
    JOINED.call_once(|| {
        let job = win32job::Job::create_with_limit_info(win32job::ExtendedLimitInfo::new().limit_kill_on_job_close());
        let _ = job.and_then(|job| job.assign_current_process().map(|()| job.into_handle()));
    });
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

fn lock(output: &Mutex<VecDeque<u8>>) -> MutexGuard<'_, VecDeque<u8>> {
    output.lock().unwrap_or_else(PoisonError::into_inner)
}

fn keep_the_end(mut pipe: PipeReader, output: &Mutex<VecDeque<u8>>) {
    let mut bytes = [0; KEPT_BYTES];
    while let Ok(count @ 1..) = pipe.read(&mut bytes) {
        let mut output = lock(output);
        output.extend(&bytes[..count]);
        let excess = output.len().saturating_sub(KEPT_BYTES);
        output.drain(..excess);
    }
}
