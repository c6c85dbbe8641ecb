//! The exact angles that a tank covers while a wave passes over it.

use super::Wave;
use crate::bot::debug_info::GuessFactorRange;
use crate::geometry::{Angle, Point};
use crate::rules::{HALF_TANK, Physics};

/// From a tank's centre to a corner of its box.
pub(super) const CORNER: f64 = HALF_TANK * std::f64::consts::SQRT_2;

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
        let square = origin.distance_squared(position);
        if square > (outer + CORNER) * (outer + CORNER) || outer + CORNER < 0.0 {
            return true;
        }
        let is_past = inner > CORNER && (inner - CORNER) * (inner - CORNER) > square;
        if !is_past {
            self.widen(origin, position, [inner, outer], physics);
        }
        !is_past
    }

    fn widen(&mut self, origin: Point, position: Point, radii: [f64; 2], physics: &Physics) {
        let (axis, [least, most]) = self.0.unwrap_or((position - origin, [f64::INFINITY, f64::NEG_INFINITY]));
        let [low, high] = physics.slopes_in_ring(position, origin, axis, radii);
        if low <= high {
            self.0 = Some((axis, [least.min(low), most.max(high)]));
        }
    }

    /// The GuessFactors covered, if the wave has touched the tank.
    pub fn span(&self, wave: &Wave) -> Option<GuessFactorRange> {
        let (axis, slopes) = self.0?;
        let axis = wave.fan.guess_factor(Angle::of(axis));
        let [left, right] = slopes.map(|slope| axis + Angle::atan(slope) / wave.fan.escape);
        Some(GuessFactorRange::between(left, right))
    }
}
