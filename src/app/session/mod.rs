//! Running the battle on show. This is the only module that changes it.
//!
//! Panels and keys send a [`BattleCommand`], and one system applies them all. What then happens is announced by
//! [`BattleStarted`] and [`PlaybackAdvanced`].

mod alerts;
mod commands;
mod editing;
mod inspecting;
mod playhead;
mod rerun;
mod seeking;
mod speed;
mod tuning;
mod what_if;
mod worker;

use std::ops::RangeInclusive;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

pub use self::alerts::PauseCondition;
pub use self::commands::BattleCommand;
pub use self::playhead::{PlayState, PlaybackControl};
pub use self::speed::PlaybackSpeed;
pub use self::tuning::LiveEditedBots;
use self::worker::BattleThread;
use super::notice::Notice;
use super::screens::Screen;
use super::shown::{ShownBattle, WhatIf};
use crate::battle::{Battle, BattleSetup, Expectation};
use crate::bot::{BotDataSnapshot, SavedDataMode};
use crate::frame::RoundAndTurn;
use crate::replay::{BattleOrReplay, Recorder, ReplayHeader, RoundPlotsAndNotes};

pub fn plugin(app: &mut App) {
    app.add_message::<BattleStarted>().add_message::<PlaybackAdvanced>();
    app.add_plugins((commands::plugin, speed::plugin, alerts::plugin));
}

/// Sent when another battle or a replay is put on show, or when the same battle restarts.
#[derive(Message)]
pub struct BattleStarted {
    pub is_restart: bool,
}

/// Sent when the playhead has played through some turns of a round. Seeking does not send it.
#[derive(Message)]
pub struct PlaybackAdvanced {
    pub round: Arc<RoundPlotsAndNotes>,
    pub turns: RangeInclusive<u32>,
}

/// Write access to all that makes up the battle on show, for this module's systems alone.
#[derive(SystemParam)]
struct Session<'w> {
    shown: ResMut<'w, ShownBattle>,
    playhead: ResMut<'w, PlaybackControl>,
    worker: ResMut<'w, BattleThread>,
    /// `None` in a replay.
    tuning: Option<ResMut<'w, LiveEditedBots>>,
    notices: MessageWriter<'w, Notice>,
    starts: MessageWriter<'w, BattleStarted>,
    played: MessageWriter<'w, PlaybackAdvanced>,
}

/// Puts a battle or a replay on show. With `at` or a situation, it plays up to that moment and pauses.
pub fn start(world: &mut World, show: BattleOrReplay, mut at: Option<RoundAndTurn>) {
    let (shown, mut playhead, mut worker) = match show {
        BattleOrReplay::Battle(setup) => {
            let (shown, playhead, worker, tuning) = fight(setup, None);
            at = at.or(shown.what_if.as_ref().map(|what_if| what_if.moment));
            world.write_message_batch(tuning.has_driver().then(|| tuning.how_to_drive()));
            world.insert_resource(tuning);
            (shown, playhead, worker)
        }
        BattleOrReplay::Replay(replay) => {
            let (timeline, name) = (replay.timeline().clone(), replay.path.display());
            let warning = format!("{name} is cut short, and plays as far as it goes.");
            world.write_message_batch(replay.cut_short.then(|| Notice::new(warning)));
            world.remove_resource::<LiveEditedBots>();
            let first = timeline.frame(0).expect("an opened replay has a frame");
            (ShownBattle::new(timeline, first), PlaybackControl::default(), BattleThread::read(*replay))
        }
    };
    at.into_iter().for_each(|goal| playhead.run_to(&mut worker, goal, false));
    world.insert_resource(shown);
    world.insert_resource(playhead);
    world.insert_resource(worker);
    world.write_message(BattleStarted { is_restart: false });
    world.resource_mut::<NextState<Screen>>().set(Screen::Battle);
}

/// Starts a battle. Bots' saved files last only from its first run. For a restart, `again` has them as they first were.
fn fight(
    setup: BattleSetup,
    again: Option<BotDataSnapshot>,
) -> (ShownBattle, PlaybackControl, BattleThread, LiveEditedBots) {
    let snapshot = again.clone().unwrap_or_default();
    let data_mode = again.map_or_else(|| SavedDataMode::Lasting(Some(snapshot.clone())), SavedDataMode::Again);
    let recorder = Recorder::new(ReplayHeader::from(&setup));
    let mut shown = ShownBattle::new(recorder.timeline().clone(), Arc::new(Battle::preview(&setup)));
    shown.chosen = setup.tanks().position(|(_, member)| !member.recipe.facts().wants_controls).unwrap_or(0);
    if let Some(situation) = &setup.situation {
        let (frame, moment) = (situation.first_frame(&setup.physics), situation.moment(&setup.physics));
        let changes = situation.changes_after(frame, &setup.physics);
        shown.what_if = Some(WhatIf { frame, moment, changes, is_in_force: true, has_been_played: false });
        shown.chosen = situation.expectations.first().map_or(shown.chosen, Expectation::tank);
    }
    let tuning = LiveEditedBots::new(setup.clone(), snapshot);
    let state = if tuning.has_driver() { PlayState::Paused } else { PlayState::Playing };
    let worker = BattleThread::fight(setup, data_mode, tuning.edits.clone(), tuning.tape.clone(), recorder);
    (shown, PlaybackControl { state, is_live: true, ..default() }, worker, tuning)
}

impl Session<'_> {
    /// Plays the same battle from its start, with the same seed and the sliders where they are.
    fn restart(&mut self) {
        let stays_paused = self.playhead.state == PlayState::Paused && !self.shown.is_over();
        self.catch_up_with_files();
        self.refresh();
        if let Some(tuning) = &mut self.tuning {
            let (shown, playhead, worker, again) = fight(tuning.current.clone(), Some(tuning.snapshot.clone()));
            *self.shown =
                ShownBattle { chosen: self.shown.chosen, memory: std::mem::take(&mut self.shown.memory), ..shown };
            *self.playhead = PlaybackControl { pause_when: self.playhead.pause_when.clone(), ..playhead };
            (*self.worker, **tuning) = (worker, again);
            self.starts.write(BattleStarted { is_restart: true });
        } else {
            self.seek(RoundAndTurn { round: 1, turn: 0 });
        }
        if let Some(what_if) = &self.shown.what_if {
            self.playhead.run_to(&mut self.worker, what_if.moment, false);
        } else if let Some(tuning) = self.tuning.as_ref().filter(|tuning| tuning.has_driver()) {
            self.notices.write(tuning.how_to_drive());
        } else {
            self.playhead.state = if stays_paused { PlayState::Paused } else { PlayState::Playing };
        }
    }

    /// Updates the derived state that other systems read: the playhead's flags, the sliders and the bot's summary.
    fn refresh(&mut self) {
        let (backlog, is_at_front) =
            (self.worker.backlog(), self.shown.timeline.head() == Some(self.shown.frame_number()));
        self.keep_empty_what_if_at_playhead();
        let is_ghost_playing = self.is_ghost_playing();
        let playhead = &mut *self.playhead;
        playhead.is_at_end = self.shown.is_over() || (self.tuning.is_none() && backlog == 0 && is_at_front);
        playhead.is_catching_up =
            backlog > 0 || is_ghost_playing || playhead.due > 0 || (playhead.is_live && !is_at_front);
        let (at, chosen) = (self.edited_until(), self.shown.chosen);
        if let Some(tuning) = &mut self.tuning {
            tuning.refresh(at, chosen);
            self.shown.line_up.tanks[chosen].summary = tuning.sliders.member.recipe.summary();
        }
        self.refill();
        self.keep_inspecting();
        self.playhead.is_catching_up |= self.worker.is_inspecting();
    }

    fn tell(&mut self, text: impl ToString) {
        self.notices.write(Notice::new(text));
    }
}
