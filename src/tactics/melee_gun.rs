//! A gun for melees: plays each enemy's past forward, and fires where the chance of hitting anyone is highest.

use super::knowledge::TrackedScan;
use super::learning::Histogram;
use super::playback::{Forecast, HeadingChances, Launch, Likeness, Playback};
use super::prelude::*;
use crate::bot::TankId;
use crate::bot::debug_info::{Aim, PaintedShape, ShapeGeometry};
use crate::rules::{HALF_TANK, MAX_GUN_TURN, MIN_POWER};

/// It aims this many turns before the gun is cool, since the best shot may be anywhere.
pub const AIMING_TURNS: u32 = 5;
/// A shot that the gun cannot reach until this many turns after it is cool is worth half.
const HALF_WORTH_DELAY: f64 = 6.0;
/// A forecast is never exact, so its chance falls smoothly to 0 at this many times the tank's half-width.
const LEEWAY: f64 = 1.5;
/// The overlay's curve is this far from the tank where a hit is certain.
const CURVE_SCALE: f64 = 400.0;

/// Whether a bot has another gun for as long as there are several enemies.
#[derive(Clone, Default, Reflect, Deserialize)]
#[serde(rename = "melee_gun")]
#[expect(clippy::large_enum_variant, reason = "a bot has one, and a `Box` cannot be reflected")]
pub enum AnyMeleeGun {
    /// Its usual gun aims at the nearest enemy.
    #[default]
    Off,
    On(MeleeGun),
}

/// Replays how each enemy drove from moments like this one, and fires where it is likeliest to hit any of them.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct MeleeGun {
    /// How many of each enemy's most similar moments it replays.
    #[default(100)]
    #[reflect(@ParameterRange(1.0, 200.0, "moments"))]
    moments: u32,
    /// Below this chance of a hit, its shots weaken.
    #[default(0.3)]
    #[reflect(@ParameterRange(0.01, 1.0, ""))]
    good_chance: f64,
    /// Its shots weaken to nothing at this chance of a hit, and below it the gun waits for a better one.
    #[reflect(@ParameterRange(0.0, 0.5, ""))]
    poor_chance: f64,
    likeness: Likeness,
    #[reflect(ignore)]
    #[serde(skip)]
    past: Playback,
    #[reflect(ignore)]
    #[serde(skip)]
    latest: Option<BestShot>,
}

#[derive(Clone)]
struct BestShot {
    turn: u32,
    /// The enemy that it is likeliest to hit.
    enemy: TankId,
    chance: f64,
    chances: HeadingChances,
}

impl AnyMeleeGun {
    pub fn is_on(&self) -> bool {
        matches!(self, Self::On(_))
    }

    /// The gun, if it is on and there are several enemies.
    pub fn at_work(&mut self, know: &Knowledge) -> Option<&mut MeleeGun> {
        if let (Self::On(gun), None) = (self, know.only_enemy()) { Some(gun) } else { None }
    }
}

impl MeleeGun {
    /// The enemy of its latest aim, if that is still alive.
    pub fn favourite<'a>(&self, know: &'a Knowledge) -> Option<&'a TrackedScan> {
        let shot = self.latest.as_ref()?;
        know.enemies().find(|enemy| enemy.tank == shot.enemy)
    }

    /// The part of a power that its latest chance of a hit is worth, or `None` if it is worth no shot.
    pub fn tempered(&self, power: f64) -> Option<f64> {
        let above = self.latest.as_ref()?.chance - self.poor_chance;
        (above > 0.0).then(|| (power * above / above.max(self.good_chance - self.poor_chance)).max(MIN_POWER))
    }

    /// The best heading for a shot that leaves `origin` on the next turn.
    pub fn aim(&mut self, origin: Point, power: f64, know: &Knowledge) -> Option<Angle> {
        let launch = Launch { origin, aimed_on: know.turn, power };
        let forecasts = |enemy: &TrackedScan| {
            (enemy.tank, self.past.forecasts(enemy, launch, &self.likeness, self.moments, know).collect())
        };
        let forecasts: Vec<(TankId, Vec<Forecast>)> = know.enemies().map(forecasts).collect();
        let mut chances = HeadingChances::new(know.me.gun_heading);
        for forecast in forecasts.iter().flat_map(|(_, forecasts)| forecasts) {
            chances.add_around(forecast.heading, forecast.half_width * LEEWAY, |off| chance(forecast, off));
        }
        let discount = Histogram::from_fn(chances.curve.0.len() as u32, |at| {
            let delay = (Angle::HALF * at.abs()) / MAX_GUN_TURN - f64::from(know.turns_to_cool().max(1));
            HALF_WORTH_DELAY / (HALF_WORTH_DELAY + delay.max(0.0))
        });
        let heading = chances.centre + Angle::HALF * chances.curve.times(&discount).peak();
        let on_heading = |one: &Forecast| chance(one, one.heading.turn_to(heading) / (one.half_width * LEEWAY));
        let by_enemy =
            forecasts.iter().map(|(enemy, forecasts)| (*enemy, forecasts.iter().map(on_heading).sum::<f64>()));
        let (enemy, _) = by_enemy.max_by(|a, b| a.1.total_cmp(&b.1))?;
        self.latest = Some(BestShot { turn: know.turn, enemy, chance: chances.at(heading), chances });
        Some(heading)
    }

    /// Its latest chances, as far as they lie on a wave.
    pub fn explain_aim(&self, wave: &Wave) -> Aim {
        let on_wave = |shot: &BestShot| shot.chances.along(&wave.fan, 101).0;
        Aim { histogram: self.latest.as_ref().map(on_wave).unwrap_or_default(), ..Aim::default() }
    }

    /// A curve around the tank, which is further out where a hit was likelier at its latest aim in this round.
    pub fn paint(&self, know: &Knowledge) -> Option<PaintedShape> {
        let shot = self.latest.as_ref().filter(|shot| shot.turn <= know.turn)?;
        let points = (-90..=90).map(|step| f64::from(step) / 90.0).map(|at| {
            let length = 2.0 * HALF_TANK + CURVE_SCALE * shot.chances.curve.at(at).min(1.0);
            know.position() + (shot.chances.centre + Angle::HALF * at).unit() * length
        });
        Some(ShapeGeometry::Line(points.collect()).into())
    }
}

/// The chance that a forecast gives a shot which is `off` its heading, as a part of the leeway.
fn chance(forecast: &Forecast, off: f64) -> f64 {
    forecast.chance * (1.0 - off * off).max(0.0)
}
