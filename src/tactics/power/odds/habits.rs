//! Learns how hard an enemy shoots at each pair of energies. Good bots shoot softly when they are low, or just behind.

use itertools::iproduct;

use crate::tactics::knowledge::USUAL_POWER;

/// The upper ends of the bands of the enemy's energy, and of the bot's lead over it.
const ENERGIES: [f64; 10] = [1.0, 3.0, 7.0, 13.0, 20.0, 30.0, 40.0, 50.0, 65.0, 80.0];
const LEADS: [f64; 12] = [-40.0, -20.0, -10.0, -5.0, -2.0, 0.0, 2.0, 5.0, 10.0, 16.0, 26.0, 45.0];
const ROWS: usize = ENERGIES.len() + 1;
const COLUMNS: usize = LEADS.len() + 1;
/// A cell's mean goes by about this many of its latest shots.
const MEMORY: f64 = 60.0;

/// The mean power of an enemy's shots in each cell, with held fire as 0.
#[derive(Clone, Default)]
pub struct PowerHabits([[Cell; COLUMNS]; ROWS]);

#[derive(Clone, Copy, Default)]
struct Cell {
    shots: f64,
    power: f64,
}

impl PowerHabits {
    /// The place, among [`Self::everywhere`], of the bot's energy and the enemy's.
    pub fn cell_of([own, enemy]: [f64; 2]) -> usize {
        let band = |ends: &[f64], value| ends.iter().filter(|&&end| end < value).count();
        band(&ENERGIES, enemy) * COLUMNS + band(&LEADS, own - enemy)
    }

    pub fn add(&mut self, energies: [f64; 2], power: f64) {
        let cell = &mut self.0.as_flattened_mut()[Self::cell_of(energies)];
        cell.shots = (cell.shots + 1.0).min(MEMORY);
        cell.power += (power - cell.power) / cell.shots;
    }

    /// The power to expect in each cell. One with few shots of its own goes by the nearest that have some.
    pub fn everywhere(&self) -> impl Iterator<Item = f64> {
        iproduct!(0..ROWS, 0..COLUMNS).map(|(row, column)| {
            let (mut sum, mut weights) = (USUAL_POWER * 1e-12, 1e-12);
            for (other_row, other_column) in iproduct!(0..ROWS, 0..COLUMNS) {
                let Cell { shots, power } = self.0[other_row][other_column];
                let apart = (0.5 + row.abs_diff(other_row).pow(2) as f64) + column.abs_diff(other_column).pow(2) as f64;
                let weight = shots / (shots + 3.0) / (apart * apart * apart);
                (sum, weights) = (sum + weight * power, weights + weight);
            }
            sum / weights
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unseen_pair_of_energies_goes_by_the_nearest_that_was_seen() {
        let mut habits = PowerHabits::default();
        assert!(habits.everywhere().all(|power| power == USUAL_POWER));
        for _ in 0..20 {
            habits.add([90.0, 90.0], 3.0);
            habits.add([20.0, 10.0], 0.1);
        }
        let at = |energies| habits.everywhere().nth(PowerHabits::cell_of(energies)).unwrap();
        assert!(at([68.0, 70.0]) > 2.9 && at([15.0, 2.0]) < 0.2);
    }
}
