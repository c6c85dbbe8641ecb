//! The bots of the battle on show, with every change that the user has made to them.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;

use super::edit_log::{EditLog, LoggedEdit};
use super::worker::BattleThread;
use crate::battle::{BattleSetup, EnteredBot};
use crate::bot::{BotDataSnapshot, Parameter, TankId};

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
    /// Changes made while rewound. They wait for a re-run, or for the playhead to reach the latest turn.
    pub(super) pending: Vec<LoggedEdit>,
    /// The newest version of each tank's bot whose file has been saved during the battle.
    pub(super) reloaded: BTreeMap<TankId, EnteredBot>,
    pub(super) replaced: Option<BattleBeforeRerun>,
}

/// The run that a re-run is replacing. It is kept until the re-run has caught up, in case the two differ.
pub struct BattleBeforeRerun {
    pub worker: BattleThread,
    pub edits: EditLog,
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
            first: setup,
            snapshot,
            edits: EditLog::empty(),
            pending: Vec::new(),
            reloaded: BTreeMap::new(),
            replaced: None,
        }
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Whether the user drives or aims any tank.
    pub fn has_driver(&self) -> bool {
        self.current.tanks().any(|(_, member)| member.recipe.facts().wants_controls)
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
