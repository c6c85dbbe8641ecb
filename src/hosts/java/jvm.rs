//! A robot's JVM, which answers requests over its pipes, and is killed when it stops doing so or is dropped.

use std::collections::BTreeMap;
use std::io::{self, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout, ExitStatus};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::Duration;

use byteorder::{BigEndian, ReadBytesExt};
use itertools::Itertools;

use super::JavaError;
use crate::hosts::launcher::{BotProcess, LaunchCommand};
use crate::hosts::reports::{MAX_LINE_CHARS, printable};

/// Time is counted in ticks and not by the clock, so that a suspended machine loses no turn.
const TICK: Duration = Duration::from_millis(100);
const MAX_MESSAGE_BYTES: u32 = 64 << 20;
/// How much of the end of the JVM's standard error is quoted when it fails.
const LAST_WORDS_CHARS: usize = 600;

/// A running JVM with one robot in it, and the pipes to it.
pub struct RunningJvm {
    guarded: Arc<Guarded>,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

struct Guarded {
    program: Mutex<BotProcess>,
    /// How many ticks we have been blocked on the JVM, counted from 1, or 0 while we are not.
    waited: AtomicU32,
}

impl RunningJvm {
    /// `timeout` is how long an answer may take, if there is any limit.
    pub fn start(launch: LaunchCommand, timeout: Option<Duration>) -> io::Result<Self> {
        let mut program = launch.start()?;
        let (input, output) = program.pipes.take().expect("it is launched with pipes");
        let guarded = Arc::new(Guarded { program: Mutex::new(program), waited: AtomicU32::new(0) });
        let jvm = Self { guarded, input, output: BufReader::new(output) };
        if let Some(timeout) = timeout {
            let guarded = Arc::downgrade(&jvm.guarded);
            thread::Builder::new().spawn(move || guard(&guarded, timeout))?;
        }
        Ok(jvm)
    }

    /// Starts a JVM that listens for a debugger on `port`, with no timeout. Any earlier JVM on that port is killed.
    pub fn start_on(port: u16, launch: LaunchCommand) -> io::Result<Self> {
        static LISTENERS: Mutex<BTreeMap<u16, Weak<Guarded>>> = Mutex::new(BTreeMap::new());
        let mut listeners = LISTENERS.lock().unwrap_or_else(PoisonError::into_inner);
        let _ = listeners.get(&port).and_then(Weak::upgrade).map(|earlier| earlier.end());
        Self::start(launch, None).inspect(|jvm| drop(listeners.insert(port, Arc::downgrade(&jvm.guarded))))
    }

    /// Sends a message's length and then its bytes. A failure shows at the next [`Self::receive`].
    pub fn send(&mut self, message: &[u8]) {
        self.guarded.waited.store(1, Ordering::Relaxed);
        let _ = self.input.write_all(&[&(message.len() as u32).to_be_bytes(), message].concat());
        self.guarded.waited.store(0, Ordering::Relaxed);
    }

    /// The next message, or why there will be no more.
    pub fn receive(&mut self) -> Result<Vec<u8>, JavaError> {
        self.guarded.waited.store(1, Ordering::Relaxed);
        let message = self.read();
        self.guarded.waited.store(0, Ordering::Relaxed);
        message.map_err(|error| self.give_up(&error))
    }

    pub fn empty_temporary_folder(&self) -> io::Result<()> {
        self.guarded.program().empty_temporary_folder()
    }

    fn read(&mut self) -> io::Result<Vec<u8>> {
        let length = self.output.read_u32::<BigEndian>()?;
        if length > MAX_MESSAGE_BYTES {
            return Err(io::Error::other("it wrote rubbish to its standard output"));
        }
        let mut message = vec![0; length as usize];
        self.output.read_exact(&mut message).map(|()| message)
    }

    fn give_up(&mut self, error: &io::Error) -> JavaError {
        let status = self.guarded.end().map(|status| status.to_string()).unwrap_or_default();
        let program = self.guarded.program();
        program.output.wait_for_end(TICK);
        let last_words: String = program.output.take().chars().tail(LAST_WORDS_CHARS).collect();
        let cause = if error.kind() == io::ErrorKind::UnexpectedEof { status } else { error.to_string() };
        let lines = last_words.trim_end().lines().map(|line| format!("\n{}", printable(line, MAX_LINE_CHARS)));
        JavaError::Ended { cause, last_words: lines.collect() }
    }
}

/// Kills the JVM at once. A robot can tidy up only in its event handlers, which have already run.
impl Drop for RunningJvm {
    fn drop(&mut self) {
        let _ = self.guarded.end();
    }
}

impl Guarded {
    fn program(&self) -> MutexGuard<'_, BotProcess> {
        self.program.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn end(&self) -> io::Result<ExitStatus> {
        self.program().kill()
    }
}

fn guard(guarded: &Weak<Guarded>, timeout: Duration) {
    while let Some(guarded) = guarded.upgrade() {
        let count = |ticks| (ticks > 0).then_some(ticks + 1);
        let waited = guarded.waited.fetch_update(Ordering::Relaxed, Ordering::Relaxed, count);
        if waited.is_ok_and(|ticks| TICK * ticks > timeout) {
            let _ = guarded.end();
        }
        // If this thread held the process while it slept, wavetank could exit before the process was tidied up.
        drop(guarded);
        thread::sleep(TICK);
    }
}
