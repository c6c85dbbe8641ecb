//! Small pieces that several panels share.

use std::ops::RangeInclusive;

use bevy_egui::egui::containers::menu::{MenuButton, MenuConfig};
use bevy_egui::egui::{
    self, Button, Color32, ComboBox, FontId, Label, Rect, Response, RichText, Sense, Stroke, Ui, WidgetInfo, vec2,
};

use crate::app::labels::paint_bar;
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::bot::TankId;
use crate::rules::jrobots::{JrobotsMode, JrobotsSettings};

pub fn text(text: impl Into<String>, font: FontId, colour: Color32) -> RichText {
    RichText::new(text).font(font).color(colour)
}

/// A section's title.
pub fn heading(ui: &mut Ui, title: &str) {
    ui.add(Label::new(text(title, theme::bold(10.5), theme::MUTED).extra_letter_spacing(0.4)).truncate());
}

/// One line of muted text, cut short if it does not fit.
pub fn caption(ui: &mut Ui, caption: impl Into<String>) -> Response {
    ui.add(Label::new(text(caption, theme::regular(12.0), theme::MUTED)).truncate())
}

/// Small text that wraps.
pub fn paragraph(ui: &mut Ui, words: impl Into<String>, colour: Color32) {
    ui.add(Label::new(text(words, theme::regular(12.0), colour)).wrap());
}

/// A list of the living tanks, as wide as there is room for. Returns whether the user picked another.
pub fn tank_choice(ui: &mut Ui, purpose: &str, battle: &ShownBattle, tank: &mut TankId) -> bool {
    let name =
        |tank: TankId| text(&battle.line_up.tanks[tank].name, theme::bold(12.5), theme::rgb(battle.side_colour(tank)));
    let before = *tank;
    let list = ComboBox::from_id_salt(purpose).width(ui.available_width()).truncate().selected_text(name(before));
    let list =
        list.show_ui(ui, |ui| battle.poses().for_each(|(other, _)| _ = ui.selectable_value(tank, other, name(other))));
    list.response.widget_info(|| WidgetInfo::labeled(egui::WidgetType::ComboBox, true, purpose));
    list.response.on_hover_text(purpose);
    *tank != before
}

/// A row with `right` against its right edge, and `left` in what remains.
pub fn row<L, R>(ui: &mut Ui, height: f32, left: impl FnOnce(&mut Ui) -> L, right: impl FnOnce(&mut Ui) -> R) {
    egui::Sides::new().height(height).shrink_left().truncate().show(ui, left, right);
}

/// A name on the left and its figure on the right.
pub fn statistic(ui: &mut Ui, name: &str, figure: String) {
    row(ui, 15.0, |ui| caption(ui, name), |ui| ui.label(text(figure, theme::monospace(12.0), theme::TEXT)));
}

pub fn primary_button(label: &str) -> Button<'static> {
    Button::new(text(label, theme::bold(13.0), theme::BACKGROUND))
        .fill(theme::ACCENT)
        .stroke(Stroke::NONE)
        .min_size(vec2(96.0, 27.0))
}

pub fn quiet_button(label: &str) -> Button<'static> {
    Button::new(text(label, theme::regular(13.0), theme::MUTED)).frame_when_inactive(false).stroke(Stroke::NONE)
}

/// A menu that stays open while its contents are clicked.
pub fn sticky_menu(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) -> Response {
    let config =
        MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).style(|_: &mut egui::Style| {});
    MenuButton::from_button(quiet_button(label)).config(config).ui(ui, contents).0
}

/// A rounded switch that lights up when it is on.
pub fn pill(ui: &mut Ui, label: &str, on: bool) -> Response {
    let (colour, fill, border) = if on {
        (theme::ACCENT, theme::PANEL.lerp_to_gamma(theme::ACCENT, 0.16), theme::ACCENT)
    } else {
        (theme::MUTED, theme::PANEL, theme::LINE)
    };
    let button =
        Button::new(text(label, theme::regular(12.5), colour)).selected(on).fill(fill).stroke(Stroke::new(1.0, border));
    ui.add(button.corner_radius(12).min_size(vec2(0.0, 24.0)))
}

/// A tab's name, underlined if it is the one shown.
pub fn tab(ui: &mut Ui, name: &str, shown: bool) -> Response {
    let colour = if shown { theme::TEXT } else { theme::MUTED };
    let response = ui.add(Button::new(text(name, theme::bold(12.5), colour)).frame(false).min_size(vec2(0.0, 26.0)));
    response.widget_info(|| WidgetInfo::labeled(egui::WidgetType::Button, true, format!("{name} tab")));
    if shown {
        ui.painter().hline(response.rect.x_range(), response.rect.bottom(), Stroke::new(2.0, theme::ACCENT));
    }
    response
}

pub fn dot(ui: &mut Ui, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(11.0, 11.0), Sense::hover());
    ui.painter().circle_filled(rect.center(), 5.0, colour);
}

/// A bar as wide as there is room for.
pub fn bar(ui: &mut Ui, fraction: f64, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 7.0), Sense::hover());
    paint_bar(ui.painter(), rect, fraction, colour, theme::BACKGROUND);
}

/// A thin slider as wide as there is room for. The value moves in multiples of `step`.
pub fn slider(ui: &mut Ui, label: &str, value: &mut f64, range: RangeInclusive<f64>, step: f64) -> Response {
    const KNOB: f32 = 6.0;
    let (rect, mut response) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::CLICK | Sense::DRAG);
    let track = Rect::from_center_size(rect.center(), vec2(rect.width() - 2.0 * KNOB, 4.0));
    let (least, most) = range.into_inner();
    if let Some(pointer) = response.interact_pointer_pos() {
        let wanted = least + (most - least) * f64::from((pointer.x - track.left()) / track.width());
        // Divide by a whole number, since multiplying by a fraction can give 0.30000000000000004.
        let stepped =
            if step < 1.0 { (wanted / step).round() / step.recip().round() } else { (wanted / step).round() * step };
        if std::mem::replace(value, stepped.clamp(least, most)) != *value {
            response.mark_changed();
        }
    }
    response.widget_info(|| WidgetInfo::slider(true, *value, label));

    let fraction = (*value - least) / (most - least);
    paint_bar(ui.painter(), track, fraction, theme::ACCENT, theme::LINE);
    let knob = if response.hovered() || response.dragged() { KNOB + 1.0 } else { KNOB };
    ui.painter().circle_filled(track.lerp_inside(vec2(fraction as f32, 0.5)), knob, theme::TEXT);
    response
}

/// A modal with the frame and the backdrop that the dialogs share.
pub fn dialog(name: &str) -> egui::Modal {
    let frame =
        egui::Frame::new().fill(theme::PANEL).stroke(Stroke::new(1.0, theme::LINE)).corner_radius(12).inner_margin(20);
    egui::Modal::new(egui::Id::new(name)).frame(frame).backdrop_color(Color32::from_black_alpha(190))
}

pub fn percent(fraction: f64, decimals: usize) -> String {
    format!("{:.decimals$} %", 100.0 * fraction)
}

/// Formats a number to two places, with its sign. A number that rounds to zero is "+0.00", never "-0.00".
pub fn signed(number: f64) -> String {
    format!("{:+.2}", (100.0 * number).round() / 100.0 + 0.0)
}

/// A stretch of a row that is `width` wide, whatever is in it.
pub fn column<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) {
    let (rect, _) = ui.allocate_exact_size(vec2(width, 18.0), Sense::hover());
    contents(
        &mut ui
            .new_child(egui::UiBuilder::new().max_rect(rect).layout(egui::Layout::left_to_right(egui::Align::Center))),
    );
}

/// The room for the turn's number at the start of a [`turn_line`].
pub const TURN_WIDTH: f32 = 36.0;
pub const TURN_LINE_HEIGHT: f32 = 18.0;

/// A clickable line of a log, with its turn's number in front.
pub fn turn_line(ui: &mut Ui, turn: u32, line: &str, colour: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), TURN_LINE_HEIGHT), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(egui::WidgetType::Button, true, format!("{turn}: {line}")));
    let painter = ui.painter_at(rect);
    if response.hovered() {
        painter.rect_filled(rect, 3.0, theme::LINE);
    }
    painter.text(
        rect.left_center() + vec2(29.0, 0.0),
        egui::Align2::RIGHT_CENTER,
        turn,
        theme::monospace(11.5),
        theme::MUTED,
    );
    let written = painter.text(
        rect.left_center() + vec2(TURN_WIDTH, 0.0),
        egui::Align2::LEFT_CENTER,
        line,
        theme::regular(12.0),
        colour,
    );
    let response = response.on_hover_cursor(egui::CursorIcon::PointingHand);
    let whole = if written.right() > rect.right() { format!("{line}\n") } else { String::new() };
    response.on_hover_text(format!("{whole}Click to go there"))
}

pub fn mode_pills(ui: &mut Ui, jrobots: &mut JrobotsSettings) {
    ui.horizontal(|ui| {
        for mode in JrobotsMode::ALL {
            let help = format!("{} sides of {}", mode.sides(), mode.robots_a_side());
            if pill(ui, &mode.to_string(), jrobots.mode == mode).on_hover_text(help).clicked() {
                *jrobots = JrobotsSettings { mode, start_distance: None, ..*jrobots };
            }
        }
    });
}
