//! `watch --record`

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};

use bevy::prelude::*;

use super::notice::Notice;
use super::session::LiveEditedBots;
use super::shown::ShownBattle;
use crate::files::InputError;

/// Saves the battle as a replay when it ends. If the window closes first, saves the latest battle as far as it got.
///
/// The result arrives on the receiver. Only the first battle to end is kept, so starting another does not overwrite it.
pub fn record_to(app: &mut App, path: PathBuf) -> Receiver<Result<(), InputError>> {
    let (results, receiver) = mpsc::channel();
    let (mut fought, mut saved) = (None, false);
    let save = move |battle: Res<ShownBattle>,
                     tuning: Option<Res<LiveEditedBots>>,
                     mut notices: MessageWriter<Notice>,
                     exit: MessageReader<AppExit>| {
        if !saved && tuning.is_some() {
            fought = Some(battle.timeline.clone());
        }
        if let Some(timeline) =
            fought.take_if(|timeline| (timeline.hash().is_some() && timeline.is_whole()) || !exit.is_empty())
        {
            saved = true;
            let result = timeline.save(&path);
            notices.write(Notice::of_save(&result));
            let _ = results.send(result.map(drop));
        }
    };
    app.add_systems(Last, save.after(bevy::window::ExitSystems).run_if(resource_exists::<ShownBattle>));
    receiver
}
