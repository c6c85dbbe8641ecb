//! Reloads a bot when its file is saved.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, SystemTime};

use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use bevy::window::RequestRedraw;
use bevy::winit::{EventLoopProxyWrapper, WinitUserEvent};

use super::loading::{BackgroundTask, BotLibrary};
use super::notice::Notice;
use super::session::{BattleCommand, BattleStarted, LiveEditedBots, PlaybackControl};
use super::shown::ShownBattle;
use crate::battle::EnteredBot;
use crate::bot::TankId;
use crate::files::InputError;

/// How often files are polled. Polling sees files that editors replace by renaming, and files that do not exist yet.
const POLL: Duration = Duration::from_millis(200);

pub fn plugin(app: &mut App) {
    app.add_message::<RequestRedraw>()
        .init_resource::<Watcher>()
        .init_resource::<Reloads>()
        .add_systems(Update, (load_saved_bots, take_up_loaded_bots).chain().run_if(resource_exists::<LiveEditedBots>));
}

/// The tanks whose saved files are being loaded, each with its file.
#[derive(Resource, Default)]
struct Reloads(Vec<(TankId, PathBuf, BackgroundTask<Result<EnteredBot, InputError>>)>);

#[derive(Resource)]
struct Watcher {
    watched: Vec<PathBuf>,
    lists: Sender<Vec<PathBuf>>,
    saved: SyncCell<Receiver<PathBuf>>,
}

impl FromWorld for Watcher {
    fn from_world(world: &mut World) -> Self {
        let ((lists, new_lists), (report, saved)) = (mpsc::channel(), mpsc::channel());
        let window = world.get_resource::<EventLoopProxyWrapper>().map(|proxy| (**proxy).clone());
        thread::spawn(move || {
            watch(&new_lists, |path| {
                let _ = report.send(path);
                let _ = window.as_ref().map(|window| window.send_event(WinitUserEvent::WakeUp));
            });
        });
        Self { watched: Vec::new(), lists, saved: SyncCell::new(saved) }
    }
}

/// Polls the latest list of files. Reports a file once it has changed and then held still, so never half written.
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

fn load_saved_bots(
    tuning: Res<LiveEditedBots>,
    bots: Res<BotLibrary>,
    mut watcher: ResMut<Watcher>,
    mut reloads: ResMut<Reloads>,
    mut starts: MessageReader<BattleStarted>,
) {
    starts.read().filter(|start| !start.is_restart).for_each(|_| reloads.0.clear());
    let setup = &tuning.current;
    let files: Vec<_> = setup.tanks().flat_map(|(_, member)| member.origin.files.clone()).collect();
    if files != watcher.watched {
        let _ = watcher.lists.send(files.clone());
        watcher.watched = files;
    }

    let saved: Vec<_> = watcher.saved.get().try_iter().collect();
    for (tank, (role, member)) in setup.tanks().enumerate().step_by(setup.physics.tanks_per_bot()) {
        let Some(file) = member.origin.files.iter().find(|file| saved.contains(file)) else { continue };
        let (roster, member, in_team) = (bots.clone(), member.clone(), setup.entries[role.side].is_team());
        reloads.0.retain(|(other, ..)| *other != tank);
        reloads.0.push((
            tank,
            file.clone(),
            BackgroundTask::start(move || roster.refreshed().reload(&member, in_team)),
        ));
    }
}

fn take_up_loaded_bots(
    battle: Res<ShownBattle>,
    playhead: Res<PlaybackControl>,
    mut reloads: ResMut<Reloads>,
    mut commands: MessageWriter<BattleCommand>,
    mut notices: MessageWriter<Notice>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    reloads.0.retain_mut(|(tank, file, task)| {
        redraw.write(RequestRedraw);
        let Some(loaded) = task.poll() else { return true };
        notices.write(Notice::new(match loaded {
            Ok(member) => {
                let next = match (member.recipe.as_process().is_some(), playhead.is_live) {
                    (true, _) => " Restart plays the new build.",
                    (false, false) => " \"Re-run from here\" plays on with it.",
                    (false, true) => "",
                };
                commands.write(BattleCommand::Reload(*tank, member));
                format!("Reloaded {}.{next}", file.display())
            }
            Err(error) => {
                format!("{} carries on as it was, since its file is broken:\n{error}", battle.line_up.tanks[*tank].name)
            }
        }));
        false
    });
}
