//! Carrying out the user's changes to tanks, between two turns.

use super::RobocodeEngine;
use super::components::*;
use super::resources::BattlePhysics;
use crate::bot::{Event, TankId};
use crate::engine::components::TankVitals;
use crate::engine::{ForcedShot, TankChange};
use crate::geometry::Angle;

impl RobocodeEngine {
    /// Makes every change but the shots. A tank that has just scanned another keeps its radar and its gun on it.
    pub fn change_tanks(&mut self, changes: &[TankChange]) {
        let physics = **self.world.resource::<BattlePhysics>();
        let bearings = |engine: &Self| (0..engine.tank_order.len()).map(|tank| engine.bearing_of_scan(tank)).collect();
        let before: Vec<_> = bearings(self);
        for change in changes {
            let status = change.applied_to(self.senses(change.tank).me, &physics);
            self.part_mut::<Body>(change.tank).0 = status.chassis;
            self.part_mut::<TankVitals>(change.tank).energy = status.energy;
            if change.x.or(change.y).is_some() {
                self.part_mut::<HitBoxCentre>(change.tank).0 = status.chassis.position;
            }
        }
        let after: Vec<_> = bearings(self);
        for (tank, bearings) in before.into_iter().zip(after).enumerate() {
            let (Some(before), Some(after)) = bearings else { continue };
            let turn = |part: &mut PartRotation| part.heading = (part.heading + (after - before)).absolute();
            turn(&mut self.part_mut::<GunState>(tank).swivel);
            turn(&mut self.part_mut::<RadarState>(tank).swivel);
        }
    }

    /// The heading from a tank to the first tank that it scanned on this turn, as both now stand.
    fn bearing_of_scan(&self, tank: TankId) -> Option<Angle> {
        self.part::<EventInbox>(tank).iter().find_map(|event| {
            let Event::Scanned(scan) = event else { return None };
            Some(Angle::between(self.part::<Body>(tank).position, self.part::<Body>(scan.tank).position))
        })
    }

    /// Cools and aims a tank's gun, and orders a shot. The next turn fires it by the usual rules.
    pub fn force_shot(&mut self, tank: TankId, shot: ForcedShot) {
        let mut gun = self.part_mut::<GunState>(tank);
        gun.heat = 0.0;
        gun.swivel.heading = shot.angle.map_or(gun.swivel.heading, |degrees| Angle::from_degrees(degrees).absolute());
        let mut orders = self.part_mut::<CurrentTankOrders>(tank);
        (orders.fire, orders.fire_along, orders.assist) = (Some(shot.power), None, Some(false));
    }
}
