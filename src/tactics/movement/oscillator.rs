use super::{DriveOrders, Movement};
use crate::tactics::prelude::*;
use crate::tactics::steering::{OrbitDirection, WALL_STICK};

/// Drives back and forth across the enemy's line of fire, to a steady beat.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct Oscillator {
    /// How long it drives each way.
    #[default(24)]
    #[reflect(@ParameterRange(2.0, 100.0, "turns"))]
    beat: u32,
    /// The distance that it tries to keep from the enemy.
    #[default(400.0)]
    #[reflect(@ParameterRange(100.0, 1000.0, "units"))]
    distance: f64,
    #[reflect(ignore)]
    #[serde(skip)]
    circling: OrbitDirection,
}

impl Movement for Oscillator {
    fn label(&self) -> &'static str {
        "oscillates"
    }

    fn drive(&mut self, know: &Knowledge, _: &mut BattleRng) -> DriveOrders {
        if know.turn.is_multiple_of(self.beat) {
            self.circling.reverse();
        }
        DriveOrders::along(&know.me.chassis, self.circling.course(know, self.distance, WALL_STICK), f64::INFINITY)
    }
}
