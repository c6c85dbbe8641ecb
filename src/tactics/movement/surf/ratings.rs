//! The danger along each wave in the air, worked out again only when there is something new.

use super::danger::{AnyDanger, Danger, Layer, LearnFrom};
use crate::bot::TankId;
use crate::tactics::knowledge::Outcome;
use crate::tactics::learning::{Derived, Histogram};
use crate::tactics::prelude::*;

/// The enemy's hit rate is judged as if it had also missed this many shots, so that a lucky start proves nothing.
const BENEFIT_OF_DOUBT: f64 = 20.0;

#[derive(Clone, Default)]
pub struct Ratings {
    /// By shooter and turn of firing. Each adds up to 1.
    rated: Vec<((TankId, u32), Histogram)>,
    accuracy: Derived<Accuracy>,
}

#[derive(Clone, Default)]
struct Accuracy {
    hits: f64,
    waves: f64,
}

impl Ratings {
    pub fn of(&self, wave: &Wave) -> Option<&Histogram> {
        self.rated.iter().find(|(key, _)| *key == key_of(wave)).map(|(_, danger)| danger)
    }

    /// Rates every wave that needs it, and returns whether any did.
    pub fn update(
        &mut self,
        know: &Knowledge,
        model: &mut AnyDanger,
        learn_from: LearnFrom,
        flattener: f64,
        flatten_above: f64,
    ) -> bool {
        self.rated.retain(|(key, _)| know.incoming.iter().any(|threat| key_of(&threat.wave) == *key));
        for enemy in
            know.incoming.iter().map(|threat| threat.wave.shooter).chain(know.target().map(|target| target.tank))
        {
            let log = &know.experience[enemy].incoming;
            model.learn(enemy, log, learn_from);
            let news = self.accuracy.catch_up(enemy, log, |accuracy, seen| {
                accuracy.hits += f64::from(seen.outcome == Outcome::Hit);
                accuracy.waves += f64::from(seen.outcome == Outcome::Pass);
            });
            if news {
                self.rated.retain(|((shooter, _), _)| *shooter != enemy);
            }
        }

        let known = self.rated.len();
        for wave in know.incoming.iter().map(|threat| &threat.wave) {
            if self.of(wave).is_some() {
                continue;
            }
            let mut danger = model.rate(wave, Layer::Learned).normalised();
            let hit_rate = self
                .accuracy
                .get(wave.shooter)
                .map_or(0.0, |accuracy| accuracy.hits / (accuracy.waves + BENEFIT_OF_DOUBT));
            if flattener > 0.0 && hit_rate >= flatten_above {
                danger.scale(1.0 - flattener);
                danger.add_scaled(&model.rate(wave, Layer::Flattener).normalised(), flattener);
            }
            self.rated.push((key_of(wave), danger));
        }
        self.rated.len() > known
    }
}

fn key_of(wave: &Wave) -> (TankId, u32) {
    (wave.shooter, wave.fired)
}
