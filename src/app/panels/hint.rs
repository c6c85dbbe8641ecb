//! The hint that is shown on the first launch, until it is dismissed.

use bevy::prelude::{Res, ResMut, Resource};
use bevy_egui::egui::{Frame, Label, Margin, Panel};

use super::RootUi;
use super::widgets::{primary_button, text};
use crate::app::overlays::OverlaySwitches;
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::view::View;

const HEIGHT: f32 = 86.0;
const BUTTON_ROOM: f32 = 116.0;
const LINES: [(&str, &str); 2] = [
    (
        "What you see",
        "The thick arcs are the enemy's waves: dark is safe, and bright is where the chosen bot expects the bullet. \
         The boxes are the spots that it weighed.",
    ),
    (
        "What to try",
        "Drag a slider while it drives, or pause and drag a tank. Click a hit on the timeline to see why it \
         happened. The Watch view is just the battle.",
    ),
];

/// Whether the first launch's hint has yet to be dismissed.
#[derive(Resource, Default)]
pub struct FirstLaunchHint {
    pub is_shown: bool,
}

pub(super) fn show(
    mut root: ResMut<RootUi>,
    battle: Res<ShownBattle>,
    overlays: Res<OverlaySwitches>,
    mut hint: ResMut<FirstLaunchHint>,
) {
    if !hint.is_shown || overlays.view != View::Surfing || !battle.physics.game().has_waves() {
        return;
    }
    let frame = Frame::new().fill(theme::CARD).inner_margin(Margin::symmetric(14, 8));
    Panel::bottom("hint").resizable(false).exact_size(HEIGHT).frame(frame).show(&mut root, |ui| {
        let width = (ui.available_width() - BUTTON_ROOM) / LINES.len() as f32;
        ui.horizontal_centered(|ui| {
            for (title, words) in LINES {
                ui.vertical(|ui| {
                    ui.set_width(width);
                    ui.label(text(title, theme::bold(12.5), theme::ACCENT));
                    ui.add(Label::new(text(words, theme::regular(12.0), theme::TEXT)).wrap());
                });
            }
            hint.is_shown = !ui.add(primary_button("Got it")).on_hover_text("Help says this again, and more").clicked();
        });
    });
}
