//! Where tanks start a round.

use itertools::iproduct;
use rand::RngExt;

use crate::geometry::{Angle, Point, Rect};
use crate::rng::BattleRng;
use crate::rules::royale::START_CELL;
use crate::rules::{HALF_TANK, Physics};

/// After this many tries, a tank's requested start and its zone are taken to be impossible, and any free spot will do.
const TRIES: usize = 10_000;

/// A tank's place at turn 0. Body, gun and radar share the heading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StartPosition {
    pub position: Point,
    pub heading: Angle,
}

/// The parts of a tank's start that are fixed. The others are random.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RequestedStartPose {
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub heading: Option<Angle>,
}

impl RequestedStartPose {
    /// The requested position, with any coordinate that was left to chance taken from `other`.
    pub fn or(self, other: Point) -> Point {
        Point::new(self.x.unwrap_or(other.x), self.y.unwrap_or(other.y))
    }

    pub fn position(&self) -> Option<Point> {
        self.x.zip(self.y).map(Point::from)
    }
}

/// Gives every tank a free spot. `tanks` holds each one's requested start, and whether it is a sentry.
///
/// There must be no more tanks than the field's [capacity](crate::rules::Field::capacity).
pub fn place_tanks(tanks: &[(RequestedStartPose, bool)], physics: &Physics, rng: &mut BattleRng) -> Vec<StartPosition> {
    // A grid's cells cannot keep to a start that has only one coordinate.
    if physics.starts_in_cells() && tanks.iter().all(|(request, _)| request.x.is_some() == request.y.is_some()) {
        return in_cells(tanks, physics, rng);
    }
    let (area, border) = (physics.field.start_area(), f64::from(physics.sentry_border));
    let guarded = tanks.iter().any(|&(_, sentry)| sentry);
    let in_its_zone = |position, sentry| match sentry {
        true => !physics.field.inset(border - HALF_TANK).surrounds(position),
        false => !guarded || physics.field.inset(border + 2.0 * HALF_TANK).contains(position),
    };
    let fixed = tanks.iter().filter_map(|(request, _)| request.position());
    let mut taken: Vec<_> = fixed.map(|position| physics.hit_box(position)).collect();
    let mut place = |&(request, sentry): &(RequestedStartPose, bool)| {
        let free_spot = || {
            let spot = |tries| {
                let random = area.min + (area.max - area.min) * Point::new(rng.random(), rng.random());
                let requested = request.or(random);
                let position =
                    if tries < TRIES { Some(requested).filter(|&at| in_its_zone(at, sentry))? } else { random };
                (!taken.iter().any(|other| other.overlaps(physics.hit_box(position)))).then_some(position)
            };
            (0..).find_map(spot).expect("the search goes on until it succeeds")
        };
        let position = request.position().unwrap_or_else(free_spot);
        taken.push(physics.hit_box(position));
        StartPosition { position, heading: request.heading.unwrap_or_else(|| Angle::FULL * rng.random()) }
    };
    tanks.iter().map(&mut place).collect()
}

/// Places tanks as Tank Royale does: each that has no fixed start gets a cell of a grid to itself.
fn in_cells(tanks: &[(RequestedStartPose, bool)], physics: &Physics, rng: &mut BattleRng) -> Vec<StartPosition> {
    let grid = (physics.field.size() / START_CELL).floor();
    let size = physics.field.size() / grid;
    let fixed = || tanks.iter().filter_map(|(request, _)| request.position());
    let is_free =
        |corner: &Point| fixed().all(|at| !physics.hit_box(at).overlaps(Rect { min: *corner, max: corner + size }));
    let cells = iproduct!(0..grid.x as u32, 0..grid.y as u32).map(|(x, y)| Point::new(x.into(), y.into()) * size);
    let mut cells: Vec<_> = cells.filter(is_free).collect();
    let mut place = |(request, _): &(RequestedStartPose, bool)| {
        let position = request.position().unwrap_or_else(|| {
            // Fixed starts that straddle cells can leave too few free, and the remaining tanks then share one.
            let cell = if cells.is_empty() {
                Point::ZERO
            } else {
                cells.swap_remove(rng.random_range(0..cells.len() as u32) as usize)
            };
            cell + HALF_TANK + (size - 2.0 * HALF_TANK) * Point::new(rng.random(), rng.random())
        });
        StartPosition { position, heading: request.heading.unwrap_or_else(|| Angle::FULL * rng.random()) }
    };
    tanks.iter().map(&mut place).collect()
}
