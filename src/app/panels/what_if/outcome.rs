//! The original run's outcome and the what-if's, side by side, from the what-if's turn to the playhead.

use bevy_egui::egui::{Align, Label, Layout, Ui};

use crate::app::panels::widgets::{caption, column, heading, text};
use crate::app::shown::{ShownBattle, WhatIf};
use crate::app::theme;
use crate::frame::RoundWinner;
use crate::replay::{Timeline, TimelineNote};

const ROWS: [&str; 4] = ["hits taken", "hits made", "energy", "round"];

pub fn show(ui: &mut Ui, battle: &ShownBattle, what_if: &WhatIf) {
    let Some(ghost) = battle.ghost.as_ref().filter(|_| what_if.has_been_played && what_if.is_in_force) else { return };
    let now = battle.frame.moment.max(what_if.moment);
    let until = if now.round == what_if.moment.round { now.turn } else { u32::MAX };
    let [original, changed] = [ghost, &battle.timeline].map(|timeline| figures(battle, timeline, what_if, until));
    ui.add_space(8.0);
    let end = if until == u32::MAX { "the round's end".into() } else { format!("turn {until}") };
    heading(ui, &format!("OUTCOME · {} · to {end}", battle.line_up.sides[battle.side_of(battle.chosen)].name));
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        line(ui, "", ["original", "what if"].map(String::from), false);
        for (name, (original, changed)) in ROWS.into_iter().zip(original.into_iter().zip(changed)) {
            let differs = original != changed;
            line(ui, name, [original, changed], differs);
        }
    });
}

/// The chosen side's figure for each of [`ROWS`].
fn figures(battle: &ShownBattle, timeline: &Timeline, what_if: &WhatIf, until: u32) -> [String; 4] {
    let (me, Some(round)) = (battle.side_of(battle.chosen), timeline.round(what_if.moment.round)) else {
        return Default::default();
    };
    let since = &round.notes_until(until)[round.notes_until(what_if.moment.turn).len()..];
    let hits = since.iter().filter_map(|(_, note)| match note {
        TimelineNote::Incident(event) => event.shooter_and_victim(),
        _ => None,
    });
    let taken = hits.clone().filter(|(_, victim)| battle.side_of(*victim) == me).count();
    let made = hits.filter(|(shooter, victim)| battle.side_of(*shooter) == me && battle.side_of(*victim) != me).count();
    let result = match round.verdict.filter(|_| until >= round.last_turn()) {
        Some(RoundWinner::WonBy { side }) if side == me => "won",
        Some(RoundWinner::WonBy { .. }) => "lost",
        Some(RoundWinner::Draw) => "drawn",
        None => "goes on",
    };
    let turn = until.min(round.last_turn()) as usize;
    let energy: f32 = battle.line_up.tanks_of(me).map(|tank| round.energies[tank][turn].max(0.0)).sum();
    [taken.to_string(), made.to_string(), format!("{energy:.1}"), result.into()]
}

fn line(ui: &mut Ui, name: &str, cells: [String; 2], differs: bool) {
    ui.horizontal(|ui| {
        column(ui, 76.0, |ui| caption(ui, name));
        let (font, ink) = match (name.is_empty(), differs) {
            (true, _) => (theme::regular(12.0), theme::MUTED),
            (_, true) => (theme::bold(12.5), theme::CHANGED),
            (_, false) => (theme::regular(12.5), theme::TEXT),
        };
        for cell in cells {
            let label = Label::new(text(cell, font.clone(), ink));
            column(ui, 72.0, |ui| ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.add(label)));
        }
    });
}
