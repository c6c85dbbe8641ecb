//! Bots written in Rust, outside this crate.
//!
//! They see plain types of their own, which are promised for good, so that the engine's stay free to change.

mod orders;
mod senses;

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use rand::Rng;
use xxhash_rust::xxh3::xxh3_64;

pub use self::orders::Orders;
pub use self::senses::{Bullet, Event, Scan, Senses, Tank};
use super::reports::{Console, MAX_LINE_CHARS, MAX_WATCHED, printable};
use crate::bot::insight::Level;
use crate::bot::{self, Briefing, Fate, Fault, Insight, Mind, Parameter, Recipe, Value};
use crate::dice::Dice;

/// A bot's mind. One is made for each battle, on that battle's thread, and lasts through all its rounds.
///
/// If it panics, its tank is disabled for the round, and the battle goes on. For a seed to repeat its
/// battle, a brain must depend only on its senses: no clock, and no randomness but from [`Senses::seed`].
pub trait Brain {
    /// Decides the next turn. The first call of each round is for turn 0, before anything has moved, or under
    /// Tank Royale's rules for turn 1. So tell a new round by [`Senses::round`].
    fn think(&mut self, senses: &Senses) -> Orders;

    /// The tank has died, or the round is over. These are its last senses of the round.
    fn end_round(&mut self, _senses: &Senses) {}
}

type Maker = Arc<dyn Fn() -> Box<dyn Brain> + Send + Sync>;

/// The recipe for a bot that is compiled into the program.
pub struct Compiled(Maker);

impl Compiled {
    pub fn new<B: Brain + 'static>(make: impl Fn() -> B + Send + Sync + 'static) -> Self {
        Self(Arc::new(move || Box::new(make())))
    }
}

impl Recipe for Compiled {
    fn build(&self, briefing: Briefing, mut dice: Dice) -> Mind {
        let seed = dice.next_u64();
        let (make, watched, console) = (self.0.clone(), Vec::new(), Console::default());
        Mind::Tank(Box::new(Adapter { make, brain: None, briefing, seed, round: 0, watched, console }))
    }

    fn summary(&self) -> String {
        "Rust".into()
    }

    fn parameters(&self) -> Vec<Parameter> {
        Vec::new()
    }

    /// Its code is somewhere in the program. If that cannot be read, it counts as new on every run.
    fn digest(&self) -> u64 {
        static PROGRAM: LazyLock<u64> = LazyLock::new(|| {
            std::env::current_exe().and_then(std::fs::read).map_or_else(|_| rand::random(), |bytes| xxh3_64(&bytes))
        });
        *PROGRAM
    }

    fn tuned(&self, path: &str, _: &Value) -> Result<Arc<dyn Recipe>, String> {
        Err(format!("there is no parameter `{path}`"))
    }
}

struct Adapter {
    make: Maker,
    /// Made on its first turn, where a panic is only a fault.
    brain: Option<Box<dyn Brain>>,
    briefing: Briefing,
    seed: u64,
    round: u32,
    watched: Vec<(Cow<'static, str>, f32)>,
    console: Console,
}

impl Adapter {
    fn prepare(&mut self, senses: &bot::Senses) -> (&mut dyn Brain, Senses) {
        self.watched.clear();
        self.console.lines.clear();
        let senses = Senses::new(senses, &self.briefing, self.round, self.seed);
        (&mut **self.brain.get_or_insert_with(&*self.make), senses)
    }
}

impl bot::Brain for Adapter {
    fn start_round(&mut self, round: u32) {
        self.round = round;
        self.console.start_round();
    }

    fn think(&mut self, senses: &bot::Senses) -> Result<bot::Orders, Fault> {
        let (brain, senses) = self.prepare(senses);
        let Orders { orders, watched, printed } = brain.think(&senses);
        self.watched = watched.into_iter().filter(|(_, value)| value.is_finite()).take(MAX_WATCHED).collect();
        printed.iter().for_each(|text| self.console.say(Level::Remark, printable(text, MAX_LINE_CHARS)));
        Ok(orders)
    }

    fn end_round(&mut self, senses: &bot::Senses, _: Fate) -> Result<(), Fault> {
        let (brain, senses) = self.prepare(senses);
        brain.end_round(&senses);
        Ok(())
    }

    fn explain(&self) -> Insight {
        Insight { watched: self.watched.clone(), log: self.console.lines.clone(), ..Insight::default() }
    }
}
