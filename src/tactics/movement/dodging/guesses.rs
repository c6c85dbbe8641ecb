//! Where a bullet in a melee may be, by what melee guns usually do. Most of them aim at another tank.

use crate::bot::debug_info::GuessFactorAngles;
use crate::rules::MAX_VELOCITY;
use crate::tactics::knowledge::LikelyTargets;
use crate::tactics::learning::Histogram;
use crate::tactics::playback::{HeadingChances, Launch, Likeness, Playback};
use crate::tactics::prelude::*;

pub const BINS: u32 = 121;
/// A tank that is less likely than this to be the target is left out.
const NEGLIGIBLE: f64 = 0.01;
/// The imagined gun replays this many moments of each tank.
const MOMENTS: u32 = 30;
/// It widens each by this much, since the real gun has other memories and other scans.
const BLUR: Angle = Angle::from_degrees(7.5);
/// Published melee robots lead a tank at full lateral speed by this many GuessFactors, in the mean.
const LEAD: f64 = 0.25;
/// Their mean distance from that, in GuessFactors, for a tank that faces them and for one that is side on.
const SCATTER: [f64; 2] = [0.1, 0.35];

/// Two guesses at the chance that a wave's bullet is in each bin. What is missing from 1 lies outside the wave's fan.
#[derive(Clone)]
pub struct AimGuesses {
    /// If its gun chose one of the other tanks, and aimed near that.
    pub stray: Histogram,
    /// If its gun plays every tank's past forward, as a melee gun does.
    pub imagined: Histogram,
}

impl AimGuesses {
    pub fn new(wave: &Wave, targets: &LikelyTargets, playback: &mut Playback, know: &Knowledge) -> Self {
        let bin = wave.fan.escape.abs() * (2.0 / f64::from(BINS - 1));
        let [stray, imagined] = [stray(wave, targets), imagined(wave, targets, playback, know)].map(|all_round| {
            let mut chances = all_round.along(&wave.fan, BINS);
            chances.scale(bin / HeadingChances::spacing());
            chances
        });
        Self { stray, imagined }
    }
}

/// Each likely target has a Laplace distribution, cut off at four times its scatter.
fn stray(wave: &Wave, targets: &LikelyTargets) -> HeadingChances {
    let mut chances = HeadingChances::new(wave.fan.bearing);
    for (tank, chance) in targets.others.iter().filter(|(_, chance)| *chance > NEGLIGIBLE) {
        let line = tank.position - wave.fan.origin;
        let fan = GuessFactorAngles::new(wave.fan.origin, line, tank.course, wave.power);
        let side_on = tank.course.perp_dot(line.normalize_or_zero()).abs();
        let scatter = fan.escape.abs() * (SCATTER[0] + (SCATTER[1] - SCATTER[0]) * side_on);
        let centre = fan.heading(LEAD * side_on * tank.velocity.abs() / MAX_VELOCITY);
        let top = chance * (HeadingChances::spacing() / scatter) / 2.0;
        chances.add_around(centre, scatter * 4.0, |off| top * libm::exp(-4.0 * off.abs()));
    }
    chances
}

/// The gun favours near tanks, and mostly fires where its curve is highest, so that curve is cubed.
fn imagined(wave: &Wave, targets: &LikelyTargets, playback: &mut Playback, know: &Knowledge) -> HeadingChances {
    let launch = Launch { origin: wave.fan.origin, aimed_on: wave.fired.saturating_sub(1), power: wave.power };
    let everyone = targets.others.iter().copied().chain([(wave.target, targets.me)]);
    let mut hits = HeadingChances::new(wave.fan.bearing);
    for (tank, _) in everyone.filter(|&(_, chance)| chance > NEGLIGIBLE) {
        let favour = launch.origin.distance(tank.position).max(1.0).recip();
        for forecast in playback.forecasts(&tank, launch, &Likeness::default(), MOMENTS, know) {
            let reach = forecast.half_width + BLUR;
            let top = favour * forecast.chance * (forecast.half_width / reach);
            hits.add_around(forecast.heading, reach, |off| top * (1.0 - off * off) * (1.0 - off * off));
        }
    }
    HeadingChances { curve: hits.curve.normalised().map(|height| height * height * height).normalised(), ..hits }
}
