//! What the window says over the arena: the round's banner, the latest notice, and that it is loading.

use bevy::prelude::{Res, ResMut};
use bevy_egui::egui::{self, Align2, Painter, Stroke, vec2};

use super::RootUi;
use super::widgets::{dialog, quiet_button, text};
use crate::app::camera::ArenaView;
use crate::app::notice::LatestNotice;
use crate::app::session::{LiveEditedBots, PlayState, PlaybackControl};
use crate::app::shown::ShownBattle;
use crate::app::{labels, theme};

pub fn paint_banner(
    painter: &Painter,
    battle: &ShownBattle,
    playhead: &PlaybackControl,
    tuning: Option<&LiveEditedBots>,
) {
    let has_processes =
        |tuning: &LiveEditedBots| tuning.current.tanks().any(|(_, member)| member.recipe.as_process().is_some());
    if battle.timeline.head().is_none() && tuning.is_some_and(has_processes) {
        labels::paint_banner(painter, "Waiting for the bots to connect…".into(), theme::TEXT);
    } else if let PlayState::Seeking { goal, .. } = playhead.state {
        labels::paint_banner(painter, format!("Playing up to round {}…", goal.round), theme::TEXT);
    } else {
        labels::paint_round_result(painter, battle);
    }
}

pub(super) fn show_notice(root: Res<RootUi>, view: Res<ArenaView>, mut latest: ResMut<LatestNotice>) {
    let (Some(notice), room) = (latest.0.as_ref().map(|notice| notice.text().to_owned()), view.room) else { return };
    egui::Area::new("notice".into())
        .pivot(Align2::CENTER_BOTTOM)
        .fixed_pos(room.center_bottom() - vec2(0.0, 50.0))
        .show(root.ctx(), |ui| {
            egui::Frame::popup(ui.style()).stroke(Stroke::new(1.0, theme::CHANGED)).show(ui, |ui| {
                ui.set_max_width(room.width() - 140.0);
                ui.horizontal(|ui| {
                    // An error that quotes a file lines up only in a fixed-width font.
                    let font = if notice.contains('\n') { theme::monospace(11.5) } else { theme::regular(13.0) };
                    ui.add(egui::Label::new(text(notice, font, theme::TEXT)).wrap());
                    if ui.add(quiet_button("Dismiss")).on_hover_text("Put this message away").clicked() {
                        latest.0 = None;
                    }
                });
            });
        });
}

pub(super) fn show_loading(root: Res<RootUi>) {
    dialog("loading").show(root.ctx(), |ui| ui.horizontal(|ui| (ui.spinner(), ui.label("Loading…"))));
}
