//! Where tanks start a round.

use rand::RngExt;

use crate::dice::Dice;
use crate::geometry::{Angle, Point};
use crate::rules::Physics;

/// A tank's place at turn 0. Body, gun and radar share the heading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Start {
    pub position: Point,
    pub heading: Angle,
}

/// Keeps the `fixed` starts, and gives every other tank a random free spot.
///
/// There must be no more tanks than the field's [capacity](crate::rules::Field::capacity).
pub fn place_tanks(fixed: &[Option<Start>], physics: &Physics, dice: &mut Dice) -> Vec<Start> {
    let area = physics.field.start_area();
    let mut taken: Vec<_> = fixed.iter().flatten().map(|start| physics.hit_box(start.position)).collect();
    let mut free_spot = || loop {
        let position = area.min + (area.max - area.min) * Point::new(dice.random(), dice.random());
        let hit_box = physics.hit_box(position);
        if !taken.iter().any(|other| other.overlaps(hit_box)) {
            taken.push(hit_box);
            return Start { position, heading: Angle::FULL * dice.random() };
        }
    };
    fixed.iter().map(|start| start.unwrap_or_else(&mut free_spot)).collect()
}
