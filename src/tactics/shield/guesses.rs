//! Predicts the exact heading of a shot at a tank that stands still.
//!
//! A gun aims from where it is or from where it will be, and its bins or its arithmetic may add a steady offset. Each
//! guess pairs one such base with one way of carrying over the latest offset.

use itertools::iproduct;

use crate::tactics::knowledge::TrackedScan;
use crate::tactics::prelude::*;

const BASES: usize = 3;
const CARRIES: usize = 4;
/// A guess that is off by less than this, in radians, is as good as exact.
const EXACT: f64 = 1e-5;
/// The weight that a guess's earlier errors keep when another bullet is seen.
const MEMORY: f64 = 0.8;

/// The lines from which an enemy may have aimed one shot.
#[derive(Clone, Copy)]
pub struct AimingLines {
    bases: [Angle; BASES],
    /// An offset is none, a fixed angle, a fixed GuessFactor or a fixed distance at the target. These are its units.
    units: [f64; CARRIES],
}

impl AimingLines {
    /// `shooter` is as it was when it aimed.
    pub fn new(wave: &Wave, shooter: &TrackedScan) -> Self {
        // The first is the guess for the first shot, since most guns that are worth shielding against aim so.
        let origins = [wave.fan.origin, shooter.position, shooter.position + shooter.motion()];
        Self {
            bases: origins.map(|origin| Angle::between(origin, wave.target.position)),
            units: [0.0, 1.0, wave.fan.escape.radians(), wave.distance().max(1.0).recip()],
        }
    }
}

/// Each guess's record against one enemy.
#[derive(Clone, Default)]
pub struct HeadingGuesses([[Guess; CARRIES]; BASES]);

#[derive(Clone, Copy, Default)]
struct Guess {
    offset: f64,
    /// A decayed sum of the logarithms of its errors.
    errors: f64,
}

impl HeadingGuesses {
    pub fn predict(&self, lines: &AimingLines) -> Angle {
        let errors = |&(base, carry): &(usize, usize)| self.0[base][carry].errors;
        let best = iproduct!(0..BASES, 0..CARRIES).min_by(|a, b| errors(a).total_cmp(&errors(b)));
        let (base, carry) = best.unwrap_or_default();
        lines.bases[base] + Angle::from_radians(self.0[base][carry].offset * lines.units[carry])
    }

    /// Learns from a bullet's true heading, and returns whether any guess was exact.
    pub fn learn(&mut self, lines: &AimingLines, heading: Angle) -> bool {
        let mut is_explained = false;
        for (base, carry) in iproduct!(0..BASES, 0..CARRIES) {
            let (guess, unit) = (&mut self.0[base][carry], lines.units[carry]);
            let offset = lines.bases[base].turn_to(heading).radians();
            let error = (offset - guess.offset * unit).abs();
            is_explained |= error < EXACT;
            guess.errors = guess.errors * MEMORY + libm::log(error.max(EXACT) / EXACT);
            guess.offset = if unit == 0.0 { 0.0 } else { offset / unit };
        }
        is_explained
    }
}
