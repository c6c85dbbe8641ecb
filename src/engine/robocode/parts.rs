//! Every component of every tank, fetched once for several steps.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use smallvec::SmallVec;

use super::components::*;
use crate::engine::components::*;

/// The components of one tank.
pub struct TankParts<'w> {
    pub tank: &'w Tank,
    pub body: &'w mut Body,
    pub hit_box: &'w mut HitBoxCentre,
    pub vitals: &'w mut TankVitals,
    pub gun: &'w mut GunState,
    pub radar: &'w mut RadarState,
    pub motion: &'w mut TurnMotion,
    pub orders: &'w mut CurrentTankOrders,
    pub inbox: &'w mut EventInbox,
    pub score: &'w mut RoundScore,
    pub damage_taken: &'w mut DamageByAttacker,
}

type TankData = (
    &'static Tank,
    &'static mut Body,
    &'static mut HitBoxCentre,
    &'static mut TankVitals,
    &'static mut GunState,
    &'static mut RadarState,
    &'static mut TurnMotion,
    &'static mut CurrentTankOrders,
    &'static mut EventInbox,
    &'static mut RoundScore,
    &'static mut DamageByAttacker,
);

/// A system's access to all the tanks.
#[derive(SystemParam)]
pub struct AllTanks<'w, 's>(Query<'w, 's, TankData>);

impl AllTanks<'_, '_> {
    #[inline]
    pub fn by_id(&mut self) -> SmallVec<[TankParts<'_>; 2]> {
        let mut all = SmallVec::<[TankParts; 2]>::new();
        self.0.iter_mut().for_each(
            |(tank, body, hit_box, vitals, gun, radar, motion, orders, inbox, score, damage)| {
                all.push(TankParts {
                    tank,
                    body: body.into_inner(),
                    hit_box: hit_box.into_inner(),
                    vitals: vitals.into_inner(),
                    gun: gun.into_inner(),
                    radar: radar.into_inner(),
                    motion: motion.into_inner(),
                    orders: orders.into_inner(),
                    inbox: inbox.into_inner(),
                    score: score.into_inner(),
                    damage_taken: damage.into_inner(),
                });
            },
        );
        if !all.is_sorted_by_key(|parts| parts.tank.id) {
            all.sort_unstable_by_key(|parts| parts.tank.id);
        }
        all
    }
}
