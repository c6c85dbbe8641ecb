//! Reads a battle's frames, and finds where what a bot believed differs from what was true.

mod beliefs;
mod findings;
mod shots;
mod summary;

use self::beliefs::BeliefChecker;
pub use self::beliefs::{WaveBeliefDeviation, belief_in, truth_of};
pub use self::findings::{AuditFinding, DodgeFailureCause, HitAnalysis, TankAuditTotals, WaveCounts};
use self::shots::TrueShotAnalyser;
pub use self::summary::AuditSummary;
use crate::bot::TankId;
use crate::frame::{Frame, LineUp};

/// Reads a battle's frames in order, and compares what each bot believed with what was true.
pub struct Audit {
    sides: Vec<usize>,
    /// By tank id.
    beliefs: Vec<BeliefChecker>,
    shots: TrueShotAnalyser,
}

impl Audit {
    pub fn new(line_up: &LineUp) -> Self {
        let sides: Vec<_> = line_up.tanks.iter().map(|tank| tank.side).collect();
        Self { beliefs: (0..sides.len()).map(BeliefChecker::new).collect(), shots: TrueShotAnalyser::default(), sides }
    }

    /// Reads a frame, and returns its findings about each tank. It must be given every frame of a round, in order.
    pub fn add(&mut self, frame: &Frame) -> Vec<(TankId, AuditFinding)> {
        let mut findings = self.shots.add(frame, &self.sides);
        for (tank, beliefs) in self.beliefs.iter_mut().enumerate() {
            findings.extend(beliefs.add(frame, &self.sides).into_iter().map(|finding| (tank, finding)));
        }
        findings
    }

    /// Whether a tank has ever said that it looks for waves.
    pub fn reports_waves(&self, tank: TankId) -> bool {
        self.beliefs[tank].reports_waves
    }

    /// The mean turns since these tanks' radars last saw each living enemy.
    pub fn scan_age(&self, tanks: impl IntoIterator<Item = TankId>) -> f64 {
        let ages = tanks.into_iter().map(|tank| self.beliefs[tank].scan_ages);
        let (sum, samples) = ages.fold((0, 0), |total, (sum, samples)| (total.0 + sum, total.1 + samples));
        sum as f64 / samples.max(1) as f64
    }
}
