//! Whom a shot in a melee was aimed at.

use crate::bot::TankId;
use crate::tactics::knowledge::{TrackedScan, TurnView, Wave};

/// A tank with this much energy has half the appeal of one with none.
const HALF_APPEAL: f64 = 100.0;
/// A gun aims by scans that are about this many turns old.
const STALENESS: u32 = 3;

/// Whom a wave may have been aimed at. The chances add up to 1.
#[derive(Clone)]
pub struct LikelyTargets {
    pub me: f64,
    /// Each of the shooter's other enemies as it saw them, and its chance.
    pub others: Vec<(TrackedScan, f64)>,
}

impl LikelyTargets {
    /// A gun is taken to favour near tanks by the fifth power of their distance, as published melee robots do.
    pub(super) fn of(wave: &Wave, sight: &TurnView) -> Self {
        let appeal = |scan: &TrackedScan| {
            let square = wave.fan.origin.distance_squared(scan.position).max(1.0);
            HALF_APPEAL / (HALF_APPEAL + scan.energy) / (square * square * square.sqrt())
        };
        let seen_on = wave.fired.saturating_sub(STALENESS);
        let seen = sight.tracks.iter().filter(|track| !track.dead).filter_map(|track| {
            let mut scan = *track.as_of(wave.fired)?;
            scan.sighting.position = track.position_on(seen_on)?;
            (sight.sides[scan.tank] != sight.sides[wave.shooter] && scan.tank != wave.target.tank)
                .then(|| (scan, appeal(&scan)))
        });
        let mut others: Vec<_> = seen.collect();
        let total = appeal(&wave.target) + others.iter().map(|(_, appeal)| appeal).sum::<f64>();
        others.iter_mut().for_each(|(_, appeal)| *appeal /= total);
        Self { me: appeal(&wave.target) / total, others }
    }

    pub(super) fn chance_of(&self, tank: TankId) -> f64 {
        self.others.iter().find(|(scan, _)| scan.tank == tank).map_or(0.0, |&(_, chance)| chance)
    }
}
