//! The recipe for a bot made of parts.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::brain::ComposedBrain;
use super::design::{BotDesign, PartMask};
use super::gun::{FiringCondition, Gun};
use super::knowledge::LearnedData;
use super::movement::{AnyMovement, Movement};
use super::prelude::*;
use super::radar::AnyRadar;
use super::shield::AnyShield;
use super::tuning;
use crate::bot::{
    BattleInfo, BotFacts, BotRecipe, BuiltBrain, Parameter, ParameterError, ParameterValue, TeachableRecipe,
    find_parameter,
};
use crate::files::AnyError;

/// The prefix of the paths of the parameters that matter only in a team.
pub const TEAMWORK: &str = "teamwork.";

/// A loaded bot that is made of built-in parts, as a RON file describes one.
#[derive(Clone)]
pub struct ComposedBotRecipe {
    design: BotDesign,
    in_team: bool,
    learned: Option<Arc<LearnedData>>,
}

impl ComposedBotRecipe {
    pub fn new(design: BotDesign, in_team: bool) -> Self {
        Self { design, in_team, learned: None }
    }

    /// The design of a bot that is made of parts.
    pub fn design_of(recipe: &dyn BotRecipe) -> Option<&BotDesign> {
        Some(&composed(recipe)?.design)
    }

    /// The same bot with only some of its parts. The others do nothing.
    pub fn with_only(&self, parts: PartMask) -> Self {
        let mut kept = self.clone();
        kept.design.shield = AnyShield::Off;
        if !parts.movement {
            kept.design.movement = AnyMovement::default();
        }
        if !parts.gun {
            (kept.design.gun, kept.design.melee_gun) = <_>::default();
        }
        if !parts.radar {
            kept.design.radar = AnyRadar::OFF;
        }
        kept
    }

    /// A short label for the movement and for the gun, if they are among `parts`.
    pub fn labels(&self, parts: PartMask) -> impl Iterator<Item = &'static str> {
        let labels = [parts.movement.then(|| self.design.movement.label()), parts.gun.then(|| self.design.gun.label())];
        labels.into_iter().flatten()
    }

    pub fn brain(&self, battle_info: BattleInfo, rng: BattleRng) -> ComposedBrain {
        ComposedBrain::new(
            self.design.clone(),
            Knowledge::new(battle_info, self.learned.as_deref()),
            rng,
            Self::design_of,
        )
    }
}

impl BotRecipe for ComposedBotRecipe {
    fn build(&self, battle_info: BattleInfo, rng: BattleRng) -> BuiltBrain {
        BuiltBrain::Tank(Box::new(self.brain(battle_info, rng)))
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

    fn tuned(&self, path: &str, value: &ParameterValue) -> Result<Arc<dyn BotRecipe>, ParameterError> {
        let parameters = self.parameters();
        let parameter = find_parameter(&parameters, path)?;
        parameter.check(value)?;
        let mut tuned = self.clone();
        tuning::set(&mut tuned.design, &parameter.path, value)
            .ok_or_else(|| parameter.refusal(value, String::new()))?;
        Ok(Arc::new(tuned))
    }

    fn facts(&self) -> BotFacts<'_> {
        let is_driven = matches!(self.design.movement, AnyMovement::Human(_));
        BotFacts {
            wants_controls: is_driven || self.design.gun.trigger() == FiringCondition::Manual,
            ..BotFacts::default()
        }
    }

    fn as_teachable(&self) -> Option<&dyn TeachableRecipe> {
        Some(self)
    }
}

impl TeachableRecipe for ComposedBotRecipe {
    fn taught(&self, learned: &str) -> Result<Arc<dyn BotRecipe>, AnyError> {
        Ok(Arc::new(Self { learned: Some(Arc::new(LearnedData::from_json(learned)?)), ..self.clone() }))
    }

    fn taught_like(&self, other: &dyn BotRecipe) -> Option<Arc<dyn BotRecipe>> {
        let learned = composed(other)?.learned.clone()?;
        Some(Arc::new(Self { learned: Some(learned), ..self.clone() }))
    }
}

fn composed(recipe: &dyn BotRecipe) -> Option<&ComposedBotRecipe> {
    (recipe as &dyn std::any::Any).downcast_ref()
}
