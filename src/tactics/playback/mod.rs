//! Playing a tank's past forward: where it will be if it drives as it did from moments like this one.
//!
//! A melee gun aims by this, and a tank that dodges in a melee expects the enemies' guns to.

mod headings;
mod likeness;

pub use self::headings::HeadingChances;
pub use self::likeness::Likeness;
use super::knowledge::{Footprint, TrackedScan};
use super::learning::{KdTree, ModelPerEnemy};
use super::prelude::*;
use crate::rules::{HALF_TANK, bullet_speed};

/// What the guess that a tank stays where it is counts for, beside the likest of its past moments.
const STAYING: f64 = 0.5;

/// Every tank's past moments in melees, searchable by their likeness.
#[derive(Clone, Default)]
pub struct Playback(ModelPerEnemy<IndexedTrail>);

#[derive(Clone, Default)]
struct IndexedTrail {
    tree: KdTree,
    len: u32,
    /// The footprint that was last searched for, and those most like it.
    search: Option<(usize, Vec<(f32, u32)>)>,
}

/// A bullet that has yet to be aimed.
#[derive(Clone, Copy)]
pub struct Launch {
    pub origin: Point,
    /// The turn on which it is aimed. It leaves on the next.
    pub aimed_on: u32,
    pub power: f64,
}

/// Where a tank may be when a bullet reaches it, as seen from the bullet's origin.
pub struct Forecast {
    pub heading: Angle,
    /// From the tank's centre to its edge.
    pub half_width: Angle,
    pub chance: f64,
}

impl Playback {
    /// Where a tank meets a bullet, by each of the past `moments` that are most like the one when that was aimed.
    pub fn forecasts(
        &mut self,
        tank: &TrackedScan,
        Launch { origin, aimed_on, power }: Launch,
        likeness: &Likeness,
        moments: u32,
        know: &Knowledge,
    ) -> impl Iterator<Item = Forecast> + use<> {
        let trail = &know.experience[tank.tank].trail;
        self.0.catch_up(tank.tank, trail, |past, footprint| {
            past.tree.insert(&likeness.point(footprint), past.len);
            past.len += 1;
        });
        let mut spots = vec![(tank.position, STAYING)];
        let latest = Footprint::latest_by(aimed_on, trail).filter(|_| tank.energy > 0.0);
        if let Some((index, past)) = latest.zip(self.0.get_mut(tank.tank)) {
            let now = &trail[index];
            past.search.take_if(|(searched, _)| *searched != index);
            let (_, alike) =
                past.search.get_or_insert_with(|| (index, past.tree.nearest(&likeness.point(now), moments as usize)));
            let lag = |spot: Point| origin.distance(spot) / bullet_speed(power) + f64::from(aimed_on - now.turn);
            let gaps = alike.iter().map(|&(square, then)| (f64::from(square.sqrt()), then as usize));
            let least = gaps.clone().filter(|&(_, then)| then != index).map(|(gap, _)| gap).fold(f64::MAX, f64::min);
            spots.extend(gaps.filter_map(|(gap, then)| {
                let end = replay(now, &trail[then..], lag)?;
                know.physics.field.inset(0.0).contains(end).then(|| (end, libm::exp((least - gap).min(0.0))))
            }));
        }
        let total: f64 = spots.iter().map(|(_, weight)| weight).sum();
        spots.into_iter().map(move |(spot, weight)| Forecast {
            heading: Angle::between(origin, spot),
            half_width: Angle::from_radians(HALF_TANK / origin.distance(spot).max(HALF_TANK)),
            chance: weight / total,
        })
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
