//! A curve over every heading from one spot.

use crate::bot::debug_info::GuessFactorAngles;
use crate::geometry::Angle;
use crate::tactics::learning::Histogram;

/// The bins of a whole circle.
const BINS: u32 = 721;

/// A chance for each heading. The curve's "GuessFactors" are half turns from `centre`, and its two ends are not joined.
#[derive(Clone)]
pub struct HeadingChances {
    pub centre: Angle,
    pub curve: Histogram,
}

impl HeadingChances {
    pub fn new(centre: Angle) -> Self {
        Self { centre, curve: Histogram::new(BINS) }
    }

    /// Adds `height` to each bin within `reach` of a heading. It is given how far off the bin is, as a part of `reach`.
    pub fn add_around(&mut self, heading: Angle, reach: Angle, height: impl Fn(f64) -> f64) {
        let (centre, reach) = (self.place(heading), reach.abs() / Angle::HALF);
        self.curve.add_around(centre, reach, |at| height((at - centre) / reach));
    }

    pub fn at(&self, heading: Angle) -> f64 {
        self.curve.at(self.place(heading))
    }

    /// The curve's height at each of a fan's GuessFactors.
    pub fn along(&self, fan: &GuessFactorAngles, bins: u32) -> Histogram {
        Histogram::from_fn(bins, |guess_factor| self.at(fan.heading(guess_factor)))
    }

    /// The angle from one bin to the next.
    pub fn spacing() -> Angle {
        Angle::FULL * f64::from(BINS - 1).recip()
    }

    fn place(&self, heading: Angle) -> f64 {
        self.centre.turn_to(heading) / Angle::HALF
    }
}
