use super::Radar;
use crate::tactics::prelude::*;

/// Turns at full speed for ever, and so sees everyone every eight turns.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct SpinRadar {}

impl Radar for SpinRadar {
    fn turn(&mut self, _: &Knowledge) -> Option<Angle> {
        Some(Angle::ENDLESS)
    }
}

/// Never turns.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct StillRadar {}

impl Radar for StillRadar {
    fn turn(&mut self, _: &Knowledge) -> Option<Angle> {
        Some(Angle::ZERO)
    }
}
