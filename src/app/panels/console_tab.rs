//! What the chosen bot has logged in this round, up to the playhead. Clicking a line goes to its turn.

use std::borrow::Cow;

use bevy::prelude::MessageWriter;
use bevy_egui::egui::{Color32, ScrollArea, Ui};

use super::widgets::{TURN_LINE_HEIGHT, TURN_WIDTH, caption, turn_line};
use crate::app::session::BattleCommand;
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::bot::debug_info::{ConsoleLine, ConsoleLineKind};
use crate::frame::RoundAndTurn;
use crate::replay::TimelineNote;

pub fn show(ui: &mut Ui, battle: &ShownBattle, commands: &mut MessageWriter<BattleCommand>) {
    let round = battle.round.clone();
    let lines = round.notes_until(battle.frame.moment.turn).iter().filter_map(|(turn, note)| match note {
        TimelineNote::Said(tank, line) if *tank == battle.chosen => Some((*turn, line)),
        _ => None,
    });
    let lines: Vec<_> =
        lines.flat_map(|(turn, line)| rows(ui, line).into_iter().map(move |text| (turn, text, line.level))).collect();
    if lines.is_empty() {
        caption(ui, "It has said nothing yet in this round.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().id_salt("console").auto_shrink(false).stick_to_bottom(true).show_rows(
        ui,
        TURN_LINE_HEIGHT,
        lines.len(),
        |ui, rows| {
            for &(turn, ref text, level) in &lines[rows] {
                if turn_line(ui, turn, text, ink(level)).clicked() {
                    commands.write(BattleCommand::Seek(RoundAndTurn { round: round.number, turn }));
                }
            }
        },
    );
}

/// An error is wrapped, so that all of it can be read. Anything else may be a table, and keeps its lines.
fn rows<'a>(ui: &Ui, line: &'a ConsoleLine) -> Vec<Cow<'a, str>> {
    if line.level != ConsoleLineKind::Error {
        return line.text.lines().map(Cow::from).collect();
    }
    let width = ui.available_width() - TURN_WIDTH;
    let wrapped = ui.painter().layout(line.text.clone(), theme::regular(12.0), ink(line.level), width);
    wrapped.rows.iter().map(|row| row.text().into()).collect()
}

pub fn ink(level: ConsoleLineKind) -> Color32 {
    match level {
        ConsoleLineKind::Remark | ConsoleLineKind::Commentary => theme::TEXT,
        ConsoleLineKind::Breakpoint => theme::CHANGED,
        ConsoleLineKind::Error => theme::ALARM,
    }
}
