use super::{DriveOrders, Movement};
use crate::rules::HALF_TANK;
use crate::tactics::prelude::*;

/// Drives to a wall and follows it round the field, turning right at each corner.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct WallsMovement {
    /// The gap that it leaves between itself and the wall.
    #[default(2.0)]
    #[reflect(@ParameterRange(0.0, 150.0, "units"))]
    gap: f64,
    /// Its top speed.
    #[default(8.0)]
    #[reflect(@ParameterRange(0.0, 8.0, "units/turn"))]
    speed: f64,
}

impl Movement for WallsMovement {
    fn label(&self) -> &'static str {
        "follows walls"
    }

    fn drive(&mut self, know: &Knowledge, _: &mut BattleRng) -> DriveOrders {
        let body = &know.me.chassis;
        let turn = |turn| DriveOrders { turn, ..DriveOrders::STOP };
        let off_square = Angle::QUARTER * (body.heading / Angle::QUARTER).round() - body.heading;
        let room = know.physics.field.inset(HALF_TANK + self.gap).room(body.position, body.heading.unit());
        if body.turn_remaining != Angle::ZERO && body.turn_remaining.abs() <= Angle::QUARTER {
            turn(body.turn_remaining)
        } else if off_square != Angle::ZERO {
            turn(off_square)
        } else if room < 0.01 || body.rammed {
            turn(Angle::QUARTER)
        } else {
            DriveOrders { ahead: room, max_velocity: self.speed, ..DriveOrders::STOP }
        }
    }
}
