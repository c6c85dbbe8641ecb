//! The dialogs for opening a file, and for saving a replay, a clip, a situation or a bot.

use std::path::Path;

use bevy::prelude::{
    App, Commands, CommandsStatesExt, MessageReader, MessageWriter, NextState, OnEnter, Res, ResMut, Resource,
};
use bevy_egui::egui::{Align2, Vec2};
use egui_file_dialog::{DialogState, FileDialog, Filter};

use super::RootUi;
use super::clip::{ClipReady, RunningExport};
use crate::app::export::Clip;
use crate::app::loading::OpenRequest;
use crate::app::notice::Notice;
use crate::app::screens::Dialog;
use crate::app::session::BattleCommand;
use crate::app::shown::ShownBattle;
use crate::battle::{BattleSetup, EnteredBot};
use crate::frame::RoundAndTurn;
use crate::recording::Recording;
use crate::replay::{EXTENSION, Timeline};
use crate::roster::{SITUATION_EXTENSION, TESTS_FOLDER, save_situation, save_tuned};

pub fn plugin(app: &mut App) {
    app.add_message::<ClipReady>().add_systems(OnEnter(Dialog::File), |mut commands: MessageWriter<BattleCommand>| {
        commands.write(BattleCommand::Pause);
    });
}

/// The open file dialog, and what its file is for.
#[derive(Resource)]
pub struct FileDialogState {
    dialog: FileDialog,
    purpose: Purpose,
}

enum Purpose {
    Open,
    SaveReplay(Timeline),
    SaveBot(EnteredBot),
    SaveClip(Clip),
    SaveSituation(BattleSetup),
}

impl FileDialogState {
    pub fn pick() -> Self {
        const KINDS: &str = "Replays, recordings, situations, bots and battles";
        let extensions =
            [EXTENSION, SITUATION_EXTENSION, "ron", "luau", "lua", "jar", "zip", "class", "java", "team", "battle"];
        let filter = Filter::new(move |path: &Path| {
            Recording::is_named(path) || extensions.iter().any(|kind| crate::files::has_extension(path, kind))
        });
        let mut dialog = dialog("Open").add_file_filter(KINDS, filter).default_file_filter(KINDS);
        dialog.pick_file();
        Self { dialog, purpose: Purpose::Open }
    }

    pub fn save_replay(battle: &ShownBattle) -> Self {
        let name = format!("battle-{}.{EXTENSION}", battle.timeline.header.seed);
        Self::save(dialog("Save the replay").default_file_name(&name), Purpose::SaveReplay(battle.timeline.clone()))
    }

    /// The dialog starts in the `bots` folder, since a bot that is saved there can be found by its name.
    pub fn save_bot(member: EnteredBot) -> Self {
        let original = member.origin.name();
        let dialog = dialog("Save the tuned bot").default_file_name(&format!("{original}-tuned.ron"));
        Self::save(starting_in("bots", dialog), Purpose::SaveBot(member))
    }

    /// The dialog starts in the folder that `wavetank test` reads by default.
    pub fn save_situation(setup: BattleSetup, RoundAndTurn { round, turn }: RoundAndTurn) -> Self {
        let name = format!("what-if-{}-{round}-{turn}.{SITUATION_EXTENSION}", setup.seed);
        let dialog = dialog("Save the situation").default_file_name(&name);
        Self::save(starting_in(TESTS_FOLDER, dialog), Purpose::SaveSituation(setup))
    }

    fn save(mut dialog: FileDialog, purpose: Purpose) -> Self {
        dialog.save_file();
        Self { dialog, purpose }
    }

    pub fn open(self, commands: &mut Commands) {
        commands.insert_resource(self);
        commands.set_state(Dialog::File);
    }
}

pub(super) fn name_clip(mut clips: MessageReader<ClipReady>, mut commands: Commands) {
    for ClipReady(clip, format) in clips.read() {
        let name = format!("battle-{}.{}", clip.timeline.header.seed, format.extension());
        let dialog = dialog("Save the clip").default_file_name(&name);
        FileDialogState::save(dialog, Purpose::SaveClip(clip.clone())).open(&mut commands);
    }
}

pub(super) fn show(
    root: Res<RootUi>,
    mut files: ResMut<FileDialogState>,
    mut next: ResMut<NextState<Dialog>>,
    mut requests: MessageWriter<OpenRequest>,
    mut notices: MessageWriter<Notice>,
    mut commands: Commands,
) {
    let is_for_clip = matches!(files.purpose, Purpose::SaveClip(_));
    match files.dialog.update(root.ctx()).state() {
        DialogState::Open => {}
        DialogState::Cancelled if is_for_clip => next.set(Dialog::Clip),
        _ => next.set(Dialog::None),
    }
    let Some(path) = files.dialog.take_picked() else { return };
    let saved = match &files.purpose {
        Purpose::Open => {
            requests.write(OpenRequest::Files(vec![path]));
            return;
        }
        Purpose::SaveClip(clip) => return commands.insert_resource(RunningExport::start(clip.clone(), path)),
        Purpose::SaveReplay(timeline) => timeline.save(&path),
        Purpose::SaveSituation(setup) => save_situation(setup, &path),
        Purpose::SaveBot(member) => save_tuned(member, &path),
    };
    notices.write(Notice::of_save(&saved));
}

fn starting_in(folder: &str, dialog: FileDialog) -> FileDialog {
    if std::fs::create_dir_all(folder).is_ok() { dialog.initial_directory(folder.into()) } else { dialog }
}

fn dialog(title: &str) -> FileDialog {
    // Folders are listed on this thread: a background listing would finish unseen while the window sleeps.
    FileDialog::new()
        .title(title)
        .anchor(Align2::CENTER_CENTER, Vec2::ZERO)
        .default_size([720.0, 420.0])
        .load_via_thread(false)
}
