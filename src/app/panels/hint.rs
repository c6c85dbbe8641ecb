//! What a first launch says, until it is dismissed.

use bevy_egui::egui::{Align2, Area, Frame, Label, Rect, Stroke, Ui, vec2};

use super::widgets::{primary_button, text};
use crate::app::theme;

const LINES: [(&str, &str); 2] = [
    (
        "What you see",
        "The thick arcs are the enemy's waves as the chosen bot sees them: dark is safe, and bright is where it \
         expects the bullet. The boxes are the spots that it weighed.",
    ),
    (
        "What to try",
        "Drag a slider on the right while it drives. Drag the timeline to go back, and click a hit to see why it \
         happened. N picks other bots, and F1 has the keys.",
    ),
];

/// Over the bottom of the arena, which takes up `room`.
pub fn show(ui: &Ui, room: Rect, open: &mut bool) {
    if !*open {
        return;
    }
    let place = Area::new("hint".into()).pivot(Align2::CENTER_BOTTOM).fixed_pos(room.center_bottom() - vec2(0.0, 20.0));
    place.show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).stroke(Stroke::new(1.0, theme::ACCENT)).inner_margin(12).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                for (title, words) in LINES {
                    ui.vertical(|ui| {
                        ui.set_width(272.0);
                        ui.label(text(title, theme::bold(13.0), theme::ACCENT));
                        ui.add(Label::new(text(words, theme::regular(12.5), theme::TEXT)).wrap());
                    });
                }
                *open = !ui.add(primary_button("Got it")).on_hover_text("Help says this again, and more").clicked();
            });
        });
    });
}
