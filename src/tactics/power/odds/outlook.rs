//! What the rest of a round is worth from any pair of energies, found by dynamic programming.
//!
//! The sum of the energies only falls, so each row of the table has one sum, and follows from the rows below it. Rows
//! are closest near the end of a round, and columns where the lead is small.

use bevy::math::DVec3;

use super::attrition::Attrition;
use crate::rules::{BULLET_KILL_BONUS, LAST_SURVIVOR_POINTS, START_ENERGY, SURVIVAL_POINTS};

pub const ROWS: usize = 56;
/// The columns on each side of the one where the energies are level.
const SIDE: usize = 44;
const COLUMNS: usize = 2 * SIDE + 1;
const HIGHEST_SUM: f64 = 2.1 * START_ENERGY;
/// The points that a turn costs, so that of two plans that are as good, it takes the quicker.
const IMPATIENCE: f64 = 2e-4;
/// Below this energy, extra luck fades out, since it must be plain which shots would kill.
const ENDGAME: f64 = 40.0;

/// `x` is the bot's points to come, `y` is the enemy's, and `z` is the chance that the bot wins the round.
pub type Prospect = DVec3;

const WON: Prospect = Prospect::new(SURVIVAL_POINTS + LAST_SURVIVOR_POINTS, 0.0, 1.0);
const LOST: Prospect = Prospect::new(0.0, SURVIVAL_POINTS + LAST_SURVIVOR_POINTS, 0.0);

/// The prospects from every pair of energies, if the bot goes on choosing as well as it can.
#[derive(Clone, Default)]
pub struct Outlook(Vec<[Prospect; COLUMNS]>);

fn sum_of_row(row: f64) -> f64 {
    HIGHEST_SUM * (row * row) / ((ROWS - 1) * (ROWS - 1)) as f64
}

fn row_of_sum(sum: f64) -> f64 {
    (sum / HIGHEST_SUM).min(1.0).sqrt() * (ROWS - 1) as f64
}

impl Outlook {
    pub fn is_whole(&self) -> bool {
        self.0.len() == ROWS
    }

    /// Works out a row from those below it. `best` gives the prospect at a pair of energies.
    pub fn solve_row(&mut self, row: usize, best: impl Fn(&Self, [f64; 2]) -> Prospect) {
        let cells = std::array::from_fn(|column| {
            let across = column as f64 / SIDE as f64 - 1.0;
            let energies = [1.0, -1.0].map(|side| sum_of_row(row as f64) * (1.0 + side * across * across.abs()) / 2.0);
            if energies[0].min(energies[1]) > 0.0 { best(self, energies) } else { ending(across) }
        });
        self.0.resize(self.0.len().max(row + 1), cells);
        self.0[row] = cells;
    }

    /// How long it takes to get one row lower.
    pub fn turns(attrition: &Attrition, energies: [f64; 2]) -> f64 {
        let sum = energies[0] + energies[1];
        attrition.turns_to_spend(sum.min(HIGHEST_SUM) - sum_of_row((row_of_sum(sum) - 1.0).max(0.0)))
    }

    /// The prospect if both sides shoot so for [that long](Self::turns).
    pub fn after(&self, attrition: &Attrition, energies: [f64; 2], luck: f64) -> Prospect {
        let turns = Self::turns(attrition, energies);
        let luck = 1.0 + (luck - 1.0) * (energies[0].min(energies[1]) / ENDGAME).min(1.0);
        let prospects = attrition.outcomes(energies, turns, luck).map(|outcome| {
            let (then, [dealt, taken]) = (self.at(outcome.energies), outcome.damage);
            let [mine, theirs] = [then.z, 1.0 - then.z].map(|wins| 1.0 + BULLET_KILL_BONUS * wins);
            (then + Prospect::new(dealt * mine, taken * theirs, 0.0)) * outcome.chance
        });
        prospects.into_iter().sum::<Prospect>() + Prospect::Y * IMPATIENCE * turns
    }

    #[inline(always)]
    pub fn at(&self, [own, enemy]: [f64; 2]) -> Prospect {
        if own.min(enemy) <= 0.0 {
            return ending(own - enemy);
        }
        let lead = (own - enemy) / (own + enemy);
        let (row, column) = (row_of_sum(own + enemy), (1.0 + lead.abs().sqrt().copysign(lead)) * SIDE as f64);
        let (top, left) = (self.0.len() - 1, (column as usize).min(COLUMNS - 2));
        let along = |row: usize| self.0[row.min(top)][left].lerp(self.0[row.min(top)][left + 1], column - left as f64);
        let below = row as usize;
        along(below).lerp(along(below + 1), row - below as f64)
    }
}

fn ending(lead: f64) -> Prospect {
    if lead == 0.0 {
        WON.midpoint(LOST)
    } else if lead > 0.0 {
        WON
    } else {
        LOST
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::super::attrition::Barrage;
    use super::*;
    use crate::bot::BattleInfo;
    use crate::rng::RngStreamId;
    use crate::rules::{bullet_damage, bullet_refund};

    #[test]
    fn the_chance_of_winning_is_that_of_a_duel_played_shot_by_shot() {
        let (physics, mut rng) = (BattleInfo::duel().physics, RngStreamId::Shuffle.of(1));
        for (power, chances, start) in [(1.95, [0.14, 0.1], [100.0; 2]), (0.45, [0.08, 0.1], [60.0, 48.0])] {
            let attrition = Attrition::new(chances.map(|chance| Barrage::new(power, chance, &physics)), &physics);
            let mut outlook = Outlook::default();
            (0..ROWS).for_each(|row| outlook.solve_row(row, |outlook, at| outlook.after(&attrition, at, 1.0)));

            let mut wins = |_: &u32| {
                let mut energies = start;
                while energies[0] > 0.0 && energies[1] > 0.0 {
                    for side in 0..2 {
                        let hits = f64::from(rng.random_bool(chances[side]));
                        energies[side] += hits * bullet_refund(power) - power;
                        energies[1 - side] -= hits * bullet_damage(power);
                    }
                }
                energies[0] > energies[1]
            };
            let played = (0..4000).filter(&mut wins).count() as f64 / 4000.0;
            assert!((outlook.at(start).z - played).abs() < 0.04, "{} against {played}", outlook.at(start).z);
        }
    }
}
