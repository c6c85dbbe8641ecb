//! The charts of the inspector's tabs.

use bevy_egui::egui::{Align2, Color32, Painter, Rect, Response, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::widgets::percent;
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::bot::debug_info::GuessFactorRange;

/// The hit rate that the best surfers stay under.
const BENCHMARK_RATE: f32 = 0.1;

/// A longer battle's chart shows its latest rounds.
const MOST_ROUNDS: usize = 500;

/// A chart with GuessFactors from -1 to +1 along the bottom.
pub struct GuessFactorChart {
    painter: Painter,
    plot: Rect,
    pub response: Response,
    /// The rectangles of the marks' labels so far, so that the next label can avoid them.
    names: Vec<Rect>,
}

impl GuessFactorChart {
    pub const HEIGHT: f32 = 124.0;

    pub fn new(ui: &mut Ui, height: f32) -> Self {
        let (painter, response) = chart_background(ui, height);
        let plot = Rect::from_min_max(response.rect.min + vec2(10.0, 19.0), response.rect.max - vec2(10.0, 19.0));
        let chart = Self { painter, plot, response, names: Vec::new() };
        for (guess_factor, name) in [(-1.0, "-1"), (-0.5, "-0.5"), (0.0, "0"), (0.5, "0.5"), (1.0, "+1")] {
            chart.painter.text(
                pos2(chart.x(guess_factor), plot.bottom() + 3.0),
                Align2::CENTER_TOP,
                name,
                theme::monospace(10.5),
                theme::MUTED,
            );
        }
        chart
    }

    fn x(&self, guess_factor: f64) -> f32 {
        self.plot.center().x + self.plot.width() / 2.0 * guess_factor.clamp(-1.0, 1.0) as f32
    }

    pub fn shade(&self, span: GuessFactorRange) {
        let rect =
            Rect::from_x_y_ranges(self.x(span.low)..=self.x(span.high), self.response.rect.top()..=self.plot.bottom());
        self.painter.rect_filled(rect, 0.0, theme::CARD);
    }

    pub fn underline(&self, span: GuessFactorRange, colour: Color32) {
        self.painter.hline(self.x(span.low)..=self.x(span.high), self.plot.bottom() - 1.5, Stroke::new(5.0, colour));
    }

    /// Draws a histogram. `colour` is given each bar's height, from 0 to 1.
    pub fn bars(&self, bins: &[f32], colour: impl Fn(f32) -> Color32) {
        bars(&self.painter, self.plot, bins, colour);
    }

    pub fn mark(&mut self, guess_factor: f64, name: &str, colour: Color32) {
        let x = self.x(guess_factor);
        let line = [pos2(x, self.plot.top() - 2.0), pos2(x, self.plot.bottom())];
        self.painter.extend(Shape::dashed_line(&line, Stroke::new(1.3, colour), 4.0, 3.0));

        let galley = self.painter.layout_no_wrap(name.into(), theme::regular(11.0), colour);
        let (size, inside) = (galley.size(), self.response.rect.shrink(3.0));
        let at = |left: f32| {
            Rect::from_min_size(pos2(left.clamp(inside.left(), inside.right() - size.x), inside.top()), size)
        };
        let mut rect = at(x - size.x / 2.0);
        if let Some(other) = self.names.iter().find(|other| other.expand(3.0).intersects(rect)) {
            let [before, after] = [at(other.left() - size.x - 5.0), at(other.right() + 5.0)];
            rect = if (x < other.center().x || after.intersects(*other)) && !before.intersects(*other) {
                before
            } else {
                after
            };
        }
        self.painter.galley(rect.min, galley, colour);
        self.names.push(rect);
    }

    /// Says why there is nothing to show.
    pub fn show_message(&self, reason: &str) {
        let galley = self.painter.layout(reason.into(), theme::regular(12.0), theme::MUTED, self.plot.width() - 20.0);
        self.painter.galley(self.plot.center() - galley.size() / 2.0, galley, theme::MUTED);
    }
}

/// Draws bins from GuessFactor -1 at the left edge of `plot` to +1 at its right, scaled to the highest bin.
fn bars(painter: &Painter, plot: Rect, bins: &[f32], colour: impl Fn(f32) -> Color32) {
    let highest = bins.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let pitch = plot.width() / (bins.len() as f32 - 1.0).max(1.0);
    let gap = if pitch > 3.5 { 0.5 } else { 0.0 };
    for (bin, value) in bins.iter().enumerate() {
        let (x, height) = (plot.left() + pitch * bin as f32, (value / highest).max(0.0));
        let top = plot.bottom() - (plot.height() * height).max(1.5);
        let bar = Rect::from_x_y_ranges(x - pitch / 2.0 + gap..=x + pitch / 2.0 - gap, top..=plot.bottom());
        painter.rect_filled(bar.intersect(plot.expand2(vec2(4.0, 0.0))), 2.0 * gap, colour(height));
    }
}

/// Plots the hit rate in each finished round, over the sides for which `counts` returns true.
pub fn hit_rates(ui: &mut Ui, battle: &ShownBattle, counts: impl Fn(usize) -> bool, colour: Color32) {
    let (painter, response) = chart_background(ui, ui.available_height());
    let plot = response.rect.shrink(9.0);
    let finished = (battle.frame.moment.round as usize - usize::from(battle.frame.verdict.is_none()))
        .min(battle.round_summaries.len());
    let first = finished.saturating_sub(MOST_ROUNDS);
    let rounds = &battle.round_summaries[first..finished];
    let rate = |shooting: &[(u32, u32)]| {
        let counted = shooting.iter().enumerate().filter(|&(side, _)| counts(side));
        let (shots, hits) = counted.fold((0, 0), |sum, (_, (shots, hits))| (sum.0 + shots, sum.1 + hits));
        hits as f32 / shots.max(1) as f32
    };
    let rates: Vec<_> = rounds.iter().map(|round| rate(&round.shooting)).collect();
    let top = rates.iter().copied().fold(2.5 * BENCHMARK_RATE, f32::max);
    let span = rates.len().max(battle.timeline.header.rounds.clamp(2, 35) as usize) - 1;
    let place = |round: usize, rate: f32| plot.lerp_inside(vec2(round as f32 / span as f32, 1.0 - rate / top));

    let benchmark = [place(0, BENCHMARK_RATE), place(span, BENCHMARK_RATE)];
    painter.extend(Shape::dashed_line(&benchmark, Stroke::new(1.0, theme::TREAD), 3.0, 3.0));
    painter.text(
        benchmark[1] - vec2(0.0, 2.0),
        Align2::RIGHT_BOTTOM,
        percent(BENCHMARK_RATE.into(), 0),
        theme::regular(10.5),
        theme::MUTED,
    );
    let curve: Vec<_> = rates.iter().enumerate().map(|(round, &rate)| place(round, rate)).collect();
    if let Some(&end) = curve.last() {
        painter.circle_filled(end, 2.5, colour);
    } else {
        painter.text(plot.left_top(), Align2::LEFT_TOP, "after the first round", theme::regular(11.0), theme::MUTED);
    }
    painter.add(Shape::line(curve, Stroke::new(1.6, colour)));

    let hovered =
        response.hover_pos().map(|pointer| ((pointer.x - plot.left()) / plot.width() * span as f32).round() as usize);
    if let Some((round, rate)) = hovered.and_then(|index| Some((first + index + 1, rates.get(index)?))) {
        response.on_hover_text_at_pointer(format!("Round {round}: {}", percent((*rate).into(), 1)));
    }
}

fn chart_background(ui: &mut Ui, height: f32) -> (Painter, Response) {
    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), height), Sense::hover());
    painter.rect_filled(response.rect, 6.0, theme::BACKGROUND);
    (painter, response)
}
