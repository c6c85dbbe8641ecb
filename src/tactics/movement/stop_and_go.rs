use super::{Drive, Movement, Timing};
use crate::tactics::prelude::*;
use crate::tactics::steering::{Circling, WALL_STICK};

/// Hops on each shot and is standing again by the next, so that head-on, linear and circular guns all shoot behind it.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct StopAndGo {
    /// How far it drives for each shot.
    #[default(42.0)]
    #[reflect(@Within(10.0, 150.0, "units"))]
    hop: f64,
    /// The distance that it tries to keep from the enemy.
    #[default(450.0)]
    #[reflect(@Within(100.0, 1000.0, "units"))]
    distance: f64,
    #[reflect(ignore)]
    #[serde(skip)]
    circling: Circling,
}

impl Movement for StopAndGo {
    fn label(&self) -> &'static str {
        "stop and go"
    }

    fn waves(&self) -> Option<Timing> {
        Some(Timing::Exact)
    }

    fn drive(&mut self, know: &Knowledge, _: &mut Dice) -> Drive {
        let body = &know.me.chassis;
        let just_fired = know.incoming.ahead().any(|threat| threat.wave.fired + 1 == know.turn);
        let left = if just_fired { self.hop } else { body.distance_remaining.abs().min(self.hop) };
        Drive::along(body, self.circling.course(know, self.distance, WALL_STICK), left)
    }
}
