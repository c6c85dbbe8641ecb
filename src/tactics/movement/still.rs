use super::{DriveOrders, Movement};
use crate::tactics::prelude::*;

/// Stays where it is.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct StillMovement {}

impl Movement for StillMovement {
    fn label(&self) -> &'static str {
        "sits still"
    }

    fn drive(&mut self, _: &Knowledge, _: &mut BattleRng) -> DriveOrders {
        DriveOrders::STOP
    }
}
