//! Bots written in Luau. `docs/writing-bots.md` is their manual, and `bots/wavetank.d.luau` their types.
//!
//! Scripts work in degrees and count tanks from 1. Both are converted here, and nowhere else.

mod brain;
mod declarations;
mod errors;
mod events;
mod library;
mod machine;
mod messages;
mod neighbours;
mod notes;
mod sandbox;

use std::any::Any;
use std::sync::Arc;

use self::brain::ScriptBrain;
use self::declarations::Declarations;
pub use self::errors::SyntaxError;
use self::machine::{Code, Machine};
use crate::battle::Colour;
use crate::bot::{Brain, Briefing, Fault, Parameter, Recipe, Value, find_parameter};
use crate::dice::Dice;
use crate::tactics::Composed;

/// The recipe for a scripted bot.
#[derive(Clone)]
pub struct Script {
    code: Arc<Code>,
    declared: Declarations,
    /// The bot that it borrows from, with only the parts that it borrows.
    loan: Option<Composed>,
    defect: Option<Fault>,
}

impl Script {
    /// Compiles a script, and runs the top of it once to learn what it declares. Errors call it `name`.
    pub fn load(name: &str, text: &str) -> Result<Self, SyntaxError> {
        let code = Arc::new(Code::compile(name, text)?);
        let (declared, defect) = Machine::probe(&code);
        Ok(Self { code, declared, loan: None, defect })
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

impl Recipe for Script {
    fn build(&self, briefing: Briefing, dice: Dice) -> Box<dyn Brain> {
        Box::new(ScriptBrain::new(self.clone(), briefing, dice))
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
