use super::{DriveOrders, Movement};
use crate::rules::MAX_VELOCITY;
use crate::tactics::prelude::*;

/// Drives into its target, again and again.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct RamMovement {
    /// How far it cuts the target off: 0 heads for where it is, 1 for where it will be.
    #[default(0.5)]
    #[reflect(@ParameterRange(0.0, 1.0, ""))]
    lead: f64,
}

impl Movement for RamMovement {
    fn label(&self) -> &'static str {
        "rams"
    }

    fn drive(&mut self, know: &Knowledge, _: &mut BattleRng) -> DriveOrders {
        let Some(target) = know.target() else { return DriveOrders::to(&know.me.chassis, know.focus()) };
        let turns = self.lead * know.position().distance(target.position) / MAX_VELOCITY;
        let meeting = know.physics.field.drivable().nearest_to(target.position + target.motion() * turns);
        DriveOrders::to(&know.me.chassis, meeting)
    }
}
