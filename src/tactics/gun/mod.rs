//! Where to aim. A gun chooses a GuessFactor on a wave; the [gunner](super::gunner) turns the gun and fires.

mod anti_surfer;
mod circular;
mod ensemble;
mod guess_factor;
mod head_on;
mod human;
mod knn;
mod linear;
mod pattern;
mod random;
mod virtual_guns;

use enum_dispatch::enum_dispatch;

use super::ensemble::Ensemble;
use super::learning::{Histogram, Slopes};
use super::prelude::*;
use crate::bot::debug_info::Aim;

/// Bins in the curve on which nearest-neighbour guns find the densest angle.
const FINE_BINS: u32 = 101;

/// A built-in way of aiming. `docs/guides/extend-wavetank.md` says how to add one.
#[enum_dispatch]
pub trait Gun {
    /// A short label for the bot's summary, such as "KNN gun".
    fn label(&self) -> &'static str;

    /// Where to shoot on `wave`, and why. `GunController` fills in the scale, the distance and the power.
    fn aim(&self, wave: &Wave, know: &Knowledge) -> Aim;

    /// Whether it needs the bot to follow its own waves and log the enemy's driving.
    fn learns(&self) -> bool {
        false
    }

    /// Called on every turn, to learn from new observations.
    fn learn(&mut self, _know: &Knowledge) {}

    /// Called before `aim` on each turn whose aim may be used for a shot.
    fn prepare(&mut self, _wave: &Wave, _know: &Knowledge, _rng: &mut BattleRng) {}

    /// Adds `weight` times the slopes of the logarithm of the latest aim's height at `truth`, if the gun can be fitted.
    fn add_slopes(&self, _wave: &Wave, _truth: f64, _weight: f64, _slopes: &mut Slopes) {}

    fn trigger(&self) -> FiringCondition {
        FiringCondition::Automatic
    }
}

/// What makes a gun that is cool and on target fire.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FiringCondition {
    Automatic,
    Manual,
    Never,
}

/// Any of the built-in guns, as a bot file names it.
#[enum_dispatch(Gun)]
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[serde(rename = "gun")]
pub enum AnyGun {
    HeadOn(head_on::HeadOnGun),
    Linear(linear::LinearGun),
    Circular(circular::CircularGun),
    Random(random::RandomGun),
    Pattern(pattern::PatternMatchingGun),
    GuessFactor(guess_factor::GuessFactorGun),
    Knn(knn::KnnGun),
    AntiSurfer(anti_surfer::AntiSurferGun),
    Ensemble(Ensemble),
    Virtual(virtual_guns::VirtualGunArray),
    Human(human::HumanGun),
    #[default]
    Unarmed(head_on::NoGun),
}

/// Aims at where the target meets the bullet if it drives these steps, each a velocity and a turn.
fn aim_along(wave: &Wave, steps: impl Iterator<Item = (f64, Angle)>) -> Aim {
    let forecast = wave.forecast(steps);
    Aim { guess_factor: forecast.last().map_or(0.0, |&end| wave.pointing_at(end)), forecast, ..Aim::default() }
}

/// Aims at the densest part of a histogram, once it is blurred by `smoothing` half-widths of the target.
fn aim_at_peak(wave: &Wave, histogram: &Histogram, smoothing: f64) -> Aim {
    let blurred = histogram.blurred(smoothing * wave.fan.half_width(wave.distance()));
    Aim { guess_factor: blurred.peak(), histogram: blurred.0, ..Aim::default() }
}
