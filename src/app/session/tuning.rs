//! The bots of the battle on show, with every change that the user has made to them.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;

use super::worker::BattleThread;
use crate::app::notice::Notice;
use crate::app::shown::WhatIf;
use crate::battle::{BattleSetup, EnteredBot, MAX_TAPE_MEBIBYTES, Situation, TapeRecorder};
use crate::battle::{EditLog, LoggedEdit};
use crate::bot::{BotDataSnapshot, Parameter, SavedDataMode, TankId};
use crate::engine::TankChange;
use crate::files::InputError;
use crate::replay::Timeline;

pub(super) const GUEST_CANNOT_REPEAT: &str = "A bot that you start yourself cannot be re-run. Restart plays anew.";

/// The bots as they are at the playhead, and the edits that made them so. A replay has no such resource.
#[derive(Resource)]
pub struct LiveEditedBots {
    /// The battle with every tank as it is at the playhead, pending changes included.
    pub current: BattleSetup,
    pub sliders: ChosenBotSliders,
    /// The set-up as the battle began, before any edit.
    pub(super) first: BattleSetup,
    pub(super) snapshot: BotDataSnapshot,
    pub(super) edits: EditLog,
    pub(super) tape: TapeRecorder,
    /// The situation that the present run was led to: the latest re-run's, or else the one that was opened.
    pub(super) situation: Option<Arc<Situation>>,
    /// Changes made while rewound. They wait for a re-run, or for the playhead to reach the latest turn.
    pub(super) pending: Vec<LoggedEdit>,
    /// The newest version of each tank's bot whose file has been saved during the battle.
    pub(super) reloaded: BTreeMap<TankId, EnteredBot>,
    pub(super) replaced: Option<BattleBeforeRerun>,
    /// The thread of the ghost's run, while it plays to the end of the round that the re-run began in.
    pub(super) ghost_worker: Option<BattleThread>,
}

/// The run that a re-run is replacing. It is kept until the re-run has caught up, in case the two differ.
pub struct BattleBeforeRerun {
    pub worker: BattleThread,
    pub timeline: Timeline,
    pub edits: EditLog,
    pub tape: TapeRecorder,
    pub situation: Option<Arc<Situation>>,
    /// Whether this run has become the ghost. It does not if it was an earlier go at the same what-if.
    pub is_ghost: bool,
    pub pending: Vec<LoggedEdit>,
}

/// The chosen tank's bot, and its parameters as they are at the playhead and as its file has them.
pub struct ChosenBotSliders {
    pub member: EnteredBot,
    pub now: Vec<Parameter>,
    pub untuned: Vec<Parameter>,
}

impl ChosenBotSliders {
    fn of(member: EnteredBot) -> Self {
        Self { now: member.recipe.parameters(), untuned: member.original.parameters(), member }
    }
}

impl LiveEditedBots {
    pub(super) fn new(setup: BattleSetup, snapshot: BotDataSnapshot) -> Self {
        Self {
            sliders: ChosenBotSliders::of(setup.entries[0].members[0].clone()),
            current: setup.clone(),
            tape: TapeRecorder::new(&setup),
            situation: setup.situation.clone(),
            first: setup,
            snapshot,
            edits: EditLog::empty(),
            pending: Vec::new(),
            reloaded: BTreeMap::new(),
            replaced: None,
            ghost_worker: None,
        }
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Whether the user drives or aims any tank.
    pub fn has_driver(&self) -> bool {
        self.current.tanks().any(|(_, member)| member.recipe.facts().wants_controls)
    }

    /// Whether the user drives a robot that has its own key and mouse handlers, and so may have a use for any of them.
    pub fn has_interactive_driver(&self) -> bool {
        let mut facts = self.current.tanks().map(|(_, member)| member.recipe.facts());
        facts.any(|facts| facts.wants_controls && facts.wants_input_events)
    }

    pub(super) fn how_to_drive(&self) -> Notice {
        Notice::HowToDrive(match self.has_interactive_driver() {
            true => "Your keys and mouse go to the robot. While it plays, only Space is wavetank's. Space starts.",
            false => "Drive with W, A, S and D, aim with the pointer, and hold the left button to fire. Space starts.",
        })
    }

    /// The bots as they are now, led along this run's past to a what-if's moment, with its changes made there.
    pub fn setup_for(&self, what_if: &WhatIf, situation: Situation) -> Result<BattleSetup, InputError> {
        if self.current.has_guest() {
            return Err(InputError::new(GUEST_CANNOT_REPEAT));
        }
        if self.tape.frames() < what_if.frame {
            let why =
                format!("A battle's past is kept only up to {MAX_TAPE_MEBIBYTES} MiB, and this turn is after that.");
            return Err(InputError::new(why));
        }
        let past = Some(Arc::new(self.tape.until(what_if.frame, what_if.moment)));
        let situation = Some(Arc::new(Situation { past, changes: what_if.changes.clone(), ..situation }));
        Ok(BattleSetup { situation, ..self.current.clone() })
    }

    /// The changes that the present run makes after a frame.
    pub fn changes_after(&self, frame: usize) -> Vec<TankChange> {
        let due = || Some(self.situation.as_ref()?.changes_after(frame, &self.first.physics));
        self.tape.changes_after(frame).or_else(due).unwrap_or_default()
    }

    /// The data files that the bots began this battle with.
    pub fn data_as_it_was(&self) -> SavedDataMode {
        SavedDataMode::Again(self.snapshot.clone())
    }

    /// A tank's bot with the edits up to frame `until`, or with all of them, and with any pending changes.
    pub(super) fn member(&self, tank: TankId, until: Option<usize>) -> EnteredBot {
        let tank = self.first.tanks_of_same_bot(tank).start;
        let pending = self.pending.iter().rev().find_map(|edit| edit.bot_after_edit(tank)).cloned();
        let unedited = || self.first.tanks().nth(tank).expect("the tank is in the battle").1.clone();
        pending.or_else(|| self.edits.member(tank, until)).unwrap_or_else(unedited)
    }

    pub(super) fn refresh(&mut self, until: Option<usize>, chosen: TankId) {
        let tanks = (0..self.first.tanks().count()).step_by(self.first.physics.tanks_per_bot());
        let members: Vec<_> = tanks.map(|tank| self.member(tank, until)).collect();
        self.current.members_mut().zip(members).for_each(|(member, now)| *member = now);
        let member = self.member(chosen, until);
        if !Arc::ptr_eq(&self.sliders.member.recipe, &member.recipe) {
            self.sliders = ChosenBotSliders::of(member);
        }
    }
}
