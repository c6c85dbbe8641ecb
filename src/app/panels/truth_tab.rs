//! The Truth tab: the GuessFactors that the chosen bot fires at, and those at which enemy waves reach it.

use bevy_egui::egui::Ui;

use super::charts::GuessFactorChart;
use super::widgets::caption;
use crate::app::shown::ShownBattle;
use crate::app::theme;

pub fn show(ui: &mut Ui, battle: &ShownBattle) {
    let report = battle.round.report(battle.chosen, battle.frame.moment.turn);
    let colour = theme::rgb(battle.side_colour(battle.chosen));
    let height = ui.available_height() / 2.0 - 23.0;
    for (title, bins) in [("Where it fires", report.fired_at), ("Where enemy waves find it", report.ended_at)] {
        caption(ui, format!("{title} · {} true waves", bins.iter().sum::<f32>()));
        GuessFactorChart::new(ui, height)
            .bars(&bins, |height| theme::BACKGROUND.lerp_to_gamma(colour, 0.3 + 0.7 * height));
    }
}
