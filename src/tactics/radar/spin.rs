use super::Radar;
use crate::tactics::prelude::*;

/// Turns at full speed for ever, and so sees everyone every eight turns.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct Spin {}

impl Radar for Spin {
    fn turn(&mut self, _: &Knowledge) -> Option<Angle> {
        Some(Angle::ENDLESS)
    }
}

/// Never turns.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct Off {}

impl Radar for Off {
    fn turn(&mut self, _: &Knowledge) -> Option<Angle> {
        Some(Angle::ZERO)
    }
}
