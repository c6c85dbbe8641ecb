//! A child process that answers requests over its pipes, and is killed when it stops doing so or is dropped.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::Duration;

use byteorder::{BigEndian, ReadBytesExt};

/// Time is counted in ticks and not by the clock, so that a suspended machine loses no turn.
const TICK: Duration = Duration::from_millis(100);
const MAX_MESSAGE_BYTES: u32 = 64 << 20;
/// This much of the end of its standard error is quoted.
const LAST_WORDS_BYTES: u64 = 600;

pub struct Process {
    guarded: Arc<Guarded>,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    errors: File,
}

struct Guarded {
    child: Mutex<Child>,
    /// The ticks for which an answer has been awaited, from 1, or 0 while none is.
    waited: AtomicU32,
}

impl Process {
    /// `patience` is how long an answer may take, if there is any limit.
    pub fn spawn(command: &mut Command, patience: Option<Duration>) -> io::Result<Self> {
        let errors = tempfile::tempfile()?;
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors.try_clone()?).spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let guarded = Arc::new(Guarded { child: Mutex::new(child), waited: AtomicU32::new(0) });
        let process = Self { guarded, input, output: BufReader::new(output), errors };
        if let Some(patience) = patience {
            let guarded = Arc::downgrade(&process.guarded);
            thread::Builder::new().spawn(move || guard(&guarded, patience))?;
        }
        Ok(process)
    }

    /// For a process that listens on a port, and may be awaited without limit. It ends the one that had that before.
    pub fn spawn_on(port: u16, command: &mut Command) -> io::Result<Self> {
        static LISTENERS: Mutex<BTreeMap<u16, Weak<Guarded>>> = Mutex::new(BTreeMap::new());
        let mut listeners = LISTENERS.lock().unwrap_or_else(PoisonError::into_inner);
        let _ = listeners.get(&port).and_then(Weak::upgrade).map(|earlier| earlier.end());
        Self::spawn(command, None).inspect(|process| drop(listeners.insert(port, Arc::downgrade(&process.guarded))))
    }

    /// A message is its length and then its bytes. A failure shows at the next [`Self::receive`].
    pub fn send(&mut self, message: &[u8]) {
        self.guarded.waited.store(1, Ordering::Relaxed);
        let _ = self.input.write_all(&[&(message.len() as u32).to_be_bytes(), message].concat());
        self.guarded.waited.store(0, Ordering::Relaxed);
    }

    /// The next message, or why there will be no more.
    pub fn receive(&mut self) -> Result<Vec<u8>, String> {
        self.guarded.waited.store(1, Ordering::Relaxed);
        let message = self.read();
        self.guarded.waited.store(0, Ordering::Relaxed);
        message.map_err(|error| self.post_mortem(&error))
    }

    fn read(&mut self) -> io::Result<Vec<u8>> {
        let length = self.output.read_u32::<BigEndian>()?;
        if length > MAX_MESSAGE_BYTES {
            return Err(io::Error::other("it wrote rubbish to its standard output"));
        }
        let mut message = vec![0; length as usize];
        self.output.read_exact(&mut message).map(|()| message)
    }

    fn post_mortem(&mut self, error: &io::Error) -> String {
        let status = self.guarded.end().map(|status| status.to_string()).unwrap_or_default();
        let mut last_words = Vec::new();
        let start = self.errors.metadata().map_or(0, |file| file.len().saturating_sub(LAST_WORDS_BYTES));
        let _ = self.errors.seek(SeekFrom::Start(start)).and_then(|_| self.errors.read_to_end(&mut last_words));
        let cause = if error.kind() == io::ErrorKind::UnexpectedEof { status } else { error.to_string() };
        format!("its process has ended ({cause})\n{}", String::from_utf8_lossy(&last_words)).trim().into()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.guarded.end();
    }
}

impl Guarded {
    fn child(&self) -> MutexGuard<'_, Child> {
        self.child.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn end(&self) -> io::Result<std::process::ExitStatus> {
        let mut child = self.child();
        child.kill().and_then(|()| child.wait())
    }
}

fn guard(guarded: &Weak<Guarded>, patience: Duration) {
    while let Some(guarded) = guarded.upgrade() {
        let count = |ticks| (ticks > 0).then_some(ticks + 1);
        let waited = guarded.waited.fetch_update(Ordering::Relaxed, Ordering::Relaxed, count);
        if waited.is_ok_and(|ticks| TICK * ticks > patience) {
            let _ = guarded.end();
        }
        thread::sleep(TICK);
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_process_ends_the_one_that_had_its_port() {
        let [mut first, mut second] = [(); 2].map(|()| Process::spawn_on(1, &mut Command::new("cat")).unwrap());
        [&mut first, &mut second].into_iter().for_each(|process| process.send(b"hello"));
        assert!(first.receive().is_err() && second.receive().unwrap() == b"hello");
    }
}
