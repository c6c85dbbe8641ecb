//! Bots written in Luau: what all share, and a folder for each rule set's calls.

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

use self::classic::{Machine, ScriptBrain};
use self::code::Code;
use self::declarations::Declarations;
pub use self::errors::SyntaxError;
use self::jrobots::ScriptCrew;
use crate::battle::Colour;
use crate::bot::{Briefing, Fault, Mind, Parameter, Recipe, Value, find_parameter};
use crate::dice::Dice;
use crate::rules::RuleSet;
use crate::tactics::Composed;

/// The recipe for a scripted bot.
#[derive(Clone)]
pub struct Script {
    code: Arc<Code>,
    rules: RuleSet,
    declared: Declarations,
    /// The bot that it borrows from, with only the parts that it borrows.
    loan: Option<Composed>,
    defect: Option<Fault>,
}

impl Script {
    /// Compiles a script, and runs the top of it once to learn what it declares. Errors call it `name`.
    pub fn load(name: &str, text: &str) -> Result<Self, SyntaxError> {
        let code = Arc::new(Code::compile(name, text)?);
        let (rules, (declared, defect)) = probe(&code, text);
        Ok(Self { code, rules, declared, loan: None, defect })
    }

    pub fn colour(&self) -> Option<Colour> {
        self.declared.colour
    }

    /// The name or path of the bot that it borrows parts from.
    pub fn lender(&self) -> Option<&str> {
        self.declared.lender.as_deref()
    }

    /// Takes the parts that it asked for from its [lender](Self::lender).
    pub fn borrowing(self, lender: &dyn Recipe) -> Result<Self, &'static str> {
        let lender: &Composed = (lender as &dyn Any).downcast_ref().ok_or("only a RON bot has parts to borrow")?;
        Ok(Self { loan: Some(lender.keeping(self.declared.borrowed)), ..self })
    }
}

/// A script is a Jrobots robot if its top defines a global `main` and no `run`. If the top fails under both games'
/// calls, its text has to tell.
fn probe(code: &Code, text: &str) -> (RuleSet, (Declarations, Option<Fault>)) {
    let as_tank = || (RuleSet::Classic, Machine::probe(code));
    match text.contains("main").then(|| ScriptCrew::probe(code)) {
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

impl Recipe for Script {
    fn build(&self, briefing: Briefing, dice: Dice) -> Mind {
        match self.rules {
            RuleSet::Classic | RuleSet::Royale => Mind::Tank(Box::new(ScriptBrain::new(self.clone(), briefing, dice))),
            RuleSet::Jrobots => Mind::Side(Box::new(ScriptCrew::new(self.clone(), briefing.physics.contest, dice))),
        }
    }

    fn rules(&self) -> RuleSet {
        self.rules
    }

    fn summary(&self) -> String {
        let borrowed = self.loan.iter().flat_map(|loan| loan.labels(self.declared.borrowed));
        std::iter::once("Luau script").chain(borrowed).collect::<Vec<_>>().join(" · ")
    }

    fn parameters(&self) -> Vec<Parameter> {
        let lent = self.loan.iter().flat_map(Composed::parameters);
        let borrowed = lent.filter(|parameter| self.declared.borrowed.have(&parameter.path));
        self.declared.parameters.iter().cloned().chain(borrowed).collect()
    }

    fn digest(&self) -> u64 {
        self.code.digest()
    }

    fn tuned(&self, path: &str, value: &Value) -> Result<Arc<dyn Recipe>, String> {
        let parameters = self.parameters();
        let parameter = find_parameter(&parameters, path)?;
        parameter.check(value)?;
        let mut tuned = self.clone();
        match (tuned.declared.parameters.iter_mut().find(|own| own.path == parameter.path), &self.loan) {
            (Some(own), _) => own.value = value.clone(),
            (None, Some(loan)) => tuned = tuned.borrowing(&*loan.tuned(&parameter.path, value)?)?,
            (None, None) => {}
        }
        Ok(Arc::new(tuned))
    }

    fn wants_controls(&self) -> bool {
        self.loan.as_ref().is_some_and(Composed::wants_controls)
    }

    fn defect(&self) -> Option<&Fault> {
        self.defect.as_ref()
    }
}
