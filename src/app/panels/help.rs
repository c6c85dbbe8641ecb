//! The Help dialog.

use bevy::prelude::{NextState, Res, ResMut};
use bevy_egui::egui::{Grid, Label, Ui};

use super::RootUi;
use super::keys::{COMMAND_SHORTCUTS, SHORTCUTS};
use super::widgets::{dialog, heading, row, text};
use crate::app::screens::Dialog;
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::system::SYSTEM;

const MOUSE: [(&str, &str); 9] = [
    ("Click", "Choose a tank, on the field or by its card"),
    ("Hover", "The numbers of a tank, a bullet or a wave"),
    ("Timeline", "Drag to go back; click a hit to see why"),
    ("Wheel", "Zoom"),
    ("Drag", "Pan; with the right button while you drive"),
    ("Drag a tank", "While paused, move it for a what-if"),
    ("Right-click", "In a what-if, fire at that spot"),
    ("Double-click", "Fit the field"),
    ("W A S D", "Drive the bot called human; aim and fire with the mouse"),
];

pub(super) fn show(root: Res<RootUi>, battle: Option<Res<ShownBattle>>, mut next: ResMut<NextState<Dialog>>) {
    let (rules, mut is_closed) = (battle.map(|battle| battle.physics.rules).unwrap_or_default(), false);
    let response = dialog("help").show(root.ctx(), |ui| {
        ui.set_width(720.0);
        row(
            ui,
            24.0,
            |ui| ui.heading("Help"),
            |ui| is_closed = ui.button("Close").on_hover_text("Back to the battle (Esc)").clicked(),
        );
        ui.add_space(8.0);
        ui.label(rules.game().introduction);
        ui.add_space(14.0);
        ui.columns_const(|[left, right]| {
            let keys = SHORTCUTS.iter().map(|shortcut| (shortcut.1, shortcut.2));
            table(left, "KEYS", keys.chain([("1 to 9, 0", "Switch an overlay")]));
            table(right, "MOUSE AND DRIVING", MOUSE.into_iter());
            right.add_space(10.0);
            let names: Vec<_> = COMMAND_SHORTCUTS
                .iter()
                .map(|shortcut| format!("{}+{}", SYSTEM.command_key, shortcut.0.name()))
                .collect();
            table(right, "FILES", names.iter().zip(COMMAND_SHORTCUTS).map(|(name, shortcut)| (&**name, shortcut.1)));
        });
    });
    if is_closed || response.should_close() {
        next.set(Dialog::None);
    }
}

fn table<'a>(ui: &mut Ui, title: &str, rows: impl Iterator<Item = (&'a str, &'a str)>) {
    heading(ui, title);
    Grid::new(title).num_columns(2).spacing([14.0, 4.0]).show(ui, |ui| {
        for (key, help) in rows {
            ui.label(text(key, theme::monospace(12.0), theme::ACCENT));
            ui.add(Label::new(help).wrap());
            ui.end_row();
        }
    });
}
