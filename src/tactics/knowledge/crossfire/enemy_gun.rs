//! When an enemy's gun may fire, if its shots can be dated only to the gap between two scans.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use crate::rules::{MAX_POWER, MIN_POWER, Physics, START_GUN_HEAT, gun_heat};
use crate::tactics::knowledge::USUAL_POWER;
use crate::tactics::knowledge::shots::ROUNDING;
use crate::tactics::knowledge::track::LONGEST_GAP;

/// The chance that a melee robot fires on the turn that its gun is cool. Else it waits this many turns, as a median.
const AT_ONCE: f64 = 0.6;
const USUAL_WAIT: f64 = 3.0;
/// The chance of a shot from a gun that is thought to be hot, since the shot before may have been a phantom.
const SURPRISE: f64 = 0.003;
/// How likely a shot's power is if it is exactly the last one's, if it is within `ALIKE` of that, and otherwise.
const POWER_LIKELIHOODS: [f64; 3] = [0.5, 0.05, 0.015];
const ALIKE: f64 = 0.25;

#[derive(Clone)]
pub struct EnemyGun {
    /// Each turn on which the gun may have become cool, and its chance.
    cool_on: SmallVec<[(u32, f64); LONGEST_GAP as usize]>,
    /// The power of its latest shot.
    pub power: f64,
}

impl EnemyGun {
    pub fn new(physics: &Physics) -> Self {
        Self { cool_on: smallvec![(physics.turns_to_cool(START_GUN_HEAT), 1.0)], power: USUAL_POWER }
    }

    /// The power of a shot that costs this much energy, if there is one.
    pub fn power_for(cost: f64) -> Option<f64> {
        (MIN_POWER - ROUNDING..=MAX_POWER + ROUNDING).contains(&cost).then(|| cost.clamp(MIN_POWER, MAX_POWER))
    }

    /// The chance that it fires within these turns, if it has not fired before them.
    pub fn chance_of_shot(&self, turns: Range<u32>) -> f64 {
        (1.0 - self.silence_until(turns.end) / self.silence_until(turns.start)).max(SURPRISE)
    }

    /// How likely it is to have spent `cost` on shooting, in turns with that `chance` of a shot.
    pub fn likelihood(&self, cost: f64, chance: f64) -> f64 {
        let [same, alike, other] = POWER_LIKELIHOODS;
        match Self::power_for(cost).map(|power| (power - self.power).abs()) {
            Some(change) if change < ROUNDING => chance * same,
            Some(change) if change < ALIKE => chance * alike,
            Some(_) => chance * other,
            None if cost.abs() < ROUNDING => 1.0 - chance,
            None => 0.0,
        }
    }

    /// Takes in a shot that left within these turns, and returns the turn that it is expected to have left on.
    pub fn fire(&mut self, power: f64, turns: Range<u32>, physics: &Physics) -> u32 {
        let chance_on = |turn| self.silence_until(turn) - self.silence_until(turn + 1) + ROUNDING;
        let total: f64 = turns.clone().map(chance_on).sum();
        let chances = turns.map(|turn| (turn, chance_on(turn) / total));
        let mean: f64 = chances.clone().map(|(turn, chance)| f64::from(turn) * chance).sum();
        let cooling = physics.turns_to_cool(gun_heat(power));
        *self = Self { cool_on: chances.map(|(turn, chance)| (turn + cooling, chance)).collect(), power };
        mean.round() as u32
    }

    /// The chance that its next shot does not leave before `turn`.
    fn silence_until(&self, turn: u32) -> f64 {
        let after_waiting = |waited: u32| (1.0 - AT_ONCE) * USUAL_WAIT / (USUAL_WAIT + f64::from(waited));
        self.cool_on.iter().map(|&(cool, chance)| chance * turn.checked_sub(cool + 1).map_or(1.0, after_waiting)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shot_is_dated_by_the_gun_s_heat_and_the_scans_around_it() {
        let physics = Physics::USUAL;
        let mut gun = EnemyGun::new(&physics);
        assert_eq!(gun.chance_of_shot(20..28), SURPRISE);
        assert_eq!(gun.fire(2.0, 24..31, &physics), 30);
        // It is cool 14 turns later, and most guns fire at once.
        assert!(gun.chance_of_shot(38..44) < 0.01 && gun.chance_of_shot(40..48) > 0.7);
        assert_eq!(gun.clone().fire(2.0, 40..48, &physics), 44);
        assert!((60..68).contains(&gun.fire(2.0, 60..68, &physics)));
    }
}
