//! The results, when the battle is over.

use bevy::prelude::{Local, MessageWriter, NextState, Res, ResMut, State};
use bevy_egui::egui::{Align, Grid, Label, Layout, ScrollArea, Ui};

use super::RootUi;
use super::widgets::{caption, column, dialog, dot, primary_button, text};
use crate::app::screens::Dialog;
use crate::app::session::{BattleCommand, PlayState, PlaybackControl, PlaybackSpeed};
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::frame::ScoreTally;

pub(super) fn show(
    root: Res<RootUi>,
    battle: Res<ShownBattle>,
    playhead: Res<PlaybackControl>,
    playback: Res<PlaybackSpeed>,
    open: Res<State<Dialog>>,
    mut next: ResMut<NextState<Dialog>>,
    mut commands: MessageWriter<BattleCommand>,
    mut is_closed: Local<bool>,
) {
    // A closed dialog stays closed, so that the last turn can be looked at, until the battle ends again.
    *is_closed &= battle.timeline.hash().is_some();
    let last_explosion = playhead.state == PlayState::Playing && playback.is_between_rounds(&battle);
    let is_due = battle.is_over() && !*is_closed && !last_explosion && !open.takes_typing();
    let Some(hash) = battle.timeline.hash().filter(|_| is_due) else { return };
    let tallies = battle.standings();
    let mut order: Vec<_> = (0..tallies.len()).collect();
    order.sort_by(|&a, &b| tallies[b].score().total_cmp(&tallies[a].score()));

    let response = dialog("results").show(root.ctx(), |ui| {
        let winner = &battle.line_up.sides[order[0]];
        let (verdict, colour) = match tallies[order[0]].score() == tallies[order[1]].score() {
            true => ("The battle is a tie".into(), theme::TEXT),
            false => (format!("{} wins", winner.name), theme::rgb(winner.colour)),
        };
        ui.set_width(180.0 + 58.0 * tallies[0].cells(&tallies, battle.physics.rules).len() as f32);
        ui.add(Label::new(text(verdict, theme::bold(20.0), colour)).truncate());
        caption(
            ui,
            format!(
                "To round {} {} · seed {} · hash {hash:016x}",
                battle.timeline.header.rounds, battle.physics, battle.timeline.header.seed
            ),
        );
        ui.add_space(10.0);
        ScrollArea::vertical().max_height(360.0).show(ui, |ui| table(ui, &battle, &order, &tallies));
        ui.add_space(14.0);
        ui.horizontal(|ui| {
            if ui.add(primary_button("Pick another battle")).on_hover_text("Bots, rounds, field and seed (N)").clicked()
            {
                next.set(Dialog::NewBattle);
            }
            if ui.button("Watch it again").on_hover_text("With the same seed and sliders (R)").clicked() {
                commands.write(BattleCommand::Restart);
            }
            *is_closed |= ui.button("Close").on_hover_text("Look through this battle on the timeline").clicked();
        });
    });
    *is_closed |= response.should_close();
}

fn table(ui: &mut Ui, battle: &ShownBattle, order: &[usize], tallies: &[ScoreTally]) {
    let cell = |ui: &mut Ui, words| {
        column(ui, 56.0, |ui| ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(words)))
    };
    Grid::new("results").spacing([2.0, 5.0]).striped(true).show(ui, |ui| {
        ui.label("");
        let cells = |side: usize| tallies[side].cells(tallies, battle.physics.rules).into_iter();
        cells(0).for_each(|(title, _)| cell(ui, text(title, theme::regular(11.5), theme::MUTED)));
        ui.end_row();
        for &side in order {
            let competitor = &battle.line_up.sides[side];
            column(ui, 170.0, |ui| {
                dot(ui, theme::rgb(competitor.colour));
                ui.add(Label::new(text(&competitor.name, theme::bold(13.0), theme::TEXT)).truncate());
            });
            cells(side).for_each(|(_, figure)| cell(ui, text(figure, theme::monospace(12.0), theme::TEXT)));
            ui.end_row();
        }
    });
}
