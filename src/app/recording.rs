//! `watch --record`

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};

use bevy::prelude::*;

use super::session::Session;
use crate::files::BadInput;

/// Saves the latest battle to be fought when it ends, or when the window closes before that. Each result arrives on the receiver.
///
/// Only the first battle to end is kept, so starting another does not overwrite it.
pub fn record_to(app: &mut App, path: PathBuf) -> Receiver<Result<(), BadInput>> {
    let (results, receiver) = mpsc::channel();
    let (mut fought, mut saved) = (None, false);
    let save = move |mut session: ResMut<Session>, exit: MessageReader<AppExit>| {
        if !saved && !session.is_replay() {
            fought = Some(session.timeline.clone());
        }
        if let Some(timeline) = fought.take_if(|timeline| timeline.hash().is_some() || !exit.is_empty()) {
            saved = true;
            let result = timeline.save(&path);
            session.notice = Some(result.as_ref().map_or_else(ToString::to_string, |saved| format!("Saved {saved}.")));
            let _ = results.send(result.map(drop));
        }
    };
    app.add_systems(Last, save.after(bevy::window::ExitSystems).run_if(resource_exists::<Session>));
    receiver
}
