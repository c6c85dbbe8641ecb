use super::{Aim, FiringCondition, Gun};
use crate::tactics::prelude::*;

/// Follows your pointer, and fires while you hold the left button.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct HumanGun {}

impl Gun for HumanGun {
    fn label(&self) -> &'static str {
        "your mouse"
    }

    fn aim(&self, wave: &Wave, know: &Knowledge) -> Aim {
        Aim { guess_factor: know.controls.aim.map_or(0.0, |spot| wave.fan.guess_factor_at(spot)), ..Aim::default() }
    }

    fn trigger(&self) -> FiringCondition {
        FiringCondition::Manual
    }
}
