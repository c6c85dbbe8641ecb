//! Aiming for a bullet's shadow as well as for a hit.

use super::learning::Histogram;
use super::movement::{AnyMovement, COVER_TURNS, Movement};
use super::prelude::*;
use crate::bot::debug_info::Aim;
use crate::rules::energy_swing;

/// The gap, in GuessFactors, between neighbouring candidate shots.
const SPACING: f64 = 0.055;
/// All the candidates are shifted at random by up to this many half-widths of a tank. An enemy that shoots bullets
/// down must know the line of fire more exactly than that.
const SCATTER: f64 = 0.3;
/// The angle that the gun can nearly always turn in one turn, whichever way the body is turning.
const SURE_SWING: Angle = Angle::from_degrees(15.0);

/// The GuessFactor that is worth most in hits and shadows together, if the gun and the movement can rate those.
pub fn best_shot(movement: &AnyMovement, wave: &Wave, aim: &Aim, know: &Knowledge, rng: &mut BattleRng) -> Option<f64> {
    let turns_left = know.turns_to_cool().max(1);
    if aim.histogram.is_empty() || turns_left > COVER_TURNS {
        return None;
    }
    movement.cover(wave, aim.guess_factor, know)?;
    let half_tank = wave.fan.half_width(wave.distance());
    let curve = Histogram(aim.histogram.clone()).map(|height| height.max(0.0)).normalised();
    let bins_in_tank = half_tank * (curve.0.len() - 1) as f64;
    let worth = |shot| {
        curve.at(shot) * bins_in_tank * energy_swing(wave.power) + movement.cover(wave, shot, know).unwrap_or_default()
    };

    let (favourite, steps) =
        (aim.guess_factor + half_tank * rng.random_range(-SCATTER..SCATTER), (2.0 / SPACING) as i32);
    let shots = (-steps..=steps).map(|step| favourite + SPACING * f64::from(step));
    let possible = |&shot: &f64| {
        let turn = know.me.gun_heading.turn_to(wave.fan.heading(shot));
        (shot == favourite || shot.abs() <= 1.0) && turn.abs() < SURE_SWING * turns_left.into()
    };
    // Ties go to the shot nearest the gun's own choice.
    let rated = shots.filter(possible).map(|shot| (shot, worth(shot) - 1e-6 * (shot - favourite).abs()));
    Some(rated.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(favourite, |(shot, _)| shot))
}
