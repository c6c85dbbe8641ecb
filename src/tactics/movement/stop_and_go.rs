use super::{DriveOrders, Movement, WaveDetectionMode};
use crate::tactics::prelude::*;
use crate::tactics::steering::{OrbitDirection, WALL_STICK};

/// Hops on each shot and is standing again by the next, so that head-on, linear and circular guns all shoot behind it.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct StopAndGo {
    /// How far it drives for each shot.
    #[default(42.0)]
    #[reflect(@ParameterRange(10.0, 150.0, "units"))]
    hop: f64,
    /// The distance that it tries to keep from the enemy.
    #[default(450.0)]
    #[reflect(@ParameterRange(100.0, 1000.0, "units"))]
    distance: f64,
    #[reflect(ignore)]
    #[serde(skip)]
    circling: OrbitDirection,
}

impl Movement for StopAndGo {
    fn label(&self) -> &'static str {
        "stop and go"
    }

    fn waves(&self) -> Option<WaveDetectionMode> {
        Some(WaveDetectionMode::Exact)
    }

    fn drive(&mut self, know: &Knowledge, _: &mut BattleRng) -> DriveOrders {
        let body = &know.me.chassis;
        let just_fired = know.incoming.ahead().any(|threat| threat.wave.fired + 1 == know.turn);
        let left = if just_fired { self.hop } else { body.distance_remaining.abs().min(self.hop) };
        DriveOrders::along(body, self.circling.course(know, self.distance, WALL_STICK), left)
    }
}
