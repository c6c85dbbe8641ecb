//! Keeps the latest output of a bot's processes.

use std::collections::VecDeque;
use std::io::{self, PipeReader, Read};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

const KEPT_BYTES: usize = 16 << 10;

/// The last bytes that a bot's processes have written to their standard output and error.
pub struct ProcessOutput(Arc<(Mutex<Kept>, Condvar)>);

#[derive(Default)]
struct Kept {
    bytes: VecDeque<u8>,
    has_ended: bool,
}

impl ProcessOutput {
    /// Reads the pipe all the time, so that the program never blocks on it.
    pub(super) fn keep(mut pipe: PipeReader) -> io::Result<Self> {
        let output = Self(Arc::default());
        let keeper = Self(output.0.clone());
        thread::Builder::new().spawn(move || {
            let mut bytes = [0; KEPT_BYTES];
            while let Ok(count @ 1..) = pipe.read(&mut bytes) {
                let kept = &mut keeper.kept().bytes;
                kept.extend(&bytes[..count]);
                kept.drain(..kept.len().saturating_sub(KEPT_BYTES));
            }
            keeper.kept().has_ended = true;
            keeper.0.1.notify_all();
        })?;
        Ok(output)
    }

    /// Returns and clears the output since the last call.
    pub fn take(&self) -> String {
        String::from_utf8_lossy(&Vec::from(std::mem::take(&mut self.kept().bytes))).into()
    }

    /// Returns the same output as `take`, without clearing it.
    pub fn peek(&self) -> String {
        String::from_utf8_lossy(self.kept().bytes.make_contiguous()).into()
    }

    /// Waits for every process of the program to end, and returns whether they all did in time.
    pub fn wait_for_end(&self, timeout: Duration) -> bool {
        let waited = self.0.1.wait_timeout_while(self.kept(), timeout, |kept| !kept.has_ended);
        waited.unwrap_or_else(PoisonError::into_inner).0.has_ended
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
