//! Bots' warnings and errors, worded for a terminal.

use std::collections::BTreeSet;

use super::Battle;
use crate::bot::{TankId, WarningSeverity};
use crate::frame::LineUp;

/// The most messages printed for one tank, so that a bot whose errors all differ does not bury the others'.
const MOST_FOR_A_TANK: usize = 10;

/// Reports each warning or error of a bot only once, since a bot tends to make the same mistake in every round.
pub struct WarningPrinter {
    names: Vec<String>,
    said: Vec<BTreeSet<String>>,
    absent: BTreeSet<TankId>,
}

impl WarningPrinter {
    pub fn new(line_up: &LineUp) -> Self {
        let names: Vec<_> = line_up.tanks.iter().map(|tank| tank.name.clone()).collect();
        Self { said: vec![BTreeSet::new(); names.len()], names, absent: BTreeSet::new() }
    }

    /// Whether a tank's process has failed to start.
    pub fn was_absent(&self, tank: TankId) -> bool {
        self.absent.contains(&tank)
    }

    /// Calls `tell` with each of this turn's warnings and errors that has not been reported before.
    pub fn tell(&mut self, battle: &Battle, mut tell: impl FnMut(String)) {
        let absences = battle.warnings().filter(|(_, warning)| warning.severity == WarningSeverity::Absent);
        self.absent.extend(absences.map(|(tank, _)| tank));
        let mut warn = |tank: TankId, verb: &str, text: &str| {
            let said = &mut self.said[tank];
            if said.len() < MOST_FOR_A_TANK && said.insert(text.into()) {
                tell(format!("warning: {}: {}{verb}: {text}", battle.moment(), self.names[tank]));
            }
        };
        battle.warnings().for_each(|(tank, warning)| warn(tank, "", &warning.text));
        battle.faults().for_each(|(tank, fault)| warn(tank, " is disabled for the round", &fault.0));
    }
}
