//! Where robots start a match.

use rand::RngExt;

use crate::dice::Dice;
use crate::geometry::Point;
use crate::rules::jrobots::{ARENA, Contest, SIZE, direction};

/// At whole coordinates, each on its own, unless its start is fixed or a Single's distance is.
pub fn place_robots(fixed: &[Option<Point>], contest: Contest, dice: &mut Dice) -> Vec<Point> {
    let anywhere = |dice: &mut Dice| Point::from([(); 2].map(|()| dice.random_range(0..SIZE as u32).into()));
    let Some(distance) = contest.start_distance else {
        return fixed.iter().map(|fixed| fixed.unwrap_or_else(|| anywhere(dice))).collect();
    };
    loop {
        let first = anywhere(dice);
        let second = first + direction(dice.random_range(0..360)) * f64::from(distance);
        if ARENA.contains(second) {
            return vec![first, second];
        }
    }
}
