//! `watch --record`

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};

use bevy::prelude::*;

use super::notice::Notice;
use super::session::LiveEditedBots;
use super::shown::ShownBattle;
use crate::files::InputError;
use crate::replay::Timeline;

/// The battle that is still to be saved. It is saved when this is dropped, since Cmd+Q on macOS leaves no last frame.
#[derive(Resource)]
struct PendingRecording {
    path: PathBuf,
    timeline: Option<Timeline>,
    results: Sender<Result<(), InputError>>,
}

impl PendingRecording {
    fn save(&mut self) -> Option<Notice> {
        let result = self.timeline.take()?.save(&self.path);
        let notice = Notice::of_save(&result);
        let _ = self.results.send(result.map(drop));
        Some(notice)
    }
}

impl Drop for PendingRecording {
    fn drop(&mut self) {
        self.save();
    }
}

/// Saves the battle as a replay when it ends. If the window closes first, saves the latest battle as far as it got.
///
/// The result arrives on the receiver. Only the first battle to end is kept, so starting another does not overwrite it.
pub fn record_to(app: &mut App, path: PathBuf) -> Receiver<Result<(), InputError>> {
    let (results, receiver) = mpsc::channel();
    app.insert_resource(PendingRecording { path, timeline: None, results }).add_systems(Last, follow);
    receiver
}

fn follow(
    mut pending: If<ResMut<PendingRecording>>,
    battle: If<Res<ShownBattle>>,
    tuning: Option<Res<LiveEditedBots>>,
    mut notices: MessageWriter<Notice>,
    mut commands: Commands,
) {
    if tuning.is_some() {
        pending.timeline = Some(battle.timeline.clone());
    }
    if pending.timeline.as_ref().is_some_and(|timeline| timeline.hash().is_some() && timeline.is_whole()) {
        notices.write_batch(pending.save());
        commands.remove_resource::<PendingRecording>();
    }
}
