//! A robot's fields as a tree. A number or a point can be pinned, and a number that is not final can be tuned.

use std::collections::BTreeSet;

use bevy::prelude::MessageWriter;
use bevy_egui::egui::{Align2, Button, Rect, Response, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType, vec2};

use crate::app::panels::widgets::text;
use crate::app::session::BattleCommand;
use crate::app::theme;
use crate::bot::ParameterValue;
use crate::bot::memory::{FieldRow, MemoryRequest};

const HEIGHT: f32 = 19.0;
const INDENT: f32 = 10.0;
/// The width of each of the two buttons at a row's end.
const BUTTON: f32 = 30.0;

pub fn show(ui: &mut Ui, rows: &[FieldRow], request: &mut MemoryRequest, commands: &mut MessageWriter<BattleCommand>) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for row in rows {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
        if !ui.is_rect_visible(rect) {
            continue;
        }
        let (line, buttons) = rect.split_left_right_at_x(rect.right() - 2.0 * BUTTON);
        let (pin, tune) = buttons.split_left_right_at_fraction(0.5);
        if name_and_value(ui, line, row, request.open.contains(&row.path)).clicked() && row.has_children {
            toggle(&mut request.open, &row.path);
        }
        let is_pinned = request.pins.contains(&row.path);
        if is_pinned || ((row.number.is_some() || row.has_points) && request.pins.len() < MemoryRequest::MAX_PINS) {
            let help = if row.has_points { "Draw it in the arena" } else { "Plot it on the timeline, from now on" };
            if button(ui, pin, "pin", row, is_pinned).on_hover_text(help).clicked() {
                toggle(&mut request.pins, &row.path);
            }
        }
        if let Some(number) = row.number.filter(|number| row.is_variable && number.is_finite()) {
            let help = "Give it a slider, and write the slider's value into it in every round";
            if button(ui, tune, "tune", row, false).on_hover_text(help).clicked() {
                commands.write(BattleCommand::Tune(row.path.clone(), ParameterValue::Number(number)));
            }
        }
    }
}

fn toggle(paths: &mut BTreeSet<String>, path: &str) {
    if !paths.remove(path) {
        paths.insert(path.into());
    }
}

fn name_and_value(ui: &mut Ui, rect: Rect, row: &FieldRow, is_open: bool) -> Response {
    let response = ui.interact(rect, ui.id().with(&row.path), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{}: {}", row.path, row.text)));
    let (painter, start) = (ui.painter_at(rect), rect.left_center() + vec2(INDENT * row.depth as f32 + 5.0, 0.0));
    if response.hovered() {
        painter.rect_filled(rect, 3.0, theme::CARD);
    }
    if row.has_children {
        let corners = [vec2(-2.0, -4.0), vec2(3.0, 0.0), vec2(-2.0, 4.0)];
        let corners = corners.map(|corner| start + if is_open { -corner.rot90() } else { corner });
        painter.add(Shape::convex_polygon(corners.into(), theme::MUTED, Stroke::NONE));
    }
    let name = painter.text(start + vec2(8.0, 0.0), Align2::LEFT_CENTER, &row.name, theme::regular(12.0), theme::TEXT);
    // The tooltip has every digit.
    let rounded = row.number.filter(|number| number.fract() != 0.0 && number.abs() >= 0.01);
    let value = rounded.map_or(row.text.clone(), |number| format!("{number:.3}"));
    painter.text(
        name.right_center() + vec2(7.0, 0.0),
        Align2::LEFT_CENTER,
        value,
        theme::monospace(11.0),
        theme::MUTED,
    );
    response.on_hover_text(format!("{}\n{}", row.path, row.text))
}

fn button(ui: &mut Ui, rect: Rect, word: &str, row: &FieldRow, is_on: bool) -> Response {
    let words = if is_on {
        text(word, theme::bold(11.0), theme::CHANGED).underline()
    } else {
        text(word, theme::regular(11.0), theme::ACCENT)
    };
    let response = ui.place(rect, Button::new(words).frame(false));
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_on, format!("{word} {}", row.path)));
    response
}
