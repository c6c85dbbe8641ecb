use super::{DriveOrders, Movement};
use crate::rules::bullet_speed;
use crate::tactics::prelude::*;
use crate::tactics::steering::{OrbitDirection, WALL_STICK};

/// This movement does not detect shots, so it times its reversals by bullets of this power.
const USUAL_POWER: f64 = 2.0;

/// Circles the enemy and turns back by chance, about as often as leaves every GuessFactor equally likely.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct RandomOrbit {
    /// The distance that it tries to keep from the enemy.
    #[default(600.0)]
    #[reflect(@ParameterRange(100.0, 1000.0, "units"))]
    distance: f64,
    /// How often it turns back, on average, while one bullet is on its way.
    #[default(2.4)]
    #[reflect(@ParameterRange(0.0, 6.0, "a flight"))]
    reversals: f64,
    /// How far ahead it feels for walls.
    #[default(WALL_STICK)]
    #[reflect(@ParameterRange(30.0, 250.0, "units"))]
    wall_stick: f64,
    #[reflect(ignore)]
    #[serde(skip)]
    circling: OrbitDirection,
}

impl Movement for RandomOrbit {
    fn label(&self) -> &'static str {
        "random orbit"
    }

    fn drive(&mut self, know: &Knowledge, rng: &mut BattleRng) -> DriveOrders {
        let flight_time = know.position().distance(know.focus()) / bullet_speed(USUAL_POWER);
        // The flight time has a minimum, or at close range the tank would reverse too often to get anywhere.
        if rng.random::<f64>() * flight_time.max(15.0) < self.reversals {
            self.circling.reverse();
        }
        DriveOrders::along(&know.me.chassis, self.circling.course(know, self.distance, self.wall_stick), f64::INFINITY)
    }
}
