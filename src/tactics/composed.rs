//! The recipe for a bot made of parts.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::brain::ComposedBrain;
use super::design::{Design, Parts};
use super::gun::{AnyGun, Gun, Trigger};
use super::knowledge::Learned;
use super::movement::{AnyMovement, Movement};
use super::prelude::*;
use super::radar::AnyRadar;
use super::tuning;
use crate::bot::{Briefing, Mind, Parameter, Recipe, Value, find_parameter};

/// What the paths begin with that matter only in a team.
pub const TEAMWORK: &str = "teamwork.";

#[derive(Clone)]
pub struct Composed {
    design: Design,
    in_team: bool,
    learned: Option<Arc<Learned>>,
}

impl Composed {
    pub fn new(design: Design, in_team: bool) -> Self {
        Self { design, in_team, learned: None }
    }

    /// The same bot with only some of its parts. The others do nothing.
    pub fn keeping(&self, parts: Parts) -> Self {
        let mut kept = self.clone();
        if !parts.movement {
            kept.design.movement = AnyMovement::default();
        }
        if !parts.gun {
            kept.design.gun = AnyGun::default();
        }
        if !parts.radar {
            kept.design.radar = AnyRadar::OFF;
        }
        kept
    }

    /// A few words for each of these parts.
    pub fn labels(&self, parts: Parts) -> impl Iterator<Item = &'static str> {
        let labels = [parts.movement.then(|| self.design.movement.label()), parts.gun.then(|| self.design.gun.label())];
        labels.into_iter().flatten()
    }

    pub fn brain(&self, briefing: Briefing, dice: Dice) -> ComposedBrain {
        ComposedBrain::new(self.design.clone(), Knowledge::new(briefing, self.learned.as_deref()), dice, design_of)
    }
}

impl Recipe for Composed {
    fn build(&self, briefing: Briefing, dice: Dice) -> Mind {
        Mind::Tank(Box::new(self.brain(briefing, dice)))
    }

    fn summary(&self) -> String {
        let head_start = if self.learned.is_some() { " · saved learning" } else { "" };
        format!("{} · {}{head_start}", self.design.movement.label(), self.design.gun.label())
    }

    fn parameters(&self) -> Vec<Parameter> {
        let mut parameters = tuning::parameters(&self.design);
        parameters.retain(|parameter| self.in_team || !parameter.path.starts_with(TEAMWORK));
        parameters
    }

    fn digest(&self) -> u64 {
        self.learned.as_ref().map_or(0, |learned| xxh3_64(learned.to_json().as_bytes()))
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

    fn taught_like(&self, other: &dyn Recipe) -> Option<Arc<dyn Recipe>> {
        let learned = composed(other)?.learned.clone()?;
        Some(Arc::new(Self { learned: Some(learned), ..self.clone() }))
    }

    fn can_be_taught(&self) -> bool {
        true
    }

    fn wants_controls(&self) -> bool {
        matches!(self.design.movement, AnyMovement::Human(_)) || self.design.gun.trigger() == Trigger::Manual
    }
}

fn design_of(recipe: &dyn Recipe) -> Option<&Design> {
    Some(&composed(recipe)?.design)
}

fn composed(recipe: &dyn Recipe) -> Option<&Composed> {
    (recipe as &dyn std::any::Any).downcast_ref()
}
