//! Stops a brain's errors and panics from ending the battle.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use crate::bot::debug_info::{ConsoleLine, ConsoleLineKind};
use crate::bot::{
    BattleInfo, BotDebugInfo, BotError, BotRecipe, BotWarning, Brain, BuiltBrain, Detail, Orders, OwnBattleResult,
    ProcessBrain, Senses, TankRoundOutcome, TurnTime,
};
use crate::rng::BattleRng;

/// A tank's brain, wrapped so that its errors and panics disable the tank and do not stop the battle.
pub struct GuardedBrain {
    pub brain: Box<dyn Brain>,
    /// How long the brain took on this turn, if it gave orders and the battle is timed.
    pub turn_time: Option<TurnTime>,
    /// Kept with `rng`, to build a new brain if a reload needs one.
    battle_info: BattleInfo,
    rng: BattleRng,
    state: State,
    /// What the bot printed after the battle ended.
    last_words: Vec<ConsoleLine>,
}

enum State {
    Playing,
    /// The bot's round ended on this turn, perhaps with an error.
    Leaving(Option<BotError>),
    Out,
}

impl GuardedBrain {
    pub fn new(recipe: &dyn BotRecipe, battle_info: BattleInfo, rng: BattleRng) -> Self {
        let brain = build(recipe, &battle_info, &rng);
        Self { brain, turn_time: None, battle_info, rng, state: State::Out, last_words: Vec::new() }
    }

    pub fn start_round(&mut self, round: u32) {
        self.state = State::Playing;
        self.brain.start_round(round);
    }

    pub fn reload(&mut self, recipe: &dyn BotRecipe, round: u32) {
        if !self.brain.as_editable().is_some_and(|brain| brain.reload(recipe)) {
            self.brain = build(recipe, &self.battle_info, &self.rng);
            self.brain.start_round(round);
        }
    }

    /// The brain, if it is a process that is still playing. It must be sent each turn's senses before it thinks.
    pub fn playing_process(&mut self) -> Option<&mut dyn ProcessBrain> {
        self.brain.as_process().filter(|_| matches!(self.state, State::Playing))
    }

    /// Gives the brain a turn's senses, or ends its round if there is an `outcome`. Only a playing brain has orders.
    pub fn ask_for_orders(&mut self, senses: &Senses, outcome: Option<TankRoundOutcome>) -> Option<Orders> {
        self.turn_time = None;
        if !matches!(self.state, State::Playing) {
            self.state = State::Out;
            return None;
        }
        let began = self.battle_info.run_options.timed.then(Instant::now);
        let answer = guarded(|| match outcome {
            None => self.brain.think(senses).map(Some),
            Some(outcome) => self.brain.end_round(senses, outcome).map(|()| None),
        });
        if let Ok(Some(orders)) = answer {
            // Processes think at the same time, so each keeps its own clock.
            self.turn_time = began.and_then(|began| {
                self.brain.as_process().map_or_else(|| Some(began.elapsed().into()), |process| process.turn_time())
            });
            return Some(orders);
        }
        self.state = State::Leaving(answer.err());
        None
    }

    pub fn end_battle(&mut self, result: OwnBattleResult) {
        self.last_words = self.brain.as_process().map(|brain| brain.end_battle(result)).unwrap_or_default();
    }

    pub fn warnings(&self) -> &[BotWarning] {
        if matches!(self.state, State::Out) { &[] } else { self.brain.warnings() }
    }

    /// The error that the bot had on this turn, if any.
    pub fn fault(&self) -> Option<&BotError> {
        if let State::Leaving(fault) = &self.state { fault.as_ref() } else { None }
    }

    /// The brain's debug info for this turn. On the last turn of its round, only the console lines are kept.
    pub fn debug_info(&self, detail: Detail) -> BotDebugInfo {
        let explain = || guarded(|| Ok(self.brain.explain(detail))).unwrap_or_default();
        let mut debug_info = match &self.state {
            State::Playing => explain(),
            State::Leaving(fault) => {
                let mut log = explain().log;
                log.extend(fault.iter().map(|fault| ConsoleLine::new(ConsoleLineKind::Error, &fault.0)));
                BotDebugInfo { log, ..BotDebugInfo::default() }
            }
            State::Out => BotDebugInfo::default(),
        };
        debug_info.log.extend_from_slice(&self.last_words);
        debug_info
    }
}

fn build(recipe: &dyn BotRecipe, battle_info: &BattleInfo, rng: &BattleRng) -> Box<dyn Brain> {
    match recipe.build(battle_info.clone(), rng.clone()) {
        BuiltBrain::Tank(brain) => brain,
        BuiltBrain::Side(_) => unreachable!("a checked set-up has only bots of its own rules"),
    }
}

/// Turns a panic into a `BotError`. The panic hook has already printed where it happened.
fn guarded<T>(work: impl FnOnce() -> Result<T, BotError>) -> Result<T, BotError> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(BotError(format!("panicked: {}", message.unwrap_or("with no message"))))
    })
}
