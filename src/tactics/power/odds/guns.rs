//! Both guns' records, from which any exchange of fire follows.

use super::attrition::{Attrition, Barrage};
use super::habits::PowerHabits;
use super::marksmanship::Marksmanship;
use crate::bot::TankId;
use crate::rules::Physics;
use crate::tactics::knowledge::{EnemyGunnery, SituationAxis, WaveOutcome};
use crate::tactics::learning::ModelPerEnemy;
use crate::tactics::prelude::*;

/// The skill of a random gun, which is expected of both at first.
const RANDOM: f64 = 1.0;
/// An enemy is expected to hit this much more often while the bot holds its fire, until that has been tried.
const UNANSWERED: f64 = 1.7;

/// What the bot has learned of its own gun, and of each enemy's.
#[derive(Clone, Default)]
pub struct GunRecords {
    own: ModelPerEnemy<Marksmanship>,
    enemy: ModelPerEnemy<EnemyGun>,
}

#[derive(Clone, Default)]
struct EnemyGun {
    habits: PowerHabits,
    answered: Marksmanship,
    /// Its record while the bot held its fire.
    unanswered: Marksmanship,
}

/// The two guns of a duel.
#[derive(Clone, Copy)]
pub struct Guns<'a> {
    own: &'a Marksmanship,
    enemy: &'a EnemyGun,
    physics: &'a Physics,
    /// What the bot's own skill is multiplied by.
    optimism: f64,
    /// How far apart the tanks are, or `None` for as far as each gun usually shoots.
    distance: Option<f64>,
}

impl GunRecords {
    pub fn against<'a>(&'a mut self, enemy: TankId, know: &'a Knowledge, optimism: f64) -> Option<Guns<'a>> {
        let history = &know.experience[enemy];
        self.own.catch_up(enemy, &history.outgoing, |record, seen| {
            let [power, distance] =
                [SituationAxis::PowerRule, SituationAxis::Distance].map(|axis| seen.situation.value(axis));
            match seen.outcome {
                WaveOutcome::Pass => record.add_shot(power, distance),
                WaveOutcome::Hit => record.add_hit(power, distance),
                // The bot follows its own wave on after the bullet is shot down, and counts it when it passes.
                WaveOutcome::Intercepted | WaveOutcome::Virtual => {}
            }
        });
        self.enemy.catch_up(enemy, &history.gunnery, |gun, seen| match *seen {
            EnemyGunnery::Chose { power, energies } => gun.habits.add(energies, power),
            EnemyGunnery::Shot { power, distance, hit, was_answered } => {
                let record = if was_answered { &mut gun.answered } else { &mut gun.unanswered };
                record.add_shot(power, distance);
                if hit {
                    record.add_hit(power, distance);
                }
            }
        });
        let (own, enemy) = (self.own.get(enemy)?, self.enemy.get(enemy)?);
        Some(Guns { own, enemy, physics: &know.physics, optimism, distance: None })
    }
}

impl Guns<'_> {
    /// The guns for one shot, from this distance, and so much likelier to hit than the usual one.
    pub fn for_shot(self, distance: f64, confidence: f64) -> Self {
        Self { optimism: self.optimism * confidence, distance: Some(distance), ..self }
    }

    pub fn enemy_habits(&self) -> &PowerHabits {
        &self.enemy.habits
    }

    /// The exchange of fire at each of the bot's `powers`, where `None` is holding its fire.
    pub fn exchanges<const N: usize>(&self, powers: [Option<f64>; N], enemy_power: f64) -> [Attrition; N] {
        let barrage = |record: &Marksmanship, power, expected, better| {
            let distance = self.distance.unwrap_or(record.distance());
            Barrage::new(power, record.chance(power, distance, expected, better), self.physics)
        };
        let EnemyGun { answered, unanswered, .. } = self.enemy;
        let if_answered = barrage(answered, enemy_power, RANDOM, 1.0);
        let if_unanswered = barrage(unanswered, enemy_power, answered.skill(RANDOM) * UNANSWERED, 1.0);
        powers.map(|power| {
            let barrages = match power {
                Some(power) => [barrage(self.own, power, RANDOM, self.optimism), if_answered],
                None => [Barrage::default(), if_unanswered],
            };
            Attrition::new(barrages, self.physics)
        })
    }
}
