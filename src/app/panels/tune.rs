//! A control for every parameter of the chosen bot.

use bevy_egui::egui::{
    Align, Button, CollapsingHeader, ComboBox, DragValue, Label, Layout, ScrollArea, Sense, Stroke, Ui, WidgetInfo,
    WidgetType,
};

use super::widgets::{column, heading, row, slider, text};
use crate::app::session::Session;
use crate::app::theme;
use crate::bot::{Kind, Parameter, Value};

/// From the panel's edge to the controls.
const NAME_WIDTH: f32 = 108.0;
const INDENT: f32 = 8.0;

type Change = (String, Value);

pub fn show(ui: &mut Ui, session: &mut Session) {
    let tank = session.chosen;
    let mut form = Form { untuned: &session.untuned[tank], left: ui.cursor().left(), changes: Vec::new() };
    let parameters = &session.parameters[tank];
    let mut reset = false;
    let title = format!("TUNE · {} · applies at once", session.line_up.tanks[tank].name);
    row(
        ui,
        18.0,
        |ui| heading(ui, &title),
        |ui| {
            ui.add_space(8.0);
            let button = Button::new(text("reset", theme::regular(12.0), theme::CHANGED)).frame(false);
            reset = parameters != form.untuned
                && ui.add(button).on_hover_text("Put every value back to what the bot's file says").clicked();
        },
    );
    ScrollArea::vertical().id_salt(("tune", tank)).auto_shrink(false).show(ui, |ui| {
        ui.set_width(super::RIGHT_WIDTH - 30.0);
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.spacing_mut().indent = INDENT;
        ui.visuals_mut().indent_has_left_vline = false;
        form.list(ui, parameters, 0);
    });

    let mut changes = form.changes;
    if reset {
        changes =
            session.untuned[tank].iter().map(|parameter| (parameter.path.clone(), parameter.value.clone())).collect();
    }
    for (path, value) in changes {
        session.tune(&path, value);
    }
}

struct Form<'a> {
    untuned: &'a [Parameter],
    /// The panel's left edge.
    left: f32,
    changes: Vec<Change>,
}

impl Form<'_> {
    /// Shows parameters whose paths agree on their first `depth` names.
    fn list(&mut self, ui: &mut Ui, parameters: &[Parameter], depth: usize) {
        let name = |parameter: &Parameter| parameter.path.split('.').nth(depth).unwrap_or_default().replace('_', " ");
        for group in parameters.chunk_by(|a, b| name(a) == name(b)) {
            let (first, name) = (&group[0], name(&group[0]));
            if first.path.split('.').count() > depth + 1 {
                // A set of values with no part of their own, such as a model's weights.
                let header = CollapsingHeader::new(text(
                    if name == "by" { " segments".into() } else { format!(" {name}") },
                    theme::regular(12.5),
                    theme::MUTED,
                ));
                header
                    .id_salt(&first.path)
                    .show_unindented(ui, |ui| ui.indent(&first.path, |ui| self.list(ui, group, depth + 1)));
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
        let Parameter { path, help, kind, .. } = parameter;
        let original = self
            .untuned
            .iter()
            .find(|untuned| untuned.path == *path && untuned.kind == *kind)
            .map(|untuned| &untuned.value);
        let changed = original.filter(|original| **original != parameter.value);
        let ink = if changed.is_some() { theme::CHANGED } else { theme::TEXT };
        let mut value = parameter.value.clone();
        let mut restore = false;

        ui.horizontal(|ui| {
            column(ui, NAME_WIDTH - (ui.cursor().left() - self.left), |ui| {
                let (font, colour) =
                    if is_part { (theme::bold(12.5), theme::TEXT) } else { (theme::regular(12.5), theme::MUTED) };
                let label = Label::new(text(name, font, if changed.is_some() { ink } else { colour }))
                    .truncate()
                    .show_tooltip_when_elided(false);
                let response = ui.add(label.sense(Sense::CLICK)).on_hover_ui(|ui| {
                    ui.label(help);
                    ui.label(text(path, theme::figures(11.0), theme::MUTED));
                    changed.map(|original| {
                        ui.label(text(format!("Click to put it back to {original}."), theme::regular(12.0), ink))
                    });
                });
                restore = response.clicked();
            });
            match (kind, &mut value) {
                (Kind::Number { range, whole, unit }, Value::Number(number)) => {
                    let decimals = if *whole {
                        0
                    } else {
                        (2.0 - libm::log10(range.end() - range.start()).round()).max(0.0) as usize
                    };
                    let step = libm::exp10(-(decimals as f64));
                    column(ui, ui.available_width() - 52.0, |ui| {
                        drop(slider(ui, path, number, range.clone(), step).on_hover_text(help))
                    });
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        ui.spacing_mut().button_padding = [2.0, 0.0].into();
                        ui.visuals_mut().override_text_color = Some(ink);
                        ui.visuals_mut().widgets.inactive.weak_bg_fill = theme::PANEL;
                        ui.visuals_mut().widgets.inactive.bg_stroke = Stroke::new(1.0, theme::PANEL);
                        let figure =
                            DragValue::new(number).range(range.clone()).speed(step).update_while_editing(false);
                        let figure = if *whole {
                            figure.fixed_decimals(0)
                        } else {
                            figure.min_decimals(decimals).max_decimals(decimals + 2)
                        };
                        ui.add(figure).on_hover_text(format!(
                            "{} to {} {unit}. Click to type a value.",
                            range.start(),
                            range.end()
                        ));
                    });
                    if *whole {
                        *number = number.round();
                    }
                }
                (Kind::Switch, Value::Switch(on)) => {
                    let response = ui.checkbox(on, "").on_hover_text(help);
                    response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, *on, path));
                }
                (Kind::Choice(options), Value::Name(chosen)) => {
                    ui.spacing_mut().button_padding.y = 2.0;
                    let choice = ComboBox::from_id_salt(path).width(ui.available_width()).selected_text(text(
                        &*chosen,
                        theme::regular(12.5),
                        ink,
                    ));
                    let response = choice.show_ui(ui, |ui| {
                        for (option, help) in options {
                            ui.selectable_value(chosen, (*option).into(), *option).on_hover_text(help);
                        }
                    });
                    response
                        .response
                        .widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, format!("Choose {path}")));
                    response.response.on_hover_text(
                        options.iter().find(|(option, _)| option == chosen).map_or(help, |(_, help)| help),
                    );
                }
                _ => {}
            }
        });

        let value = changed.filter(|_| restore).cloned().unwrap_or(value);
        if value != parameter.value {
            self.changes.push((path.clone(), value));
        }
    }
}
