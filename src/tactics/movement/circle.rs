use super::{DriveOrders, Movement};
use crate::tactics::prelude::*;

/// Drives in circles, turning as hard as its speed allows.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct CircleMovement {
    /// Its top speed. A faster tank turns more slowly, so this sets the circle's size too.
    #[default(5.0)]
    #[reflect(@ParameterRange(0.0, 8.0, "units/turn"))]
    speed: f64,
}

impl Movement for CircleMovement {
    fn label(&self) -> &'static str {
        "circles"
    }

    fn drive(&mut self, _: &Knowledge, _: &mut BattleRng) -> DriveOrders {
        DriveOrders { ahead: f64::INFINITY, turn: Angle::ENDLESS, max_velocity: self.speed }
    }
}
