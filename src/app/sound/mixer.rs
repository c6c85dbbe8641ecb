//! Mixes the sounds that are playing into stereo, and keeps a busy battle from becoming a din.

use std::f32::consts::FRAC_PI_4;

use super::synth::{SAMPLES_A_SECOND, Sound};

/// A sound is dropped if one of its kind began less than this many seconds ago.
const LEAST_GAP: f32 = 0.075;
/// Each sound makes the next ones of its kind quieter, and is forgotten in about this many seconds.
const MEMORY: f32 = 0.8;

/// A sound to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue {
    pub sound: Sound,
    /// From -1 at the left to 1 at the right.
    pub pan: f32,
    pub gain: f32,
    /// How fast it is played. Above 1 it is higher and shorter.
    pub pitch: f32,
}

/// The sounds that are playing.
pub struct Mixer {
    kinds: [Kind; Sound::ALL.len()],
    /// Each with the sample that it has got to, and its left and right gains.
    voices: Vec<(Cue, f32, [f32; 2])>,
}

struct Kind {
    samples: Vec<f32>,
    seconds_since: f32,
    /// About how many have begun lately.
    crowd: f32,
}

impl Default for Mixer {
    fn default() -> Self {
        let kind = |sound: Sound| Kind { samples: sound.samples(), seconds_since: f32::INFINITY, crowd: 0.0 };
        Self { kinds: Sound::ALL.map(kind), voices: Vec::new() }
    }
}

impl Mixer {
    pub fn play(&mut self, cue: Cue) {
        let kind = &mut self.kinds[cue.sound as usize];
        if kind.seconds_since < LEAST_GAP {
            return;
        }
        kind.crowd = 1.0 + kind.crowd * libm::expf(-kind.seconds_since / MEMORY);
        kind.seconds_since = 0.0;
        // Loudness adds up as the root of the number of sounds. Panning by a quarter circle keeps it the same too.
        let (right, left) = libm::sincosf(FRAC_PI_4 * (1.0 + cue.pan));
        self.voices.push((cue, 0.0, [left, right].map(|side| side * cue.gain / kind.crowd.sqrt())));
    }

    /// Fills `out` with the next samples, left and right in turn.
    pub fn mix(&mut self, out: &mut [f32]) {
        out.fill(0.0);
        self.voices.retain_mut(|(cue, position, gains)| {
            let samples = &self.kinds[cue.sound as usize].samples;
            out.chunks_exact_mut(2).all(|pair| {
                let Some(&[this, next]) = samples.get(*position as usize..).and_then(<[f32]>::first_chunk) else {
                    return false;
                };
                let sample = this + (next - this) * position.fract();
                pair.iter_mut().zip(*gains).for_each(|(side, gain)| *side += sample * gain);
                *position += cue.pitch;
                true
            })
        });
        // A loud moment is squeezed, and never clipped.
        out.iter_mut().for_each(|sample| *sample = libm::tanhf(*sample));
        let seconds = out.len() as f32 / 2.0 / SAMPLES_A_SECOND as f32;
        self.kinds.iter_mut().for_each(|kind| kind.seconds_since += seconds);
    }
}
