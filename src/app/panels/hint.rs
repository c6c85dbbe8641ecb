//! What a first launch says, until it is dismissed.

use bevy_egui::egui::{Frame, Label, Margin, Panel, Ui};

use super::widgets::{primary_button, text};
use crate::app::theme;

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
        "Drag a slider while it drives. Drag the timeline to go back, and click a hit to see why it happened. \
         N picks other bots.",
    ),
];

pub fn show(ui: &mut Ui, open: &mut bool) {
    if !*open {
        return;
    }
    let frame = Frame::new().fill(theme::CARD).inner_margin(Margin::symmetric(14, 8));
    Panel::bottom("hint").resizable(false).exact_size(HEIGHT).frame(frame).show(ui, |ui| {
        let width = (ui.available_width() - BUTTON_ROOM) / LINES.len() as f32;
        ui.horizontal_centered(|ui| {
            for (title, words) in LINES {
                ui.vertical(|ui| {
                    ui.set_width(width);
                    ui.label(text(title, theme::bold(12.5), theme::ACCENT));
                    ui.add(Label::new(text(words, theme::regular(12.0), theme::TEXT)).wrap());
                });
            }
            *open = !ui.add(primary_button("Got it")).on_hover_text("Help says this again, and more").clicked();
        });
    });
}
