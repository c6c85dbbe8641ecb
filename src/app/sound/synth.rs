//! The sounds themselves, which are computed and not recorded.

use std::f32::consts::TAU;

use rand::RngExt;

use crate::rng::RngStreamId;

pub const SAMPLES_A_SECOND: u32 = 44_100;
/// Every sound fades in for this many seconds, since a sudden start clicks.
const ATTACK: f32 = 0.002;

/// A kind of sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sound {
    Shot,
    Hit,
    /// A tank against a wall or another tank.
    Collision,
    /// Two bullets that meet.
    Ping,
    /// A Jrobots missile going off.
    Blast,
    Death,
}

/// One part of a sound. It starts at `gain`, and dies away to about a third in each `decay` seconds.
struct Layer {
    source: Source,
    gain: f32,
    decay: f32,
}

/// Frequencies are in hertz, and slide from the first to the second as the layer dies away.
enum Source {
    Tone(f32, f32),
    /// White noise, with what is above the frequency filtered out.
    Noise(f32, f32),
}

impl Sound {
    pub const ALL: [Self; 6] = [Self::Shot, Self::Hit, Self::Collision, Self::Ping, Self::Blast, Self::Death];

    fn layers(self) -> Vec<Layer> {
        use Source::*;
        let layer = |source, gain, decay| Layer { source, gain, decay };
        match self {
            Self::Shot => vec![layer(Tone(330.0, 85.0), 0.3, 0.045), layer(Noise(3600.0, 500.0), 0.22, 0.03)],
            Self::Hit => vec![
                layer(Tone(190.0, 60.0), 0.42, 0.07),
                layer(Noise(4200.0, 700.0), 0.42, 0.06),
                // Partials that are no multiples of each other ring like metal.
                layer(Tone(640.0, 620.0), 0.1, 0.08),
                layer(Tone(1130.0, 1100.0), 0.06, 0.06),
            ],
            Self::Collision => vec![
                layer(Tone(130.0, 55.0), 0.36, 0.055),
                layer(Noise(900.0, 250.0), 0.4, 0.04),
                layer(Tone(310.0, 290.0), 0.07, 0.06),
            ],
            Self::Ping => vec![layer(Tone(1320.0, 1310.0), 0.13, 0.07), layer(Tone(1980.0, 1970.0), 0.06, 0.04)],
            Self::Blast => vec![layer(Tone(110.0, 50.0), 0.18, 0.07), layer(Noise(1100.0, 200.0), 0.36, 0.08)],
            Self::Death => vec![
                layer(Tone(120.0, 32.0), 0.5, 0.25),
                layer(Noise(5000.0, 900.0), 0.3, 0.07),
                layer(Noise(1000.0, 90.0), 0.95, 0.34),
            ],
        }
    }

    /// Mono samples, from -1 to 1.
    pub fn samples(self) -> Vec<f32> {
        /// After this many decays a layer is too faint to hear stop.
        const DECAYS: f32 = 6.0;
        let (layers, step, mut rng) = (self.layers(), (SAMPLES_A_SECOND as f32).recip(), RngStreamId::Shuffle.of(0));
        let seconds = layers.iter().map(|layer| DECAYS * layer.decay).fold(0.0, f32::max);
        let mut samples = vec![0.0; (seconds / step) as usize];
        for Layer { source, gain, decay } in layers {
            let (mut phase, mut filtered) = (0.0, [0.0; 2]);
            for (index, sample) in samples.iter_mut().enumerate() {
                let time = index as f32 * step;
                let left = libm::expf(-time / decay);
                let (Source::Tone(from, to) | Source::Noise(from, to)) = source;
                let radians = TAU * (to + (from - to) * left) * step;
                let wave = if let Source::Tone(..) = source {
                    phase += radians;
                    libm::sinf(phase)
                } else {
                    // Two low-pass filters in a row. They take away more of the noise at a lower frequency.
                    let share = 1.0 - libm::expf(-radians);
                    filtered[0] += share * (rng.random_range(-1.0..1.0) - filtered[0]);
                    filtered[1] += share * (filtered[0] - filtered[1]);
                    filtered[1] / share.sqrt().max(0.3)
                };
                *sample += gain * left * wave * (time / ATTACK).min(1.0);
            }
        }
        samples
    }
}
