//! Chooses the power, or to hold fire, by planning the rest of the round as a war of attrition.

mod attrition;
mod guns;
mod habits;
mod marksmanship;
mod outlook;
mod plan;

use self::guns::GunRecords;
use self::plan::{CHOICES, RoundPlan, Temper};
use super::{AdaptivePower, PowerRule, affordable};
use crate::bot::debug_info::ShapeGeometry;
use crate::rules::HALF_TANK;
use crate::tactics::commentary::rounded;
use crate::tactics::knowledge::TrackedScan;
use crate::tactics::prelude::*;

/// The usual promise of an aim goes by about this many of the latest.
const AIMS: f64 = 200.0;

/// Plans the rest of the round from both sides' hit rates and the enemy's habits, and takes the power that is best for
/// its share of the score.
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
    /// How far it believes the gun that one shot is likelier to hit than another.
    #[default(0.7)]
    #[reflect(@ParameterRange(0.0, 2.0, ""))]
    trust_in_aim: f64,
    /// Below this energy it also weighs holding its fire.
    #[default(5.0)]
    #[reflect(@ParameterRange(0.0, 200.0, "energy"))]
    hold_below: f64,
    /// How hard it shoots with no duel to plan: among several enemies, beside teammates, or at a disabled tank.
    melee: AdaptivePower,
    #[reflect(ignore)]
    #[serde(skip)]
    records: GunRecords,
    #[reflect(ignore)]
    #[serde(skip)]
    plan: Option<Box<RoundPlan>>,
    #[reflect(ignore)]
    #[serde(skip)]
    usual_promise: Option<f64>,
    #[reflect(ignore)]
    #[serde(skip)]
    latest: Option<Decision>,
}

#[derive(Clone, Copy)]
struct Decision {
    power: Option<f64>,
    enemy_power: f64,
    chance_of_winning: f64,
}

impl ExpectedScorePower {
    /// How much likelier the shot that is being aimed is to hit than the gun's usual one.
    fn confidence(&mut self, promise: f64) -> f64 {
        let usual = self.usual_promise.get_or_insert(promise);
        *usual += (promise - *usual) / AIMS;
        libm::pow(promise / *usual, self.trust_in_aim)
    }

    /// `None` if there is no duel to plan, or the plan is not ready.
    fn decide(&mut self, know: &Knowledge, target: &TrackedScan) -> Option<Decision> {
        let enemy = know.only_enemy().filter(|_| target.energy > 0.0 && !know.has_mates())?;
        let confidence = know.promise.map_or(1.0, |promise| self.confidence(promise));
        let guns = self.records.against(enemy, know, self.optimism)?;
        self.plan.take_if(|plan| plan.enemy != enemy);
        let plan = self.plan.get_or_insert_with(|| Box::new(RoundPlan::new(enemy)));
        plan.work_on(&guns, Temper { optimism: self.optimism, luck: self.luck, hold_below: self.hold_below }, know);
        let plan = Some(plan).filter(|plan| plan.is_ready())?;

        let energies @ [energy, _] = [know.me.energy, target.energy];
        let (enemy_power, prospect) = (plan.enemy_power(energies), plan.prospect(energies));
        // If the enemy is silent too, only the side that is ahead gains by waiting.
        let may_hold = energy < self.hold_below && (energy > target.energy || !know.incoming.is_empty());
        let powers = CHOICES.map(|power| affordable(power?, energy, target));
        let exchanges =
            guns.for_shot(know.position().distance(target.position), confidence).exchanges(powers, enemy_power);
        let gains = exchanges.map(|exchange| plan.gain(&exchange, energies, prospect));
        let open = powers.into_iter().zip(gains).filter(|(power, _)| power.is_some() || may_hold);
        let (power, _) = open.max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Decision { power, enemy_power, chance_of_winning: prospect.z })
    }
}

impl PowerRule for ExpectedScorePower {
    fn keeps_score(&self) -> bool {
        true
    }

    fn choose(&mut self, know: &Knowledge, target: &TrackedScan) -> Option<f64> {
        self.latest = self.decide(know, target);
        self.latest.map_or_else(|| self.melee.choose(know, target), |decision| decision.power)
    }

    fn explain(&self, know: &Knowledge, debug_info: &mut BotDebugInfo) {
        let Some(Decision { power, enemy_power, chance_of_winning }) = self.latest.filter(|_| know.target().is_some())
        else {
            return;
        };
        let watched = [("win chance", chance_of_winning), ("enemy power", enemy_power)];
        debug_info.watched.extend(watched.map(|(name, value)| (name.into(), rounded(value))));
        if power.is_none() {
            let at = know.position().move_towards(know.physics.field.centre(), 6.0 * HALF_TANK);
            debug_info.paint.push(ShapeGeometry::Text { at, text: "holding fire".into() }.into());
        }
    }
}
