//! A gun for melees: plays each enemy's past forward, and fires where the chance of hitting anyone is highest.

mod likeness;

use std::sync::OnceLock;

use self::likeness::Likeness;
use super::knowledge::{Footprint, TrackedScan};
use super::learning::{Histogram, KdTree, ModelPerEnemy};
use super::prelude::*;
use crate::bot::TankId;
use crate::bot::debug_info::{Aim, PaintedShape, ShapeGeometry};
use crate::rules::{HALF_TANK, MAX_GUN_TURN, MIN_POWER, bullet_speed};

/// The bins of a whole circle. Its "GuessFactors" are half turns from the gun's heading.
const BINS: u32 = 721;
/// It aims this many turns before the gun is cool, since the best shot may be anywhere.
pub const AIMING_TURNS: u32 = 5;
/// A shot that the gun cannot reach until this many turns after it is cool is worth half.
const HALF_WORTH_DELAY: f64 = 6.0;
/// What the guess that an enemy stays where it is counts for, beside one of its past moments.
const STAYING: f64 = 0.5;
/// The overlay's curve is this far from the tank where a hit is certain.
const CURVE_SCALE: f64 = 400.0;

/// Whether a bot has another gun for as long as there are several enemies.
#[derive(Clone, Default, Reflect, Deserialize)]
#[serde(rename = "melee_gun")]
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
    #[default(60)]
    #[reflect(@ParameterRange(1.0, 200.0, "moments"))]
    moments: u32,
    /// Below this chance of a hit, its shots weaken in proportion.
    #[default(0.3)]
    #[reflect(@ParameterRange(0.01, 1.0, ""))]
    good_chance: f64,
    likeness: Likeness,
    #[reflect(ignore)]
    #[serde(skip)]
    past: ModelPerEnemy<IndexedTrail>,
    #[reflect(ignore)]
    #[serde(skip)]
    latest: Option<BestShot>,
}

#[derive(Clone, Default)]
struct IndexedTrail {
    tree: KdTree,
    len: u32,
    /// The footprints most like the latest.
    alike: OnceLock<Vec<(f32, u32)>>,
}

#[derive(Clone)]
struct BestShot {
    turn: u32,
    /// The enemy that it is likeliest to hit.
    enemy: TankId,
    chance: f64,
    /// The chance of a hit on each heading, around `centre`.
    chances: Histogram,
    centre: Angle,
}

/// Where one enemy may be when the bullet reaches it, in half turns from the gun's heading.
struct Forecast {
    enemy: TankId,
    at: f64,
    half_width: f64,
    chance: f64,
}

impl Forecast {
    /// It falls smoothly to 0 half as far again as the tank's edge, since a forecast is never exact.
    fn chance_at(&self, at: f64) -> f64 {
        let off = (at - self.at) / (1.5 * self.half_width);
        self.chance * (1.0 - off * off).max(0.0)
    }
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

    /// The part of a power that its latest chance of a hit is worth.
    pub fn tempered(&self, power: f64) -> f64 {
        let chance = self.latest.as_ref().map_or(0.0, |shot| shot.chance);
        (power * (chance / self.good_chance).min(1.0)).max(MIN_POWER)
    }

    /// The best heading for a shot that leaves `origin` on the next turn.
    pub fn aim(&mut self, origin: Point, power: f64, know: &Knowledge) -> Option<Angle> {
        let forecasts: Vec<_> = know.enemies().flat_map(|enemy| self.forecasts(enemy, origin, power, know)).collect();
        let mut chances = Histogram::new(BINS);
        for forecast in &forecasts {
            chances.add_around(forecast.at, 1.5 * forecast.half_width, |at| forecast.chance_at(at));
        }
        let discount = Histogram::from_fn(BINS, |at| {
            let delay = (Angle::HALF * at.abs()) / MAX_GUN_TURN - f64::from(know.turns_to_cool().max(1));
            HALF_WORTH_DELAY / (HALF_WORTH_DELAY + delay.max(0.0))
        });
        let at = chances.times(&discount).peak();
        let chance_of =
            |enemy| forecasts.iter().filter(|one| one.enemy == enemy).map(|one| one.chance_at(at)).sum::<f64>();
        let enemy = know.enemies().map(|enemy| enemy.tank).max_by(|&a, &b| chance_of(a).total_cmp(&chance_of(b)))?;
        let centre = know.me.gun_heading;
        self.latest = Some(BestShot { turn: know.turn, enemy, chance: chances.at(at), chances, centre });
        Some(centre + Angle::HALF * at)
    }

    fn forecasts(&mut self, enemy: &TrackedScan, origin: Point, power: f64, know: &Knowledge) -> Vec<Forecast> {
        let trail = &know.experience[enemy.tank].trail;
        self.past.catch_up(enemy.tank, trail, |past, footprint| {
            past.tree.insert(&self.likeness.point(footprint), past.len);
            (past.len, past.alike) = (past.len + 1, OnceLock::new());
        });
        let mut spots = vec![(enemy.position, STAYING)];
        let now = trail.last().filter(|now| now.turn == enemy.turn && enemy.energy > 0.0);
        if let Some((now, past)) = now.zip(self.past.get(enemy.tank)) {
            let alike = past.alike.get_or_init(|| past.tree.nearest(&self.likeness.point(now), self.moments as usize));
            let lag = |spot: Point| origin.distance(spot) / bullet_speed(power) + f64::from(know.age(enemy));
            let ends = alike.iter().filter_map(|&(_, then)| replay(now, &trail[then as usize..], lag));
            spots.extend(ends.filter(|&end| know.physics.field.inset(0.0).contains(end)).map(|end| (end, 1.0)));
        }
        let total: f64 = spots.iter().map(|(_, weight)| weight).sum();
        let forecast = |(spot, weight): (Point, f64)| Forecast {
            enemy: enemy.tank,
            at: know.me.gun_heading.turn_to(Angle::between(origin, spot)) / Angle::HALF,
            half_width: HALF_TANK / origin.distance(spot).max(HALF_TANK) / Angle::HALF.radians(),
            chance: weight / total,
        };
        spots.into_iter().map(forecast).collect()
    }

    /// Its latest chances, as far as they lie on a wave.
    pub fn explain_aim(&self, wave: &Wave) -> Aim {
        let on_wave = |shot: &BestShot| {
            Histogram::from_fn(101, |at| shot.chances.at(shot.centre.turn_to(wave.fan.heading(at)) / Angle::HALF)).0
        };
        Aim { histogram: self.latest.as_ref().map(on_wave).unwrap_or_default(), ..Aim::default() }
    }

    /// A curve around the tank, which is further out where a hit was likelier at its latest aim in this round.
    pub fn paint(&self, know: &Knowledge) -> Option<PaintedShape> {
        let shot = self.latest.as_ref().filter(|shot| shot.turn <= know.turn)?;
        let points = (-90..=90).map(|step| f64::from(step) / 90.0).map(|at| {
            let length = 2.0 * HALF_TANK + CURVE_SCALE * shot.chances.at(at).min(1.0);
            know.position() + (shot.centre + Angle::HALF * at).unit() * length
        });
        Some(ShapeGeometry::Line(points.collect()).into())
    }
}

/// Where a tank meets a bullet if it drives from `now` as it once did along `trail`.
///
/// `lag` is how many turns after `now` the bullet reaches a spot.
fn replay(now: &Footprint, trail: &[Footprint], lag: impl Fn(Point) -> f64) -> Option<Point> {
    let then = trail.first()?;
    let (mut spot, mut ahead) = (now.position, lag(now.position));
    for later in trail[1..].iter().take_while(|later| later.follows_on) {
        let next = now.repeating(then, later.position);
        let next_ahead = lag(next) - f64::from(later.turn - then.turn);
        if next_ahead <= 0.0 {
            return Some(spot.lerp(next, ahead / (ahead - next_ahead)));
        }
        (spot, ahead) = (next, next_ahead);
    }
    None
}
