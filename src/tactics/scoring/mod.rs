//! Scores a gun or a danger model on a recorded duel, with no battle.
//!
//! The model takes the first tank's place. It starts knowing nothing and learns as it would have, through the same
//! [`Knowledge`], but both tanks drive and shoot as they did then.

mod duel;
mod tally;

use itertools::Itertools;
use serde::Serialize;

pub use self::duel::RecordedDuel;
use self::duel::{ENEMY, OWN};
pub use self::tally::ModelScore;
use self::tally::Tally;
use super::design::BotDesign;
use super::gun::{AnyGun, FiringCondition, Gun};
use super::knowledge::{KnowledgeNeeds, SituationAxis, USUAL_POWER, WantedUnfiredWaves, WaveDetectionMode};
use super::learning::Histogram;
use super::movement::{AnyDangerModel, DangerModel, LearnFrom, Movement, NormalOrFlattener};
use super::prelude::*;
use crate::bot::debug_info::GuessFactorRange;
use crate::rng::RngStreamId;

/// How many evenly spaced spots stand for a tank's reach.
const SPOTS: usize = 32;

/// A part of a bot that predicts a GuessFactor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum ModelKind {
    Gun,
    Danger,
}

impl ModelKind {
    pub const ALL: [Self; 2] = [Self::Gun, Self::Danger];

    pub fn label(self) -> &'static str {
        match self {
            Self::Gun => "gun",
            Self::Danger => "danger model",
        }
    }

    fn path(self) -> &'static str {
        match self {
            Self::Gun => "gun",
            Self::Danger => "movement.danger",
        }
    }
}

impl BotDesign {
    pub fn has(&self, kind: ModelKind) -> bool {
        match kind {
            ModelKind::Gun => self.gun.trigger() == FiringCondition::Automatic,
            ModelKind::Danger => self.movement.danger().is_some(),
        }
    }

    /// `None` if the duel has no shot to judge the model by.
    pub fn score(&self, kind: ModelKind, duel: &RecordedDuel) -> Option<ModelScore> {
        self.tally(kind, duel, Tally::default()).score()
    }

    /// The score, and the slope of its loss against each parameter that can be fitted, by path.
    pub fn score_with_slopes(&self, kind: ModelKind, duel: &RecordedDuel) -> Option<(ModelScore, Vec<(String, f64)>)> {
        let tally = self.tally(kind, duel, Tally::with_slopes());
        Some((tally.score()?, tally.loss_slopes(kind.path())))
    }

    fn tally(&self, kind: ModelKind, duel: &RecordedDuel, mut tally: Tally) -> Tally {
        match (kind, self.movement.danger()) {
            (ModelKind::Gun, _) => tally_gun(self.gun.clone(), duel, &mut tally),
            (ModelKind::Danger, Some((model, from))) => tally_danger(model.clone(), from, duel, &mut tally),
            (ModelKind::Danger, None) => {}
        }
        tally
    }
}

/// The gun aims each shot that the first tank fired.
fn tally_gun(mut gun: AnyGun, duel: &RecordedDuel, tally: &mut Tally) {
    let needs = KnowledgeNeeds { own_waves: gun.learns(), ..KnowledgeNeeds::default() };
    let (mut know, mut rng, mut power) = (duel.knowledge(), RngStreamId::Tank(OWN).of(0), USUAL_POWER);
    for round in &duel.rounds {
        know.start_round();
        let mut aimed = None;
        round.replay(|senses| {
            know.observe(senses, needs);
            if let Some((wave, is_real)) = aimed.take().filter(|_| needs.own_waves) {
                know.outgoing.launch(wave, is_real);
            }
            gun.learn(&know);

            let shot = round.next_shot(OWN, know.turn + 1);
            power = shot.map_or(power, |(_, bullet)| bullet.power);
            let target = know.target().filter(|target| target.energy > 0.0);
            let Some((target, origin)) = target.zip(round.position(OWN, know.turn + 1)) else { return };
            let wave = know.next_shot(origin, power, target);
            let is_real = shot.is_some_and(|(fired, _)| fired == wave.fired);
            if is_real && let Some(span) = round.hitting_span(&wave, &know.physics) {
                gun.prepare(&wave, &know, &mut rng);
                let (aim, truth) = (gun.aim(&wave, &know), span.middle().clamp(-1.0, 1.0));
                let hit = (span.low..=span.high).contains(&aim.guess_factor);
                tally.add(hit.into(), Histogram(aim.histogram), truth, |weight, slopes| {
                    gun.add_slopes(&wave, truth, weight, slopes);
                });
            }
            aimed = Some((wave, is_real));
        });
    }
}

/// The model rates each enemy wave as it is detected. It learns only of the bullets that the first tank saw.
fn tally_danger(mut model: AnyDangerModel, from: LearnFrom, duel: &RecordedDuel, tally: &mut Tally) {
    let unfired = WantedUnfiredWaves { virtual_waves: model.virtual_waves(), gun_heat_waves: false };
    let needs = KnowledgeNeeds { enemy_waves: Some(WaveDetectionMode::Exact), unfired, ..KnowledgeNeeds::default() };
    let mut know = duel.knowledge();
    for round in &duel.rounds {
        know.start_round();
        round.replay(|senses| {
            know.observe(senses, needs);
            model.review_waves(&know);
            for wave in know.incoming.iter().filter(|threat| threat.seen_on == know.turn).map(|threat| &threat.wave) {
                model.learn(ENEMY, &know.experience[ENEMY].incoming, from);
                let danger = model.rate(wave, NormalOrFlattener::Learned);
                if let Some((_, bullet)) = round.next_shot(ENEMY, wave.fired).filter(|(fired, _)| *fired == wave.fired)
                {
                    let truth = wave.fan.guess_factor(bullet.heading).clamp(-1.0, 1.0);
                    tally.add(hits_on_the_safest(wave, &danger, truth), danger, truth, |weight, slopes| {
                        model.add_slopes(wave, truth, weight, slopes);
                    });
                }
            }
        });
    }
}

/// The chance that a bullet hits a tank that is somewhere in the safest quarter of its reach.
fn hits_on_the_safest(wave: &Wave, danger: &Histogram, bullet: f64) -> f64 {
    let (situation, half) = (wave.situation(), wave.fan.half_width(wave.distance()));
    let [ahead, behind] = [SituationAxis::ReachAhead, SituationAxis::ReachBehind].map(|axis| situation.value(axis));
    let spots = (0..SPOTS).map(|spot| (spot as f64 + 0.5) / SPOTS as f64 * (ahead + behind) - behind);
    let rated = spots.map(|spot| (danger.weight_in(GuessFactorRange::between(spot - half, spot + half)), spot));
    let safest = rated.sorted_by(|a, b| a.0.total_cmp(&b.0)).take(SPOTS / 4);
    safest.filter(|(_, spot)| (spot - bullet).abs() < half).count() as f64 / (SPOTS / 4) as f64
}
