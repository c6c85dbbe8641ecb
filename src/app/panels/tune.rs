//! A control for every parameter of the chosen bot.

use std::ops::RangeInclusive;

use bevy::ecs::system::SystemParam;
use bevy::prelude::{Commands, CommandsStatesExt, MessageWriter, Res, ResMut};
use bevy_egui::egui::{
    Align, Button, CollapsingHeader, Color32, ComboBox, DragValue, Label, Layout, Response, RichText, ScrollArea,
    Sense, Ui, WidgetInfo, WidgetType,
};

use super::LabDialog;
use super::files::FileDialogState;
use super::widgets::{column, heading, primary_button, row, slider, text};
use crate::app::notice::Notice;
use crate::app::screens::Dialog;
use crate::app::session::{BattleCommand, LiveEditedBots, PlaybackControl};
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::bot::{Parameter, ParameterKind, ParameterValue};

/// The width of the column of names, from the panel's left edge to the controls.
const NAME_WIDTH: f32 = 108.0;
const FIGURE_WIDTH: f32 = 52.0;
const FOOTER_HEIGHT: f32 = 36.0;
const INDENT: f32 = 8.0;
const NO_PARAMETERS: &str = "It has no parameters. A script gets a slider for each call of parameter(), and a Java \
    robot for each public static number that is not final. Look inside gives one to any other number.";

type Change = (String, ParameterValue);

/// What the Tune panel uses besides the battle on show.
#[derive(SystemParam)]
pub struct TunePanel<'w, 's> {
    tuning: Option<Res<'w, LiveEditedBots>>,
    lab: ResMut<'w, LabDialog>,
    notices: MessageWriter<'w, Notice>,
    dialogs: Commands<'w, 's>,
}

impl TunePanel<'_, '_> {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        battle: &ShownBattle,
        playhead: &PlaybackControl,
        commands: &mut MessageWriter<BattleCommand>,
    ) {
        let Some(tuning) = self.tuning.as_deref() else { return show_replayed(ui, battle) };
        let sliders = &tuning.sliders;
        let shows_added = battle.memory.is_available;
        let mut form = Form { untuned: &sliders.untuned, shows_added, left: ui.cursor().left(), changes: Vec::new() };
        let effect = if playhead.is_live { "applies at once" } else { "applies in a re-run" };
        let name = match battle.physics.tanks_per_bot() {
            1 => &battle.line_up.tanks[battle.chosen].name,
            _ => &battle.line_up.sides[battle.side_of(battle.chosen)].name,
        };
        let title = format!("TUNE · {name} · {effect}");
        let mut reset = false;
        row(
            ui,
            18.0,
            |ui| heading(ui, &title),
            |ui| {
                ui.add_space(8.0);
                let button = Button::new(text("reset", theme::regular(12.0), theme::CHANGED)).frame(false);
                reset = sliders.now != sliders.untuned
                    && ui.add(button).on_hover_text("Put every value back to what the bot's file says").clicked();
            },
        );
        form.scroll(ui, &sliders.now, battle.chosen, FOOTER_HEIGHT + self.lab.comparison_height());

        commands.write_batch(form.changes.into_iter().map(|(path, value)| BattleCommand::Tune(path, value)));
        commands.write_batch(reset.then_some(BattleCommand::ResetTuning));
        if self.lab.show_comparison(ui) {
            self.dialogs.set_state(Dialog::Lab);
        }
        ui.horizontal(|ui| self.footer(ui, battle, commands));
    }

    fn footer(&mut self, ui: &mut Ui, battle: &ShownBattle, commands: &mut MessageWriter<BattleCommand>) {
        const RERUN: &str = "Re-run from here";
        let Some(tuning) = self.tuning.as_deref() else { return };
        let rerun = if tuning.has_pending() { primary_button(RERUN) } else { Button::new(RERUN) };
        let help = "Play on from the playhead with these values, with the old run as a ghost (G)";
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (5.0, 4.0);
        if ui.add_sized([122.0, 28.0], rerun).on_hover_text(help).clicked() {
            commands.write(BattleCommand::Rerun);
        }
        let help = "Have these values and the saved ones each fight many battles, in the background";
        if ui.add_sized([86.0, 28.0], Button::new("Is it better?")).on_hover_text(help).clicked() {
            self.notices.write_batch(self.lab.compare(battle, tuning).err().map(Notice::new));
        }
        let help = "Write a file that names this bot and lists the changed values";
        if ui.add_sized([70.0, 28.0], Button::new("Save bot")).on_hover_text(help).clicked() {
            FileDialogState::save_bot(tuning.sliders.member.clone()).open(&mut self.dialogs);
        }
    }
}

/// Shows the chosen bot's recorded values, read-only, since a replay has no bots to tune.
fn show_replayed(ui: &mut Ui, battle: &ShownBattle) {
    let (tank, untuned) = (battle.chosen, &battle.timeline.header.parameters[battle.chosen]);
    let parameters = battle.recorded_parameters();
    if parameters.is_empty() {
        return;
    }
    row(
        ui,
        18.0,
        |ui| heading(ui, &format!("VALUES · {} · a replay cannot be tuned", battle.line_up.tanks[tank].name)),
        |_| {},
    );
    ui.multiply_opacity(0.6);
    Form { untuned, shows_added: false, left: ui.cursor().left(), changes: Vec::new() }.scroll(
        ui,
        &parameters,
        tank,
        0.0,
    );
}

struct Form<'a> {
    untuned: &'a [Parameter],
    /// Whether the bot is one that the user can add parameters to.
    shows_added: bool,
    /// The panel's left edge.
    left: f32,
    changes: Vec<Change>,
}

impl Form<'_> {
    /// Lists the parameters in a scroll area that fills the panel, except for a height of `footer` at the bottom.
    fn scroll(&mut self, ui: &mut Ui, parameters: &[Parameter], tank: usize, footer: f32) {
        ScrollArea::vertical()
            .id_salt(("tune", tank))
            .auto_shrink(false)
            .max_height(ui.available_height() - footer)
            .show(ui, |ui| {
                ui.set_width(super::layout::RIGHT_WIDTH - 30.0);
                ui.spacing_mut().item_spacing.y = 3.0;
                ui.spacing_mut().indent = INDENT;
                ui.visuals_mut().indent_has_left_vline = false;
                if parameters.is_empty() {
                    ui.label(text(NO_PARAMETERS, theme::regular(12.0), theme::MUTED));
                }
                self.list(ui, parameters, 0);
            });
    }

    /// Shows parameters whose paths agree on their first `depth` names.
    fn list(&mut self, ui: &mut Ui, parameters: &[Parameter], depth: usize) {
        let name = |parameter: &Parameter| parameter.path.split('.').nth(depth).unwrap_or_default().replace('_', " ");
        for group in parameters.chunk_by(|a, b| name(a) == name(b)) {
            let (first, name) = (&group[0], name(&group[0]));
            if first.path.split('.').count() > depth + 1 {
                // A group with no control of its own, such as a model's weights, goes under a collapsing header.
                let header = CollapsingHeader::new(text(
                    if name == "by" { " segments".into() } else { format!(" {name}") },
                    theme::regular(12.5),
                    theme::MUTED,
                ));
                // The user has just asked for a slider that the bot's file does not have.
                header
                    .default_open(self.untuned.iter().all(|untuned| untuned.path != first.path) && self.shows_added)
                    .id_salt(&first.path)
                    .show_unindented(ui, |ui| ui.indent(&first.path, |ui| self.list(ui, group, depth + 1)))
                    .header_response
                    .on_hover_text(format!("Show or hide its {} values", group.len()));
                continue;
            }
            if depth == 0 {
                ui.add_space(4.0);
            }
            self.control(ui, first, &name, depth == 0);
            if depth == 0 {
                self.list(ui, &group[1..], 1);
            } else if group.len() > 1 {
                ui.indent(&first.path, |ui| self.list(ui, &group[1..], depth + 1));
            }
        }
    }

    fn control(&mut self, ui: &mut Ui, parameter: &Parameter, name: &str, is_part: bool) {
        let original =
            self.untuned.iter().find(|untuned| untuned.path == parameter.path && untuned.kind == parameter.kind);
        let original = original.map(|untuned| &untuned.value).filter(|original| **original != parameter.value);
        let ink = |usual| if original.is_some() { theme::CHANGED } else { usual };
        let name = if is_part {
            text(name, theme::bold(12.5), ink(theme::TEXT))
        } else {
            text(name, theme::regular(12.5), ink(theme::MUTED))
        };

        let mut value = parameter.value.clone();
        ui.horizontal(|ui| {
            column(ui, NAME_WIDTH - (ui.cursor().left() - self.left), |ui| {
                if label(ui, name, parameter, original).clicked()
                    && let Some(original) = original
                {
                    value = original.clone();
                }
            });
            match (&parameter.kind, &mut value) {
                (ParameterKind::Number { range, whole, unit }, ParameterValue::Number(value)) => {
                    number(ui, parameter, value, range, *whole, unit, ink(theme::TEXT))
                }
                (ParameterKind::Switch, ParameterValue::Switch(on)) => {
                    let response = ui.checkbox(on, "").on_hover_text(help(parameter));
                    response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, *on, &parameter.path));
                }
                (ParameterKind::Choice(options), ParameterValue::Name(chosen)) => {
                    choice(ui, &parameter.path, chosen, options, ink(theme::TEXT))
                }
                _ => {}
            }
        });
        if value != parameter.value {
            self.changes.push((parameter.path.clone(), value));
        }
    }
}

/// A parameter's help, or its path if it has none: a script need not give help.
fn help(parameter: &Parameter) -> &str {
    if parameter.help.is_empty() { &parameter.path } else { &parameter.help }
}

fn label(ui: &mut Ui, name: RichText, parameter: &Parameter, original: Option<&ParameterValue>) -> Response {
    ui.add(Label::new(name).truncate().show_tooltip_when_elided(false).sense(Sense::CLICK)).on_hover_ui(|ui| {
        ui.label(help(parameter));
        ui.label(text(&parameter.path, theme::monospace(11.0), theme::MUTED));
        if let Some(original) = original {
            ui.label(text(format!("Click to put it back to {original}."), theme::regular(12.0), theme::CHANGED));
        }
    })
}

/// A slider, and a figure that can be typed over.
fn number(
    ui: &mut Ui,
    parameter: &Parameter,
    value: &mut f64,
    range: &RangeInclusive<f64>,
    whole: bool,
    unit: &str,
    ink: Color32,
) {
    // About a hundred steps from end to end.
    let decimals = if whole { 0 } else { (2.0 - libm::log10(range.end() - range.start()).round()).max(0.0) as usize };
    let step = libm::exp10(-(decimals as f64));
    column(ui, ui.available_width() - FIGURE_WIDTH, |ui| {
        slider(ui, &parameter.path, value, range.clone(), step).on_hover_text(help(parameter))
    });
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().button_padding = [2.0, 0.0].into();
        let visuals = ui.visuals_mut();
        visuals.override_text_color = Some(ink);
        visuals.widgets.inactive.weak_bg_fill = theme::PANEL;
        visuals.widgets.inactive.bg_stroke.color = theme::PANEL;
        // Show up to three more decimals if a typed value needs them.
        let shown = (decimals..decimals + 3)
            .find(|&shown| format!("{value:.shown$}").parse() == Ok(*value))
            .unwrap_or(decimals + 3);
        let figure = DragValue::new(value).range(range.clone()).speed(step).update_while_editing(false);
        ui.add(figure.fixed_decimals(shown)).on_hover_text(format!(
            "{} to {} {unit}\nClick to type a value.",
            range.start(),
            range.end()
        ));
    });
    if whole {
        *value = value.round();
    }
}

fn choice(ui: &mut Ui, path: &str, chosen: &mut String, options: &[(String, String)], ink: Color32) {
    ui.spacing_mut().button_padding.y = 2.0;
    let list = ComboBox::from_id_salt(path).width(ui.available_width()).selected_text(text(
        &*chosen,
        theme::regular(12.5),
        ink,
    ));
    let shown = list.show_ui(ui, |ui| {
        for (option, help) in options {
            ui.selectable_value(chosen, option.clone(), option).on_hover_text(if help.is_empty() {
                option
            } else {
                help
            });
        }
    });
    shown.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, format!("Choose {path}")));
    let about = options.iter().find(|(option, help)| option == chosen && !help.is_empty());
    shown.response.on_hover_text(about.map_or(path, |(_, help)| help));
}
