//! Works out the shot that meets a bullet whose heading is known.

use crate::rules::{HALF_TANK, bullet_speed};
use crate::tactics::prelude::*;

/// Bullets collide only if their moves of one turn cross, so another power may be needed to get the timing right.
const POWERS: [f64; 4] = [0.1, 0.2, 0.3, 0.45];
/// Two moves that run beside each other for this far leave room enough for a small error in the heading.
const AMPLE_OVERLAP: f64 = 5.0;

/// A shot that is meant to hit an enemy's bullet.
#[derive(Clone, Copy)]
pub struct Intercept {
    pub power: f64,
    pub meeting: Point,
    overlap: f64,
}

impl Intercept {
    /// The cheapest good shot that leaves `from` on `turn`, at a wave's bullet on `heading`, if there is still time.
    pub fn plan(wave: &Wave, heading: Angle, from: Point, turn: u32) -> Option<Self> {
        let apart = wave.fan.origin.distance(from);
        let at_power = |power: f64| {
            let speed = bullet_speed(power);
            let turns = ((apart - wave.radius(turn)) / (speed + wave.speed)).ceil();
            // The stretch of the line that both bullets cover on the turn on which they pass, measured from the enemy.
            let [theirs, ours] = [wave.radius(turn) + turns * wave.speed, apart - turns * speed];
            let [near, far] = [ours.max(theirs - wave.speed), theirs.min(ours + speed)];
            let meeting = wave.fan.origin + heading.unit() * near.midpoint(far);
            (turns >= 1.0 && far < apart - HALF_TANK).then_some(Self { power, meeting, overlap: far - near })
        };
        let shots = POWERS.into_iter().filter(|&power| power <= wave.power.max(POWERS[0])).filter_map(at_power);
        shots.min_by(|a, b| b.overlap.min(AMPLE_OVERLAP).total_cmp(&a.overlap.min(AMPLE_OVERLAP)))
    }
}
