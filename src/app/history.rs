//! What the panels remember of the frames that have gone by.

use std::collections::VecDeque;

use crate::frame::{Frame, Incident, LineUp, Moment, Tally, Verdict};

/// Plenty for the list, even after it is narrowed to one tank of a melee.
const KEPT_INCIDENTS: usize = 400;
/// Older rounds are in the totals, but no longer listed.
const KEPT_ROUNDS: usize = 1000;
/// The energy curves are thinned to half whenever they reach this many points.
const KEPT_ENERGIES: usize = 1024;

#[derive(Default)]
pub struct History {
    /// Each tank's tally over the finished rounds.
    pub totals: Vec<Tally>,
    /// The latest finished rounds, oldest first.
    pub rounds: VecDeque<Round>,
    /// This round's latest, oldest first.
    pub incidents: VecDeque<(Moment, Incident)>,
    /// Every tank's energy, at turns spread evenly over this round.
    pub energies: Vec<(u32, Vec<f32>)>,
    energy_stride: u32,
}

pub struct Round {
    pub number: u32,
    pub verdict: Verdict,
    /// Each side's shots and hits.
    pub shooting: Vec<(u32, u32)>,
}

impl History {
    pub fn add(&mut self, frame: &Frame, line_up: &LineUp) {
        let Moment { round, turn } = frame.moment;
        if turn == 0 {
            self.totals.resize(frame.tanks.len(), Tally::default());
            self.incidents.clear();
            self.energies.clear();
            self.energy_stride = 1;
        }

        self.incidents.extend(
            frame
                .incidents
                .iter()
                .filter(|incident| !matches!(incident, Incident::Missed(_)))
                .map(|&incident| (frame.moment, incident)),
        );
        self.incidents.drain(..self.incidents.len().saturating_sub(KEPT_INCIDENTS));

        if self.energies.len() == KEPT_ENERGIES {
            self.energy_stride *= 2;
            self.energies.retain(|(turn, _)| turn.is_multiple_of(self.energy_stride));
        }
        if turn.is_multiple_of(self.energy_stride) || frame.verdict.is_some() {
            self.energies.push((turn, frame.tanks.iter().map(|tank| tank.status.energy as f32).collect()));
        }

        if let Some(verdict) = frame.verdict {
            self.totals.iter_mut().zip(&frame.tanks).for_each(|(total, tank)| *total += tank.tally);
            let sides = line_up.by_side(frame.tanks.iter().map(|tank| tank.tally));
            self.rounds.push_back(Round {
                number: round,
                verdict,
                shooting: sides.iter().map(|side| (side.shots, side.hits)).collect(),
            });
            self.rounds.drain(..self.rounds.len().saturating_sub(KEPT_ROUNDS));
        }
    }

    /// Each tank's tally up to `latest`, the last frame added.
    pub fn standings(&self, latest: &Frame) -> Vec<Tally> {
        let mut totals = self.totals.clone();
        if latest.verdict.is_none() {
            totals.iter_mut().zip(&latest.tanks).for_each(|(total, tank)| *total += tank.tally);
        }
        totals
    }
}
