//! A battle that is played into a timeline, with the user's edits. Flat out, it is only skimmed.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{BattleReplayer, Recorder, ReplayedTurns, Timeline};
use crate::battle::{Battle, BattleSetup, EditLog, Situation, TapeRecorder, WarningPrinter};
use crate::bot::{Detail, SavedDataMode};
use crate::frame::{Frame, RoundAndTurn};

/// How often a battle that is being skimmed shows where it has got to, and after how many turns it looks at the clock.
const GLIMPSE_INTERVAL: Duration = Duration::from_millis(12);
const TURNS_UNTIMED: u64 = 16;

/// A battle that somebody watches.
pub struct WatchedBattle {
    pub battle: Battle,
    edits: EditLog,
    tape: TapeRecorder,
    recorder: Recorder,
    replayer: BattleReplayer,
    warnings: WarningPrinter,
    /// Whether playing a turn again is sure to do no harm. It is not if a bot has a process, which is slow anyway.
    may_skim: bool,
    glimpsed: Instant,
}

impl WatchedBattle {
    /// The recorder's timeline may have earlier rounds already, which must then be [passed](Self::pass_turn).
    pub fn new(
        setup: BattleSetup,
        data: SavedDataMode,
        edits: EditLog,
        tape: TapeRecorder,
        recorder: Recorder,
    ) -> Self {
        let again = (setup.clone(), edits.clone(), tape.clone());
        let replayer: BattleReplayer = Arc::new(move || Box::new(ReplayedBattle::new(&again.0, &again.1, &again.2)));
        let may_skim = setup.tanks().all(|(_, member)| member.recipe.as_process().is_none());
        let (warnings, run_options) = (WarningPrinter::new(&setup.line_up()), setup.run_options(true, data));
        let battle = Battle::taped(setup, run_options, Some(tape.clone()));
        Self { battle, edits, tape, recorder, replayer, warnings, may_skim, glimpsed: Instant::now() }
    }

    pub fn timeline(&self) -> &Timeline {
        self.recorder.timeline()
    }

    /// Plays a turn that the timeline already has.
    pub fn pass_turn(&mut self) {
        self.edits.take_due().iter().for_each(|edit| self.battle.edit(edit));
        self.battle.advance();
    }

    /// Plays and records a turn. It is only skimmed if the battle is hurrying to a `goal` that is two rounds off or more.
    pub fn play_turn(&mut self, goal: Option<RoundAndTurn>) -> io::Result<()> {
        if self.battle.is_over() {
            return Ok(());
        }
        let is_far = goal.is_some_and(|goal| goal.round.saturating_sub(self.battle.moment().round) > 1);
        let skims = is_far && self.may_skim && self.tape.has_room();
        if !skims {
            self.stop_skimming();
        }
        self.pass_turn();
        if !skims {
            return self.record();
        }
        self.tell_warnings();
        self.recorder.skim(self.battle.frame_with(Detail::Outline), &self.replayer)?;
        if self.battle.is_over() {
            self.stop_skimming();
            self.recorder.finish(self.battle.hash());
        } else if self.battle.turns().is_multiple_of(TURNS_UNTIMED) && self.glimpsed.elapsed() > GLIMPSE_INTERVAL {
            self.recorder.glimpse(self.battle.frame(), false);
            self.glimpsed = Instant::now();
        }
        Ok(())
    }

    /// Brings the timeline's head up to the battle's present turn.
    pub fn stop_skimming(&mut self) {
        if self.recorder.is_skimming() {
            self.recorder.glimpse(self.battle.frame(), true);
        }
    }

    /// Records the present turn.
    pub fn record(&mut self) -> io::Result<()> {
        self.tell_warnings();
        self.recorder.record(self.battle.frame())?;
        if self.battle.is_over() {
            self.recorder.finish(self.battle.hash());
        }
        Ok(())
    }

    fn tell_warnings(&mut self) {
        self.warnings.tell(&self.battle, |warning| drop(writeln!(io::stderr(), "{warning}")));
    }
}

/// The same battle with new brains. It follows the tape, so its tanks do the same even if its bots would not.
struct ReplayedBattle {
    battle: Battle,
    edits: EditLog,
    /// The numbers of the present frame, and of the last that the tape leads to.
    number: usize,
    last: usize,
}

impl ReplayedBattle {
    fn new(setup: &BattleSetup, edits: &EditLog, tape: &TapeRecorder) -> Self {
        let past = tape.until(usize::MAX, RoundAndTurn::default());
        let last = past.frames();
        let situation = Some(Arc::new(Situation { past: Some(Arc::new(past)), ..Situation::default() }));
        let run_options = setup.run_options(true, SavedDataMode::Fresh);
        let battle = Battle::with_options(BattleSetup { situation, ..setup.clone() }, run_options);
        Self { battle, edits: edits.rewritten(0, Vec::new()), number: 0, last }
    }
}

impl ReplayedTurns for ReplayedBattle {
    fn frame(&mut self, number: usize) -> Option<Frame> {
        (self.number..=self.last).contains(&number).then(|| {
            for _ in std::mem::replace(&mut self.number, number)..number {
                self.edits.take_due().iter().for_each(|edit| self.battle.edit(edit));
                self.battle.advance();
            }
            self.battle.frame()
        })
    }
}
