//! How often a gun hits, at any power and distance, going by its shots so far.

use crate::rules::{HALF_TANK, escape_angle};
use crate::tactics::knowledge::USUAL_POWER;

const USUAL_DISTANCE: f64 = 500.0;
/// A gun is judged as if it had first made this many hits at the rate that was expected of it.
const FIRST_IMPRESSION: f64 = 3.0;
/// The same for its light or its heavy shots, which are expected to do as well as all of its shots together.
const LIKE_THE_REST: f64 = 12.0;
const HEAVY: f64 = 0.7;
/// The part of a record that is kept at each shot, since guns and movements both learn.
const MEMORY: f64 = 0.9995;

/// One gun's record against one tank.
#[derive(Clone, Copy, Default)]
pub struct Marksmanship {
    /// Of light shots, and of heavy ones.
    tallies: [Tally; 2],
    shots: f64,
    nearness: f64,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    hits: f64,
    /// The sum of every shot's [`exposure`], less what its hits did not need.
    exposure: f64,
}

impl Tally {
    fn skill(self, expected: f64, as_if_hits: f64) -> f64 {
        (self.hits + as_if_hits) / (self.exposure + as_if_hits / expected)
    }
}

/// Roughly the chance that a random shot hits, with a tank's mean width over all the angles that it can be seen from.
///
/// Walls and slow starts keep a tank from using much of a slow bullet's extra escape angle, so only its root counts.
fn exposure(power: f64, distance: f64) -> f64 {
    let escape = (escape_angle(power).radians() * escape_angle(USUAL_POWER).radians()).sqrt();
    1.2 * HALF_TANK / distance.max(HALF_TANK) / escape
}

impl Marksmanship {
    pub fn add_shot(&mut self, power: f64, distance: f64) {
        for Tally { hits, exposure } in &mut self.tallies {
            (*hits, *exposure) = (*hits * MEMORY, *exposure * MEMORY);
        }
        self.tallies[usize::from(power > HEAVY)].exposure += exposure(power, distance);
        self.shots = self.shots * MEMORY + 1.0;
        self.nearness = self.nearness * MEMORY + distance.max(HALF_TANK).recip();
    }

    /// Notes that a shot hit. Half of its exposure was not needed, in the mean.
    pub fn add_hit(&mut self, power: f64, distance: f64) {
        let tally = &mut self.tallies[usize::from(power > HEAVY)];
        tally.hits += 1.0;
        tally.exposure = (tally.exposure - exposure(power, distance) / 2.0).max(0.0);
    }

    /// How well the gun hits beside a random one, if it was `expected` to do so well.
    pub fn skill(&self, expected: f64) -> f64 {
        let [light, heavy] = self.tallies;
        Tally { hits: light.hits + heavy.hits, exposure: light.exposure + heavy.exposure }
            .skill(expected, FIRST_IMPRESSION)
    }

    /// The distance that it shoots from, in the mean.
    pub fn distance(&self) -> f64 {
        (self.shots + 1.0) / (self.nearness + USUAL_DISTANCE.recip())
    }

    /// The chance that a shot hits, if the gun was `expected` to have such [skill](Self::skill), and is now so many
    /// times `better` than it has been.
    pub fn chance(&self, power: f64, distance: f64, expected: f64, better: f64) -> f64 {
        let skill = self.tallies[usize::from(power > HEAVY)].skill(self.skill(expected), LIKE_THE_REST);
        1.0 - libm::exp(-better * skill * exposure(power, distance))
    }
}
