//! The dialog that exports a part of the battle as a GIF or a video, and shows how far the export has got.

use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bevy::prelude::*;
use bevy_egui::egui::{DragValue, Ui};

use super::RootUi;
use super::widgets::{bar, caption, column, dialog, pill, primary_button, text};
use crate::app::export::{Clip, ClipFormat, ExportError};
use crate::app::loading::BackgroundTask;
use crate::app::notice::Notice;
use crate::app::overlays::OverlaySwitches;
use crate::app::screens::Dialog;
use crate::app::session::BattleCommand;
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::files::SavedAndBackupPaths;
use crate::frame::RoundAndTurn;

/// A new clip covers this many seconds up to the playhead.
const USUAL_SECONDS: u32 = 6;

/// The clip that the user is setting up.
#[derive(Resource)]
pub struct ClipDraft {
    clip: Clip,
    format: ClipFormat,
    /// Each format, and whether this machine can write it.
    formats: [(ClipFormat, bool); 3],
}

/// An export that is running in the background. Dropping it cancels the export.
#[derive(Resource)]
pub struct RunningExport {
    task: BackgroundTask<Result<SavedAndBackupPaths, ExportError>>,
    frames_done: Arc<AtomicUsize>,
    frames: usize,
}

/// Asks for the name of a file to save this clip in.
#[derive(Message)]
pub struct ClipReady(pub Clip, pub ClipFormat);

impl ClipDraft {
    /// Opens the dialog on what the user has just seen, with the same overlays, and the last clip's width and format.
    pub fn open(battle: &ShownBattle, overlays: &OverlaySwitches, commands: &mut Commands) {
        let now = battle.frame.moment;
        let mut clip = Clip::of_round(battle.timeline.clone(), now.round);
        let turns = USUAL_SECONDS * clip.turns_a_second;
        clip.from.turn = now.turn.saturating_sub(turns);
        clip.to.turn = (clip.from.turn + turns).min(battle.round.last_turn());
        (clip.chosen, clip.overlays) = (battle.chosen, overlays.clone());
        let formats = ClipFormat::ALL.map(|format| (format, format.is_available()));
        commands.queue(move |world: &mut World| {
            let earlier = world.get_resource::<Self>().map(|draft| (draft.clip.width, draft.format));
            let (width, format) = earlier.unwrap_or((clip.width, ClipFormat::Gif));
            world.insert_resource(Self { clip: Clip { width, ..clip }, format, formats });
        });
        commands.write_message(BattleCommand::Pause);
        commands.set_state(Dialog::Clip);
    }

    fn settings(&mut self, ui: &mut Ui) {
        let Self { clip, format, formats } = self;
        let rounds = clip.timeline.latest_frame().map_or(1, |last| last.moment.round);
        for (name, RoundAndTurn { round, turn }) in [("From", &mut clip.from), ("To", &mut clip.to)] {
            setting(ui, name, |ui| {
                number(ui, round, 1..=rounds, ["round ", ""], "Only rounds that have been played can be exported");
                let last = clip.timeline.round(*round).map_or(0, |round| round.last_turn());
                number(ui, turn, 0..=last, ["turn ", ""], "Only turns that have been played can be exported");
            });
        }
        setting(ui, "Overlays", |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.horizontal_wrapped(|ui| {
                for (overlay, on) in clip.overlays.switches(clip.timeline.header.physics.rules) {
                    *on ^= pill(ui, overlay.name, *on).on_hover_text(overlay.help).clicked();
                }
            });
        });
        setting(ui, "Width", |ui| {
            number(ui, &mut clip.width, Clip::WIDTHS, ["", " pixels"], "The height follows from the field's shape")
        });
        setting(ui, "Speed", |ui| {
            number(
                ui,
                &mut clip.turns_a_second,
                Clip::SPEEDS,
                ["", " turns a second"],
                "How fast the battle goes in the clip",
            )
        });
        setting(ui, "Format", |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for (choice, is_available) in *formats {
                let name = choice.extension().to_uppercase();
                let button = ui.add_enabled_ui(is_available, |ui| pill(ui, &name, *format == choice)).inner;
                let help = if choice == ClipFormat::Gif { "Plays anywhere" } else { "Smaller, and with truer colours" };
                if button.on_hover_text(help).on_disabled_hover_text("Install ffmpeg to make videos").clicked() {
                    *format = choice;
                }
            }
        });
    }
}

fn setting(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal_top(|ui| {
        column(ui, 70.0, |ui| caption(ui, name));
        contents(ui);
    });
    ui.add_space(3.0);
}

fn number(ui: &mut Ui, value: &mut u32, range: RangeInclusive<u32>, [prefix, unit]: [&str; 2], help: &str) {
    ui.add(DragValue::new(value).range(range).prefix(prefix).suffix(unit)).on_hover_text(help);
}

pub(super) fn show(
    root: Res<RootUi>,
    mut draft: ResMut<ClipDraft>,
    mut next: ResMut<NextState<Dialog>>,
    mut ready: MessageWriter<ClipReady>,
) {
    let response = dialog("clip").show(root.ctx(), |ui| {
        ui.set_width(430.0);
        ui.heading("Export a GIF or a video");
        ui.add_space(10.0);
        draft.settings(ui);
        let (frames, size) = (draft.clip.frame_count(), draft.clip.size());
        match &frames {
            Ok(frames) => {
                let seconds = *frames as f64 / f64::from(draft.clip.frames_a_second);
                caption(ui, format!("{seconds:.1} seconds at {} × {}", size.x, size.y))
            }
            Err(why) => ui.label(text(why.to_string(), theme::regular(12.0), theme::CHANGED)),
        };
        ui.add_space(10.0);
        ui.horizontal(|ui| {
            if ui.add_enabled(frames.is_ok(), primary_button("Export…")).on_hover_text("Choose the file").clicked() {
                ready.write(ClipReady(draft.clip.clone(), draft.format));
            }
            ui.button("Cancel").on_hover_text("Back to the battle (Esc)").clicked()
        })
        .inner
    });
    if response.inner || response.should_close() {
        next.set(Dialog::None);
    }
}

impl RunningExport {
    pub fn start(clip: Clip, path: PathBuf) -> Self {
        let (frames_done, frames) = (Arc::<AtomicUsize>::default(), clip.frame_count().unwrap_or(1));
        let counter = Arc::downgrade(&frames_done);
        let progress = move |done| {
            let Some(counter) = counter.upgrade() else { return ControlFlow::Break(()) };
            counter.store(done, Ordering::Relaxed);
            ControlFlow::Continue(())
        };
        Self { task: BackgroundTask::start(move || clip.export(&path, progress)), frames_done, frames }
    }
}

pub(super) fn show_progress(
    root: Res<RootUi>,
    mut export: ResMut<RunningExport>,
    mut commands: Commands,
    mut notices: MessageWriter<Notice>,
) {
    let done = export.frames_done.load(Ordering::Relaxed);
    let response = dialog("exporting").show(root.ctx(), |ui| {
        ui.set_width(300.0);
        ui.heading("Exporting");
        caption(ui, format!("Frame {done} of {}", export.frames));
        bar(ui, done as f64 / export.frames as f64, theme::ACCENT);
        ui.add_space(8.0);
        ui.button("Cancel").on_hover_text("Stop, and save nothing").clicked()
    });
    let result = export.task.poll().or(response.inner.then_some(Err(ExportError::Cancelled)));
    if result.is_some() {
        commands.remove_resource::<RunningExport>();
    }
    notices.write_batch(result.as_ref().map(Notice::of_save));
}
