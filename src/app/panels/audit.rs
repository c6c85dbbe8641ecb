//! The chosen bot's beliefs against the truth, in figures, over the battle so far.

use bevy_egui::egui::Ui;

use super::widgets::{caption, heading, row, signed, text};
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::audit::WaveCounts;

/// A smaller error than this shows as zero.
const NEGLIGIBLE: f64 = 0.005;

pub fn show(ui: &mut Ui, battle: &ShownBattle) {
    if !battle.reports_waves(battle.chosen) {
        return;
    }
    let report = battle.round.report(battle.chosen, battle.frame.moment.turn);
    ui.add_space(8.0);
    heading(ui, "WAVE AUDIT");
    let (WaveCounts { matched, missed, phantom }, error) = (report.waves, report.mean_error());
    let lines = [
        ("matched", matched.to_string(), None, "True waves that it believed in"),
        (
            "missed · phantom",
            format!("{missed} · {phantom}"),
            Some(f64::from(missed + phantom)),
            "True waves that it never saw, and waves that nobody fired",
        ),
        (
            "origin error",
            format!("{:.2}", error.origin),
            Some(error.origin),
            "The mean distance from a believed wave's origin to the true one's",
        ),
        ("time error", signed(error.turns), Some(error.turns), "The mean turns by which its waves are late"),
        ("power error", format!("{:.2}", error.power), Some(error.power), "The mean error in its waves' power"),
        (
            "prediction error",
            format!("{:.2}", report.furthest_strayed),
            Some(report.furthest_strayed),
            "The furthest that one turn has left it from its chosen path",
        ),
    ];
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().interact_size.y = 14.0;
        for (name, figure, fault, help) in lines {
            let colour =
                fault.map_or(theme::SAFE, |fault| if fault.abs() < NEGLIGIBLE { theme::TEXT } else { theme::ALARM });
            row(
                ui,
                15.0,
                |ui| caption(ui, name).on_hover_text(help),
                |ui| ui.label(text(figure, theme::monospace(12.0), colour)),
            );
        }
    });
}
