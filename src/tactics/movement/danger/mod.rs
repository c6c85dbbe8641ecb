//! Models of where an enemy shoots.

mod bins;
mod ensemble;
mod knn;
mod ratings;

use std::sync::Arc;

use enum_dispatch::enum_dispatch;

pub use self::ratings::WaveDangerCache;
use crate::bot::TankId;
use crate::bot::debug_info::SegmentedStats;
use crate::tactics::ensemble::Ensemble;
use crate::tactics::knowledge::{ObservationLog, WaveObservation, WaveOutcome};
use crate::tactics::learning::{Histogram, Slopes};
use crate::tactics::prelude::*;

/// A built-in way of rating where on a wave the bullet is likely to be.
#[enum_dispatch]
pub trait DangerModel {
    /// Updates both sets of statistics, the usual one and the flattener's, from an enemy's log.
    fn learn(&mut self, enemy: TankId, log: &ObservationLog<WaveObservation>, from: LearnFrom);

    /// The danger along a wave, on any scale.
    fn rate(&mut self, wave: &Wave, layer: NormalOrFlattener) -> Histogram;

    /// Adds `weight` times the slopes of the logarithm of the latest rating at `truth`, if the model can be fitted.
    fn add_slopes(&mut self, _wave: &Wave, _truth: f64, _weight: f64, _slopes: &mut Slopes) {}

    /// Called on every turn, so that the model can learn what became of the waves that it rated.
    fn review_waves(&mut self, _know: &Knowledge) {}

    /// Whether the model learns from virtual waves, one on every turn, as the enemy's gun may.
    fn virtual_waves(&self) -> bool {
        false
    }

    /// Values to plot.
    fn watched(&self, _enemy: TankId) -> Vec<(String, f64)> {
        Vec::new()
    }

    fn segmentation(&self, _enemy: TankId) -> Option<Arc<SegmentedStats>> {
        None
    }

    /// The segment that a wave falls in.
    fn segment(&self, _wave: &Wave) -> Option<usize> {
        None
    }
}

/// Any of the built-in danger models, as a bot file names it.
#[enum_dispatch(DangerModel)]
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[serde(rename = "danger")]
pub enum AnyDangerModel {
    #[default]
    Bins(bins::BinnedDanger),
    Knn(knn::KnnDanger),
    Ensemble(Ensemble),
}

/// Which waves a surfer learns danger from.
#[derive(Clone, Copy, Default, Reflect, Deserialize)]
#[serde(rename = "learn_from")]
pub enum LearnFrom {
    /// The enemy's bullets, when they hit or are shot down.
    #[default]
    Hits,
    /// Where the tank itself was when each wave passed.
    Passes,
    /// Both, counted alike.
    Both,
}

/// Which of a danger model's two sets of statistics is meant: the usual one, or the flattener's.
#[derive(Clone, Copy)]
pub enum NormalOrFlattener {
    /// The statistics of the waves that the surfer's `learn_from` selects.
    Learned,
    /// The statistics of where the tank was when each wave passed.
    Flattener,
}

impl NormalOrFlattener {
    const BOTH: [Self; 2] = [Self::Learned, Self::Flattener];

    fn takes(self, observation: &WaveObservation, from: LearnFrom) -> bool {
        let pass = observation.outcome == WaveOutcome::Pass;
        match (self, from) {
            _ if observation.outcome == WaveOutcome::Virtual => false,
            (Self::Flattener, _) | (_, LearnFrom::Passes) => pass,
            (_, LearnFrom::Hits) => !pass,
            (_, LearnFrom::Both) => true,
        }
    }
}

/// The danger that a surfer assumes before it has learned anything: a head-on shot.
fn head_on(bins: u32, weight: f64) -> Histogram {
    let mut histogram = Histogram::new(bins);
    histogram.add(0.0, weight);
    histogram
}
