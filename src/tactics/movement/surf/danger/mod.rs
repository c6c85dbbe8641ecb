//! Models of where an enemy shoots.

mod bins;
mod ensemble;
mod knn;

use std::sync::Arc;

use enum_dispatch::enum_dispatch;

use crate::bot::TankId;
use crate::bot::insight::Segmentation;
use crate::tactics::ensemble::Ensemble;
use crate::tactics::knowledge::{Log, Observation, Outcome};
use crate::tactics::learning::Histogram;
use crate::tactics::prelude::*;

#[enum_dispatch]
pub trait Danger {
    /// Keeps both layers up with an enemy's log.
    fn learn(&mut self, enemy: TankId, log: &Log<Observation>, from: LearnFrom);

    /// The danger along a wave, on any scale.
    fn rate(&mut self, wave: &Wave, layer: Layer) -> Histogram;

    /// Called on every turn, to see what became of the waves that it rated.
    fn review(&mut self, _know: &Knowledge) {}

    /// Whether it learns from a wave on every turn, as the enemy's gun may.
    fn virtual_waves(&self) -> bool {
        false
    }

    /// Values to plot.
    fn watched(&self, _enemy: TankId) -> Vec<(String, f64)> {
        Vec::new()
    }

    fn segmentation(&self, _enemy: TankId) -> Option<Arc<Segmentation>> {
        None
    }

    /// The segment that a wave falls in.
    fn segment(&self, _wave: &Wave) -> Option<usize> {
        None
    }
}

#[enum_dispatch(Danger)]
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[serde(rename = "danger")]
pub enum AnyDanger {
    #[default]
    Bins(bins::Bins),
    Knn(knn::Knn),
    Ensemble(Ensemble),
}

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

/// A model keeps two sets of statistics.
#[derive(Clone, Copy)]
pub enum Layer {
    /// From whatever the surfer learns from.
    Learned,
    /// From passes alone.
    Flattener,
}

impl Layer {
    const BOTH: [Self; 2] = [Self::Learned, Self::Flattener];

    fn takes(self, observation: &Observation, from: LearnFrom) -> bool {
        let pass = observation.outcome == Outcome::Pass;
        match (self, from) {
            _ if observation.outcome == Outcome::Virtual => false,
            (Self::Flattener, _) | (_, LearnFrom::Passes) => pass,
            (_, LearnFrom::Hits) => !pass,
            (_, LearnFrom::Both) => true,
        }
    }
}

/// What a surfer fears before it has learned anything.
fn head_on(bins: u32, weight: f64) -> Histogram {
    let mut histogram = Histogram::new(bins);
    histogram.add(0.0, weight);
    histogram
}
