//! The one runner of battles, for the window and the command line alike.
//!
//! A battle is a function of its [`Setup`] and of the [`Edit`]s made along the way.

mod bout;
mod colour;
mod entry;
mod jrobots;
mod robocode;
mod seat;
mod setup;
mod warnings;

use std::sync::Arc;

use itertools::Itertools;
use xxhash_rust::xxh3::Xxh3Default;

use self::bout::Bout;
pub use self::colour::Colour;
pub use self::entry::{Entry, Member, Origin};
use self::jrobots::Jrobots;
use self::robocode::Robocode;
pub use self::setup::Setup;
pub use self::warnings::Warnings;
use crate::bot::insight::{Level, Line};
use crate::bot::{Briefing, Complaint, Controls, Fault, Occasion, Recipe, TankId, Value};
use crate::dice::{Dice, Stream};
use crate::files::Inputs;
use crate::frame::{Change, Frame, Incident, Moment, Tally};
use crate::rules::RuleSet;

/// A change from outside, between two turns. It acts on every tank that the same bot drives.
#[derive(Clone)]
pub enum Edit {
    Set {
        tank: TankId,
        path: String,
        value: Value,
    },
    /// `why` is a few words for the timeline.
    Reload {
        tank: TankId,
        recipe: Arc<dyn Recipe>,
        why: String,
    },
    Control(Controls),
}

pub struct Battle {
    setup: Setup,
    bout: Box<dyn Bout>,
    /// Each tank's, over the finished rounds.
    totals: Vec<Tally>,
    /// The rounds in which each tank's mind failed.
    fault_counts: Vec<u32>,
    placement: Dice,
    round: u32,
    turns: u64,
    hash: Xxh3Default,
    /// The edits made since the latest turn, and those made just before it.
    new_changes: Vec<Change>,
    changes: Vec<Change>,
}

fn bout(setup: &Setup, briefing: Option<&Briefing>) -> Box<dyn Bout> {
    match setup.physics.rules {
        RuleSet::Classic | RuleSet::Royale => Box::new(Robocode::new(setup, briefing)),
        RuleSet::Jrobots => Box::new(Jrobots::new(setup, briefing)),
    }
}

impl Battle {
    /// A battle at turn 0 of round 1 that nobody watches. The set-up must have passed [`Setup::check`].
    pub fn new(setup: Setup) -> Self {
        Self::for_occasion(setup, Occasion::default())
    }

    pub fn for_occasion(setup: Setup, occasion: Occasion) -> Self {
        let briefing = Briefing {
            me: 0,
            physics: setup.physics,
            rounds: setup.rounds,
            sides: setup.tanks().map(|(role, _)| role.side).collect(),
            sentries: setup.tanks().positions(|(role, _)| role.build.sentry).collect(),
            names: setup.call_signs(),
            occasion,
            debug_port: None,
        };
        let mut battle = Self {
            bout: bout(&setup, Some(&briefing)),
            totals: vec![Tally::default(); briefing.sides.len()],
            fault_counts: vec![0; briefing.sides.len()],
            placement: Stream::Placement.of(setup.seed),
            round: 0,
            turns: 0,
            hash: Xxh3Default::new(),
            new_changes: Vec::new(),
            changes: Vec::new(),
            setup,
        };
        battle.start_round();
        battle.consult();
        battle
    }

    /// The battle's first frame, without waiting for any bot to be built or to think.
    pub fn preview(setup: &Setup) -> Frame {
        let mut bout = bout(setup, None);
        bout.start_round(1, setup, &mut Stream::Placement.of(setup.seed));
        bout.frame(1)
    }

    /// Goes on to the next turn, or to turn 0 of the next round. Returns false if the battle was already over.
    pub fn advance(&mut self) -> bool {
        if self.is_over() {
            return false;
        }
        self.changes = std::mem::take(&mut self.new_changes);
        if self.round_is_over() {
            self.start_round();
        } else {
            self.bout.play_turn();
            self.turns += 1;
        }
        self.consult();
        true
    }

    /// The next time that a bot thinks, it does so with this.
    pub fn edit(&mut self, edit: &Edit) {
        self.bout.edit(edit, self.round);
        match edit {
            Edit::Set { tank, path, value } => {
                for tank in self.setup.kin(*tank) {
                    // A slider passes through many values between two turns, and only the last is seen.
                    self.new_changes.retain(|change| !matches!(change, Change::Set { tank: same, path: too, .. } if *same == tank && too == path));
                    self.new_changes.push(Change::Set { tank, path: path.clone(), value: value.clone() });
                }
            }
            Edit::Reload { tank, recipe, why } => {
                let change = |tank| Change::Remade { tank, why: why.clone(), parameters: recipe.parameters() };
                self.new_changes.extend(self.setup.kin(*tank).map(change));
            }
            Edit::Control(_) => {}
        }
    }

    pub fn moment(&self) -> Moment {
        Moment { round: self.round, turn: self.bout.stage().turn() }
    }

    pub fn round_is_over(&self) -> bool {
        self.bout.stage().verdict().is_some()
    }

    pub fn is_over(&self) -> bool {
        self.round == self.setup.rounds && self.round_is_over()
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
    pub fn round_tallies(&self) -> impl Iterator<Item = Tally> {
        (0..self.totals.len()).map(|tank| self.bout.stage().tally(tank))
    }

    /// Each tank's tally over the finished rounds.
    pub fn totals(&self) -> impl Iterator<Item = Tally> {
        self.totals.iter().copied()
    }

    /// The minds that failed on this turn.
    pub fn faults(&self) -> impl Iterator<Item = (TankId, &Fault)> {
        (0..self.totals.len()).filter_map(|tank| Some((tank, self.bout.fault(tank)?)))
    }

    /// In how many rounds a tank's mind has failed.
    pub fn fault_count(&self, tank: TankId) -> u32 {
        self.fault_counts[tank]
    }

    /// What else was wrong with the bots on this turn, such as orders that were ignored.
    pub fn complaints(&self) -> impl Iterator<Item = (TankId, Complaint)> {
        let bad_orders = self.bout.stage().incidents().iter().filter_map(|incident| {
            let Incident::BadOrder { tank, order } = *incident else { return None };
            Some((tank, Complaint::slight(format!("the `{order}` order was NaN, and was ignored"))))
        });
        let own = |tank| self.bout.complaints(tank).iter().map(move |complaint| (tank, complaint.clone()));
        bad_orders.chain((0..self.totals.len()).flat_map(own))
    }

    /// What a tank's program has read, if that is known.
    pub fn inputs(&self, tank: TankId) -> Option<Inputs> {
        self.bout.inputs(tank)
    }

    pub fn learned(&self, tank: TankId) -> Option<String> {
        self.bout.learned(tank)
    }

    /// The present turn, with what each bot makes of it.
    pub fn frame(&self) -> Frame {
        let mut frame = self.bout.frame(self.round);
        for (tank, Complaint { text, .. }) in self.complaints() {
            frame.tanks[tank].insight.log.push(Line::new(Level::Error, text));
        }
        frame.changes.clone_from(&self.changes);
        frame
    }

    fn start_round(&mut self) {
        self.round += 1;
        self.bout.start_round(self.round, &self.setup, &mut self.placement);
    }

    fn consult(&mut self) {
        self.bout.consult(&mut self.hash);
        for (tank, count) in self.fault_counts.iter_mut().enumerate() {
            *count += u32::from(self.bout.fault(tank).is_some());
        }
        if self.round_is_over() {
            for (tank, total) in self.totals.iter_mut().enumerate() {
                *total += self.bout.stage().tally(tank);
            }
            self.bout.announce(&self.setup, &self.totals, self.round == self.setup.rounds);
        }
    }
}
