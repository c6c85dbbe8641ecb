//! The thread that owns the audio device. With no device, cues are dropped.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use super::mixer::{Cue, Mixer};
use crate::system;

/// The device is let go after this much silence, so that a paused window uses no processor time.
const SILENCE: Duration = Duration::from_secs(10);

/// Starts the thread, which ends when the sender is dropped.
pub fn start() -> Sender<Cue> {
    let (sender, cues) = mpsc::channel();
    thread::spawn(move || serve(&cues));
    sender
}

fn serve(cues: &Receiver<Cue>) {
    let mixer = Arc::new(Mutex::new(Mixer::default()));
    while let Ok(first) = cues.recv() {
        // A device that cannot be opened is tried again after the next silence, in case one has been plugged in.
        let shared = mixer.clone();
        let device = system::play_audio(move |out| shared.lock().unwrap_or_else(PoisonError::into_inner).mix(out));
        for cue in std::iter::successors(Some(first), |_| cues.recv_timeout(SILENCE).ok()).filter(|_| device.is_some())
        {
            mixer.lock().unwrap_or_else(PoisonError::into_inner).play(cue);
        }
    }
}
