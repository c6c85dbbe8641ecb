//! What the window says under the arena, in the legend and the latest notice, and over it while it is loading.

use bevy::prelude::{Local, MessageWriter, Res, ResMut};
use bevy_egui::egui::{Align, Color32, Frame, Label, Layout, Margin, Panel, ScrollArea, Sense, Ui};

use super::RootUi;
use super::layout::strip;
use super::widgets::{dialog, quiet_button, text};
use crate::app::camera::ArenaView;
use crate::app::notice::LatestNotice;
use crate::app::overlays::OverlaySwitches;
use crate::app::session::{BattleCommand, LiveEditedBots, PlayState, PlaybackControl};
use crate::app::shown::ShownBattle;
use crate::app::{legend, theme};

/// A longer notice scrolls.
const MOST_NOTICE_HEIGHT: f32 = 130.0;
const BUTTON_ROOM: f32 = 84.0;

/// The most rows that the legend has needed, and for what. It never shrinks for that, so the arena keeps its size.
#[derive(Default)]
pub(super) struct LegendHeight {
    rows: usize,
    layout: Option<(OverlaySwitches, f32, u64, bool)>,
}

pub(super) fn show_legend(
    mut root: ResMut<RootUi>,
    battle: Res<ShownBattle>,
    playhead: Res<PlaybackControl>,
    tuning: Option<Res<LiveEditedBots>>,
    overlays: Res<OverlaySwitches>,
    mut view: ResMut<ArenaView>,
    mut commands: MessageWriter<BattleCommand>,
    mut height: Local<LegendHeight>,
) {
    let has_extras = battle.ghost.is_some() || battle.explained_hit.is_some();
    let layout = Some((overlays.clone(), root.available_width(), battle.timeline.header.seed, has_extras));
    let is_new_layout = std::mem::replace(&mut height.layout, layout) != height.layout;
    let strip = Panel::bottom("legend").resizable(false).exact_size(legend::height(height.rows.max(1)));
    strip
        .show_separator_line(false)
        .frame(Frame::new().fill(theme::BACKGROUND).inner_margin(Margin { right: 8, ..Margin::ZERO }))
        .show(&mut root, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if view.is_users_own && ui.button("Fit").on_hover_text("Fit the field to the window (F)").clicked() {
                    view.fit();
                }
                if battle.ghost.is_some()
                    && ui.button("Hide ghost").on_hover_text("Stop drawing the original run").clicked()
                {
                    commands.write(BattleCommand::HideGhost);
                }
                let (_, painter) = ui.allocate_painter(ui.available_size(), Sense::hover());
                if let Some(headline) = headline(&battle, &playhead, tuning.as_deref()) {
                    return legend::paint_headline(&painter, headline);
                }
                let rows = legend::paint(&painter, &legend::entries(&battle, &overlays));
                if rows > height.rows || is_new_layout {
                    height.rows = rows;
                    ui.ctx().request_repaint();
                }
            });
        });
}

fn headline(
    battle: &ShownBattle,
    playhead: &PlaybackControl,
    tuning: Option<&LiveEditedBots>,
) -> Option<(String, Color32)> {
    let has_processes =
        |tuning: &LiveEditedBots| tuning.current.tanks().any(|(_, member)| member.recipe.as_process().is_some());
    match playhead.state {
        _ if battle.timeline.head().is_none() && tuning.is_some_and(has_processes) => {
            Some(("Waiting for the bots to connect…".into(), theme::TEXT))
        }
        PlayState::Seeking { goal, .. } => Some((format!("Playing up to round {}…", goal.round), theme::TEXT)),
        _ => legend::round_result(battle),
    }
}

pub(super) fn show_notice(mut root: ResMut<RootUi>, mut latest: ResMut<LatestNotice>) {
    let Some(notice) = latest.0.as_ref().map(|notice| notice.text().to_owned()) else { return };
    // An error that quotes a file lines up only in a fixed-width font.
    let font = if notice.contains('\n') { theme::monospace(11.5) } else { theme::regular(13.0) };
    let width = root.available_width() - BUTTON_ROOM - 56.0;
    let words = root.painter().layout(notice.clone(), font.clone(), theme::TEXT, width);
    let height = words.size().y.clamp(24.0, MOST_NOTICE_HEIGHT);
    strip("notice", theme::CHANGED, height).show(&mut root, |ui| {
        ui.horizontal_centered(|ui| {
            let label = |ui: &mut Ui| {
                ui.set_width(width);
                ui.add_space((height - words.size().y).max(0.0) / 2.0);
                ui.add(Label::new(text(notice, font, theme::TEXT)).wrap());
            };
            ScrollArea::vertical().max_width(width + 8.0).min_scrolled_height(0.0).show(ui, |ui| ui.vertical(label));
            if ui.add(quiet_button("Dismiss")).on_hover_text("Put this message away").clicked() {
                latest.0 = None;
            }
        });
    });
}

pub(super) fn show_loading(root: Res<RootUi>) {
    dialog("loading").show(root.ctx(), |ui| ui.horizontal(|ui| (ui.spinner(), ui.label("Loading…"))));
}
