//! The conditions of a result, as the JSON of `battle` and `league` has them. The field names must not change.

use serde::Serialize;

use crate::rules::jrobots::JrobotsSettings;
use crate::rules::{Field, Physics, RuleSet};

/// The version of wavetank, and the rules that a battle was fought under.
#[derive(Serialize)]
pub struct BattleConditions {
    wavetank: &'static str,
    pub rules: RuleSet,
    field: Field,
    gun_cooling: f64,
    inactivity_time: u32,
    sentry_border: u32,
    hide_names: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    jrobots: Option<JrobotsSettings>,
}

impl From<Physics> for BattleConditions {
    fn from(physics: Physics) -> Self {
        let Physics { rules, field, gun_cooling, inactivity_time, sentry_border, hide_names, .. } = physics;
        let (wavetank, jrobots) = (env!("CARGO_PKG_VERSION"), physics.jrobots());
        Self { wavetank, rules, field, gun_cooling, inactivity_time, sentry_border, hide_names, jrobots }
    }
}
