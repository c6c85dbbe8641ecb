//! What the Lab's tabs have in common.

use std::ops::RangeInclusive;

use bevy_egui::egui::emath::Numeric;
use bevy_egui::egui::{Button, DragValue, Label, Painter, Rect, ScrollArea, Sense, Ui, UiBuilder, pos2, vec2};

use crate::app::experiment::LabRun;
use crate::app::panels::widgets::{bar, caption, column, primary_button, text};
use crate::app::theme;
use crate::files::InputError;
use crate::lab::{BotErrorSummary, MeanWithInterval};

const SETTINGS_WIDTH: f32 = 230.0;
const GAP: f32 = 20.0;
const ANSWER_HEIGHT: f32 = 300.0;
/// The height that [`start_or_stop`] needs.
pub const STARTER_HEIGHT: f32 = 92.0;

/// A tab's three areas: its settings on the left, and on the right its result above its list of battles.
pub fn areas(ui: &mut Ui) -> [Ui; 3] {
    let (whole, _) = ui.allocate_exact_size(vec2(super::WIDTH, super::HEIGHT), Sense::hover());
    let (settings, rest) = whole.split_left_right_at_x(whole.left() + SETTINGS_WIDTH);
    let (answer, battles) = rest.with_min_x(rest.left() + GAP).split_top_bottom_at_y(rest.top() + ANSWER_HEIGHT);
    [("settings", settings), ("answer", answer), ("battles", battles.with_min_y(battles.top() + 12.0))]
        .map(|(name, area)| ui.new_child(UiBuilder::new().id_salt(name).max_rect(area)))
}

pub fn count<N: Numeric>(ui: &mut Ui, name: &str, help: &str, value: &mut N, range: RangeInclusive<N>) {
    ui.horizontal(|ui| {
        column(ui, 120.0, |ui| caption(ui, name));
        ui.spacing_mut().button_padding.y = 2.0;
        ui.add(DragValue::new(value).range(range).speed(0.2)).on_hover_text(help);
    });
}

pub fn paragraph(ui: &mut Ui, words: impl Into<String>) {
    ui.add(Label::new(text(words, theme::regular(12.5), theme::MUTED)).wrap());
}

/// Shows a running experiment's progress and Stop button, or else a Start button, which any `objection` disables
/// and explains. Returns whether Start was clicked.
pub fn start_or_stop(ui: &mut Ui, experiment: Option<&mut LabRun>, objection: Option<&InputError>) -> bool {
    ui.add_space(6.0);
    if let Some(experiment) = experiment.filter(|experiment| experiment.is_running()) {
        if ui
            .add_sized([96.0, 27.0], Button::new("Stop"))
            .on_hover_text("Keep the battles so far, and fight no more")
            .clicked()
        {
            experiment.stop();
        }
        bar(ui, experiment.finished as f64 / experiment.jobs.len() as f64, theme::ACCENT);
        return false;
    }
    let start = ui
        .horizontal(|ui| ui.add_enabled(objection.is_none(), primary_button("Start")))
        .inner
        .on_hover_text("Fight these battles in the background")
        .clicked();
    problem(ui, objection);
    start
}

/// Says why an experiment cannot start, or did not.
pub fn problem(ui: &mut Ui, why: Option<&InputError>) {
    if let Some(why) = why {
        ui.add(Label::new(text(why.to_string(), theme::regular(12.5), theme::CHANGED)).wrap());
    }
}

/// Draws a mean as a dot and its interval as a band, on an axis that runs across `rect` from `least` to `most`.
pub fn paint_interval(painter: &Painter, rect: Rect, [least, most]: [f64; 2], estimate: &MeanWithInterval) {
    let x = |value: f64| rect.left() + rect.width() * ((value - least) / (most - least)).clamp(0.0, 1.0) as f32;
    if let Some((low, high)) = estimate.low.zip(estimate.high) {
        let band = Rect::from_x_y_ranges(x(low)..=x(high), rect.center().y - 4.0..=rect.center().y + 4.0);
        painter.rect_filled(band, 4.0, theme::ACCENT.gamma_multiply(0.4));
    }
    painter.circle_filled(pos2(x(estimate.mean), rect.center().y), 3.5, theme::ACCENT);
}

/// Shows the error that ended the run, if any, and the bots that had errors in its battles.
pub fn failures(ui: &mut Ui, experiment: &LabRun, failures: &[BotErrorSummary]) {
    if let Some(error) = &experiment.error {
        let message = Label::new(text(error.to_string(), theme::regular(12.0), theme::ALARM)).selectable(true).wrap();
        ScrollArea::vertical().id_salt("error").max_height(120.0).show(ui, |ui| ui.add(message));
    }
    for failure in failures {
        let words = format!("{}: {}", failure.summary(), failure.error.lines().next().unwrap_or_default());
        ui.add(Label::new(text(words, theme::regular(12.0), theme::ALARM)).truncate()).on_hover_text(&failure.error);
    }
}
