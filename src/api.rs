//! The program as a library: with bots of the caller's own, from a `main` or from a test.

use std::process::ExitCode;
use std::sync::Arc;

use crate::hosts::rust::{Brain, RustBot};
use crate::roster::{BotLoader, CompiledInBot};
use crate::rules::RuleOverrides;
use crate::{battle, cli};

/// wavetank, with any bots that have been registered beside those in files.
#[derive(Clone, Default)]
#[must_use]
pub struct Wavetank {
    registered: Vec<CompiledInBot>,
}

impl Wavetank {
    /// With the built-in bots, and those in the working folder's `bots`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a bot, whose brain `make` makes anew for each battle. It hides a built-in bot of the same name.
    pub fn register<B: Brain + 'static>(
        mut self,
        name: &str,
        description: &str,
        make: impl Fn() -> B + Send + Sync + 'static,
    ) -> Self {
        let recipe = Arc::new(RustBot::new(make));
        self.registered.push(CompiledInBot { name: name.into(), description: description.into(), recipe });
        self
    }

    /// Runs the command line, and the window if that asks for it, with the process's arguments.
    pub fn run(self) -> ExitCode {
        cli::run(BotLoader::here(self.registered))
    }

    /// Prepares a battle between bots given by name or path, or the one in a battle file that stands for them all.
    pub fn battle(&self, bots: &[&str]) -> Battle {
        let bots = bots.iter().map(ToString::to_string).collect();
        Battle {
            registered: self.registered.clone(),
            bots,
            rounds: None,
            seed: None,
            field: None,
            settings: Vec::new(),
        }
    }
}

/// A battle that has yet to be fought. A battle file can choose what has no method here, such as the rules.
#[derive(Clone)]
#[must_use]
pub struct Battle {
    registered: Vec<CompiledInBot>,
    bots: Vec<String>,
    rounds: Option<u32>,
    seed: Option<u64>,
    field: Option<(u32, u32)>,
    settings: Vec<String>,
}

impl Battle {
    /// 35 unless given.
    pub fn rounds(self, rounds: u32) -> Self {
        Self { rounds: Some(rounds), ..self }
    }

    /// Random unless given. The same seed gives the same battle.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// 800 by 600 unless given.
    pub fn field(self, width: u32, height: u32) -> Self {
        Self { field: Some((width, height)), ..self }
    }

    /// Changes a parameter as `--set` does: `"true-surfer.movement.distance=400"`.
    pub fn set(mut self, setting: &str) -> Self {
        self.settings.push(setting.into());
        self
    }

    /// Fights it on this thread, with no window.
    ///
    /// # Errors
    ///
    /// If a bot cannot be found or loaded, or an option is out of range.
    pub fn fight(&self) -> Result<Results, Error> {
        let mut setup = BotLoader::here(self.registered.clone()).setup(&self.bots).map_err(Error::of)?;
        let field = self.field.map(TryInto::try_into).transpose().map_err(Error::of)?;
        setup
            .override_with(self.rounds, self.seed, RuleOverrides { field, ..RuleOverrides::default() })
            .map_err(Error::of)?;
        for setting in &self.settings {
            setup.apply(setting).map_err(|cause| Error(format!("{setting}: {cause}")))?;
        }

        let (line_up, mut battle) = (setup.line_up(), battle::Battle::new(setup.clone()));
        while battle.advance() {}
        let totals = line_up.by_side(battle.totals());
        let bots = line_up.sides.iter().zip(&totals).enumerate().map(|(side, (competitor, tally))| BotResults {
            name: competitor.name.clone(),
            score: tally.score(),
            share: tally.share_of(&totals),
            firsts: tally.firsts(),
            shots: tally.shots,
            hits: tally.hits,
            hit_rate: tally.hit_rate(),
            faults: line_up.tanks_of(side).map(|tank| battle.fault_count(tank)).sum(),
        });
        Ok(Results {
            seed: setup.seed,
            rounds: setup.rounds,
            turns: battle.turns(),
            hash: battle.hash(),
            bots: bots.collect(),
        })
    }
}

/// How a battle went.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Results {
    /// The seed that repeats it.
    pub seed: u64,
    /// How many rounds were fought.
    pub rounds: u32,
    /// In all rounds.
    pub turns: u64,
    /// A fingerprint of every tank's state on every turn.
    pub hash: u64,
    /// In entry order. A team is one entry.
    pub bots: Vec<BotResults>,
}

/// How one bot or team did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BotResults {
    /// With a number, as in `walls (2)`, if it was entered more than once.
    pub name: String,
    /// Robocode's score. In Jrobots, its wins.
    pub score: f64,
    /// Its part of everyone's score, from 0 to 1.
    pub share: f64,
    /// Rounds won.
    pub firsts: u32,
    /// Shots fired while an enemy was alive and not disabled.
    pub shots: u32,
    /// Those of them that hit an enemy.
    pub hits: u32,
    /// Hits as a part of shots, from 0 to 1.
    pub hit_rate: f64,
    /// How many times an error or a panic disabled one of its tanks.
    pub faults: u32,
}

/// Why a battle could not be fought, worded for whoever set it up.
#[derive(Clone, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    fn of(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

/// As it is displayed, since `unwrap` and `main` show this, and a message may quote a file over several lines.
impl std::fmt::Debug for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}
