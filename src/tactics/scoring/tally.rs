//! Adds up how well a model foretold a duel's shots.

use serde::Serialize;

use crate::tactics::learning::{Histogram, Slopes};

/// The loss of a model that finds all GuessFactors equally likely. Losses are the bits that it takes to name one of 128
/// equal slices of a wave.
pub const FLAT_LOSS: f64 = 7.0;
/// This much of every prediction is made flat, so that one surprise cannot cost without limit.
const DOUBT: f64 = 0.01;

/// How a model did on some duels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ModelScore {
    pub shots: u32,
    /// For a gun, the share of its aims that would have hit. For a danger model, the share of the bullets that would
    /// have hit a tank somewhere in the quarter of its reach that the model rated safest.
    pub hit_rate: f64,
    /// The mean cross-entropy, in bits. It is `None` for a gun that only gives an angle.
    pub loss: Option<f64>,
}

/// The sums behind a [`ModelScore`], and its slopes if they are wanted.
#[derive(Default)]
pub struct Tally {
    shots: u32,
    hits: f64,
    bits_saved: Option<f64>,
    slopes: Option<Slopes>,
}

impl Tally {
    pub fn with_slopes() -> Self {
        Self { slopes: Some(Slopes::default()), ..Self::default() }
    }

    /// Counts a shot that ended at `truth`. `add_slopes` is the model's, and is given the weight to use.
    pub fn add(&mut self, hits: f64, curve: Histogram, truth: f64, add_slopes: impl FnOnce(f64, &mut Slopes)) {
        (self.shots, self.hits) = (self.shots + 1, self.hits + hits);
        if curve.0.iter().any(|&height| height > 0.0) {
            let slices = (curve.0.len() - 1) as f64;
            let believed = (1.0 - DOUBT) * slices * curve.map(|height| height.max(0.0)).normalised().at(truth);
            *self.bits_saved.get_or_insert_default() += libm::log2(believed + DOUBT);
            if let Some(slopes) = &mut self.slopes {
                add_slopes(believed / (believed + DOUBT), slopes);
            }
        }
    }

    /// `None` if there was no shot.
    pub fn score(&self) -> Option<ModelScore> {
        let shots = Some(f64::from(self.shots)).filter(|&shots| shots > 0.0)?;
        let loss = self.bits_saved.map(|saved| FLAT_LOSS - saved / shots);
        Some(ModelScore { shots: self.shots, hit_rate: self.hits / shots, loss })
    }

    /// The slope of the loss against each parameter that has one, for a model with this path.
    pub fn loss_slopes(&self, model: &str) -> Vec<(String, f64)> {
        let scale = -std::f64::consts::LOG2_E / f64::from(self.shots);
        self.slopes.iter().flat_map(|slopes| slopes.by_path(model)).map(|(path, sum)| (path, sum * scale)).collect()
    }
}
