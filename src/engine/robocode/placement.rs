//! Where tanks start a round.

use itertools::iproduct;
use rand::RngExt;

use crate::dice::Dice;
use crate::geometry::{Angle, Point, Rect};
use crate::rules::royale::START_CELL;
use crate::rules::{HALF_TANK, Physics, RuleSet};

/// After so many spots, a tank's wish and its zone are taken to be impossible, and any free spot will do.
const TRIES: usize = 10_000;

/// A tank's place at turn 0. Body, gun and radar share the heading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Start {
    pub position: Point,
    pub heading: Angle,
}

/// The parts of a start that are not left to chance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wish {
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub heading: Option<Angle>,
}

impl Wish {
    pub fn position(&self) -> Option<Point> {
        self.x.zip(self.y).map(Point::from)
    }
}

/// Gives every tank a free spot. Each comes with its wish, and whether it is a sentry.
///
/// There must be no more tanks than the field's [capacity](crate::rules::Field::capacity).
pub fn place_tanks(tanks: &[(Wish, bool)], physics: &Physics, dice: &mut Dice) -> Vec<Start> {
    if physics.rules == RuleSet::Royale {
        return in_cells(tanks, physics, dice);
    }
    let (area, border) = (physics.field.start_area(), f64::from(physics.sentry_border));
    let guarded = tanks.iter().any(|&(_, sentry)| sentry);
    let in_its_zone = |position, sentry| match sentry {
        true => !physics.field.inset(border - HALF_TANK).surrounds(position),
        false => !guarded || physics.field.inset(border + 2.0 * HALF_TANK).contains(position),
    };
    let fixed = tanks.iter().filter_map(|(wish, _)| wish.position());
    let mut taken: Vec<_> = fixed.map(|position| physics.hit_box(position)).collect();
    let mut place = |&(wish, sentry): &(Wish, bool)| {
        let free_spot = || {
            let spot = |tries| {
                let random = area.min + (area.max - area.min) * Point::new(dice.random(), dice.random());
                let wished = Point::new(wish.x.unwrap_or(random.x), wish.y.unwrap_or(random.y));
                let position = if tries < TRIES { Some(wished).filter(|&at| in_its_zone(at, sentry))? } else { random };
                (!taken.iter().any(|other| other.overlaps(physics.hit_box(position)))).then_some(position)
            };
            (0..).find_map(spot).expect("the search goes on until it succeeds")
        };
        let position = wish.position().unwrap_or_else(free_spot);
        taken.push(physics.hit_box(position));
        Start { position, heading: wish.heading.unwrap_or_else(|| Angle::FULL * dice.random()) }
    };
    tanks.iter().map(&mut place).collect()
}

/// Tank Royale's way: each tank that has no fixed start gets a cell of a grid to itself.
fn in_cells(tanks: &[(Wish, bool)], physics: &Physics, dice: &mut Dice) -> Vec<Start> {
    let grid = (physics.field.size() / START_CELL).floor();
    let size = physics.field.size() / grid;
    let fixed = || tanks.iter().filter_map(|(wish, _)| wish.position());
    let is_free =
        |corner: &Point| fixed().all(|at| !physics.hit_box(at).overlaps(Rect { min: *corner, max: corner + size }));
    let cells = iproduct!(0..grid.x as u32, 0..grid.y as u32).map(|(x, y)| Point::new(x.into(), y.into()) * size);
    let mut cells: Vec<_> = cells.filter(is_free).collect();
    let mut place = |(wish, _): &(Wish, bool)| {
        let position = wish.position().unwrap_or_else(|| {
            // Fixed starts that straddle cells can leave too few, and the last must then share.
            let cell = if cells.is_empty() {
                Point::ZERO
            } else {
                cells.swap_remove(dice.random_range(0..cells.len() as u32) as usize)
            };
            cell + HALF_TANK + (size - 2.0 * HALF_TANK) * Point::new(dice.random(), dice.random())
        });
        Start { position, heading: wish.heading.unwrap_or_else(|| Angle::FULL * dice.random()) }
    };
    tanks.iter().map(&mut place).collect()
}
