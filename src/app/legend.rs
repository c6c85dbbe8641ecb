//! The strip under the arena that explains every mark in it. When a round ends, it says who won instead.

use bevy_egui::egui::{Align2, Color32, Galley, Mesh, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};
use itertools::Itertools;

use crate::app::overlays::OverlaySwitches;
use crate::app::shown::ShownBattle;
use crate::app::{arena, theme};
use crate::frame::RoundWinner;

const ROW_HEIGHT: f32 = 16.0;
const MARGIN: Vec2 = vec2(14.0, 5.0);
const SWATCH: Vec2 = vec2(16.0, 8.0);
const HEAT_WIDTH: f32 = 56.0;
/// The space between a mark and its words, and between one entry and the next.
const NEAR: f32 = 5.0;
const APART: f32 = 13.0;

/// A mark in the legend, with its colour and its meaning. Marks that show together must differ in more than colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LegendEntry {
    /// The scale from dark to bright, and what its two ends mean.
    Heat(&'static str, &'static str),
    Patch(Color32, &'static str),
    Line(Color32, &'static str),
    Dashes(Color32, &'static str),
    Arc(Color32, &'static str),
    DashedArc(Color32, &'static str),
    Rails(Color32, &'static str),
    Dots(Color32, &'static str),
    SmallDots(Color32, &'static str),
    Frame(Color32, &'static str),
    Ring(Color32, &'static str),
    Bars(Color32, &'static str),
    Cross(Color32, &'static str),
    Diamond(Color32, &'static str),
    Sparks(Color32, &'static str),
    Comet(Color32, &'static str),
    Words(&'static str),
}

/// The height of a strip with so many rows.
pub fn height(rows: usize) -> f32 {
    rows as f32 * ROW_HEIGHT + 2.0 * MARGIN.y
}

/// The entries for all that the arena and its overlays show.
pub fn entries(battle: &ShownBattle, overlays: &OverlaySwitches) -> Vec<LegendEntry> {
    let of_overlays = overlays.shown(battle.physics.rules).flat_map(|overlay| (overlay.legend)(battle));
    let mut entries = Vec::new();
    for entry in of_overlays.chain(arena::legend(battle, overlays)) {
        if !entries.contains(&entry) {
            entries.push(entry);
        }
    }
    entries.sort_by_key(|entry| !matches!(entry, LegendEntry::Heat(..)));
    entries
}

/// Fills the painter's area row by row, and returns how many rows the entries need.
pub fn paint(painter: &Painter, entries: &[LegendEntry]) -> usize {
    let area = painter.clip_rect().shrink2(MARGIN);
    let lay_out = |words: &str| painter.layout_no_wrap(words.into(), theme::regular(11.0), theme::MUTED);
    let (mut rows, mut x) = (1, area.left());
    for entry in entries {
        let (before, mark, after) = entry.parts();
        let (before, after) = (before.map(lay_out), lay_out(after));
        let lead = before.as_ref().map_or(0.0, |words| words.size().x + NEAR);
        let width = lead + mark + NEAR + after.size().x;
        if x + width > area.right() && x > area.left() {
            (rows, x) = (rows + 1, area.left());
        }
        let start = Pos2::new(x, area.top() + (rows as f32 - 0.5) * ROW_HEIGHT);
        let write = |at: Pos2, words: std::sync::Arc<Galley>| {
            painter.galley(at - vec2(0.0, words.size().y / 2.0), words, theme::MUTED)
        };
        before.into_iter().for_each(|words| write(start, words));
        entry.paint_mark(painter, Align2::LEFT_CENTER.anchor_size(start + vec2(lead, 0.0), vec2(mark, SWATCH.y)));
        write(start + vec2(lead + mark + NEAR, 0.0), after);
        x += width + APART;
    }
    rows
}

/// Who has won the round, once it is over, and their colour.
pub fn round_result(battle: &ShownBattle) -> Option<(String, Color32)> {
    let round = battle.frame.moment.round;
    Some(match battle.frame.verdict? {
        RoundWinner::WonBy { side } => {
            let winner = &battle.line_up.sides[side];
            (format!("{} wins round {round}", winner.name), theme::rgb(winner.colour))
        }
        RoundWinner::Draw => (format!("Round {round} is a draw"), theme::TEXT),
    })
}

/// Shows one bold line in the legend's place.
pub fn paint_headline(painter: &Painter, (words, colour): (String, Color32)) {
    painter.text(painter.clip_rect().center(), Align2::CENTER_CENTER, words, theme::bold(17.0), colour);
}

impl LegendEntry {
    /// The words before the mark, the mark's width, and the words after it.
    fn parts(&self) -> (Option<&'static str>, f32, &'static str) {
        use LegendEntry::*;
        match *self {
            Heat(dark, bright) => (Some(dark), HEAT_WIDTH, bright),
            Words(words) => (None, 0.0, words),
            Frame(_, name) | Ring(_, name) | Cross(_, name) | Diamond(_, name) | Sparks(_, name) => (None, 10.0, name),
            Patch(_, name)
            | Line(_, name)
            | Dashes(_, name)
            | Arc(_, name)
            | DashedArc(_, name)
            | Rails(_, name)
            | Dots(_, name)
            | SmallDots(_, name)
            | Bars(_, name)
            | Comet(_, name) => (None, SWATCH.x, name),
        }
    }

    fn paint_mark(&self, painter: &Painter, place: Rect) {
        let (centre, across) = (place.center(), [place.left_center(), place.right_center()]);
        let line = |ends, colour| Shape::line_segment(ends, Stroke::new(1.3, colour));
        let dots =
            |colour, radius| [-6.0, 0.0, 6.0].map(|x| Shape::circle_filled(centre + vec2(x, 0.0), radius, colour));
        let arc = [-8.0, -6.0, -3.0, 0.0, 3.0, 6.0, 8.0].map(|x| centre + vec2(x, x * x / 9.0 - 3.0));
        let corners = |arms: [Vec2; 4]| arms.map(|arm| centre + arm * 4.5);
        painter.extend(match *self {
            Self::Heat(..) => vec![heat_scale(place)],
            Self::Patch(colour, _) => vec![Shape::rect_filled(place, 1.0, colour)],
            Self::Line(colour, _) => vec![line(across, colour)],
            Self::Dashes(colour, _) => Shape::dashed_line(&across, Stroke::new(1.3, colour), 4.0, 2.0),
            Self::Arc(colour, _) => vec![Shape::line(arc.into(), Stroke::new(1.3, colour))],
            Self::DashedArc(colour, _) => Shape::dashed_line(&arc, Stroke::new(1.3, colour), 3.0, 2.5),
            Self::Rails(colour, _) => [-3.5, 3.5].map(|y| line(across.map(|end| end + vec2(0.0, y)), colour)).into(),
            Self::Dots(colour, _) => dots(colour, 2.2).into(),
            Self::SmallDots(colour, _) => dots(colour, 1.1).into(),
            Self::Frame(colour, _) => {
                let square = Rect::from_center_size(centre, Vec2::splat(10.0));
                vec![Shape::rect_stroke(square, 0.0, Stroke::new(1.0, colour), StrokeKind::Inside)]
            }
            Self::Ring(colour, _) => vec![Shape::circle_stroke(centre, 4.5, Stroke::new(1.3, colour))],
            Self::Bars(colour, _) => {
                let bar = |(x, height)| Align2::CENTER_BOTTOM.anchor_size(centre + vec2(x, 5.0), vec2(4.0, height));
                [(-5.5, 5.0), (0.0, 10.0), (5.5, 3.0)].map(|it| Shape::rect_filled(bar(it), 0.0, colour)).into()
            }
            Self::Cross(colour, _) => {
                let [a, b, c, d] = corners([vec2(-1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(1.0, -1.0)]);
                vec![line([a, b], colour), line([c, d], colour)]
            }
            Self::Diamond(colour, _) => {
                vec![Shape::closed_line(
                    corners([Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT]).into(),
                    Stroke::new(1.3, colour),
                )]
            }
            Self::Sparks(colour, _) => {
                let rays = (0..8).map(|ray| Vec2::angled(ray as f32 * std::f32::consts::FRAC_PI_4));
                rays.map(|ray| line([centre + ray * 2.5, centre + ray * 5.5], colour)).collect()
            }
            Self::Comet(colour, _) => {
                vec![line(across, colour), Shape::circle_filled(across[1] - vec2(2.5, 0.0), 2.5, Color32::WHITE)]
            }
            Self::Words(_) => Vec::new(),
        });
    }
}

fn heat_scale(place: Rect) -> Shape {
    const STEPS: u32 = 16;
    let mut mesh = Mesh::default();
    for (step, y) in (0..=STEPS).cartesian_product([0.0, 1.0]) {
        let along = step as f32 / STEPS as f32;
        mesh.colored_vertex(place.lerp_inside(vec2(along, y)), theme::heat(along));
    }
    (0..2 * STEPS).for_each(|corner| mesh.add_triangle(corner, corner + 1, corner + 2));
    mesh.into()
}
