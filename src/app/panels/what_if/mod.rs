//! The What if panel, which takes the left panel's place while a what-if is open.

mod changes;
pub mod handles;
mod outcome;
mod testing;

use bevy::prelude::*;
use bevy_egui::egui::{Button, Margin, Panel, ScrollArea, Ui};

use self::testing::TestingForm;
use super::RootUi;
use super::layout::fixed;
use super::widgets::{heading, paragraph, primary_button, quiet_button, row};
use crate::app::notice::Notice;
use crate::app::session::{BattleCommand, BattleStarted, LiveEditedBots};
use crate::app::shown::{ShownBattle, WhatIf};
use crate::app::theme;
use crate::bot::TankId;
use crate::engine::TankChange;

const WIDTH: f32 = 272.0;

/// What the What if panel remembers besides the what-if itself.
#[derive(Resource, Default)]
pub struct WhatIfPanel {
    /// The tank whose values the panel shows. It need not be the chosen one, whose thinking stays on show.
    pub selected: Option<TankId>,
    testing: TestingForm,
}

impl WhatIfPanel {
    pub fn is_working(&self) -> bool {
        self.testing.is_working()
    }

    fn selected(&self, battle: &ShownBattle) -> TankId {
        let tanks = self.selected.into_iter().chain([battle.chosen]).chain(0..battle.frame.tanks.len());
        tanks.into_iter().find(|&tank| battle.frame.tanks.get(tank).is_some_and(|it| it.alive)).unwrap_or(0)
    }
}

pub(super) fn show(
    mut root: ResMut<RootUi>,
    battle: Res<ShownBattle>,
    tuning: Option<Res<LiveEditedBots>>,
    mut panel: ResMut<WhatIfPanel>,
    mut starts: MessageReader<BattleStarted>,
    mut commands: MessageWriter<BattleCommand>,
    mut notices: MessageWriter<Notice>,
    mut dialogs: Commands,
) {
    if let Some(tuning) = tuning.as_deref().filter(|_| starts.read().count() > 0) {
        *panel =
            WhatIfPanel { selected: None, testing: TestingForm::for_situation(tuning.current.situation.as_deref()) };
    }
    let Some((what_if, tuning)) = battle.what_if.as_ref().zip(tuning) else { return panel.testing.forget_tries() };
    fixed(Panel::left("what if"), WIDTH, Margin { left: 14, right: 6, top: 8, bottom: 6 }).show(&mut root, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.set_width(WIDTH - 30.0);
            let title = format!("WHAT IF · {}", what_if.moment);
            let close = |ui: &mut Ui| {
                let button = ui.add(quiet_button("Close")).on_hover_text("Leave the what-if (I)");
                commands.write_batch(button.clicked().then_some(BattleCommand::ToggleWhatIf));
            };
            row(ui, 24.0, |ui| heading(ui, &title), close);
            if battle.what_if_here().is_some() {
                commands.write_batch(changes::show(ui, &battle, what_if, &mut panel).map(BattleCommand::ChangeTank));
            } else {
                list_changes(ui, &battle, what_if);
            }
            ui.horizontal(|ui| buttons(ui, &battle, what_if, &mut commands));
            outcome::show(ui, &battle, what_if);
            let shown = panel.testing.show(ui, &battle, what_if, &tuning, &mut dialogs);
            notices.write_batch(shown.err().map(Notice::new));
        });
    });
}

fn list_changes(ui: &mut Ui, battle: &ShownBattle, what_if: &WhatIf) {
    for change in &what_if.changes {
        paragraph(ui, format!("{}: {}", battle.line_up.tanks[change.tank].name, change.summary()), theme::CHANGED);
    }
    if what_if.changes.is_empty() {
        paragraph(ui, "Nothing is changed. Pause to change a tank.", theme::MUTED);
    }
}

fn buttons(ui: &mut Ui, battle: &ShownBattle, what_if: &WhatIf, commands: &mut MessageWriter<BattleCommand>) {
    let is_here = battle.what_if_here().is_some();
    let play = ui.add(primary_button(if is_here { "Play on" } else { "Play it again" }));
    if play.on_hover_text("Play from the what-if's turn with its changes, and the bots as they were").clicked() {
        commands.write(BattleCommand::PlayWhatIf);
    }
    if is_here {
        let undo = ui.add_enabled(!what_if.changes.is_empty(), Button::new("Undo all"));
        if undo.on_hover_text("Put every tank back as it was").clicked() {
            commands.write_batch(what_if.changes.iter().map(|it| BattleCommand::ChangeTank(TankChange::none(it.tank))));
        }
    } else if ui.button("Back to edit").on_hover_text("Go back to the what-if's turn, to change it").clicked() {
        commands.write(BattleCommand::Seek(what_if.moment));
    }
}
