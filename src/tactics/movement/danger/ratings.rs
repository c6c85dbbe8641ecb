//! The danger along each wave in the air, worked out again only when there is something new.

use super::{AnyDangerModel, DangerModel, LearnFrom, NormalOrFlattener};
use crate::bot::TankId;
use crate::tactics::knowledge::{EnemyHistory, ObservationLog, WaveId, WaveObservation, WaveOutcome};
use crate::tactics::learning::{Histogram, ModelPerEnemy};
use crate::tactics::prelude::*;

/// The enemy's hit rate is judged as if it had also missed this many shots, so that a lucky start proves nothing.
const BENEFIT_OF_DOUBT: f64 = 20.0;

/// The danger histogram of each wave in the air, kept until there is reason to work it out again.
#[derive(Clone, Default)]
pub struct WaveDangerCache {
    /// Each wave's id, shooter and danger histogram. Each histogram adds up to 1.
    rated: Vec<(WaveId, TankId, Histogram)>,
    accuracy: ModelPerEnemy<Accuracy>,
}

#[derive(Clone, Default)]
struct Accuracy {
    hits: f64,
    waves: f64,
}

impl WaveDangerCache {
    pub fn of(&self, wave: &Wave) -> Option<&Histogram> {
        self.rated.iter().find(|(id, ..)| *id == wave.id()).map(|(.., danger)| danger)
    }

    /// Rates every wave that needs it, and returns whether any did.
    pub fn update(
        &mut self,
        know: &Knowledge,
        log_of: fn(&EnemyHistory) -> &ObservationLog<WaveObservation>,
        model: &mut AnyDangerModel,
        learn_from: LearnFrom,
        flattener: f64,
        flatten_above: f64,
    ) -> bool {
        let waves = || know.incoming.iter().chain(&know.incoming.expected).map(|threat| &threat.wave);
        self.rated.retain(|(id, ..)| waves().any(|wave| wave.id() == *id));
        model.review_waves(know);
        for enemy in waves().map(|wave| wave.shooter).chain(know.target().map(|target| target.tank)) {
            let log = log_of(&know.experience[enemy]);
            model.learn(enemy, log, learn_from);
            let mut all_virtual = None;
            let changed = self.accuracy.catch_up(enemy, log, |accuracy, seen| {
                *all_virtual.get_or_insert(true) &= seen.outcome == WaveOutcome::Virtual;
                accuracy.hits += f64::from(seen.outcome == WaveOutcome::Hit);
                accuracy.waves += f64::from(seen.outcome == WaveOutcome::Pass);
            });
            if changed && all_virtual != Some(true) {
                self.rated.retain(|(_, shooter, _)| *shooter != enemy);
            }
        }

        let known = self.rated.len();
        for wave in waves() {
            if self.of(wave).is_some() {
                continue;
            }
            let mut danger = model.rate(wave, NormalOrFlattener::Learned).normalised();
            let hit_rate = self
                .accuracy
                .get(wave.shooter)
                .map_or(0.0, |accuracy| accuracy.hits / (accuracy.waves + BENEFIT_OF_DOUBT));
            if flattener > 0.0 && hit_rate >= flatten_above {
                danger.scale(1.0 - flattener);
                danger.add_scaled(&model.rate(wave, NormalOrFlattener::Flattener).normalised(), flattener);
            }
            self.rated.push((wave.id(), wave.shooter, danger));
        }
        self.rated.len() > known
    }
}
