//! Opens the default audio device, for two interleaved channels at 44,100 Hz.

/// Plays what `fill` writes, until the result is dropped. It is `None` if there is no device.
#[cfg(unix)]
pub fn play_audio(mut fill: impl FnMut(&mut [f32]) + Send + 'static) -> Option<impl Sized> {
    use maudio::audio::sample_rate::SampleRate;
    use maudio::backend::Backend;
    use maudio::context::ContextBuilder;
    use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

    // ALSA fills the terminal with complaints on a machine with no sound card. PipeWire answers as PulseAudio.
    let alsa = std::path::Path::new("/dev/snd").exists().then_some(Backend::Alsa);
    let backends = [Backend::CoreAudio, Backend::PulseAudio].into_iter().chain(alsa);
    let context = ContextBuilder::new().preferred_backends(backends).build().ok()?;
    let mut device = DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(2)
        .sample_rate(SampleRate::Sr44100)
        .with_callback(move |_, out| fill(out))
        .ok()?;
    device.device_start().ok().map(|()| device)
}

#[cfg(windows)]
pub fn play_audio(fill: impl FnMut(&mut [f32]) + Send + 'static) -> Option<impl Sized> {
    let format =
        tinyaudio::OutputDeviceParameters { sample_rate: 44_100, channels_count: 2, channel_sample_count: 2048 };
    tinyaudio::run_output_device(format, fill).ok()
}
