//! What two guns do to the tanks' energies over a stretch of a round.

use crate::rules::{MIN_POWER, Physics, bullet_damage, bullet_refund, gun_heat};

/// The shooting of one side, in an average turn.
#[derive(Clone, Copy, Default)]
pub struct Barrage {
    outlay: f64,
    hits: f64,
    /// What each hit does.
    damage: f64,
    refund: f64,
}

impl Barrage {
    /// A power under the least stands for the least, on only some of the turns when the gun is cool.
    pub fn new(power: f64, chance: f64, physics: &Physics) -> Self {
        let (readiness, power) = ((power / MIN_POWER).min(1.0), power.max(MIN_POWER));
        let shots = readiness / f64::from(physics.turns_to_cool(gun_heat(power)));
        Self { outlay: shots * power, hits: shots * chance, damage: bullet_damage(power), refund: bullet_refund(power) }
    }
}

/// Both sides' shooting. In each pair, the bot's own is the first.
#[derive(Clone, Copy)]
pub struct Attrition {
    barrages: [Barrage; 2],
    /// What each tank loses in a turn, hits aside.
    upkeep: [f64; 2],
}

/// One way that a stretch may go.
pub struct Outcome {
    pub chance: f64,
    pub energies: [f64; 2],
    /// The damage that each side has done.
    pub damage: [f64; 2],
}

impl Attrition {
    pub fn new(barrages: [Barrage; 2], physics: &Physics) -> Self {
        let spent = barrages.iter().map(|barrage| barrage.outlay).sum();
        let hits = barrages.iter().map(|barrage| barrage.hits).sum();
        let damage = barrages.iter().map(|barrage| barrage.hits * barrage.damage).sum();
        let drain = physics.mean_inactivity_drain(spent, hits, damage);
        Self { barrages, upkeep: barrages.map(|barrage| barrage.outlay + drain) }
    }

    /// The turns in which the tanks would lose this much between them, if neither were hit.
    pub fn turns_to_spend(&self, energy: f64) -> f64 {
        energy / (self.upkeep[0] + self.upkeep[1]).max(1e-4)
    }

    /// Each side hits or does not. A hit stands for so many that the mean is right, and the variance too if `luck` is 1.
    #[inline(always)]
    pub fn outcomes(&self, energies: [f64; 2], turns: f64, luck: f64) -> [Outcome; 4] {
        let [mine, theirs] = self.barrages.map(|Barrage { hits, damage, refund, .. }| {
            let at_once = hits * turns + luck * luck;
            let chance = hits * turns / at_once;
            [(1.0 - chance, 0.0, 0.0), (chance, at_once * damage, at_once * refund)]
        });
        let [own, enemy] = [0, 1].map(|side| energies[side] - self.upkeep[side] * turns);
        [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(i, j)| {
            let ((my_chance, dealt, my_refund), (their_chance, taken, their_refund)) = (mine[i], theirs[j]);
            Outcome {
                chance: my_chance * their_chance,
                energies: [own + my_refund - taken, enemy + their_refund - dealt],
                damage: [dealt.min(energies[1]), taken.min(energies[0])],
            }
        })
    }
}
