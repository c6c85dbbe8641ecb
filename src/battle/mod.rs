//! The one runner of battles, for the window and the command line alike.
//!
//! A battle is a function of its [`BattleSetup`] and of the [`BattleEdit`]s made along the way.

mod colour;
mod director;
mod edit_log;
mod entry;
mod error;
mod guarded_brain;
mod jrobots;
mod robocode;
mod runner;
mod setup;
mod situation;
mod tape;
mod turn_times;
mod unmet_orders;
mod warnings;

use std::sync::Arc;

use itertools::Itertools;
use xxhash_rust::xxh3::Xxh3Default;

pub use self::colour::Colour;
use self::director::Director;
pub use self::director::{SHOT_DELAY, shots_wait};
pub use self::edit_log::{EditLog, LoggedEdit};
pub use self::entry::{BattleEntry, BotReloadSource, EnteredBot};
pub use self::error::SetupError;
use self::jrobots::JrobotsRunner;
use self::robocode::RobocodeRunner;
use self::runner::GameRunner;
pub use self::setup::BattleSetup;
pub use self::situation::{Expectation, Situation};
pub use self::tape::{MAX_TAPE_MEBIBYTES, Tape, TapeRecorder};
pub use self::turn_times::TurnTimeSummary;
pub use self::warnings::WarningPrinter;
use crate::bot::debug_info::{ConsoleLine, ConsoleLineKind};
use crate::bot::memory::{MemoryRequest, MemoryView};
use crate::bot::{
    BattleInfo, BattleRunOptions, BotError, BotRecipe, BotWarning, Detail, HumanInput, InputEvent, ParameterValue,
    Senses, TankId, TurnTime,
};
use crate::files::InputFingerprints;
use crate::frame::{Frame, RecordedEdit, RoundAndTurn, ScoreTally, TurnEvent};
use crate::rng::{BattleRng, RngStreamId};
use crate::rules::GameFamily;

/// A change that the user makes between two turns. It acts on every tank that the same bot drives.
#[derive(Clone)]
pub enum BattleEdit {
    Set {
        tank: TankId,
        path: String,
        value: ParameterValue,
    },
    /// Replaces the bot's recipe. `why` is a short reason, which the timeline shows.
    Reload {
        tank: TankId,
        recipe: Arc<dyn BotRecipe>,
        why: String,
    },
    Control(HumanInput),
    Input(InputEvent),
}

/// A battle in progress. It is played one turn at a time, and keeps the totals and the hash.
pub struct Battle {
    setup: BattleSetup,
    runner: Box<dyn GameRunner>,
    director: Director,
    /// Each tank's score over the finished rounds.
    totals: Vec<ScoreTally>,
    /// For each tank, the number of rounds in which its bot had an error.
    fault_counts: Vec<u32>,
    /// This turn's errors and warnings.
    faults: Vec<(TankId, BotError)>,
    warnings: Vec<(TankId, BotWarning)>,
    placement: BattleRng,
    round: u32,
    turns: u64,
    hash: Xxh3Default,
    /// The edits made since the latest turn. `changes` holds those made just before it.
    new_changes: Vec<RecordedEdit>,
    changes: Vec<RecordedEdit>,
}

fn runner(setup: &BattleSetup, battle_info: Option<&BattleInfo>) -> Box<dyn GameRunner> {
    match setup.physics.game().family {
        GameFamily::Robocode => Box::new(RobocodeRunner::new(setup, battle_info)),
        GameFamily::Jrobots => Box::new(JrobotsRunner::new(setup, battle_info)),
    }
}

impl Battle {
    /// A battle at turn 0 of round 1 that nobody watches. The set-up must have passed [`BattleSetup::check`].
    pub fn new(setup: BattleSetup) -> Self {
        Self::with_options(setup, BattleRunOptions::default())
    }

    pub fn with_options(setup: BattleSetup, run_options: BattleRunOptions) -> Self {
        Self::taped(setup, run_options, None)
    }

    /// A battle that keeps its past on a tape, so that any moment of it can be made into a [`Situation`].
    pub fn taped(setup: BattleSetup, run_options: BattleRunOptions, recorder: Option<TapeRecorder>) -> Self {
        let battle_info = BattleInfo {
            me: 0,
            physics: setup.physics,
            rounds: setup.rounds,
            sides: setup.tanks().map(|(role, _)| role.side).collect(),
            sentries: setup.tanks().positions(|(role, _)| role.build.sentry).collect(),
            names: setup.robocode_names(),
            run_options,
            debug_port: None,
        };
        let mut battle = Self {
            runner: runner(&setup, Some(&battle_info)),
            director: Director::new(&setup, recorder),
            totals: vec![ScoreTally::default(); battle_info.sides.len()],
            fault_counts: vec![0; battle_info.sides.len()],
            faults: Vec::new(),
            warnings: Vec::new(),
            placement: RngStreamId::Placement.of(setup.engine_seed()),
            round: 0,
            turns: 0,
            hash: Xxh3Default::new(),
            new_changes: Vec::new(),
            changes: Vec::new(),
            setup,
        };
        battle.start_round();
        battle.ask_for_orders();
        battle
    }

    /// The battle's first frame, without waiting for any bot to be built or to think.
    pub fn preview(setup: &BattleSetup) -> Frame {
        let mut runner = runner(setup, None);
        runner.start_round(1, setup, &mut RngStreamId::Placement.of(setup.engine_seed()));
        runner.frame(1, Detail::Whole)
    }

    /// Goes on to the next turn, or to turn 0 of the next round. Returns false if the battle was already over.
    pub fn advance(&mut self) -> bool {
        if self.is_over() {
            return false;
        }
        self.changes = std::mem::take(&mut self.new_changes);
        let (mut changes, mut shots) = self.director.end_step();
        if self.round_is_over() {
            self.start_round();
        } else {
            changes.retain(|change| self.runner.battle_world().is_alive(change.tank));
            shots.retain(|(tank, _)| self.runner.battle_world().is_alive(*tank));
            self.changes
                .extend(changes.iter().map(|change| RecordedEdit::Tank { tank: change.tank, what: change.summary() }));
            self.runner.change_tanks(&changes, &shots);
            self.runner.play_turn();
            self.turns += 1;
        }
        self.ask_for_orders();
        true
    }

    /// Applies an edit, which takes effect the next time that the bot thinks.
    pub fn edit(&mut self, edit: &BattleEdit) {
        self.runner.edit(edit, self.round);
        match edit {
            BattleEdit::Set { tank, path, value } => {
                for tank in self.setup.tanks_of_same_bot(*tank) {
                    // A slider passes through many values between two turns, and only the last is recorded.
                    self.new_changes.retain(|change| !matches!(change, RecordedEdit::Set { tank: same, path: too, .. } if *same == tank && too == path));
                    self.new_changes.push(RecordedEdit::Set { tank, path: path.clone(), value: value.clone() });
                }
            }
            BattleEdit::Reload { tank, recipe, why } => {
                let change = |tank| RecordedEdit::Remade { tank, why: why.clone(), parameters: recipe.parameters() };
                self.new_changes.extend(self.setup.tanks_of_same_bot(*tank).map(change));
            }
            BattleEdit::Control(_) | BattleEdit::Input(_) => {}
        }
    }

    pub fn moment(&self) -> RoundAndTurn {
        RoundAndTurn { round: self.round, turn: self.runner.battle_world().turn() }
    }

    pub fn round_is_over(&self) -> bool {
        self.runner.battle_world().verdict().is_some()
    }

    pub fn is_over(&self) -> bool {
        self.round == self.setup.rounds && self.round_is_over()
    }

    /// Whether it has come to `goal`, or can get no nearer because that round or the whole battle has ended.
    pub fn has_reached(&self, goal: RoundAndTurn) -> bool {
        self.moment() >= goal || (self.round == goal.round && self.round_is_over()) || self.is_over()
    }

    /// Whether it has come to its situation, if it has one.
    pub fn are_bots_free(&self) -> bool {
        self.director.are_bots_free()
    }

    /// The turns played in all rounds.
    pub fn turns(&self) -> u64 {
        self.turns
    }

    /// A fingerprint of every tank's state on every turn so far.
    pub fn hash(&self) -> u64 {
        self.hash.digest()
    }

    /// Each tank's tally in the present round.
    pub fn round_tallies(&self) -> impl Iterator<Item = ScoreTally> {
        (0..self.totals.len()).map(|tank| self.runner.battle_world().tally(tank))
    }

    /// Each tank's tally over the finished rounds.
    pub fn totals(&self) -> impl Iterator<Item = ScoreTally> {
        self.totals.iter().copied()
    }

    /// The tanks whose bots had an error on this turn.
    pub fn faults(&self) -> impl Iterator<Item = (TankId, &BotError)> {
        self.faults.iter().map(|(tank, fault)| (*tank, fault))
    }

    /// In how many rounds an error has disabled a tank.
    pub fn fault_count(&self, tank: TankId) -> u32 {
        self.fault_counts[tank]
    }

    /// This turn's problems that did not disable a tank, such as orders that were ignored.
    pub fn warnings(&self) -> impl Iterator<Item = (TankId, BotWarning)> {
        self.warnings.iter().cloned()
    }

    /// How long a tank's bot took on this turn, if it thought and the battle is timed.
    pub fn turn_time(&self, tank: TankId) -> Option<TurnTime> {
        self.runner.turn_time(tank)
    }

    /// What a tank senses on this turn, in a game whose bots have senses.
    pub fn senses(&self, tank: TankId) -> Option<Senses<'_>> {
        self.runner.senses(tank)
    }

    /// Shows a Java robot's memory as it is now, and gives it its pins and corrections. The battle is not changed.
    pub fn inspect(&mut self, tank: TankId, request: &MemoryRequest) -> Option<MemoryView> {
        self.runner.inspect(tank, request)
    }

    /// The files that a tank's process has read, if they are known.
    pub fn inputs(&mut self, tank: TankId) -> Option<InputFingerprints> {
        self.runner.inputs(tank)
    }

    pub fn learned(&self, tank: TankId) -> Option<String> {
        self.runner.learned(tank)
    }

    /// The present turn's frame, with each bot's debug info.
    pub fn frame(&self) -> Frame {
        self.frame_with(Detail::Whole)
    }

    pub fn frame_with(&self, detail: Detail) -> Frame {
        let mut frame = self.runner.frame(self.round, detail);
        for (tank, BotWarning { text, .. }) in self.warnings() {
            frame.tanks[tank].debug_info.log.push(ConsoleLine::new(ConsoleLineKind::Error, text));
        }
        for (tank, snapshot) in frame.tanks.iter_mut().enumerate() {
            snapshot.time = self.turn_time(tank).map(Into::into);
        }
        frame.changes.clone_from(&self.changes);
        frame
    }

    fn start_round(&mut self) {
        self.round += 1;
        self.director.start_round();
        self.runner.start_round(self.round, &self.setup, &mut self.placement);
    }

    fn ask_for_orders(&mut self) {
        self.runner.ask_for_orders(&mut self.hash, &mut self.director);
        if self.round_is_over() {
            for (tank, total) in self.totals.iter_mut().enumerate() {
                *total += self.runner.battle_world().tally(tank);
            }
            self.runner.announce(&self.setup, &self.totals, self.round == self.setup.rounds);
        }
        self.collect_problems();
    }

    fn collect_problems(&mut self) {
        self.faults.clear();
        self.warnings.clear();
        for incident in self.runner.battle_world().incidents() {
            if let TurnEvent::BadOrder { tank, order } = *incident {
                self.warnings.push((tank, BotWarning::minor(format!("the `{order}` order was NaN, and was ignored"))));
            }
        }
        for (tank, count) in self.fault_counts.iter_mut().enumerate() {
            self.warnings.extend(self.runner.warnings(tank).iter().map(|warning| (tank, warning.clone())));
            if let Some(fault) = self.runner.fault(tank) {
                self.faults.push((tank, fault.clone()));
                *count += 1;
            }
        }
    }
}
