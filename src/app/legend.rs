//! What the overlays' colours mean, in a strip under the arena.

use bevy_egui::egui::{Align2, Mesh, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, pos2, vec2};

use crate::app::overlays::{LegendEntry, OverlaySwitches};
use crate::app::shown::ShownBattle;
use crate::app::theme;

pub const HEIGHT: f32 = 22.0;

pub fn paint(painter: &Painter, battle: &ShownBattle, overlays: &OverlaySwitches) {
    let area = painter.clip_rect();
    painter.rect_filled(area, 0.0, theme::BACKGROUND);
    let mut keys = Vec::new();
    for key in overlays.shown(battle.physics.rules).flat_map(|overlay| (overlay.legend)(battle)) {
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
    keys.sort_by_key(|key| *key != LegendEntry::Heat);

    let mut cursor = area.left_center() + vec2(14.0, -2.0);
    for key in keys {
        let swatch = Rect::from_center_size(cursor + vec2(8.0, 0.0), vec2(16.0, 8.0));
        let (end, name) = match key {
            LegendEntry::Heat => {
                (heat_scale(painter, pos2(word(painter, cursor, "safe") + 6.0, cursor.y)), "dangerous")
            }
            LegendEntry::Patch(colour, name) => {
                painter.rect_filled(swatch, 1.0, colour);
                (swatch.right(), name)
            }
            LegendEntry::Line(colour, name) => {
                painter.hline(swatch.x_range(), cursor.y, Stroke::new(1.2, colour));
                (swatch.right(), name)
            }
            LegendEntry::Dots(colour, name) => {
                painter.extend(Shape::dotted_line(
                    &[swatch.left_center() + vec2(2.0, 0.0), swatch.right_center()],
                    colour,
                    6.0,
                    1.6,
                ));
                (swatch.right(), name)
            }
            LegendEntry::Ring(colour, name) => {
                painter.circle_stroke(swatch.center(), 5.0, Stroke::new(1.0, colour));
                (swatch.right(), name)
            }
            LegendEntry::Frame(colour, name) => {
                painter.rect_stroke(
                    Rect::from_center_size(swatch.center(), vec2(10.0, 10.0)),
                    0.0,
                    Stroke::new(1.0, colour),
                    StrokeKind::Inside,
                );
                (swatch.right(), name)
            }
        };
        cursor.x = word(painter, pos2(end + 6.0, cursor.y), name) + 12.0;
    }
}

/// Draws a word, and returns the x of its right edge.
fn word(painter: &Painter, at: Pos2, word: &str) -> f32 {
    painter.text(at, Align2::LEFT_CENTER, word, theme::regular(11.0), theme::MUTED).right()
}

/// Draws the colour scale from safe to dangerous, and returns the x of its right edge.
fn heat_scale(painter: &Painter, at: Pos2) -> f32 {
    const STEPS: u32 = 16;
    const WIDTH: f32 = 70.0;
    let mut mesh = Mesh::default();
    for step in 0..=STEPS {
        let along = step as f32 / STEPS as f32;
        let colour = theme::heat(along);
        [-4.0, 4.0].into_iter().for_each(|y| mesh.colored_vertex(at + vec2(along * WIDTH, y), colour));
    }
    (0..2 * STEPS).for_each(|corner| mesh.add_triangle(corner, corner + 1, corner + 2));
    painter.add(mesh);
    at.x + WIDTH
}
