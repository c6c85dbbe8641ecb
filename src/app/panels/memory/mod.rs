//! The panel that looks inside a Java robot. It takes the left panel's place while it is open.

mod tree;
mod xray;

use bevy::prelude::*;
use bevy_egui::egui::{Button, Margin, Panel, ScrollArea, Ui};

use super::RootUi;
use super::layout::fixed;
use super::widgets::{heading, paragraph, quiet_button, row};
use crate::app::session::BattleCommand;
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::bot::memory::WaveKind;

const WIDTH: f32 = 330.0;

pub(super) fn is_open(battle: Option<Res<ShownBattle>>) -> bool {
    battle.is_some_and(|battle| battle.memory.is_on_show())
}

/// The left panel's few lines on the X-ray, with the button that opens this panel.
pub fn show_summary(ui: &mut Ui, battle: &ShownBattle, commands: &mut MessageWriter<BattleCommand>) {
    if !battle.memory.is_available {
        return;
    }
    ui.add_space(8.0);
    let found = battle.debug_info().noted.iter().find(|(name, _)| name == WaveKind::Surfed.note());
    let open = |ui: &mut Ui| {
        let button = ui.add(Button::new("Look inside").small());
        let button =
            button.on_hover_text("Browse this robot's fields, pin or tune them, and see how its waves are read (X)");
        commands.write_batch(button.clicked().then_some(BattleCommand::ToggleMemory));
    };
    row(ui, 20.0, |ui| heading(ui, "X-RAY"), open);
    if battle.chosen_tank().alive && found.is_none() && battle.debug_info().waves.is_none() {
        paragraph(ui, "No surfed waves found in it so far. That takes three enemy shots.", theme::MUTED);
    }
}

pub(super) fn show(
    mut root: ResMut<RootUi>,
    battle: Res<ShownBattle>,
    mut form: Local<xray::CorrectionForm>,
    mut commands: MessageWriter<BattleCommand>,
) {
    fixed(Panel::left("memory"), WIDTH, Margin { left: 14, right: 6, top: 8, bottom: 6 }).show(&mut root, |ui| {
        let title = format!("INSIDE · {}", battle.line_up.tanks[battle.chosen].name);
        let close = |ui: &mut Ui| {
            let button = ui.add(quiet_button("Close")).on_hover_text("Close this panel. Pins and corrections stay (X)");
            commands.write_batch(button.clicked().then_some(BattleCommand::ToggleMemory));
        };
        row(ui, 24.0, |ui| heading(ui, &title), close);
        let Some(latest) = battle.memory.answers.get(&battle.chosen) else { return };
        let Some(view) = &latest.view else {
            return paragraph(ui, "The robot is no longer running. Restart to look inside it again.", theme::MUTED);
        };
        if latest.moment > battle.frame.moment && battle.timeline.head() > Some(battle.frame_number() + 2) {
            let note = format!("This is {}, the latest. Re-run from here (G) to see this turn.", latest.moment);
            paragraph(ui, note, theme::CHANGED);
        }

        let asked = battle.memory.requests.get(&battle.chosen).cloned().unwrap_or_default();
        let mut request = asked.clone();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.set_width(WIDTH - 30.0);
            form.show(ui, battle.chosen, view, &mut request);
            ui.add_space(8.0);
            heading(ui, "FIELDS");
            tree::show(ui, &view.rows, &mut request, &mut commands);
        });
        commands.write_batch((request != asked).then_some(BattleCommand::Inspect(request)));
    });
}
