//! Loading bots, battles and replays off the window's thread, since a Java robot must be compiled and started.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};

use super::Phase;
use super::notice::Notice;
use super::screens::{Dialog, Screen};
use super::session::{self, LiveEditedBots};
use super::shown::ShownBattle;
use crate::battle::BattleSetup;
use crate::files::InputError;
use crate::replay::{BattleOrReplay, ReplayReader};
use crate::roster::BotLoader;
use crate::rules::RuleSet;

pub fn plugin(app: &mut App) {
    app.add_message::<OpenRequest>().add_message::<FileDragAndDrop>().add_systems(
        PostUpdate,
        (open_dropped_files, open, finish_loading.run_if(resource_exists::<Loading>)).chain().in_set(Phase::Open),
    );
}

/// Where the window finds bots by name.
#[derive(Resource, Deref, DerefMut)]
pub struct BotLibrary(pub BotLoader);

/// Asks for another battle or a replay, in place of the one on show.
#[derive(Message, Clone)]
pub enum OpenRequest {
    Battle(BattleSetup),
    /// A replay, a battle file, or bots. A lone bot takes the first place in the battle on show.
    Files(Vec<PathBuf>),
}

/// Work that is too slow for a frame.
pub struct BackgroundTask<T>(Task<T>);

impl<T: Send + 'static> BackgroundTask<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(IoTaskPool::get().spawn(async move { work() }))
    }

    /// Returns the result if the work has finished. Do not call this again after it has returned the result.
    pub fn poll(&mut self) -> Option<T> {
        check_ready(&mut self.0)
    }
}

#[derive(Resource)]
struct Loading(BackgroundTask<Result<BattleOrReplay, InputError>>);

fn open_dropped_files(mut drops: MessageReader<FileDragAndDrop>, mut requests: MessageWriter<OpenRequest>) {
    let dropped = drops.read().filter_map(|message| match message {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf.clone()),
        _ => None,
    });
    requests.write_batch(Some(dropped.collect::<Vec<_>>()).filter(|paths| !paths.is_empty()).map(OpenRequest::Files));
}

fn open(
    mut commands: Commands,
    mut requests: MessageReader<OpenRequest>,
    bots: Res<BotLibrary>,
    tuning: Option<Res<LiveEditedBots>>,
) {
    match requests.read().last().cloned() {
        Some(OpenRequest::Battle(setup)) => show(&mut commands, BattleOrReplay::Battle(setup)),
        Some(OpenRequest::Files(paths)) => {
            let (roster, on_show) = (bots.clone(), tuning.map(|tuning| tuning.current.clone()));
            commands.insert_resource(Loading(BackgroundTask::start(move || {
                load_files(&roster.refreshed(), &paths, on_show)
            })));
            commands.set_state(Screen::Loading);
        }
        None => {}
    }
}

fn finish_loading(
    mut commands: Commands,
    mut loading: ResMut<Loading>,
    shown: Option<Res<ShownBattle>>,
    mut notices: MessageWriter<Notice>,
) {
    match loading.0.poll() {
        Some(Ok(loaded)) => show(&mut commands, loaded),
        Some(Err(error)) => {
            let notice = Notice::of_error(&error);
            if matches!(notice, Notice::Untrusted(..)) {
                commands.set_state(Dialog::NewBattle);
            }
            notices.write(notice);
            commands.remove_resource::<Loading>();
            commands.set_state(if shown.is_some() { Screen::Battle } else { Screen::Empty });
        }
        None => {}
    }
}

fn show(commands: &mut Commands, show: BattleOrReplay) {
    commands.remove_resource::<Loading>();
    commands.set_state(Dialog::None);
    commands.queue(|world: &mut World| session::start(world, show, None));
}

/// Loads what [`OpenRequest::Files`] asks for.
pub fn load_files(
    roster: &BotLoader,
    paths: &[PathBuf],
    on_show: Option<BattleSetup>,
) -> Result<BattleOrReplay, InputError> {
    let names: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
    if !roster.knows(&names[0]) {
        return Ok(BattleOrReplay::Replay(Box::new(ReplayReader::open(&paths[0])?)));
    }
    let mut setup = roster.setup(&names)?;
    if let [bot] = &setup.entries[..] {
        let (bot, game) = (bot.clone(), bot.rules().game());
        let on_show = on_show.filter(|setup| setup.physics.game().family == game.family);
        setup = on_show.map_or_else(|| roster.setup(&game.usual_bots), Ok)?;
        setup.physics.rules = RuleSet::usual_for([setup.physics.rules, bot.rules()]);
        setup.entries[0] = bot;
    }
    setup.check()?;
    Ok(BattleOrReplay::Battle(setup))
}
