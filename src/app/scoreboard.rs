//! The scoreboard of the Watch view and of a clip: each side's energy, share of the points and rounds won.

use bevy_egui::egui::text::{LayoutJob, TextWrapping};
use bevy_egui::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Vec2, vec2};
use itertools::Itertools;

use crate::app::labels::paint_bar;
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::frame::{LineUp, ScoreTally};

/// A cell has a name and a bar. One that is `TALL` also has a line of figures, and is drawn larger.
const LOW: f32 = 38.0;
const TALL: f32 = 92.0;
const MARGIN: Vec2 = vec2(14.0, 6.0);
const GAP: f32 = 22.0;
const MOST_IN_A_ROW: usize = 5;
/// A narrower cell than this has no room for the rounds won.
const ROOMY: f32 = 190.0;

fn strip_rows(line_up: &LineUp) -> usize {
    line_up.sides.len().div_ceil(MOST_IN_A_ROW).min(2)
}

pub fn strip_height(line_up: &LineUp) -> f32 {
    strip_rows(line_up) as f32 * LOW + 2.0 * MARGIN.y
}

/// Lays the sides out from left to right, in one or two rows.
pub fn paint_strip(painter: &Painter, battle: &ShownBattle) {
    let rows = strip_rows(&battle.line_up);
    paint_grid(painter, battle, rows, battle.line_up.sides.len().div_ceil(rows).min(MOST_IN_A_ROW), LOW);
}

/// Lays the sides out from the top down.
pub fn paint_column(painter: &Painter, battle: &ShownBattle) {
    let (room, sides) = (painter.clip_rect().height() - 2.0 * MARGIN.y, battle.line_up.sides.len() as f32);
    let height = if room / sides >= TALL { TALL } else { (room / sides).clamp(LOW, 1.4 * LOW) };
    paint_grid(painter, battle, (room / height + 0.01) as usize, 1, height);
}

/// Two sides keep their places. More are ranked by the rounds that have finished, so they do not swap about in one.
/// If there are too many, the leaders are shown and the rest are counted.
fn paint_grid(painter: &Painter, battle: &ShownBattle, rows: usize, columns: usize, height: f32) {
    let (area, tallies) = (painter.clip_rect().shrink2(MARGIN), battle.standings());
    let settled = battle.line_up.by_side(battle.round.before.iter().map(|totals| totals.tally));
    let mut sides = (0..tallies.len()).collect_vec();
    if sides.len() > 2 {
        sides.sort_by(|&a, &b| settled[b].score().total_cmp(&settled[a].score()));
    }
    let size = vec2((area.width() + GAP) / columns as f32, height);
    for (place, &side) in sides.iter().enumerate().take(rows * columns) {
        let corner = area.min + size * vec2((place % columns) as f32, (place / columns) as f32);
        let cell = Rect::from_min_size(corner, size - vec2(GAP, 0.0));
        if place + 1 == rows * columns && sides.len() > place + 1 {
            let rest = format!("and {} more", sides.len() - place);
            painter.text(cell.left_center(), Align2::LEFT_CENTER, rest, theme::regular(13.0), theme::MUTED);
        } else {
            paint_side(painter, cell, battle, side, &tallies);
        }
    }
}

fn paint_side(painter: &Painter, cell: Rect, battle: &ShownBattle, side: usize, tallies: &[ScoreTally]) {
    let (info, tanks, tally) =
        (&battle.line_up.sides[side], battle.line_up.tanks_of(side).collect_vec(), tallies[side]);
    let living = tanks.iter().map(|&tank| &battle.frame.tanks[tank]).filter(|tank| tank.alive);
    let energy = living.map(|tank| tank.status.energy).reduce(|sum, energy| sum + energy);
    let colour = if energy.is_some() { theme::rgb(info.colour) } else { theme::MUTED };
    let is_tall = cell.height() > TALL - 1.0;
    let zoom = if is_tall { 1.3 } else { 1.0 };

    let won = if cell.width() > ROOMY && !is_tall { format!("{} won · ", tally.firsts()) } else { String::new() };
    let (score, font) = (format!("{won}{:.0} %", 100.0 * tally.share_of(tallies)), theme::monospace(12.0 * zoom));
    let score = painter.text(cell.right_top() + vec2(0.0, 2.0), Align2::RIGHT_TOP, score, font, theme::TEXT);
    let name = info.name.rsplit('/').next().unwrap_or_default();
    write(painter, cell.min, name, theme::bold(14.0 * zoom), colour, score.left() - cell.left() - 6.0);

    let figure = energy.map_or("out".into(), |energy| format!("{energy:3.0}"));
    let line = cell.right_top() + vec2(0.0, 26.0 * zoom);
    let figure = painter.text(line, Align2::RIGHT_CENTER, figure, theme::monospace(12.0), theme::MUTED);
    let width = (figure.left() - 4.0 - cell.left()) / tanks.len() as f32;
    for (index, &tank) in tanks.iter().enumerate() {
        let start = line - vec2(cell.width() - width * index as f32, 0.0);
        let bar = Align2::LEFT_CENTER.anchor_size(start, vec2((width - 2.0).max(1.0), 8.0 * zoom));
        let fraction = if battle.frame.tanks[tank].alive { battle.energy_fraction(tank) } else { 0.0 };
        paint_bar(painter, bar, fraction, colour, theme::BACKGROUND);
    }
    if is_tall {
        let figures =
            format!("{} won · hits {:.0} % · {:.0} points", tally.firsts(), 100.0 * tally.hit_rate(), tally.score());
        write(painter, cell.min + vec2(0.0, 45.0), &figures, theme::regular(12.0), theme::TEXT, cell.width());
        let summary = &battle.line_up.tanks[tanks[0]].summary;
        write(painter, cell.min + vec2(0.0, 61.0), summary, theme::regular(11.5), theme::MUTED, cell.width());
    }
}

/// Writes one line, cut short at `width`.
fn write(painter: &Painter, corner: Pos2, words: &str, font: FontId, colour: Color32, width: f32) {
    let mut line = LayoutJob::simple_singleline(words.into(), font, colour);
    line.wrap = TextWrapping::truncate_at_width(width);
    painter.galley(corner, painter.layout_job(line), colour);
}
