//! An audit's findings, added up for each side over a whole battle.

use std::collections::BTreeMap;

use super::{Audit, TankAuditTotals, WaveCounts};
use crate::bot::TankId;
use crate::bot::memory::WaveKind;
use crate::frame::{Frame, LineUp};

/// An audit, and its findings added up over a whole battle.
pub struct AuditSummary {
    pub audit: Audit,
    /// By tank id.
    pub reports: Vec<TankAuditTotals>,
    /// By side: its tanks' findings together, and how the X-ray last read each kind of wave.
    pub sides: Vec<(TankAuditTotals, BTreeMap<WaveKind, String>)>,
}

impl AuditSummary {
    pub fn new(line_up: &LineUp) -> Self {
        Self {
            audit: Audit::new(line_up),
            reports: vec![TankAuditTotals::default(); line_up.tanks.len()],
            sides: vec![Default::default(); line_up.sides.len()],
        }
    }

    pub fn add(&mut self, frame: &Frame) {
        for (tank, finding) in self.audit.add(frame) {
            self.reports[tank].add(&finding);
            self.sides[self.audit.sides[tank]].0.add(&finding);
        }
        for (tank, &side) in frame.tanks.iter().zip(&self.audit.sides) {
            for (name, text) in &tank.debug_info.noted {
                let kind = WaveKind::ALL.into_iter().find(|kind| kind.note() == name);
                self.sides[side].1.extend(kind.map(|kind| (kind, text.clone())));
            }
        }
    }

    /// The total wave counts of these tanks, if any of them reports waves.
    pub fn waves(&self, tanks: impl IntoIterator<Item = TankId>) -> Option<WaveCounts> {
        let counts =
            tanks.into_iter().filter(|&tank| self.audit.reports_waves(tank)).map(|tank| self.reports[tank].waves);
        counts.reduce(|a, b| WaveCounts {
            matched: a.matched + b.matched,
            missed: a.missed + b.missed,
            phantom: a.phantom + b.phantom,
        })
    }
}
