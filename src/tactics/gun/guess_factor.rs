use super::{Aim, Gun, aim_at_peak};
use crate::tactics::knowledge::WaveOutcome;
use crate::tactics::learning::{Histogram, ModelPerEnemy, SegmentedHistograms, SlicesPerAxis};
use crate::tactics::prelude::*;

/// Counts where the target ends up in each kind of situation, and shoots at the fullest bin.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct GuessFactorGun {
    /// How finely the escape angle is divided.
    #[default(47)]
    #[reflect(@ParameterRange(3.0, 151.0, "bins"))]
    bins: u32,
    /// How far a visit spills into the bins beside it.
    #[default(1.0)]
    #[reflect(@ParameterRange(0.0, 5.0, "half tanks"))]
    smoothing: f64,
    /// The weight that a segment's visits keep each time it gets another.
    #[default(1.0)]
    #[reflect(@ParameterRange(0.9, 1.0, ""))]
    decay: f64,
    /// What a wave with no bullet counts for, beside a real one. One leaves on every turn.
    #[default(0.4)]
    #[reflect(@ParameterRange(0.0, 1.0, ""))]
    virtual_waves: f64,
    /// A segment with fewer visits than this goes mostly by the coarser ones.
    #[default(15.0)]
    #[reflect(@ParameterRange(0.01, 100.0, "visits"))]
    trust_after: f64,
    #[default(SlicesPerAxis { lateral_velocity: 4, distance: 5, wall_distance: 4, acceleration: 3, since_reversal: 5 })]
    by: SlicesPerAxis,
    #[reflect(ignore)]
    #[serde(skip)]
    visits: ModelPerEnemy<SegmentedHistograms>,
}

impl Gun for GuessFactorGun {
    fn label(&self) -> &'static str {
        "GuessFactor gun"
    }

    fn learns(&self) -> bool {
        true
    }

    fn learn(&mut self, know: &Knowledge) {
        let Some(target) = know.target() else { return };
        self.visits.catch_up(target.tank, &know.experience[target.tank].outgoing, |table, visit| match visit.outcome {
            WaveOutcome::Pass => table.add(&self.by, self.bins, self.decay, visit, 1.0),
            WaveOutcome::Virtual if self.virtual_waves > 0.0 => {
                table.add(&self.by, self.bins, self.decay, visit, self.virtual_waves)
            }
            _ => {}
        });
    }

    fn aim(&self, wave: &Wave, _: &Knowledge) -> Aim {
        let Some(table) = self.visits.get(wave.target.tank) else { return Aim::default() };
        aim_at_peak(
            wave,
            &table.estimate(&self.by, &wave.situation(), Histogram::new(self.bins), self.trust_after),
            self.smoothing,
        )
    }
}
