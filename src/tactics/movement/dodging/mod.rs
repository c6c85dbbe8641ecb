//! Surfing in a melee: the danger from every enemy's waves at once.

mod belief;
mod guesses;

use std::collections::BTreeMap;

use smallvec::SmallVec;

use self::belief::MeleeGunOdds;
use self::guesses::{AimGuesses, BINS};
use super::danger::{AnyDangerModel, LearnFrom, WaveDangerCache};
use crate::bot::TankId;
use crate::bot::debug_info::GuessFactorRange;
use crate::rules::{Physics, energy_swing};
use crate::tactics::ensemble::Ensemble;
use crate::tactics::knowledge::{EnemyWave, WaveId};
use crate::tactics::learning::Histogram;
use crate::tactics::playback::Playback;
use crate::tactics::predict::QuickTank;
use crate::tactics::prelude::*;
use crate::tactics::steering::course_to;

/// It weighs no more waves than this, and none that is more than `HORIZON` turns away.
const MOST_WAVES: usize = 12;
const HORIZON: f64 = 45.0;
/// The tank is taken to be wider by this part of its width, since a wave's timing is rough.
const MARGIN: f64 = 0.15;

/// Whether a movement for melees also dodges waves.
#[derive(Clone, Default, Reflect, Deserialize)]
#[serde(rename = "dodging")]
#[expect(clippy::large_enum_variant, reason = "a bot has one, and a `Box` cannot be reflected")]
pub enum AnyDodging {
    /// It goes only by where the other tanks are.
    #[default]
    Off,
    On(Dodging),
}

/// Follows every enemy's waves, guesses whom each was aimed at, and adds the danger on the way to each spot's risk.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct Dodging {
    /// The risk of each point of energy that it expects to lose to the waves.
    #[default(10.0)]
    #[reflect(@ParameterRange(0.0, 30.0, ""))]
    caution: f64,
    /// A wave that is this far off counts for half.
    #[default(32.0)]
    #[reflect(@ParameterRange(1.0, 60.0, "turns"))]
    foresight: f64,
    /// What its guess at shots that were aimed near another tank counts for.
    #[default(1.0)]
    #[reflect(@ParameterRange(0.0, 3.0, ""))]
    strays: f64,
    /// How far it goes by a melee gun in the enemy's place, against an enemy whose bullets bear that out.
    #[default(0.5)]
    #[reflect(@ParameterRange(0.0, 1.0, ""))]
    imagined_gun: f64,
    /// How it rates a wave that was aimed at it.
    #[default(AnyDangerModel::Ensemble(Ensemble::for_melee()))]
    danger: AnyDangerModel,
    #[reflect(ignore)]
    #[serde(skip)]
    ratings: WaveDangerCache,
    #[reflect(ignore)]
    #[serde(skip)]
    playback: Playback,
    #[reflect(ignore)]
    #[serde(skip)]
    beliefs: BTreeMap<TankId, MeleeGunOdds>,
    /// The waves that it is dodging, in order of arrival.
    #[reflect(ignore)]
    #[serde(skip)]
    hazards: Vec<Hazard>,
    /// Those that it was dodging, until it has learned how they ended.
    #[reflect(ignore)]
    #[serde(skip)]
    bygone: Vec<Hazard>,
}

#[derive(Clone)]
struct Hazard {
    wave: Wave,
    guesses: AimGuesses,
    /// The `chances` if the shooter has a melee gun, and if not.
    cases: [Histogram; 2],
    /// The chance that the bullet is in each bin. These add up to less than 1 if it may have been fired elsewhere.
    chances: Histogram,
    /// The risk of being hit by it.
    stake: f64,
}

impl Dodging {
    /// Rates the waves for this turn.
    pub fn update(&mut self, know: &Knowledge) {
        self.ratings.update(know, |history| &history.crossfire, &mut self.danger, LearnFrom::Hits, 0.0, 0.0);
        self.bygone.append(&mut self.hazards);
        for (id, fate) in &know.incoming.verdicts {
            if let Some(Hazard { wave, cases, .. }) = self.bygone.iter().find(|hazard| hazard.wave.id() == *id) {
                self.beliefs.entry(wave.shooter).or_default().learn(fate, cases.each_ref());
            }
        }
        self.bygone.retain(|hazard| know.incoming.iter().any(|threat| threat.wave.id() == hazard.wave.id()));
        let is_near = |threat: &&EnemyWave| threat.wave.turns_to(know.position(), know.turn) < HORIZON;
        for threat in know.incoming.ahead().filter(is_near).take(MOST_WAVES) {
            let known = self.bygone.extract_if(.., |hazard| hazard.wave.id() == threat.wave.id()).next();
            let hazard = self.hazard(threat, known.map(|hazard| hazard.guesses), know);
            self.hazards.extend(hazard);
        }
    }

    fn hazard(&mut self, threat: &EnemyWave, guesses: Option<AimGuesses>, know: &Knowledge) -> Option<Hazard> {
        let (wave, targets, learned) = (threat.wave, threat.targets.as_ref()?, self.ratings.of(&threat.wave)?);
        let guesses = guesses.unwrap_or_else(|| AimGuesses::new(&wave, targets, &mut self.playback, know));
        let mut plain = Histogram::from_fn(BINS, |guess_factor| learned.at(guess_factor)).normalised();
        plain.scale(targets.me);
        plain.add_scaled(&guesses.stray, self.strays);
        // A duel leaves no trails to play forward.
        let imagined = if know.only_enemy().is_some() { 0.0 } else { self.imagined_gun };
        let with_melee_gun = plain.mixed(&guesses.imagined, imagined);
        let chances = plain.mixed(&with_melee_gun, self.beliefs.entry(wave.shooter).or_default().chance());
        let turns = wave.turns_to(know.position(), know.turn);
        let stake = self.caution * energy_swing(wave.power) * libm::exp2(-turns / self.foresight);
        Some(Hazard { wave, guesses, cases: [with_melee_gun, plain], chances, stake })
    }

    /// The risk from the waves of driving to a spot, and staying there.
    pub fn risk(&self, spot: Point, know: &Knowledge) -> f64 {
        let (mut tank, mut risk) = (QuickTank::new(know.me.chassis, know.turn), 0.0);
        let mut coming: SmallVec<[&Hazard; MOST_WAVES]> = self.hazards.iter().collect();
        while !coming.is_empty() {
            tank.step(course_to(&tank.chassis, spot), &know.physics);
            let position = tank.chassis.position;
            coming.retain(|Hazard { wave, chances, stake, .. }| {
                let has_arrived = wave.reaches(position, tank.turn);
                if has_arrived {
                    risk += stake * chances.weight_in(span_of_tank(wave, position, &know.physics));
                }
                !has_arrived
            });
        }
        risk + self.caution * tank.wall_damage
    }

    pub fn explain(&self, know: &Knowledge, debug_info: &mut BotDebugInfo) {
        let chances = |id: WaveId| self.hazards.iter().find(|hazard| hazard.wave.id() == id);
        for (belief, threat) in debug_info.waves.iter_mut().flatten().zip(know.incoming.iter()) {
            belief.danger = chances(threat.wave.id()).map(|hazard| hazard.chances.0.clone()).unwrap_or_default();
        }
    }
}

/// A tank's box never turns, so it is wider from a diagonal.
fn span_of_tank(wave: &Wave, position: Point, physics: &Physics) -> GuessFactorRange {
    let (outward, distance) = (position - wave.fan.origin).normalize_and_length();
    let width = if physics.has_round_tanks() { 1.0 } else { outward.abs().element_sum() };
    let (centre, half) = (wave.fan.guess_factor_at(position), wave.fan.half_width(distance) * (width + MARGIN));
    GuessFactorRange::between(centre - half, centre + half)
}
