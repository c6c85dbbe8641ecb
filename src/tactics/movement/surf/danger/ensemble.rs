use super::{Danger, Layer, LearnFrom};
use crate::bot::TankId;
use crate::tactics::ensemble::{BINS, Ensemble, Question};
use crate::tactics::knowledge::{Log, Observation, Verdict};
use crate::tactics::learning::Histogram;
use crate::tactics::prelude::*;

/// Its views say what they learn from, and those of waves are its flatteners, so it has one layer only.
impl Danger for Ensemble {
    fn learn(&mut self, enemy: TankId, log: &Log<Observation>, _: LearnFrom) {
        self.read(enemy, log);
    }

    fn review(&mut self, know: &Knowledge) {
        for (wave, verdict) in &know.incoming.verdicts {
            let mut fit = Histogram::new(BINS);
            match verdict {
                Verdict::Seen(guess_factor) => fit.add(*guess_factor, 1.0),
                Verdict::Missed(swept) => fit = Histogram::unshaded(BINS, swept.iter().copied()),
            }
            self.judge(*wave, &fit);
        }
    }

    fn rate(&mut self, wave: &Wave, _: Layer) -> Histogram {
        let question = Question { enemy: wave.shooter, wave, mirror: None };
        self.poll(question);
        self.chances(question)
    }

    fn virtual_waves(&self) -> bool {
        self.needs_virtual_waves()
    }

    fn watched(&self, enemy: TankId) -> Vec<(String, f64)> {
        self.standings(enemy).map(|(name, trust)| (format!("{name} trust"), trust)).collect()
    }
}
