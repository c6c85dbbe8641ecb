//! The exact angles that a tank covers while a wave passes over it.

use super::Wave;
use crate::bot::debug_info::GuessFactorRange;
use crate::geometry::{Angle, Point};
use crate::rules::{HALF_TANK, Physics};

/// From a tank's centre to a corner of its box.
const CORNER: f64 = HALF_TANK * std::f64::consts::SQRT_2;

/// The angles that a tank covers, seen from a wave's origin. It is kept as slopes, which need no trigonometry.
#[derive(Clone, Copy, Default)]
pub struct TankAngularSpan(Option<(Point, [f64; 2])>);

impl TankAngularSpan {
    /// Adds the angles at which the wave's next move touches a tank at `position`. Returns false once the wave is past.
    ///
    /// In both classic Robocode and Tank Royale, that move is tested against the tank's position on `turn`.
    #[inline]
    pub fn sweep(&mut self, wave: &Wave, position: Point, turn: u32, physics: &Physics) -> bool {
        let (origin, [inner, outer]) = (wave.fan.origin, [turn, turn + 1].map(|turn| wave.radius(turn)));
        let distance = origin.distance(position);
        if inner > distance + CORNER {
            return false;
        }
        if outer >= distance - CORNER {
            physics.outline_in_ring(position, origin, [inner, outer], |end| {
                let (axis, slopes) = self.0.get_or_insert((position - origin, [f64::INFINITY, f64::NEG_INFINITY]));
                let slope = (end - origin).perp_dot(*axis) / (end - origin).dot(*axis).max(1e-9);
                *slopes = [slopes[0].min(slope), slopes[1].max(slope)];
            });
        }
        true
    }

    /// The GuessFactors covered, if the wave has touched the tank.
    pub fn span(&self, wave: &Wave) -> Option<GuessFactorRange> {
        let (axis, slopes) = self.0?;
        let axis = wave.fan.guess_factor(Angle::of(axis));
        let [left, right] = slopes.map(|slope| axis + Angle::atan(slope) / wave.fan.escape);
        Some(GuessFactorRange::between(left, right))
    }
}
