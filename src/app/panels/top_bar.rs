//! The bar along the top: the menus, the views, and where the battle has got to.

use bevy::prelude::{Commands, CommandsStatesExt, Res, ResMut};
use bevy_egui::egui::containers::menu::MenuButton;
use bevy_egui::egui::{Align, Label, Layout, Margin, Panel, Ui};

use super::clip::ClipDraft;
use super::files::FileDialogState;
use super::layout::fixed;
use super::widgets::{primary_button, quiet_button, sticky_menu, text};
use super::{RootUi, settings_menu, view_bar};
use crate::app::overlays::OverlaySwitches;
use crate::app::screens::Dialog;
use crate::app::session::BattleCommand;
use crate::app::settings::Preferences;
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::frame::RoundAndTurn;
use crate::rules::jrobots::TICK;

/// The rough width of the views and the clock together, and the least width of a bar that has room for the name too.
const VIEWS_AND_CLOCK: f32 = 680.0;
const ROOM_FOR_THE_NAME: f32 = 1200.0;

pub(super) fn show(
    mut root: ResMut<RootUi>,
    battle: Option<Res<ShownBattle>>,
    mut overlays: ResMut<OverlaySwitches>,
    mut preferences: ResMut<Preferences>,
    mut commands: Commands,
) {
    let panel = fixed(Panel::top("top"), 44.0, Margin::symmetric(14, 0));
    panel.show(&mut root, |ui| contents(ui, battle.as_deref(), &mut overlays, &mut preferences, &mut commands));
}

fn contents(
    ui: &mut Ui,
    battle: Option<&ShownBattle>,
    overlays: &mut OverlaySwitches,
    preferences: &mut Preferences,
    commands: &mut Commands,
) {
    ui.horizontal_centered(|ui| {
        if ui.available_width() > ROOM_FOR_THE_NAME {
            ui.label(text("wavetank", theme::bold(16.0), theme::TEXT));
            ui.add_space(2.0);
        }
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 7.0;
        if ui.add(primary_button("New battle")).on_hover_text("Pick bots, rounds, field and seed (N)").clicked() {
            commands.set_state(Dialog::NewBattle);
        }
        if ui
            .add(quiet_button("Open"))
            .on_hover_text(
                "Play a replay, a situation, a battle file, or a bot in place of the first. Dropping one on the window does too, except on Wayland",
            )
            .clicked()
        {
            FileDialogState::pick().open(commands);
        }
        if let Some(battle) = battle.filter(|battle| battle.timeline.head().is_some()) {
            let help = "Pause, move a tank or make it fire, and see what the bots do then (I)";
            if ui.add(quiet_button("What if").selected(battle.what_if.is_some())).on_hover_text(help).clicked() {
                commands.write_message(BattleCommand::ToggleWhatIf);
            }
            share_menu(ui, battle, overlays, commands);
        }
        if ui.add(quiet_button("Lab")).on_hover_text("Leagues, sweeps and comparisons, with error bars").clicked() {
            commands.set_state(Dialog::Lab);
        }
        sticky_menu(ui, "Settings", |ui| settings_menu::show(ui, preferences)).on_hover_text("Sound, the size of the interface, and the camera");
        if ui.add(quiet_button("Help")).on_hover_text("Keys, and how to read the picture (F1)").clicked() {
            commands.set_state(Dialog::Help);
        }

        ui.add_space(((ui.available_width() - VIEWS_AND_CLOCK) / 2.0).max(4.0));
        ui.spacing_mut().button_padding.x = 9.0;
        view_bar::show(ui, battle, overlays);

        let Some(battle) = battle else { return };
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let (RoundAndTurn { round, turn }, header) = (battle.frame.moment, &battle.timeline.header);
            let origin = if header.is_foreign { "recording".into() } else { format!("seed {}", header.seed) };
            let time = match battle.physics.jrobots() {
                None => format!("turn {turn:<4}"),
                Some(jrobots) => format!("{:6.2} s  {} ", f64::from(turn) * TICK, jrobots.mode),
            };
            let clock = format!("Round {round}/{}  {time} {origin}", header.rounds);
            ui.add(Label::new(text(clock, theme::monospace(12.0), theme::MUTED)).truncate());
        });
    });
}

fn share_menu(ui: &mut Ui, battle: &ShownBattle, overlays: &OverlaySwitches, commands: &mut Commands) {
    let (button, _) = MenuButton::from_button(quiet_button("Share")).ui(ui, |ui| {
        if ui.button("Save replay").on_hover_text("Save the battle so far, overlays included").clicked() {
            FileDialogState::save_replay(battle).open(commands);
        }
        if ui.button("Export a GIF or a video").on_hover_text("Save a part of the battle as a moving picture").clicked()
        {
            ClipDraft::open(battle, overlays, commands);
        }
    });
    button.on_hover_text("Save a replay, a GIF or a video");
}
