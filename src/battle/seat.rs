//! A tank's brain, kept from harming the battle.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::bot::insight::{Level, Line};
use crate::bot::{Brain, Briefing, Complaint, Fate, Fault, Insight, Mind, Orders, Placing, Recipe, Senses};
use crate::dice::Dice;

pub struct Seat {
    pub brain: Box<dyn Brain>,
    /// What another brain would be built with.
    briefing: Briefing,
    dice: Dice,
    state: State,
    runs_apart: bool,
    /// What it said once the battle was over.
    last_words: Vec<Line>,
}

enum State {
    Playing,
    /// Its round ended on this turn, perhaps with a fault.
    Leaving(Option<Fault>),
    Out,
}

impl Seat {
    pub fn new(recipe: &dyn Recipe, briefing: Briefing, dice: Dice) -> Self {
        let brain = build(recipe, &briefing, &dice);
        Self { brain, briefing, dice, state: State::Out, runs_apart: recipe.runs_apart(), last_words: Vec::new() }
    }

    pub fn start_round(&mut self, round: u32) {
        self.state = State::Playing;
        self.brain.start_round(round);
    }

    pub fn reload(&mut self, recipe: &dyn Recipe, round: u32) {
        if !self.brain.reload(recipe) {
            self.brain = build(recipe, &self.briefing, &self.dice);
            self.runs_apart = recipe.runs_apart();
            self.brain.start_round(round);
        }
    }

    /// Whether its brain is to [hear](Brain::hear) of this turn before it is consulted.
    pub fn listens_first(&self) -> bool {
        self.runs_apart && matches!(self.state, State::Playing)
    }

    /// Gives the brain a turn's senses, or its last ones if it has met its `fate`. Only a playing brain has orders.
    pub fn consult(&mut self, senses: &Senses, fate: Option<Fate>) -> Option<Orders> {
        if !matches!(self.state, State::Playing) {
            self.state = State::Out;
            return None;
        }
        let answer = guarded(|| match fate {
            None => self.brain.think(senses).map(Some),
            Some(fate) => self.brain.end_round(senses, fate).map(|()| None),
        });
        if let Ok(Some(orders)) = answer {
            return Some(orders);
        }
        self.state = State::Leaving(answer.err());
        None
    }

    pub fn end_battle(&mut self, placing: Placing) {
        self.last_words = self.brain.end_battle(placing);
    }

    pub fn complaints(&self) -> &[Complaint] {
        if matches!(self.state, State::Out) { &[] } else { self.brain.complaints() }
    }

    /// The fault of this turn.
    pub fn fault(&self) -> Option<&Fault> {
        if let State::Leaving(fault) = &self.state { fault.as_ref() } else { None }
    }

    /// What the brain makes of this turn. Of its last one, only what it said is kept.
    pub fn insight(&self) -> Insight {
        let explain = || guarded(|| Ok(self.brain.explain())).unwrap_or_default();
        let mut insight = match &self.state {
            State::Playing => explain(),
            State::Leaving(fault) => {
                let mut log = explain().log;
                log.extend(fault.iter().map(|fault| Line::new(Level::Error, &fault.0)));
                Insight { log, ..Insight::default() }
            }
            State::Out => Insight::default(),
        };
        insight.log.extend_from_slice(&self.last_words);
        insight
    }
}

fn build(recipe: &dyn Recipe, briefing: &Briefing, dice: &Dice) -> Box<dyn Brain> {
    match recipe.build(briefing.clone(), dice.clone()) {
        Mind::Tank(brain) => brain,
        Mind::Side(_) => unreachable!("a checked set-up has only bots of its own rules"),
    }
}

/// Turns a panic into a fault. The panic hook has already said where it was.
fn guarded<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Fault(format!("panicked: {}", message.unwrap_or("with no message"))))
    })
}
