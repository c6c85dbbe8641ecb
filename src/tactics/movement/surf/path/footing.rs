//! What a spot costs against the waves that are still to be fired.

use std::f64::consts::FRAC_PI_4;
use std::sync::LazyLock;

use crate::rules::{HALF_TANK, MAX_VELOCITY, MIN_POWER, Physics, RADAR_RANGE, energy_swing, escape_angle};
use crate::tactics::knowledge::{PlannedShot, USUAL_POWER};
use crate::tactics::prelude::*;

/// Beyond this distance the radar might lose the enemy, so each further unit costs [`STRAYING`].
const FURTHEST: f64 = RADAR_RANGE - 200.0;
const STRAYING: f64 = 0.01;
/// An enemy that has not fired by this turn of a round means to outlast the bot. From this near, shooting at it pays.
const FIRST_SHOT_DUE: u32 = 150;
const SURE_RANGE: f64 = 200.0;

/// Prices a spot by the enemy's chance of hitting the tank there.
pub struct Footing {
    /// What that chance costs, in energy.
    stake: f64,
    furthest: f64,
    cornering: f64,
    square_on: f64,
}

impl Footing {
    /// As on a wave, a hit is weighed by the power of the enemy's shots.
    pub fn new(know: &Knowledge, keep_away: f64, cornering: f64, square_on: f64) -> Self {
        let most = know.target().map_or(USUAL_POWER, |enemy| enemy.energy.max(MIN_POWER));
        let power = know.incoming.gunnery.enemy.power;
        let is_unarmed = power.is_none() && know.turn > FIRST_SHOT_DUE && know.is_duel();
        Self {
            stake: keep_away * energy_swing(power.unwrap_or(USUAL_POWER).min(most)),
            furthest: if is_unarmed { SURE_RANGE } else { FURTHEST },
            cornering,
            square_on,
        }
    }

    pub fn cost(&self, enemy: Point, spot: Point, physics: &Physics) -> f64 {
        self.stake * self.exposure(enemy, spot, physics) + (enemy.distance(spot) - self.furthest).max(0.0) * STRAYING
    }

    /// About the chance that a shot fired at random would hit.
    fn exposure(&self, shooter: Point, target: Point, physics: &Physics) -> f64 {
        static OPEN: LazyLock<f64> = LazyLock::new(|| 2.0 * escape_angle(USUAL_POWER).radians());
        let flight = PlannedShot { shooter, target, power: USUAL_POWER, field: physics.field };
        let (outward, distance) = (target - shooter).normalize_and_length();
        let [left, right] = [outward.perp(), -outward.perp()].map(|way| flight.escape(way, MAX_VELOCITY).radians());
        let room = *OPEN + (left + right - *OPEN) * self.cornering;
        // A tank's box never turns, so it is wider than its mean from a diagonal, and narrower along the field's axes.
        let wider = if physics.has_round_tanks() { 0.0 } else { outward.abs().element_sum() * FRAC_PI_4 - 1.0 };
        2.0 * HALF_TANK * (1.0 + self.square_on * wider) / distance.max(HALF_TANK) / room.max(0.1)
    }
}
