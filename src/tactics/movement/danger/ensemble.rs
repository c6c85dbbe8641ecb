use super::{DangerModel, LearnFrom, NormalOrFlattener};
use crate::bot::TankId;
use crate::tactics::ensemble::{BINS, Ensemble, EnsembleInput};
use crate::tactics::knowledge::{EnemyBulletFate, ObservationLog, WaveObservation};
use crate::tactics::learning::{Histogram, Slopes};
use crate::tactics::prelude::*;

/// An ensemble has one set of statistics only. Each view has its own source, and views of waves act as flatteners.
impl DangerModel for Ensemble {
    fn learn(&mut self, enemy: TankId, log: &ObservationLog<WaveObservation>, _: LearnFrom) {
        self.read(enemy, log);
    }

    fn review_waves(&mut self, know: &Knowledge) {
        for (wave, verdict) in &know.incoming.verdicts {
            let fit = match verdict {
                EnemyBulletFate::Seen(guess_factor) => Histogram::point(BINS, *guess_factor),
                EnemyBulletFate::Missed(swept) => Histogram::unshaded(BINS, swept.iter().copied()),
            };
            self.learn_from_outcome(*wave, &fit);
        }
    }

    fn rate(&mut self, wave: &Wave, _: NormalOrFlattener) -> Histogram {
        let question = EnsembleInput { enemy: wave.shooter, wave, mirror: None };
        self.poll(question);
        self.chances(question)
    }

    fn add_slopes(&mut self, wave: &Wave, truth: f64, weight: f64, slopes: &mut Slopes) {
        self.add_outcome_slopes(wave, &Histogram::point(BINS, truth), weight, slopes);
    }

    fn virtual_waves(&self) -> bool {
        self.needs_virtual_waves()
    }

    fn watched(&self, enemy: TankId) -> Vec<(String, f64)> {
        self.standings(enemy).map(|(name, trust)| (format!("{name} trust"), trust)).collect()
    }
}
