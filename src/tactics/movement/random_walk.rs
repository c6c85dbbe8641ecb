use super::{DriveOrders, Movement};
use crate::rules::HALF_TANK;
use crate::tactics::prelude::*;

/// A naive random walk: drives to one random spot after another, with no thought for the enemy.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct RandomWalk {
    /// How far off the next spot can be, each way.
    #[default(300.0)]
    #[reflect(@ParameterRange(50.0, 1000.0, "units"))]
    stride: f64,
    #[reflect(ignore)]
    #[serde(skip)]
    destination: Option<Point>,
}

impl Movement for RandomWalk {
    fn label(&self) -> &'static str {
        "random walk"
    }

    fn drive(&mut self, know: &Knowledge, rng: &mut BattleRng) -> DriveOrders {
        let under_way = |spot: &Point| {
            !know.is_first_turn() && !know.me.chassis.rammed && know.position().distance(*spot) > HALF_TANK
        };
        let destination = self.destination.filter(under_way).unwrap_or_else(|| {
            let offset = Point::new(rng.random_range(-1.0..=1.0), rng.random_range(-1.0..=1.0)) * self.stride;
            know.physics.field.start_area().nearest_to(know.position() + offset)
        });
        self.destination = Some(destination);
        DriveOrders::to(&know.me.chassis, destination)
    }
}
