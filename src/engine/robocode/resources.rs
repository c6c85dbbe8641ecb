//! The state of a round of Robocode that belongs to no entity.

use bevy::prelude::*;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::dice::Dice;
use crate::rules::Physics;

#[derive(Resource, Deref)]
pub struct Laws(pub Physics);

#[derive(Resource, Default)]
pub struct Inactivity {
    pub idle_turns: u32,
    /// Energy lost that has not yet added up to a sign of activity.
    pub pool: f64,
}

/// Decides who goes first, so that no place in the line-up is an advantage.
///
/// Without dice it keeps entry and firing order, as recorded traces do.
#[derive(Resource)]
pub struct Shuffle(pub Option<Dice>);

impl Shuffle {
    pub fn mix<T>(&mut self, items: &mut [T]) {
        if let Some(dice) = &mut self.0 {
            items.shuffle(dice);
        }
    }

    /// The candidate that would come first in a shuffled list.
    pub fn first<T: Copy>(&mut self, mut candidates: impl Iterator<Item = T>) -> Option<T> {
        let candidates: Vec<T> = std::iter::once(candidates.next()?).chain(candidates).collect();
        match &mut self.0 {
            Some(dice) if candidates.len() > 1 => candidates.choose(dice).copied(),
            _ => candidates.first().copied(),
        }
    }
}
