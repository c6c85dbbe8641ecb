//! What a tank is made of under any rules.

use bevy::prelude::*;

use crate::bot::TankId;
use crate::frame::Tally;
use crate::rules::Build;

/// It lasts no longer than the round.
#[derive(Component, Default)]
pub struct OnField;

/// Who a tank is.
#[derive(Component, Clone, Copy)]
#[require(OnField, Earnings)]
pub struct Tank {
    pub id: TankId,
    pub side: usize,
    /// Its death hurts its mates.
    pub leader: bool,
    pub build: Build,
}

#[derive(Component)]
pub struct Vitals {
    /// A living tank with none is disabled.
    pub energy: f64,
    /// A field and not a marker, since a death must count at once, in the middle of a system.
    pub alive: bool,
    /// Its brain has failed, and no hit of its bullets brings it back.
    pub faulted: bool,
}

impl Vitals {
    pub fn new(energy: f64) -> Self {
        Self { energy, alive: true, faulted: false }
    }

    /// Whether its bullet's hit gives it energy.
    pub fn takes_refunds(&self) -> bool {
        self.alive && !self.faulted
    }
}

/// This round's score.
#[derive(Component, Default, Deref, DerefMut)]
pub struct Earnings(Tally);
