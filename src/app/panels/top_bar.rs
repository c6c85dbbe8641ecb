//! The bar along the top: the menus, the overlays' switches, and where the battle has got to.

use bevy_egui::egui::{Align, Label, Layout, Ui};

use super::Desk;
use super::files::Files;
use super::widgets::{pill, primary_button, quiet_button, text};
use crate::app::theme;
use crate::frame::Moment;
use crate::rules::RuleSet;
use crate::rules::jrobots::TICK;

/// What the switches and the clock take up together, roughly.
const SWITCHES_AND_CLOCK: f32 = 850.0;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    ui.horizontal_centered(|ui| {
        ui.label(text("wavetank", theme::bold(16.0), theme::TEXT));
        ui.add_space(2.0);
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 8.0;
        if ui.add(primary_button("New battle")).on_hover_text("Pick bots, rounds, field and seed (N)").clicked() {
            desk.dialogs.open_picker(desk.session.as_deref());
        }
        if ui
            .add(quiet_button("Open"))
            .on_hover_text(
                "Play a replay, a battle file, or a bot in place of the first. Dropping one on the window does too",
            )
            .clicked()
        {
            desk.dialogs.files = Some(Files::open());
        }
        if let Some(session) = &desk.session
            && ui.add(quiet_button("Save replay")).on_hover_text("Save the battle so far, overlays included").clicked()
        {
            desk.dialogs.files = Some(Files::save_replay(session));
        }
        if ui.add(quiet_button("Lab")).on_hover_text("Leagues, sweeps and comparisons, with error bars").clicked() {
            desk.dialogs.lab.open(&desk.dialogs.roster, desk.session.as_deref());
        }
        desk.dialogs.help |=
            ui.add(quiet_button("Help")).on_hover_text("Keys, and how to read the picture (F1)").clicked();

        ui.add_space(((ui.available_width() - SWITCHES_AND_CLOCK) / 2.0).max(0.0));
        let rules = desk.rules();
        for (number, (overlay, on)) in (1..).zip(desk.overlays.switches(rules)) {
            *on ^= pill(ui, overlay.name, *on).on_hover_text(format!("{} ({})", overlay.help, number % 10)).clicked();
        }

        let Some(session) = &desk.session else { return };
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let (Moment { round, turn }, seed) = (session.frame.moment, session.timeline.header.seed);
            let time = match rules {
                RuleSet::Classic | RuleSet::Royale => format!("turn {turn:<4}"),
                RuleSet::Jrobots => format!("{:6.2} s  {} ", f64::from(turn) * TICK, session.physics.contest.mode),
            };
            let clock = format!("Round {round}/{}  {time} seed {seed}", session.timeline.header.rounds);
            ui.add(Label::new(text(clock, theme::figures(12.0), theme::MUTED)).truncate());
        });
    });
}
