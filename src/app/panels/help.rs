//! The Help dialog.

use bevy_egui::egui::{Context, Grid, Label, Ui};

use super::keys::SHORTCUTS;
use super::widgets::{dialog, heading, row, text};
use crate::app::theme;
use crate::rules::RuleSet;

const MOUSE: [(&str, &str); 7] = [
    ("Click", "Choose a tank's view, on the field or by its card"),
    ("Hover", "The numbers of a tank, a bullet or a wave"),
    ("Timeline", "Drag to go back; click a hit to see why"),
    ("Wheel", "Zoom"),
    ("Drag", "Pan; with the right button while you drive"),
    ("Double-click", "Fit the field"),
    ("W A S D", "Drive the human bot; aim and fire with the mouse"),
];

const CLASSIC: &str = "A tank cannot see bullets. It sees its enemy's energy drop, and tracks the circle that the bullet must lie on: \
    a wave. A spot on the wave is named by its GuessFactor, from -1 (turning back at full speed) through 0 (head-on) to +1 \
    (driving on). A surfer learns at which GuessFactors it gets shot, shown bright, and drives to a dark spot before the wave arrives.";

const JROBOTS: &str = "A robot is a point. A scan tells it only how far off the nearest robot in a sector is, so it must \
    estimate where its enemy is and will be. A missile flies over everyone and explodes at the range that it was given, and \
    hurts whoever is within 40 m, friends too. A robot can turn only at half speed or less, and dies at 100 damage.";

pub fn show(context: &Context, open: &mut bool, rules: RuleSet) {
    if !*open {
        return;
    }
    let response = dialog("help").show(context, |ui| {
        ui.set_width(720.0);
        row(
            ui,
            24.0,
            |ui| ui.heading("Help"),
            |ui| *open = !ui.button("Close").on_hover_text("Back to the battle (Esc)").clicked(),
        );
        ui.add_space(8.0);
        ui.label(match rules {
            RuleSet::Classic | RuleSet::Royale => CLASSIC,
            RuleSet::Jrobots => JROBOTS,
        });
        ui.add_space(14.0);
        ui.columns_const(|[left, right]| {
            let keys = SHORTCUTS.iter().map(|shortcut| (shortcut.name, shortcut.help));
            table(left, "KEYS", keys.chain([("1 to 9, 0", "Switch an overlay")]));
            table(right, "MOUSE AND DRIVING", MOUSE.into_iter());
        });
    });
    *open &= !response.should_close();
}

fn table<'a>(ui: &mut Ui, title: &str, rows: impl Iterator<Item = (&'a str, &'a str)>) {
    heading(ui, title);
    Grid::new(title).num_columns(2).spacing([14.0, 4.0]).show(ui, |ui| {
        for (key, help) in rows {
            ui.label(text(key, theme::figures(12.0), theme::ACCENT));
            ui.add(Label::new(help).wrap());
            ui.end_row();
        }
    });
}
