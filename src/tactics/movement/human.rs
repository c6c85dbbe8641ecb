use super::{DriveOrders, Movement};
use crate::tactics::prelude::*;

/// A distance that is long enough for a tank to reach full speed.
const FAR: f64 = 100.0;

/// Driven by you, with W, A, S and D.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct HumanMovement {}

impl Movement for HumanMovement {
    fn label(&self) -> &'static str {
        "your keys"
    }

    fn drive(&mut self, know: &Knowledge, _: &mut BattleRng) -> DriveOrders {
        DriveOrders {
            ahead: FAR * know.controls.throttle,
            turn: Angle::QUARTER * know.controls.steering,
            ..DriveOrders::STOP
        }
    }
}
