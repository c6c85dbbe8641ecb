//! Access to tanks by id for a turn's systems.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use smallvec::SmallVec;

use crate::engine::components::*;
use crate::engine::robocode::components::*;
use crate::rules::royale::LEAST_ENERGY;

/// The components of one tank that Tank Royale's steps change.
#[derive(QueryData)]
#[query_data(mutable)]
pub struct RoyaleTankQueryData {
    pub tank: &'static Tank,
    pub orders: &'static CurrentTankOrders,
    pub body: &'static mut Body,
    pub previous_position: &'static mut HitBoxCentre,
    pub gun: &'static mut GunState,
    pub radar: &'static mut RadarState,
    pub vitals: &'static mut TankVitals,
    pub motion: &'static mut TurnMotion,
    pub inbox: &'static mut EventInbox,
    pub score: &'static mut RoundScore,
    pub damage_taken: &'static mut DamageByAttacker,
}

/// All the tanks of a Tank Royale round, by id, the dead included.
pub type BorrowedRoyaleTanks<'w, 's> = SmallVec<[RoyaleTankQueryDataItem<'w, 's>; 2]>;

pub fn all_tanks<'w, 's>(query: &'w mut Query<'_, 's, RoyaleTankQueryData>) -> BorrowedRoyaleTanks<'w, 's> {
    let mut tanks: BorrowedRoyaleTanks = query.iter_mut().collect();
    tanks.sort_unstable_by_key(|tank| tank.tank.id);
    tanks
}

impl RoyaleTankQueryDataItem<'_, '_> {
    pub fn is_enabled(&self) -> bool {
        self.vitals.alive && self.vitals.energy >= LEAST_ENERGY
    }

    /// Takes energy from the tank, and returns whether this damage took it below zero.
    pub fn harm(&mut self, damage: f64) -> bool {
        let before = self.vitals.energy;
        self.vitals.energy -= damage;
        before >= 0.0 && self.vitals.energy < 0.0
    }
}
