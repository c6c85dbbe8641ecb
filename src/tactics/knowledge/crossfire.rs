//! Finds waves in a melee, where scans are turns apart, other tanks' hits hide shots, and most are not meant for the bot.

use smallvec::SmallVec;

use super::shots::ROUNDING;
use super::track::{LONGEST_GAP, RecentScans};
use super::{TurnView, USUAL_POWER, Wave};
use crate::bot::TankId;
use crate::geometry::Point;
use crate::rules::{MAX_POWER, MIN_POWER, Physics, START_GUN_HEAT, gun_heat};

/// A gun that has been cool for longer than this many turns is taken to be holding its fire.
const EAGER: u32 = 8;

/// Estimates when each enemy fired, from its energy and the heat of its gun.
#[derive(Default)]
pub struct CrossfireDetector(Vec<EnemyGun>);

#[derive(Clone, Copy)]
struct EnemyGun {
    /// No wave can leave before this turn.
    cool_on: u32,
    power: f64,
}

/// Whom a wave may have been aimed at. The chances add up to 1.
#[derive(Clone)]
pub struct LikelyTargets {
    pub me: f64,
    /// Each other tank's GuessFactor on the wave, and its chance.
    pub others: SmallVec<[(f64, f64); 8]>,
}

impl CrossfireDetector {
    pub fn new(tanks: usize, physics: &Physics) -> Self {
        Self(vec![EnemyGun { cool_on: physics.turns_to_cool(START_GUN_HEAT), power: USUAL_POWER }; tanks])
    }

    /// The wave that an enemy fired between its last two scans, if it probably fired one, as if aimed at the bot.
    pub(super) fn detect(&mut self, enemy: &RecentScans, explained: f64, sight: &TurnView) -> Option<Wave> {
        let (before, now) = enemy.last_two().filter(|(before, now)| now.turn - before.turn <= LONGEST_GAP)?;
        let (gun, drop) = (&mut self.0[now.tank], before.energy + explained - now.energy);
        let earliest = gun.cool_on.max(before.turn);
        let doubt = now.turn.checked_sub(earliest + 1).filter(|_| before.energy > 0.0)?;
        if (MIN_POWER - ROUNDING..=MAX_POWER + ROUNDING).contains(&drop) {
            gun.power = drop.clamp(MIN_POWER, MAX_POWER);
            gun.cool_on = earliest + sight.physics.turns_to_cool(gun_heat(gun.power));
        } else if drop.abs() < MIN_POWER || gun.cool_on + EAGER < before.turn {
            // Otherwise a hit or a refund may be hiding a shot like the last, and the gun was due to fire one.
            return None;
        }
        // Most guns fire as soon as they can.
        let fired = earliest + doubt / 3;
        let part = f64::from(fired - before.turn) / f64::from(now.turn - before.turn);
        let (origin, me) = (before.position.lerp(now.position, part), sight.me.as_of(fired.saturating_sub(1))?);
        Some(Wave::new(now.tank, origin, fired, gun.power, origin, me, sight.physics))
    }
}

impl LikelyTargets {
    /// A gun is taken to favour near tanks, by the fourth power of their distance.
    pub(super) fn of(wave: &Wave, tracks: &[RecentScans]) -> Self {
        let appeal = |position: Point| {
            let square = wave.fan.origin.distance_squared(position).max(1.0);
            (square * square).recip()
        };
        let is_other = |tank: TankId| tank != wave.shooter && tank != wave.target.tank;
        let living = tracks.iter().filter(|track| !track.dead).filter_map(RecentScans::latest);
        let others = living.filter(|fix| is_other(fix.tank)).map(|fix| fix.position);
        let total = appeal(wave.target.position) + others.clone().map(appeal).sum::<f64>();
        Self {
            me: appeal(wave.target.position) / total,
            others: others.map(|position| (wave.fan.guess_factor_at(position), appeal(position) / total)).collect(),
        }
    }
}
