//! The resources that hold the state of a round of Robocode.

use bevy::prelude::*;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::rng::BattleRng;
use crate::rules::Physics;

/// The battle's physics, as a resource.
#[derive(Resource, Deref)]
pub struct BattlePhysics(pub Physics);

/// Counts the turns since the battle was last active, which decides when the inactivity drain starts.
#[derive(Resource, Default)]
pub struct InactivityTimer {
    pub idle_turns: u32,
    /// In classic Robocode, energy lost that has not yet added up to enough to reset `idle_turns`.
    pub pool: f64,
}

/// Decides who goes first, so that no place in the line-up is an advantage.
///
/// Without a random generator it keeps entry and firing order, as recorded traces do.
#[derive(Resource)]
pub struct MoveOrderShuffle(pub Option<BattleRng>);

impl MoveOrderShuffle {
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        if let Some(rng) = &mut self.0 {
            items.shuffle(rng);
        }
    }

    /// The candidate that would come first in a shuffled list.
    pub fn first<T: Copy>(&mut self, mut candidates: impl Iterator<Item = T>) -> Option<T> {
        let candidates: Vec<T> = std::iter::once(candidates.next()?).chain(candidates).collect();
        match &mut self.0 {
            Some(rng) if candidates.len() > 1 => candidates.choose(rng).copied(),
            _ => candidates.first().copied(),
        }
    }
}
