use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::{DangerModel, LearnFrom, NormalOrFlattener, head_on};
use crate::bot::TankId;
use crate::bot::debug_info::SegmentedStats;
use crate::tactics::knowledge::{ObservationLog, WaveObservation};
use crate::tactics::learning::{Histogram, ModelPerEnemy, SegmentedHistograms, SlicesPerAxis};
use crate::tactics::prelude::*;

/// Counts sightings in bins of GuessFactor, kept apart by situation.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct BinnedDanger {
    /// How finely the escape angle is divided.
    #[default(47)]
    #[reflect(@ParameterRange(3.0, 151.0, "bins"))]
    bins: u32,
    /// How far to either side of a sighting the danger has fallen to half.
    #[default(0.1)]
    #[reflect(@ParameterRange(0.0, 0.5, "GF"))]
    smoothing: f64,
    /// The weight that a segment's sightings keep each time it gets another.
    #[default(0.97)]
    #[reflect(@ParameterRange(0.3, 1.0, ""))]
    decay: f64,
    /// A segment with fewer sightings than this goes mostly by the coarser ones.
    #[default(2.0)]
    #[reflect(@ParameterRange(0.01, 20.0, "sightings"))]
    trust_after: f64,
    #[default(SlicesPerAxis { lateral_velocity: 4, distance: 3, wall_distance: 3, acceleration: 3, ..SlicesPerAxis::default() })]
    by: SlicesPerAxis,
    #[reflect(ignore)]
    #[serde(skip)]
    layers: [ModelPerEnemy<SegmentedHistograms>; 2],
    /// The segments that the debugger shows for each enemy. They are made on demand, and frames share them until they change.
    #[reflect(ignore)]
    #[serde(skip)]
    shown: BTreeMap<TankId, OnceLock<Arc<SegmentedStats>>>,
}

impl DangerModel for BinnedDanger {
    fn learn(&mut self, enemy: TankId, log: &ObservationLog<WaveObservation>, from: LearnFrom) {
        let mut outdated = !self.shown.contains_key(&enemy);
        for layer in NormalOrFlattener::BOTH {
            let changed = self.layers[layer as usize].catch_up(enemy, log, |table, seen| {
                if layer.takes(seen, from) {
                    table.add(&self.by, self.bins, self.decay, seen, 1.0);
                }
            });
            outdated |= changed;
        }
        if outdated {
            self.shown.insert(enemy, OnceLock::new());
        }
    }

    fn rate(&mut self, wave: &Wave, layer: NormalOrFlattener) -> Histogram {
        let guess = head_on(self.bins, 1.0);
        let estimate = match self.layers[layer as usize].get(wave.shooter) {
            Some(table) => table.estimate(&self.by, &wave.situation(), guess, self.trust_after),
            None => guess,
        };
        estimate.spread(self.smoothing)
    }

    fn segmentation(&self, enemy: TankId) -> Option<Arc<SegmentedStats>> {
        let table = self.layers[NormalOrFlattener::Learned as usize].get(enemy)?;
        Some(self.shown.get(&enemy)?.get_or_init(|| Arc::new(table.segmentation(&self.by))).clone())
    }

    fn segment(&self, wave: &Wave) -> Option<usize> {
        Some(self.by.of(&wave.situation()))
    }
}
