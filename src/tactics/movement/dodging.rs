//! Surfing in a melee: the danger from every enemy's waves at once.

use smallvec::SmallVec;

use super::danger::{AnyDangerModel, LearnFrom, WaveDangerCache};
use crate::rules::energy_swing;
use crate::tactics::ensemble::Ensemble;
use crate::tactics::knowledge::{EnemyWave, WaveId};
use crate::tactics::learning::Histogram;
use crate::tactics::predict::QuickTank;
use crate::tactics::prelude::*;
use crate::tactics::steering::course_to;

/// It weighs no more waves than this, and none that is more than `HORIZON` turns away.
const MOST_WAVES: usize = 10;
const HORIZON: f64 = 35.0;
/// A shot at another tank is expected within this many GuessFactors of it.
const STRAY_WIDTH: f64 = 0.8;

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
    #[default(18.0)]
    #[reflect(@ParameterRange(1.0, 60.0, "turns"))]
    foresight: f64,
    /// What the bullets that were meant for other tanks count for.
    #[default(1.0)]
    #[reflect(@ParameterRange(0.0, 3.0, ""))]
    strays: f64,
    /// How it rates a wave that was aimed at it.
    #[default(AnyDangerModel::Ensemble(Ensemble::for_melee()))]
    danger: AnyDangerModel,
    #[reflect(ignore)]
    #[serde(skip)]
    ratings: WaveDangerCache,
    /// The waves that it is dodging, in order of arrival.
    #[reflect(ignore)]
    #[serde(skip)]
    hazards: Vec<Hazard>,
}

#[derive(Clone)]
struct Hazard {
    wave: Wave,
    /// The chance that the bullet is in each bin. These add up to less than 1 if it may have been fired elsewhere.
    chances: Histogram,
    /// The risk of being hit by it.
    stake: f64,
}

impl Dodging {
    /// Rates the waves for this turn.
    pub fn update(&mut self, know: &Knowledge) {
        self.ratings.update(know, |history| &history.crossfire, &mut self.danger, LearnFrom::Hits, 0.0, 0.0);
        let hazards = know.incoming.ahead().filter_map(|threat| {
            let turns = Some(threat.wave.turns_to(know.position(), know.turn)).filter(|&turns| turns < HORIZON)?;
            let stake = self.caution * energy_swing(threat.wave.power) * libm::exp2(-turns / self.foresight);
            Some(Hazard { wave: threat.wave, chances: self.chances(threat)?, stake })
        });
        self.hazards = hazards.take(MOST_WAVES).collect();
    }

    fn chances(&self, threat: &EnemyWave) -> Option<Histogram> {
        let mut chances = self.ratings.of(&threat.wave)?.clone();
        let Some(targets) = &threat.targets else { return Some(chances) };
        chances.scale(targets.me);
        let per_bin = self.strays * 2.0 / (chances.0.len() - 1) as f64 / STRAY_WIDTH;
        for &(other, chance) in &targets.others {
            chances.add_around(other, STRAY_WIDTH, |at| per_bin * chance * (1.0 - (at - other).abs() / STRAY_WIDTH));
        }
        Some(chances)
    }

    /// The risk from the waves of driving to a spot, and staying there.
    pub fn risk(&self, spot: Point, know: &Knowledge) -> f64 {
        let (mut tank, mut risk) = (QuickTank::new(know.me.chassis, know.turn), 0.0);
        let mut coming: SmallVec<[&Hazard; MOST_WAVES]> = self.hazards.iter().collect();
        while !coming.is_empty() {
            tank.step(course_to(&tank.chassis, spot), &know.physics);
            let position = tank.chassis.position;
            coming.retain(|Hazard { wave, chances, stake }| {
                let has_arrived = wave.reaches(position, tank.turn);
                if has_arrived {
                    risk += stake * chances.weight_in(wave.span_of_disc(position));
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
