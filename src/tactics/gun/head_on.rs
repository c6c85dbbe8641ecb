use super::{Aim, FiringCondition, Gun};
use crate::tactics::prelude::*;

/// Shoots at where the target is.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct HeadOnGun {}

impl Gun for HeadOnGun {
    fn label(&self) -> &'static str {
        "head-on gun"
    }

    fn aim(&self, _: &Wave, _: &Knowledge) -> Aim {
        Aim::default()
    }
}

/// Never shoots.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct NoGun {}

impl Gun for NoGun {
    fn label(&self) -> &'static str {
        "unarmed"
    }

    fn aim(&self, _: &Wave, _: &Knowledge) -> Aim {
        Aim::default()
    }

    fn trigger(&self) -> FiringCondition {
        FiringCondition::Never
    }
}
