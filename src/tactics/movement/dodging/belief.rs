//! Whether an enemy really aims as a melee gun does, judged by where its bullets turn out to be.

use crate::tactics::knowledge::EnemyBulletFate;
use crate::tactics::learning::Histogram;

/// The odds stay within this factor of even, so that a few bullets can change its mind.
const SUREST: f64 = 50.0;
/// Added to each bin's chance, since no guess is good enough to rule a bullet out.
const FLOOR: f64 = 1e-3;

/// The odds that one enemy has a melee gun.
#[derive(Clone, Copy)]
pub struct MeleeGunOdds(f64);

impl Default for MeleeGunOdds {
    fn default() -> Self {
        Self(3.0)
    }
}

impl MeleeGunOdds {
    pub fn chance(self) -> f64 {
        self.0 / (1.0 + self.0)
    }

    /// Applies Bayes's rule to how a wave ended, given its bins' chances with such a gun and without.
    pub fn learn(&mut self, fate: &EnemyBulletFate, curves: [&Histogram; 2]) {
        let [with, without] = curves.map(|chances| match fate {
            EnemyBulletFate::Seen(guess_factor) => chances.at(*guess_factor) + FLOOR,
            EnemyBulletFate::Missed(swept) => {
                (1.0 - swept.iter().map(|shadow| chances.weight_in(shadow.span)).sum::<f64>()).max(0.1)
            }
        });
        self.0 = (self.0 * with / without).clamp(SUREST.recip(), SUREST);
    }
}
