//! The components that a tank has in every game.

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
    /// The tank leads a team. In classic Robocode, its death damages its teammates.
    pub leader: bool,
    pub build: TankKind,
}

/// A tank's energy, and whether it is alive.
#[derive(Component)]
pub struct TankVitals {
    /// A living tank with no energy is disabled.
    pub energy: f64,
    /// A field and not a marker, since a death must count at once, in the middle of a system.
    pub alive: bool,
    /// The tank's bot has had an error, so its bullets' hits give it no energy back.
    pub faulted: bool,
}

impl TankVitals {
    pub fn new(energy: f64) -> Self {
        Self { energy, alive: true, faulted: false }
    }

    /// Whether the tank gains energy when one of its bullets hits.
    pub fn takes_refunds(&self) -> bool {
        self.alive && !self.faulted
    }
}

/// A tank's score in this round.
#[derive(Component, Default, Deref, DerefMut)]
pub struct RoundScore(ScoreTally);
