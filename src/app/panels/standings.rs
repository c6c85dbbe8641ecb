//! A card for each side. Clicking one chooses whose view is shown.

use bevy::prelude::MessageWriter;
use bevy_egui::egui::{
    CursorIcon, Frame, Label, Margin, Response, Sense, Stroke, Ui, UiBuilder, WidgetInfo, WidgetType,
};

use super::widgets::{bar, caption, dot, heading, percent, row, statistic, text};
use crate::app::session::BattleCommand;
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::bot::TankId;
use crate::frame::ScoreTally;

/// With more sides than this, only the chosen one's card has its details.
const ROOMY: usize = 3;
/// On a compact card, a side with more tanks than this gets one energy bar for all of them.
const MOST_BARS: usize = 3;

pub fn show(ui: &mut Ui, battle: &ShownBattle, commands: &mut MessageWriter<BattleCommand>) {
    heading(ui, battle.physics.game().standings_heading);
    let tallies = battle.standings();
    let mut order: Vec<_> = (0..tallies.len()).collect();
    if order.len() > 2 {
        order.sort_by(|&a, &b| tallies[b].score().total_cmp(&tallies[a].score()));
    }
    for side in order {
        commands.write_batch(card(ui, battle, side, &tallies).map(BattleCommand::Choose));
    }
}

/// Shows one side's card. Returns the tank to choose, if the card was clicked.
fn card(ui: &mut Ui, battle: &ShownBattle, side: usize, tallies: &[ScoreTally]) -> Option<TankId> {
    let (competitor, tally) = (&battle.line_up.sides[side], tallies[side]);
    let colour = theme::rgb(competitor.colour);
    let tanks: Vec<_> = battle.line_up.tanks_of(side).collect();
    let chosen = tanks.contains(&battle.chosen);
    let detailed = chosen || tallies.len() <= ROOMY;
    let mut clicked = None;

    let response = clickable(ui, &competitor.name, |ui| {
        let border = Stroke::new(1.0, if chosen { colour } else { theme::LINE });
        let margin = Margin::symmetric(10, if detailed { 7 } else { 3 });
        Frame::new().fill(theme::CARD).stroke(border).corner_radius(8).inner_margin(margin).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = if detailed { 2.0 } else { 0.0 };
            ui.spacing_mut().interact_size.y = 12.0;
            let name = |ui: &mut Ui| {
                dot(ui, colour);
                ui.add(Label::new(text(&competitor.name, theme::bold(13.0), theme::TEXT)).truncate());
            };
            row(ui, 18.0, name, |ui| {
                ui.label(text(percent(tally.share_of(tallies), 0), theme::bold(14.0), colour))
                    .on_hover_text(format!("Its share of all points. It has {:.0}.", tally.score()))
            });
            if detailed {
                let shown = if chosen { battle.chosen } else { tanks[0] };
                ui.add(
                    Label::new(text(&battle.line_up.tanks[shown].summary, theme::regular(11.0), theme::MUTED))
                        .truncate(),
                );
            }
            if !detailed && tanks.len() > MOST_BARS {
                let living = tanks.iter().filter(|&&tank| battle.frame.tanks[tank].alive).count();
                let energy = tanks.iter().map(|&tank| battle.energy_fraction(tank)).sum::<f64>() / tanks.len() as f64;
                row(ui, 14.0, |ui| bar(ui, energy, colour), |ui| caption(ui, format!("{living} left")));
                return;
            }
            for &tank in &tanks {
                if tanks.len() == 1 {
                    energy(ui, battle, tank, None);
                } else if clickable(ui, &battle.line_up.tanks[tank].name, |ui| {
                    energy(ui, battle, tank, Some(tank - tanks[0] + 1))
                })
                .clicked()
                {
                    clicked = Some(tank);
                }
            }
            if detailed {
                statistic(ui, "hit rate", percent(tally.hit_rate(), 1));
                statistic(ui, "rounds won", tally.firsts().to_string());
            }
        });
    });
    clicked.or((response.clicked() && !chosen).then_some(tanks[0]))
}

/// A tank's energy bar, after its `number` if it is one of a team.
fn energy(ui: &mut Ui, battle: &ShownBattle, tank: TankId, number: Option<usize>) {
    let state = &battle.frame.tanks[tank];
    let figure = match (state.alive, state.status.energy) {
        (false, _) => " dead".into(),
        (_, energy) => format!("{energy:5.1}"),
    };
    let left = |ui: &mut Ui| {
        if let Some(number) = number {
            let colour = if tank == battle.chosen { theme::TEXT } else { theme::MUTED };
            ui.label(text(format!("#{number}"), theme::monospace(11.0), colour));
        }
        bar(ui, battle.energy_fraction(tank), theme::rgb(battle.side_colour(tank)));
    };
    row(ui, 14.0, left, |ui| {
        ui.label(text(figure, theme::monospace(11.5), if state.alive { theme::TEXT } else { theme::MUTED }))
    });
}

fn clickable(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) -> Response {
    let response = ui.scope_builder(UiBuilder::new().id_salt(name).sense(Sense::CLICK), contents).response;
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("View {name}")));
    response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(format!("See the battle as {name} does (C)"))
}
