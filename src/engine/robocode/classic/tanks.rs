//! Access to tanks by id for a turn's systems, and the one place that applies damage and deaths.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use smallvec::SmallVec;

use crate::bot::TankId;
use crate::engine::TankSideAndKind;
use crate::engine::components::*;
use crate::engine::resources::*;
use crate::engine::robocode::parts::{AllTanks, TankParts};
use crate::engine::robocode::resources::*;
use crate::frame::TurnEvent;
use crate::rules::classic::*;

pub fn extra_energy(TankSideAndKind { leader, build, .. }: TankSideAndKind) -> f64 {
    let bonus = |has: bool, energy: f64| if has { energy } else { 0.0 };
    bonus(leader, LEADER_ENERGY) + bonus(build.sentry, SENTRY_ENERGY)
}

/// A system's access to all the tanks of a classic round.
#[derive(SystemParam)]
pub struct ClassicTankQuery<'w, 's> {
    all: AllTanks<'w, 's>,
    inactivity: ResMut<'w, InactivityTimer>,
    incidents: ResMut<'w, TurnEventLog>,
}

impl ClassicTankQuery<'_, '_> {
    #[inline]
    pub fn tanks(&mut self) -> BorrowedClassicTanks<'_> {
        BorrowedClassicTanks { all: self.all.by_id(), inactivity: &mut self.inactivity, incidents: &mut self.incidents }
    }
}

/// All the tanks of a classic round, by id, borrowed for one system.
pub struct BorrowedClassicTanks<'w> {
    pub all: SmallVec<[TankParts<'w>; 2]>,
    pub inactivity: &'w mut InactivityTimer,
    pub incidents: &'w mut TurnEventLog,
}

impl<'w> BorrowedClassicTanks<'w> {
    pub fn ids(&self) -> std::ops::Range<TankId> {
        0..self.all.len()
    }

    pub fn get(&self, id: TankId) -> &TankParts<'w> {
        &self.all[id]
    }

    pub fn get_mut(&mut self, id: TankId) -> &mut TankParts<'w> {
        &mut self.all[id]
    }

    /// The living tanks, in entry order.
    pub fn living(&self) -> impl Iterator<Item = &TankParts<'w>> {
        self.all.iter().filter(|tank| tank.vitals.alive)
    }

    /// The living tanks that can win, which sentries cannot.
    pub fn contenders(&self) -> impl Iterator<Item = &TankParts<'w>> {
        self.living().filter(|tank| !tank.tank.build.sentry)
    }

    /// Takes energy from a tank. The loss counts as activity, even the part beyond what the tank had.
    pub fn harm(&mut self, id: TankId, damage: f64) {
        let energy = self.get(id).vitals.energy;
        let left = energy - damage;
        // `energy - left` rounds differently from `damage`, which can change the turn on which the pool fills.
        self.note_activity(energy - left);
        self.set_energy(id, left);
    }

    pub fn set_energy(&mut self, id: TankId, energy: f64) {
        let tank = self.get_mut(id);
        tank.vitals.energy = energy;
        if energy < LEAST_ENERGY {
            tank.vitals.energy = 0.0;
            tank.body.cancel_orders();
        }
    }

    /// Harms a tank, and kills it if nothing is left. Returns whether it died.
    pub fn harm_and_check_death(&mut self, id: TankId, damage: f64) -> bool {
        self.harm(id, damage);
        let dies = self.get(id).vitals.energy == 0.0;
        if dies {
            self.kill(id);
        }
        dies
    }

    pub fn kill(&mut self, id: TankId) {
        self.note_activity(ACTIVITY_QUOTA);
        self.get_mut(id).vitals.alive = false;
        self.incidents.push(TurnEvent::Died(id));
        let dead = *self.get(id).tank;
        if dead.leader {
            let mates: Vec<_> =
                self.living().filter(|mate| mate.tank.side == dead.side).map(|mate| mate.tank.id).collect();
            for mate in mates {
                self.harm(mate, LEADER_DEATH_DAMAGE);
            }
        }
    }

    /// Records damage towards a kill's bonus, and returns all that the attacker's side has done to the victim.
    ///
    /// Harm to a teammate, and harm to or by a sentry, earns nothing and gives `None`.
    pub fn credit(&mut self, attacker: TankId, victim: TankId, damage: f64) -> Option<f64> {
        let Tank { side, build, .. } = *self.get(attacker).tank;
        let victim = self.get_mut(victim);
        (victim.tank.side != side && !build.sentry && !victim.tank.build.sentry)
            .then(|| victim.damage_taken.add(side, damage))
    }

    fn note_activity(&mut self, energy_lost: f64) {
        self.inactivity.pool += energy_lost;
        while self.inactivity.pool >= ACTIVITY_QUOTA {
            self.inactivity.pool -= ACTIVITY_QUOTA;
            self.inactivity.idle_turns = 0;
        }
    }
}
