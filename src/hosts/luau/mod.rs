//! Bots written in Luau. The shared code is here, and each game's script API has a folder of its own.

mod classic;
mod code;
mod declarations;
mod errors;
mod jrobots;
mod notes;
mod random;
mod sandbox;
mod state;

use std::any::Any;
use std::sync::Arc;

use self::classic::{ScriptBrain, TankScriptVm};
use self::code::CompiledScript;
use self::declarations::ScriptDeclarations;
pub use self::errors::LuauSyntaxError;
use self::jrobots::JrobotsScriptBrain;
use crate::battle::Colour;
use crate::bot::{
    BattleInfo, BotError, BotFacts, BotRecipe, BuiltBrain, Parameter, ParameterError, ParameterValue, find_parameter,
};
use crate::rng::BattleRng;
use crate::rules::{GameFamily, RuleSet};
use crate::tactics::ComposedBotRecipe;

/// The recipe for a scripted bot.
#[derive(Clone)]
pub struct LuauBotRecipe {
    code: Arc<CompiledScript>,
    rules: RuleSet,
    declared: ScriptDeclarations,
    /// The bot that it borrows from, with only the parts that it borrows.
    borrowed_parts: Option<ComposedBotRecipe>,
    load_error: Option<BotError>,
}

impl LuauBotRecipe {
    /// Compiles a script, and runs its top-level code once to learn what it declares. `name` is used in errors.
    pub fn load(name: &str, text: &str) -> Result<Self, LuauSyntaxError> {
        let code = Arc::new(CompiledScript::compile(name, text)?);
        let (rules, (declared, load_error)) = probe(&code, text);
        Ok(Self { code, rules, declared, borrowed_parts: None, load_error })
    }

    pub fn colour(&self) -> Option<Colour> {
        self.declared.colour
    }

    /// The name or path of the bot that it borrows parts from.
    pub fn borrowed_bot(&self) -> Option<&str> {
        self.declared.lender.as_deref()
    }

    /// Takes the parts that the script asked for from the [bot that it borrows from](Self::borrowed_bot).
    pub fn borrowing(self, lender: &dyn BotRecipe) -> Result<Self, &'static str> {
        let lender: &ComposedBotRecipe =
            (lender as &dyn Any).downcast_ref().ok_or("only a RON bot has parts to borrow")?;
        Ok(Self { borrowed_parts: Some(lender.with_only(self.declared.borrowed)), ..self })
    }
}

/// Finds which game a script is for. It is a Jrobots robot if its top-level code defines a global `main` and no `run`.
/// If that code fails with both games' APIs, the source text is searched for those functions instead.
fn probe(code: &CompiledScript, text: &str) -> (RuleSet, (ScriptDeclarations, Option<BotError>)) {
    let as_tank = || (RuleSet::Classic, TankScriptVm::probe(code));
    match text.contains("main").then(|| JrobotsScriptBrain::probe(code)) {
        Some((declared, Ok(true))) => (RuleSet::Jrobots, (declared, None)),
        Some((declared, Err(fault))) => match as_tank() {
            (_, (_, Some(_))) if text.contains("function main") && !text.contains("function run") => {
                (RuleSet::Jrobots, (declared, Some(fault)))
            }
            tank => tank,
        },
        _ => as_tank(),
    }
}

impl BotRecipe for LuauBotRecipe {
    fn build(&self, battle_info: BattleInfo, rng: BattleRng) -> BuiltBrain {
        match self.rules.game().family {
            GameFamily::Robocode => BuiltBrain::Tank(Box::new(ScriptBrain::new(self.clone(), battle_info, rng))),
            GameFamily::Jrobots => {
                BuiltBrain::Side(Box::new(JrobotsScriptBrain::new(self.clone(), battle_info.physics.jrobots, rng)))
            }
        }
    }

    fn summary(&self) -> String {
        let borrowed =
            self.borrowed_parts.iter().flat_map(|borrowed_parts| borrowed_parts.labels(self.declared.borrowed));
        std::iter::once("Luau script").chain(borrowed).collect::<Vec<_>>().join(" · ")
    }

    fn parameters(&self) -> Vec<Parameter> {
        let lent = self.borrowed_parts.iter().flat_map(ComposedBotRecipe::parameters);
        let borrowed = lent.filter(|parameter| self.declared.borrowed.has_parameter(&parameter.path));
        self.declared.parameters.iter().cloned().chain(borrowed).collect()
    }

    fn digest(&self) -> u64 {
        self.code.digest()
    }

    fn tuned(&self, path: &str, value: &ParameterValue) -> Result<Arc<dyn BotRecipe>, ParameterError> {
        let parameters = self.parameters();
        let parameter = find_parameter(&parameters, path)?;
        parameter.check(value)?;
        let mut tuned = self.clone();
        match (tuned.declared.parameters.iter_mut().find(|own| own.path == parameter.path), &self.borrowed_parts) {
            (Some(own), _) => own.value = value.clone(),
            (None, Some(borrowed_parts)) => {
                tuned = tuned
                    .borrowing(&*borrowed_parts.tuned(&parameter.path, value)?)
                    .map_err(|why| BotError(why.to_string()))?
            }
            (None, None) => {}
        }
        Ok(Arc::new(tuned))
    }

    fn facts(&self) -> BotFacts<'_> {
        let wants_controls =
            self.borrowed_parts.as_ref().is_some_and(|borrowed_parts| borrowed_parts.facts().wants_controls);
        BotFacts { rules: self.rules, wants_controls, load_error: self.load_error.as_ref(), ..BotFacts::default() }
    }
}
