//! Chooses the power by estimating how the rest of the round would go.

use super::{AdaptivePower, PowerRule, affordable};
use crate::rules::{
    BULLET_KILL_BONUS, HALF_TANK, LAST_SURVIVOR_POINTS, MIN_POWER, Physics, START_ENERGY, SURVIVAL_POINTS,
    bullet_damage, bullet_refund, energy_swing, escape_angle, gun_heat,
};
use crate::tactics::knowledge::{SituationAxis, TrackedScan, USUAL_POWER, WaveObservation, WaveOutcome};
use crate::tactics::learning::ModelPerEnemy;
use crate::tactics::prelude::*;

/// The powers to try: the strongest for each number of turns of cooling at the usual rate, and some in between.
const POWERS: [f64; 9] = [0.15, 0.3, 0.49, 0.99, 1.49, 1.75, 1.99, 2.49, 2.99];
/// A gun's skill is judged as if it had also fired this many shots as well as a random gun does.
const FIRST_IMPRESSION: f64 = 20.0;
const USUAL_DISTANCE: f64 = 500.0;

/// Reckons how the rest of the round would go at each power, from both sides' hit rates, and takes the best for its
/// share of the score.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct ExpectedScorePower {
    /// How much more it makes of its own hit rate than it has seen.
    #[default(1.0)]
    #[reflect(@ParameterRange(0.5, 2.0, ""))]
    optimism: f64,
    /// How much more it leaves to luck than the hit rates alone would.
    #[default(1.2)]
    #[reflect(@ParameterRange(0.5, 4.0, ""))]
    luck: f64,
    /// Below this energy it also weighs holding its fire.
    #[default(5.0)]
    #[reflect(@ParameterRange(0.0, 100.0, "energy"))]
    hold_below: f64,
    /// How hard it shoots while there are several enemies.
    melee: AdaptivePower,
    /// The record of the bot's own gun, and of the enemy's.
    #[reflect(ignore)]
    #[serde(skip)]
    records: [ModelPerEnemy<Record>; 2],
}

/// How one gun has done against one tank.
#[derive(Clone, Copy, Default)]
struct Record {
    shots: f64,
    hits: f64,
    /// The sum of every shot's [`exposure`].
    exposure: f64,
    /// A moving average of the gun's recent powers.
    power: Option<f64>,
}

/// Roughly the chance that a random shot hits. It uses a tank's mean width over all the angles it can be seen from.
fn exposure(power: f64, distance: f64) -> f64 {
    1.2 * HALF_TANK / distance.max(HALF_TANK) / escape_angle(power).radians()
}

impl Record {
    fn add(&mut self, seen: &WaveObservation) {
        let [power, distance] =
            [SituationAxis::PowerRule, SituationAxis::Distance].map(|axis| seen.situation.value(axis));
        self.hits += f64::from(seen.outcome == WaveOutcome::Hit);
        if matches!(seen.outcome, WaveOutcome::Pass | WaveOutcome::Intercepted) {
            self.shots += 1.0;
            self.exposure += exposure(power, distance);
            self.power = Some(self.power.map_or(power, |earlier| earlier.midpoint(power)));
        }
    }

    /// How well the gun hits, relative to a random gun, whose skill is 1.
    fn skill(&self) -> f64 {
        let assumed = FIRST_IMPRESSION * exposure(USUAL_POWER, USUAL_DISTANCE);
        let hit_rate = ((self.hits + assumed) / (self.shots + FIRST_IMPRESSION)).min(0.99);
        -libm::log(1.0 - hit_rate) * (self.shots + FIRST_IMPRESSION) / (self.exposure + assumed)
    }
}

/// What one side's shooting does in an average turn.
#[derive(Clone, Copy)]
struct Barrage {
    /// The energy that it costs the shooter, less refunds.
    outlay: f64,
    damage: f64,
    /// The variance of the change in the energy difference between the two tanks.
    variance: f64,
}

impl Barrage {
    fn new(power: f64, skill: f64, distance: f64, physics: &Physics) -> Self {
        let chance = 1.0 - libm::exp(-skill * exposure(power, distance));
        let shots = f64::from(physics.turns_to_cool(gun_heat(power))).recip();
        Self {
            outlay: shots * (power - chance * bullet_refund(power)),
            damage: shots * chance * bullet_damage(power),
            variance: shots * chance * (1.0 - chance) * energy_swing(power) * energy_swing(power),
        }
    }
}

impl ExpectedScorePower {
    /// The points that each side can expect from the rest of a round.
    fn points(&self, [mine, theirs]: [Barrage; 2], energies: [f64; 2]) -> [f64; 2] {
        let drains = [mine.outlay + theirs.damage, theirs.outlay + mine.damage];
        let turns = (energies[0] / drains[0].max(1e-3)).min(energies[1] / drains[1].max(1e-3));
        let lead = (energies[0] - drains[0] * turns) - (energies[1] - drains[1] * turns);
        let doubt = self.luck * (turns * (mine.variance + theirs.variance)).sqrt();
        let wins = 0.5 * libm::erfc(-lead / (doubt * std::f64::consts::SQRT_2).max(1e-9));
        [(mine, wins), (theirs, 1.0 - wins)].map(|(barrage, wins)| {
            barrage.damage * turns * (1.0 + BULLET_KILL_BONUS * wins) + wins * (SURVIVAL_POINTS + LAST_SURVIVOR_POINTS)
        })
    }
}

impl PowerRule for ExpectedScorePower {
    fn keeps_score(&self) -> bool {
        true
    }

    fn choose(&mut self, know: &Knowledge, target: &TrackedScan) -> Option<f64> {
        if know.only_enemy().is_none() {
            return self.melee.choose(know, target);
        }
        let history = &know.experience[target.tank];
        let [mine, theirs] = [(0, &history.outgoing), (1, &history.incoming)].map(|(side, log)| {
            self.records[side].catch_up(target.tank, log, |record, seen| {
                // The bot follows its own wave on after the bullet is shot down, and counts it when it passes.
                if side == 1 || seen.outcome != WaveOutcome::Intercepted {
                    record.add(seen);
                }
            });
            self.records[side].get(target.tank).copied().unwrap_or_default()
        });
        let skills = [mine.skill() * self.optimism, theirs.skill()];
        let outcome = |power, their_power, distance, energies| {
            let barrages = [(power, skills[0]), (their_power, skills[1])];
            self.points(barrages.map(|(power, skill)| Barrage::new(power, skill, distance, &know.physics)), energies)
        };

        // The higher the bot's expected share of the score, the more each of the enemy's points lowers that share.
        let whole_rounds = POWERS.map(|power| outcome(power, USUAL_POWER, USUAL_DISTANCE, [START_ENERGY; 2]));
        let share =
            whole_rounds.map(|[mine, theirs]| mine / (mine + theirs)).into_iter().fold(0.0, f64::max).clamp(0.3, 0.95);

        let (energy, distance) = (know.me.energy, know.position().distance(target.position));
        let their_power = theirs.power.unwrap_or(USUAL_POWER).min(target.energy).max(MIN_POWER);
        let worth = |power| {
            let [mine, theirs] = outcome(power, their_power, distance, [energy, target.energy.max(MIN_POWER)]);
            mine * (1.0 - share) - theirs * share
        };
        let rated =
            POWERS.into_iter().filter_map(|power| affordable(power, energy, target)).map(|power| (power, worth(power)));
        let (power, best) = rated.max_by(|a, b| a.1.total_cmp(&b.1))?;
        (energy >= self.hold_below || target.energy == 0.0 || best >= worth(0.0)).then_some(power)
    }
}
