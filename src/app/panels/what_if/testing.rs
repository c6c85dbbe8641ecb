//! Trying a what-if with many seeds, and saving it as a situation or a test.

use bevy::prelude::Commands;
use bevy_egui::egui::{Button, ComboBox, DragValue, Ui, WidgetInfo, WidgetType};
use itertools::Itertools;
use smart_default::SmartDefault;

use crate::app::panels::files::FileDialogState;
use crate::app::panels::widgets::{bar, caption, heading, paragraph, tank_choice, text};
use crate::app::session::{BattleCommand, LiveEditedBots};
use crate::app::shown::{ShownBattle, WhatIf};
use crate::app::theme;
use crate::app::tries::RunningTries;
use crate::battle::{Expectation, Situation};
use crate::files::InputError;

const TRIES: u32 = 100;
const USUAL: [Expectation; 3] = [
    Expectation::NotHit { tank: 0, turns: 60, bullet: None },
    Expectation::Hits { tank: 0, at_least: 6, of: 10 },
    Expectation::Wins { tank: 0 },
];

/// The expectation that the user is trying, and the latest tries.
#[derive(SmartDefault)]
pub struct TestingForm {
    /// It is about the chosen tank, whatever its own `tank` says.
    #[default(USUAL[0])]
    expectation: Expectation,
    /// The situation that was opened, whose tries and further expectations are saved again.
    opened: Situation,
    /// The tries, with what they were tries of.
    tries: Option<(RunningTries, WhatIf, Expectation)>,
}

impl TestingForm {
    pub fn for_situation(situation: Option<&Situation>) -> Self {
        let opened = situation.cloned().unwrap_or_default();
        Self { expectation: opened.expectations.first().copied().unwrap_or(USUAL[0]), opened, tries: None }
    }

    pub fn is_working(&self) -> bool {
        self.tries.as_ref().is_some_and(|(tries, ..)| tries.is_running())
    }

    pub fn forget_tries(&mut self) {
        self.tries = None;
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        battle: &ShownBattle,
        what_if: &WhatIf,
        tuning: &LiveEditedBots,
        commands: &mut Commands,
    ) -> Result<(), InputError> {
        ui.add_space(8.0);
        heading(ui, "EXPECT THAT");
        let mut tank = battle.chosen;
        if tank_choice(ui, "Tank to test", battle, &mut tank) {
            commands.write_message(BattleCommand::Choose(tank));
        }
        ui.horizontal(|ui| self.edit_expectation(ui));
        let expectation = self.expectation.about(battle.chosen);
        self.tries.take_if(|(_, tried, expected)| {
            (tried.frame, &tried.changes, *expected) != (what_if.frame, &what_if.changes, expectation)
        });

        let (mut tries, mut saves) = (false, false);
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 7.0;
            let button = ui.add_enabled(!tuning.has_driver(), Button::new(format!("Try it {TRIES} times")));
            let button = button
                .on_hover_text("Play it in the background, with another seed for the bots' random choices each time");
            tries = button.on_disabled_hover_text("A tank that you drive cannot fight in the background").clicked();
            let help = "Save a file that `watch` and `battle` open, and that `wavetank test` checks";
            saves = ui.button("Save situation").on_hover_text(help).clicked();
        });
        if tries {
            let situation = Situation { expectations: vec![expectation], tries: TRIES, ..Situation::default() };
            let tries = RunningTries::start(tuning.setup_for(what_if, situation)?, tuning.data_as_it_was())?;
            self.tries = Some((tries, what_if.clone(), expectation));
        }
        if saves {
            let expectations =
                [expectation].into_iter().chain(self.opened.expectations.iter().skip(1).copied()).collect();
            let setup = tuning.setup_for(what_if, Situation { expectations, ..self.opened.clone() })?;
            FileDialogState::save_situation(setup, what_if.moment).open(commands);
        }
        if let Some((tries, ..)) = &mut self.tries {
            show_tries(ui, tries, expectation);
        }
        Ok(())
    }

    fn edit_expectation(&mut self, ui: &mut Ui) {
        let name = |expectation: &Expectation| match expectation {
            Expectation::NotHit { .. } => "is not hit for",
            Expectation::Hits { .. } => "hits at least",
            Expectation::Wins { .. } => "wins the round",
        };
        ui.spacing_mut().item_spacing.x = 5.0;
        let list = ComboBox::from_id_salt("expectation").selected_text(name(&self.expectation)).show_ui(ui, |ui| {
            for usual in USUAL {
                if ui.selectable_label(name(&usual) == name(&self.expectation), name(&usual)).clicked() {
                    self.expectation = usual;
                }
            }
        });
        list.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, "Expectation"));
        list.response.on_hover_text("What should happen from the what-if's turn on");
        match &mut self.expectation {
            Expectation::NotHit { turns, .. } => {
                ui.add(DragValue::new(turns).range(1..=10_000).suffix(" turns"))
                    .on_hover_text("From the what-if's turn");
            }
            Expectation::Hits { at_least, of, .. } => {
                ui.add(DragValue::new(at_least).range(1..=*of)).on_hover_text("How many must hit an enemy");
                caption(ui, "of");
                ui.add(DragValue::new(of).range(1..=100)).on_hover_text("How many of its next shots count");
            }
            Expectation::Wins { .. } => {}
        }
    }
}

fn show_tries(ui: &mut Ui, tries: &mut RunningTries, expectation: Expectation) {
    tries.poll();
    let (errors, played): (Vec<_>, Vec<_>) = tries.results.iter().partition(|result| result.is_error);
    let (count, failed) = (played.len(), played.iter().filter(|result| !result.failures.is_empty()).count());
    let words = match expectation {
        Expectation::NotHit { .. } => format!("Hit in {failed} of {count} tries"),
        Expectation::Hits { .. } => format!("Hit enough in {} of {count} tries", count - failed),
        Expectation::Wins { .. } => format!("Won in {} of {count} tries", count - failed),
    };
    ui.label(text(words, theme::bold(14.0), theme::TEXT));
    if let Some(first) = errors.first() {
        paragraph(ui, format!("{} more ended in an error. {}", errors.len(), first.failures.concat()), theme::ALARM);
    }
    if let Some(error) = &tries.error {
        paragraph(ui, error.to_string(), theme::ALARM);
    }
    if tries.is_running() {
        let done = tries.results.len() as f64 / f64::from(TRIES);
        ui.horizontal(|ui| {
            if ui.button("Stop").on_hover_text("Keep the tries so far").clicked() {
                tries.stop();
            }
            bar(ui, done, theme::ACCENT);
        });
    } else if count > 1 && played.iter().map(|result| result.hash).all_equal() {
        paragraph(ui, "Every try was the same: no bot left anything to chance here.", theme::MUTED);
    }
}
