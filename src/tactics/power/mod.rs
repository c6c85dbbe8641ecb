//! How hard to shoot.

mod odds;

use enum_dispatch::enum_dispatch;

use super::knowledge::TrackedScan;
use super::prelude::*;
use crate::rules::{MAX_POWER, MIN_POWER, power_for_damage};

/// A built-in rule for choosing a bullet's power.
#[enum_dispatch]
pub trait PowerRule {
    /// The power of a shot at `target`, or `None` to hold fire.
    fn choose(&mut self, know: &Knowledge, target: &TrackedScan) -> Option<f64>;

    /// Whether it needs the bot to follow both sides' waves, for their hit rates.
    fn keeps_score(&self) -> bool {
        false
    }

    /// Adds the reasoning behind the latest choice.
    fn explain(&self, _know: &Knowledge, _debug_info: &mut BotDebugInfo) {}
}

/// Any of the built-in power rules, as a bot file names it.
#[enum_dispatch(PowerRule)]
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[serde(rename = "power")]
pub enum AnyPowerRule {
    #[default]
    Adaptive(AdaptivePower),
    Fixed(FixedPower),
    Odds(odds::ExpectedScorePower),
}

/// Always the same power, down to the last of its energy.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct FixedPower {
    /// The power of every shot.
    #[default(2.0)]
    #[reflect(@ParameterRange(0.1, 3.0, ""))]
    always: f64,
}

impl PowerRule for FixedPower {
    fn choose(&mut self, _: &Knowledge, _: &TrackedScan) -> Option<f64> {
        Some(self.always)
    }
}

/// Full power up close, less as its energy runs out, and never more than a kill needs.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct AdaptivePower {
    /// The power at ordinary range with energy to spare.
    #[default(1.95)]
    #[reflect(@ParameterRange(0.1, 3.0, ""))]
    usual: f64,
    /// Inside this distance it fires at full power.
    #[default(150.0)]
    #[reflect(@ParameterRange(0.0, 1000.0, "units"))]
    point_blank: f64,
    /// Below this energy its shots weaken in proportion.
    #[default(30.0)]
    #[reflect(@ParameterRange(0.0, 100.0, "energy"))]
    save_below: f64,
}

/// The energy that a shot should leave, so that the tank does not disable itself.
const RESERVE: f64 = 0.1;

impl PowerRule for AdaptivePower {
    fn choose(&mut self, know: &Knowledge, target: &TrackedScan) -> Option<f64> {
        let energy = know.me.energy;
        let wanted = if know.position().distance(target.position) < self.point_blank {
            MAX_POWER
        } else if energy < self.save_below {
            self.usual * energy / self.save_below
        } else {
            self.usual
        };
        affordable(wanted, energy, target)
    }
}

/// The `wanted` power, limited to what a kill needs and the tank can spare; `None` if it can spare nothing.
fn affordable(wanted: f64, energy: f64, target: &TrackedScan) -> Option<f64> {
    let power = wanted.min(power_for_damage(target.energy)).min(energy - RESERVE).max(MIN_POWER);
    (energy - power >= RESERVE / 2.0).then_some(power)
}
