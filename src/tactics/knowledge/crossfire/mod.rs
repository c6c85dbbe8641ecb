//! Finds waves in a melee, where scans are turns apart, other tanks' hits hide shots, and most are not meant for the bot.

mod enemy_gun;
mod ledger;
mod targets;

use self::enemy_gun::EnemyGun;
use self::ledger::BulletLedger;
pub use self::targets::LikelyTargets;
use super::track::{LONGEST_GAP, RecentScans};
use super::{TurnView, Wave, WaveId};
use crate::rules::Physics;

/// Works out when each enemy fired and whose bullets have hit, from everyone's energy and the heat of their guns.
#[derive(Default)]
pub struct CrossfireDetector {
    /// By tank id.
    guns: Vec<EnemyGun>,
    ledger: BulletLedger,
}

impl CrossfireDetector {
    pub fn new(tanks: usize, physics: &Physics) -> Self {
        Self { guns: vec![EnemyGun::new(physics); tanks], ledger: BulletLedger::default() }
    }

    /// The wave that an enemy fired between its last two scans, if it probably fired one, as if aimed at the bot.
    pub(super) fn detect(&mut self, enemy: &RecentScans, explained: f64, sight: &TurnView) -> Option<Wave> {
        let (before, now) = enemy.last_two().filter(|(before, now)| now.turn - before.turn <= LONGEST_GAP)?;
        if before.energy == 0.0 {
            return None;
        }
        let gun = &mut self.guns[now.tank];
        let (drop, chance) = (before.energy + explained - now.energy, gun.chance_of_shot(before.turn..now.turn));
        let power = match self.ledger.explain(before, now, drop, |cost| gun.likelihood(cost, chance)) {
            Some(cost) => EnemyGun::power_for(cost)?,
            // Something unknown has happened to it, which may hide a shot like its last.
            None => Some(gun.power).filter(|_| chance > 0.5)?,
        };
        let fired = gun.fire(power, before.turn..now.turn, sight.physics);
        let (origin, me) = (enemy.position_on(fired)?, sight.me.as_of(fired.saturating_sub(1))?);
        Some(Wave::new(now.tank, origin, fired, power, origin, me, sight.physics))
    }

    /// Begins to watch for the hit of a wave's bullet, and returns whom it may have been aimed at.
    pub(super) fn follow(&mut self, wave: &Wave, sight: &TurnView) -> LikelyTargets {
        let targets = LikelyTargets::of(wave, sight);
        self.ledger.open(*wave, targets.clone(), sight);
        targets
    }

    /// Forgets a bullet that hit the bot or was shot down.
    pub(super) fn close(&mut self, wave: WaveId) {
        self.ledger.close(wave);
    }
}
