//! What the audit can find, and what its findings add up to.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::WaveBeliefDeviation;
use crate::bot::TankId;
use crate::bot::debug_info::GuessFactorRange;
use crate::frame::TrueWaveSnapshot;
use crate::geometry::{Point, compact};

/// Bins in the histograms of true GuessFactors.
const BINS: usize = 31;

/// One thing that the audit noticed about a tank, such as a missed wave or the reason for a hit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum AuditFinding {
    /// The bot detected a true wave.
    Matched(WaveBeliefDeviation),
    /// The bot never detected this true wave.
    Missed(TrueWaveSnapshot),
    /// The bot believed in a wave that nobody fired.
    Phantom {
        shooter: TankId,
        fired: u32,
        cause: PhantomCause,
    },
    /// The tank ended a turn this far from where its chosen path predicted.
    Strayed(f64),
    /// The tank fired at this GuessFactor.
    FiredAt(f64),
    /// The tank was at this GuessFactor when an enemy's wave reached it.
    EndedAt(f64),
    Struck(HitAnalysis),
}

/// What really changed the energy of a phantom wave's shooter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum PhantomCause {
    WallHit,
    Ram,
    BulletHit,
    Refund,
    Drain,
    Unknown,
}

impl fmt::Display for PhantomCause {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::WallHit => "wall hit",
            Self::Ram => "ram",
            Self::BulletHit => "bullet damage",
            Self::Refund => "refund",
            Self::Drain => "inactivity drain",
            Self::Unknown => "cause unknown",
        })
    }
}

/// Why a tank was hit, with the evidence.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct HitAnalysis {
    pub wave: TrueWaveSnapshot,
    pub hit_on: u32,
    /// Where the bullet ended.
    #[serde(with = "compact::point")]
    pub impact: Point,
    /// The bullet's GuessFactor: on the victim's believed wave if it had one, and otherwise on the true wave.
    pub guess_factor: f64,
    /// The GuessFactors that the victim could reach when it first planned for the wave. `goal` is its last choice.
    pub reach: Option<GuessFactorRange>,
    pub goal: Option<f64>,
    pub blame: DodgeFailureCause,
}

/// Why a tank failed to dodge a bullet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum DodgeFailureCause {
    NeverSeen,
    /// The tank had only this many turns to dodge the wave.
    NoTime {
        turns: u32,
    },
    /// The bot rated the bullet's GuessFactor at this fraction of the wave's highest danger, if it rates waves.
    RatedSafe {
        danger: Option<f64>,
    },
    /// The tank was heading for a safe spot, but was at this GuessFactor when the bullet hit.
    FellShort {
        ended_at: f64,
    },
}

/// How many waves a bot matched, missed and imagined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WaveCounts {
    pub matched: u32,
    pub missed: u32,
    pub phantom: u32,
}

/// One tank's findings, added up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TankAuditTotals {
    pub waves: WaveCounts,
    /// The errors of the matched waves, summed. Errors in the firing turn keep their sign.
    error_sums: WaveBeliefDeviation,
    pub phantom_causes: BTreeMap<PhantomCause, u32>,
    pub furthest_strayed: f64,
    /// A histogram of the tank's shots, from GuessFactor -1 to +1. `ended_at` counts where enemy waves reached it.
    pub fired_at: [f32; BINS],
    pub ended_at: [f32; BINS],
}

impl TankAuditTotals {
    pub fn add(&mut self, finding: &AuditFinding) {
        let bin = |guess_factor: f64| ((guess_factor.clamp(-1.0, 1.0) + 1.0) * (BINS / 2) as f64).round() as usize;
        match *finding {
            AuditFinding::Matched(error) => {
                self.waves.matched += 1;
                self.error_sums.origin += error.origin;
                self.error_sums.turns += error.turns;
                self.error_sums.power += error.power;
            }
            AuditFinding::Missed(_) => self.waves.missed += 1,
            AuditFinding::Phantom { cause, .. } => {
                self.waves.phantom += 1;
                *self.phantom_causes.entry(cause).or_default() += 1;
            }
            AuditFinding::Strayed(distance) => self.furthest_strayed = self.furthest_strayed.max(distance),
            AuditFinding::FiredAt(guess_factor) => self.fired_at[bin(guess_factor)] += 1.0,
            AuditFinding::EndedAt(guess_factor) => self.ended_at[bin(guess_factor)] += 1.0,
            AuditFinding::Struck(_) => {}
        }
    }

    pub fn mean_error(&self) -> WaveBeliefDeviation {
        let (WaveBeliefDeviation { origin, turns, power }, count) =
            (self.error_sums, f64::from(self.waves.matched.max(1)));
        WaveBeliefDeviation { origin: origin / count, turns: turns / count, power: power / count }
    }
}
