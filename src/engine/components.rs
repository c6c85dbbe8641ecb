//! What a tank is made of under any rules.

use bevy::prelude::*;

use crate::bot::TankId;
use crate::frame::ScoreTally;
use crate::rules::TankKind;

/// Marks an entity that lasts no longer than the round.
#[derive(Component, Default)]
pub struct DespawnAtRoundEnd;

/// Marks a tank's entity, and gives its id and its side.
#[derive(Component, Clone, Copy)]
#[require(DespawnAtRoundEnd, RoundScore)]
pub struct Tank {
    pub id: TankId,
    pub side: usize,
    /// Its death hurts its mates.
    pub leader: bool,
    pub build: TankKind,
}

/// A tank's energy, and whether it is alive.
#[derive(Component)]
pub struct TankVitals {
    /// A living tank with none is disabled.
    pub energy: f64,
    /// A field and not a marker, since a death must count at once, in the middle of a system.
    pub alive: bool,
    /// Its brain has failed, and no hit of its bullets brings it back.
    pub faulted: bool,
}

impl TankVitals {
    pub fn new(energy: f64) -> Self {
        Self { energy, alive: true, faulted: false }
    }

    /// Whether its bullet's hit gives it energy.
    pub fn takes_refunds(&self) -> bool {
        self.alive && !self.faulted
    }
}

/// A tank's score in this round.
#[derive(Component, Default, Deref, DerefMut)]
pub struct RoundScore(ScoreTally);
