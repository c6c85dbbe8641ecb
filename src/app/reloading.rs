//! Reloads a bot when its file is saved.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, SystemTime};

use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use bevy::winit::{EventLoopProxyWrapper, WinitUserEvent};

use super::session::Session;
use crate::roster::Roster;

/// Asking is simpler than being told: it sees files that editors replace by renaming, and ones that do not exist yet.
const POLL: Duration = Duration::from_millis(200);

pub fn plugin(roster: Roster) -> impl Plugin {
    move |app: &mut App| {
        app.insert_resource(Bots(roster.clone()))
            .init_resource::<Watcher>()
            .add_systems(Update, reload_saved_bots.run_if(resource_exists::<Session>));
    }
}

#[derive(Resource, Deref)]
struct Bots(Roster);

#[derive(Resource)]
struct Watcher {
    watched: Vec<PathBuf>,
    lists: Sender<Vec<PathBuf>>,
    saved: SyncCell<Receiver<PathBuf>>,
}

impl FromWorld for Watcher {
    fn from_world(world: &mut World) -> Self {
        let ((lists, new_lists), (report, saved)) = (mpsc::channel(), mpsc::channel());
        let window = (**world.resource::<EventLoopProxyWrapper>()).clone();
        thread::spawn(move || {
            watch(&new_lists, |path| {
                let _ = report.send(path);
                let _ = window.send_event(WinitUserEvent::WakeUp);
            });
        });
        Self { watched: Vec::new(), lists, saved: SyncCell::new(saved) }
    }
}

/// Reports each file of the latest list once it has changed and then held still, so never one half written.
fn watch(lists: &Receiver<Vec<PathBuf>>, report: impl Fn(PathBuf)) {
    let stamp = |path: &PathBuf| -> Option<(SystemTime, u64)> {
        path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok()
    };
    let mut files = Vec::new();
    loop {
        match lists.recv_timeout(POLL) {
            Ok(paths) => files = paths.into_iter().map(|path| (stamp(&path), false, path)).collect(),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        for (last, changing, path) in &mut files {
            let now = stamp(path);
            let changed = std::mem::replace(last, now) != now;
            if std::mem::replace(changing, changed) && !changed {
                report(path.clone());
            }
        }
    }
}

fn reload_saved_bots(mut session: ResMut<Session>, mut watcher: ResMut<Watcher>, bots: Res<Bots>) {
    let Some(setup) = session.setup() else { return };
    let files: Vec<_> = setup.tanks().flat_map(|(_, member)| member.origin.files.clone()).collect();
    if files != watcher.watched {
        let _ = watcher.lists.send(files.clone());
        watcher.watched = files;
    }

    let saved: Vec<_> = watcher.saved.get().try_iter().collect();
    for (tank, (role, member)) in setup.tanks().enumerate().step_by(setup.physics.copies()) {
        let Some(file) = member.origin.files.iter().find(|file| saved.contains(file)) else { continue };
        session.notice = Some(match bots.refreshed().reload(member, setup.entries[role.side].is_team()) {
            Ok(member) => {
                let next = match (member.recipe.runs_apart(), session.is_live()) {
                    (true, _) => " Restart plays the new build.",
                    (false, false) => " \"Re-run from here\" plays on with it.",
                    (false, true) => "",
                };
                session.reload(tank, member);
                format!("Reloaded {}.{next}", file.display())
            }
            Err(error) => {
                format!("{} carries on as it was, since its file is broken:\n{error}", session.line_up.tanks[tank].name)
            }
        });
    }
}
