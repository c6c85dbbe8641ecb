//! A bot as its file describes it.

use std::sync::Arc;

use super::brain::ComposedBrain;
use super::gun::{AnyGun, Gun, Trigger};
use super::knowledge::Learned;
use super::movement::{AnyMovement, Movement};
use super::power::AnyPower;
use super::prelude::*;
use super::radar::AnyRadar;
use super::teamwork::Teamwork;
use super::tuning;
use crate::battle::Colour;
use crate::bot::{Brain, Briefing, Parameter, Recipe, Value, find_parameter};
use crate::files::Format;

#[derive(Clone, Default, Reflect, Deserialize)]
#[serde(rename = "Bot", default, deny_unknown_fields)]
pub struct Design {
    #[reflect(ignore)]
    format: Format<1>,
    #[reflect(ignore)]
    pub colour: Option<Colour>,
    /// How it drives.
    pub(super) movement: AnyMovement,
    /// How it aims.
    pub(super) gun: AnyGun,
    /// How hard it shoots.
    pub(super) power: AnyPower,
    /// How it looks around.
    pub(super) radar: AnyRadar,
    /// How it works with teammates, when it has any.
    pub(super) teamwork: Teamwork,
}

impl Design {
    /// Becomes another design. A part that is the same in both is left as it is, in the middle of whatever it is doing.
    pub(super) fn adopt(&mut self, other: &Self) {
        let [before, after] = [&*self, other].map(|design| tuning::parameters(design));
        let differs = |part: &str| {
            let of_part = |parameter: &&Parameter| parameter.path.starts_with(part);
            !before.iter().filter(of_part).eq(after.iter().filter(of_part))
        };
        let old = std::mem::replace(self, other.clone());
        if !differs("movement") {
            self.movement = old.movement;
        }
        if !differs("gun") {
            self.gun = old.gun;
        }
        if !differs("radar") {
            self.radar = old.radar;
        }
    }
}

/// The recipe for a bot made of parts.
#[derive(Clone)]
pub struct Composed {
    pub(super) design: Design,
    in_team: bool,
    learned: Option<Arc<Learned>>,
}

impl Composed {
    pub fn new(design: Design, in_team: bool) -> Self {
        Self { design, in_team, learned: None }
    }
}

impl Recipe for Composed {
    fn build(&self, briefing: Briefing, dice: Dice) -> Box<dyn Brain> {
        Box::new(ComposedBrain::new(self.design.clone(), Knowledge::new(briefing, self.learned.as_deref()), dice))
    }

    fn summary(&self) -> String {
        let head_start = if self.learned.is_some() { " · saved learning" } else { "" };
        format!("{} · {}{head_start}", self.design.movement.label(), self.design.gun.label())
    }

    fn parameters(&self) -> Vec<Parameter> {
        let mut parameters = tuning::parameters(&self.design);
        parameters.retain(|parameter| self.in_team || !parameter.path.starts_with("teamwork."));
        parameters
    }

    fn tuned(&self, path: &str, value: &Value) -> Result<Arc<dyn Recipe>, String> {
        let parameters = self.parameters();
        let parameter = find_parameter(&parameters, path)?;
        parameter.check(value)?;
        let mut tuned = self.clone();
        tuning::set(&mut tuned.design, &parameter.path, value).ok_or(format!("`{path}` cannot be set to {value}"))?;
        Ok(Arc::new(tuned))
    }

    fn taught(&self, learned: &str) -> Result<Arc<dyn Recipe>, String> {
        Ok(Arc::new(Self { learned: Some(Arc::new(Learned::from_json(learned)?)), ..self.clone() }))
    }

    fn wants_controls(&self) -> bool {
        matches!(self.design.movement, AnyMovement::Human(_)) || self.design.gun.trigger() == Trigger::Manual
    }
}
