use super::{Aim, Gun, aim_along};
use crate::tactics::prelude::*;

/// Assumes that the target keeps its speed and its rate of turn.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct CircularGun {}

impl Gun for CircularGun {
    fn label(&self) -> &'static str {
        "circular gun"
    }

    fn aim(&self, wave: &Wave, _: &Knowledge) -> Aim {
        aim_along(wave, std::iter::repeat((wave.target.velocity, wave.target.turn_rate)))
    }
}
