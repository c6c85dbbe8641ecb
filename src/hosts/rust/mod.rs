//! Bots written in Rust, outside this crate.
//!
//! They use separate, plain types that are a stable API, so that the engine's types stay free to change.

mod orders;
mod senses;

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use rand::Rng;
use xxhash_rust::xxh3::xxh3_64;

pub use self::orders::{Orders, Wave};
pub use self::senses::{Bullet, Event, Scan, Senses, Tank};
use super::reports::{self, ConsoleBuffer, MAX_LINE_CHARS, MAX_WATCHED, RadarContacts, UncheckedWaveReport, printable};
use crate::bot::debug_info::{ConsoleLine, ConsoleLineKind};
use crate::bot::{
    self, BattleInfo, BotDebugInfo, BotError, BotFacts, BotRecipe, BuiltBrain, Detail, Parameter, ParameterError,
    ParameterValue, TankRoundOutcome,
};
use crate::geometry::Point;
use crate::rng::BattleRng;

/// The logic of a bot. One is made for each battle, on that battle's thread, and lasts through all its rounds.
///
/// If it panics, its tank is disabled for the round, and the battle goes on. For a seed to repeat its
/// battle, a brain must depend only on its senses: no clock, and no randomness but from [`Senses::seed`].
pub trait Brain {
    /// Decides the next turn. The first call of each round is for turn 0, before anything has moved, or under
    /// Tank Royale's rules for turn 1. So tell a new round by [`Senses::round`].
    fn think(&mut self, senses: &Senses) -> Orders;

    /// Called when the tank has died or the round is over, with the bot's last senses of the round.
    fn end_round(&mut self, _senses: &Senses) {}
}

type Maker = Arc<dyn Fn() -> Box<dyn Brain> + Send + Sync>;

/// The recipe for a bot that is compiled into the program.
pub struct RustBot(Maker);

impl RustBot {
    pub fn new<B: Brain + 'static>(make: impl Fn() -> B + Send + Sync + 'static) -> Self {
        Self(Arc::new(move || Box::new(make())))
    }
}

impl BotRecipe for RustBot {
    fn build(&self, battle_info: BattleInfo, mut rng: BattleRng) -> BuiltBrain {
        let seed = rng.next_u64();
        let (make, watched, console) = (self.0.clone(), Vec::new(), ConsoleBuffer::default());
        let (waves, contacts, now) = Default::default();
        BuiltBrain::Tank(Box::new(Adapter {
            make,
            brain: None,
            battle_info,
            seed,
            round: 0,
            watched,
            console,
            waves,
            contacts,
            now,
        }))
    }

    fn summary(&self) -> String {
        "Rust".into()
    }

    fn parameters(&self) -> Vec<Parameter> {
        Vec::new()
    }

    /// A hash of the whole executable, which has the bot's code. If that cannot be read, the digest is random.
    fn digest(&self) -> u64 {
        static PROGRAM: LazyLock<u64> = LazyLock::new(|| {
            std::env::current_exe().and_then(std::fs::read).map_or_else(|_| rand::random(), |bytes| xxh3_64(&bytes))
        });
        *PROGRAM
    }

    fn tuned(&self, path: &str, _: &ParameterValue) -> Result<Arc<dyn BotRecipe>, ParameterError> {
        Err(ParameterError::Unknown { name: path.into(), hint: String::new() })
    }

    fn facts(&self) -> BotFacts<'_> {
        BotFacts::default()
    }
}

struct Adapter {
    make: Maker,
    /// Made on the first turn, where a panic disables only this tank.
    brain: Option<Box<dyn Brain>>,
    battle_info: BattleInfo,
    seed: u64,
    round: u32,
    watched: Vec<(Cow<'static, str>, f32)>,
    console: ConsoleBuffer,
    waves: Option<Vec<UncheckedWaveReport>>,
    contacts: RadarContacts,
    /// The turn, and where the tank is.
    now: (u32, Point),
}

impl Adapter {
    fn prepare(&mut self, senses: &bot::Senses) -> (&mut dyn Brain, Senses) {
        self.watched.clear();
        self.console.lines.clear();
        self.contacts.note(senses, &self.battle_info);
        (self.waves, self.now) = (None, (senses.turn, senses.me.chassis.position));
        let senses = Senses::new(senses, &self.battle_info, self.round, self.seed);
        (&mut **self.brain.get_or_insert_with(&*self.make), senses)
    }
}

impl bot::Brain for Adapter {
    fn start_round(&mut self, round: u32) {
        (self.round, self.contacts) = (round, RadarContacts::default());
        self.console.start_round();
    }

    fn think(&mut self, senses: &bot::Senses) -> Result<bot::Orders, BotError> {
        let (brain, senses) = self.prepare(senses);
        let Orders { orders, watched, printed, waves } = brain.think(&senses);
        self.waves = waves;
        self.watched = watched.into_iter().filter(|(_, value)| value.is_finite()).take(MAX_WATCHED).collect();
        printed.iter().for_each(|text| self.console.say(ConsoleLineKind::Remark, printable(text, MAX_LINE_CHARS)));
        Ok(orders)
    }

    fn end_round(&mut self, senses: &bot::Senses, _: TankRoundOutcome) -> Result<(), BotError> {
        let (brain, senses) = self.prepare(senses);
        brain.end_round(&senses);
        Ok(())
    }

    fn explain(&self, _: Detail) -> BotDebugInfo {
        let ((turn, position), mut log) = (self.now, self.console.lines.clone());
        let contacts = self.contacts.on(turn);
        let believed = |wave: &UncheckedWaveReport| wave.clone().believed(turn, &contacts);
        let waves =
            self.waves.as_ref().map(|waves| waves.iter().map(believed).collect::<Result<Vec<_>, _>>()).transpose();
        log.extend(
            waves
                .as_ref()
                .err()
                .map(|mistake| ConsoleLine::new(ConsoleLineKind::Error, format!("`show_waves`: {mistake}"))),
        );
        let mut waves = waves.ok().flatten();
        waves.iter_mut().for_each(|waves| reports::arrange(waves, position, turn, &[]));
        BotDebugInfo { watched: self.watched.clone(), log, waves, contacts, ..BotDebugInfo::default() }
    }
}
