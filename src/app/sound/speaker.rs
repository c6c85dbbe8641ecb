//! The thread that owns the audio device. With no device, cues are dropped.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use maudio::MaResult;
use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

use super::mixer::{Cue, Mixer};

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
        let device = open(mixer.clone());
        for cue in std::iter::successors(Some(first), |_| cues.recv_timeout(SILENCE).ok()).filter(|_| device.is_ok()) {
            mixer.lock().unwrap_or_else(PoisonError::into_inner).play(cue);
        }
    }
}

fn open(mixer: Arc<Mutex<Mixer>>) -> MaResult<Device<f32>> {
    // ALSA fills the terminal with complaints on a machine with no sound card. PipeWire answers as PulseAudio.
    let alsa = Path::new("/dev/snd").exists().then_some(Backend::Alsa);
    let backends = [Backend::Wasapi, Backend::CoreAudio, Backend::PulseAudio].into_iter().chain(alsa);
    let context = ContextBuilder::new().preferred_backends(backends).build()?;
    let mut device = DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(2)
        .sample_rate(SampleRate::Sr44100)
        .with_callback(move |_, out| mixer.lock().unwrap_or_else(PoisonError::into_inner).mix(out))?;
    device.device_start().map(|()| device)
}
