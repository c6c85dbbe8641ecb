//! Tanks as the steps of a turn handle them.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use smallvec::SmallVec;

use crate::engine::components::*;
use crate::engine::robocode::components::*;
use crate::rules::royale::LEAST_ENERGY;

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Combatant {
    pub tank: &'static Tank,
    pub orders: &'static Commanded,
    pub body: &'static mut Body,
    pub stood: &'static mut HitBox,
    pub gun: &'static mut Gun,
    pub radar: &'static mut Radar,
    pub vitals: &'static mut Vitals,
    pub stir: &'static mut Stir,
    pub inbox: &'static mut Inbox,
    pub earnings: &'static mut Earnings,
    pub wounds: &'static mut Wounds,
}

/// By id, the dead included.
pub type Tanks<'w, 's> = SmallVec<[CombatantItem<'w, 's>; 2]>;

pub fn muster<'w, 's>(query: &'w mut Query<'_, 's, Combatant>) -> Tanks<'w, 's> {
    let mut tanks: Tanks = query.iter_mut().collect();
    tanks.sort_unstable_by_key(|tank| tank.tank.id);
    tanks
}

impl CombatantItem<'_, '_> {
    pub fn is_enabled(&self) -> bool {
        self.vitals.alive && self.vitals.energy >= LEAST_ENERGY
    }

    /// Returns whether that is what took it below zero.
    pub fn harm(&mut self, damage: f64) -> bool {
        let before = self.vitals.energy;
        self.vitals.energy -= damage;
        before >= 0.0 && self.vitals.energy < 0.0
    }
}
