//! Bins kept apart by situation.

use bevy::reflect::ReflectSerialize;
use serde::Serialize;

use super::Histogram;
use crate::bot::debug_info::{self, SegmentedStats};
use crate::tactics::knowledge::{Situation, SituationAxis, WaveObservation};
use crate::tactics::prelude::*;

/// How many slices each axis is cut into. A file lists only those that are cut: `[Distance(5)]`.
#[derive(Clone, SmartDefault, Reflect, Serialize, Deserialize)]
#[reflect(Serialize)]
#[serde(from = "Vec<Cut>", into = "Vec<Cut>")]
pub struct SlicesPerAxis {
    /// Slices by the target's speed across the line of fire. 1 leaves it out.
    #[default(1)]
    #[reflect(@ParameterRange(1.0, 9.0, "slices"))]
    pub lateral_velocity: u32,
    /// Slices by the distance from shooter to target. 1 leaves it out.
    #[default(1)]
    #[reflect(@ParameterRange(1.0, 9.0, "slices"))]
    pub distance: u32,
    /// Slices by how far the target can orbit before it meets a wall. 1 leaves it out.
    #[default(1)]
    #[reflect(@ParameterRange(1.0, 9.0, "slices"))]
    pub wall_distance: u32,
    /// Slices by whether the target is braking, steady or speeding up. 1 leaves it out.
    #[default(1)]
    #[reflect(@ParameterRange(1.0, 3.0, "slices"))]
    pub acceleration: u32,
    /// Slices by the time since the target last turned back. 1 leaves it out.
    #[default(1)]
    #[reflect(@ParameterRange(1.0, 9.0, "slices"))]
    pub since_reversal: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "by")]
enum Cut {
    LateralVelocity(u32),
    Distance(u32),
    WallDistance(u32),
    Acceleration(u32),
    SinceReversal(u32),
}

impl From<Vec<Cut>> for SlicesPerAxis {
    fn from(cuts: Vec<Cut>) -> Self {
        let mut segments = Self::default();
        for cut in cuts {
            match cut {
                Cut::LateralVelocity(slices) => segments.lateral_velocity = slices,
                Cut::Distance(slices) => segments.distance = slices,
                Cut::WallDistance(slices) => segments.wall_distance = slices,
                Cut::Acceleration(slices) => segments.acceleration = slices,
                Cut::SinceReversal(slices) => segments.since_reversal = slices,
            }
        }
        segments
    }
}

impl From<SlicesPerAxis> for Vec<Cut> {
    fn from(by: SlicesPerAxis) -> Self {
        vec![
            Cut::LateralVelocity(by.lateral_velocity),
            Cut::Distance(by.distance),
            Cut::WallDistance(by.wall_distance),
            Cut::Acceleration(by.acceleration),
            Cut::SinceReversal(by.since_reversal),
        ]
    }
}

impl SlicesPerAxis {
    /// The axes that are cut, coarsest first.
    fn cuts(&self) -> impl Iterator<Item = (SituationAxis, usize)> {
        [
            (SituationAxis::LateralVelocity, self.lateral_velocity),
            (SituationAxis::Distance, self.distance),
            (SituationAxis::WallDistance, self.wall_distance),
            (SituationAxis::Acceleration, self.acceleration),
            (SituationAxis::SinceReversal, self.since_reversal),
        ]
        .into_iter()
        .filter(|&(_, slices)| slices > 1)
        .map(|(axis, slices)| (axis, slices as usize))
    }

    /// A situation's depth and segment at each level: with no axis, with the first, with the first two, and so on.
    fn nested(&self, situation: &Situation) -> impl Iterator<Item = (usize, usize)> {
        let finer = self.cuts().scan(0, |segment, (axis, slices)| {
            *segment = *segment * slices + ((situation[axis] * slices as f32) as usize).min(slices - 1);
            Some(*segment)
        });
        std::iter::once(0).chain(finer).enumerate()
    }

    /// A situation's segment at the finest level, which uses every axis.
    pub fn of(&self, situation: &Situation) -> usize {
        self.nested(situation).last().map_or(0, |(_, segment)| segment)
    }
}

/// A histogram for each segment that has been seen, by depth of segmentation and then by segment.
#[derive(Clone, Default)]
pub struct SegmentedHistograms(Vec<Vec<Option<Row>>>);

#[derive(Clone)]
struct Row {
    histogram: Histogram,
    /// The sum of its bins.
    weight: f64,
    samples: u32,
}

impl SegmentedHistograms {
    /// Adds an observation at every level. Earlier samples in the same segment keep `decay` of their weight.
    pub fn add(&mut self, by: &SlicesPerAxis, bins: u32, decay: f64, observation: &WaveObservation, weight: f64) {
        for (depth, segment) in by.nested(&observation.situation) {
            let row = grown_to(grown_to(&mut self.0, depth), segment).get_or_insert_with(|| Row {
                histogram: Histogram::new(bins),
                weight: 0.0,
                samples: 0,
            });
            if decay < 1.0 {
                row.histogram.scale(decay);
            }
            row.histogram.add(observation.guess_factor.into(), weight);
            row.weight = row.weight * decay + weight;
            row.samples += 1;
        }
    }

    /// Refines a normalised first guess by each finer segment in turn.
    ///
    /// The coarser estimate counts as `trust` samples, so it matters only to a segment that has few of its own.
    pub fn estimate(&self, by: &SlicesPerAxis, situation: &Situation, mut guess: Histogram, trust: f64) -> Histogram {
        for row in by.nested(situation).map_while(|(depth, segment)| self.0.get(depth)?.get(segment)?.as_ref()) {
            guess.scale(trust / (trust + row.weight));
            guess.add_scaled(&row.histogram, 1.0 / (trust + row.weight));
        }
        guess
    }

    /// The finest segments, for browsing.
    pub fn segmentation(&self, by: &SlicesPerAxis) -> SegmentedStats {
        let axes: Vec<_> = by.cuts().map(|(axis, slices)| describe(axis, slices)).collect();
        let finest = self.0.get(axes.len()).into_iter().flatten().enumerate();
        let segments = finest.filter_map(|(segment, row)| {
            let Row { samples, histogram, .. } = row.as_ref()?;
            Some((segment, debug_info::SegmentBins { samples: *samples, bins: histogram.0.clone() }))
        });
        SegmentedStats { axes, segments: segments.collect() }
    }
}

fn grown_to<T: Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    if index >= list.len() {
        list.resize_with(index + 1, T::default);
    }
    &mut list[index]
}

fn describe(axis: SituationAxis, slices: usize) -> debug_info::SegmentAxis {
    let (name, least, most) = axis.describe();
    let decimals = usize::from(most < 100.0);
    let edge = |slice: usize| format!("{:.decimals$}", least + (most - least) * slice as f64 / slices as f64);
    let range = |slice| {
        if slice + 1 < slices { format!("{}–{}", edge(slice), edge(slice + 1)) } else { format!("{}+", edge(slice)) }
    };
    debug_info::SegmentAxis { name: name.into(), slices: (0..slices).map(range).collect() }
}
