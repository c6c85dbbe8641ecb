use bevy_egui::egui::{Align2, Color32};

use super::{LegendEntry, Overlay, OverlayLabel, keys_if};
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, ShapeBatch};
use crate::app::theme;
use crate::bot::debug_info::{PaintedShape, ShapeGeometry};

pub const OVERLAY: Overlay = Overlay {
    name: "Paint",
    help: "Whatever the chosen bot draws for itself. A surfer draws its wall stick, and the distance that it wants to keep.",
    family: None,
    draw,
    labels,
    legend: |battle| {
        keys_if(!battle.debug_info().paint.is_empty(), [LegendEntry::Words("other shapes are the bot's own")])
    },
    ..Overlay::PLAIN
};

/// A painted shape's colour and opacity.
fn colour(battle: &ShownBattle, paint: &PaintedShape) -> (Color32, f64) {
    match paint.colour {
        Some([red, green, blue, opacity]) => (theme::visible([red, green, blue]), f64::from(opacity) / 255.0),
        None => (theme::rgb(battle.side_colour(battle.chosen)), 0.8),
    }
}

fn draw(battle: &ShownBattle, sketch: &mut ShapeBatch) {
    let pen = sketch.on(ArenaLayer::Marks);
    for paint in &battle.debug_info().paint {
        let (colour, strength) = colour(battle, paint);
        let ink = FadedColour::new(colour, strength);
        match paint.figure {
            ShapeGeometry::Line(ref points) if paint.filled => pen.polygon(points, ink),
            ShapeGeometry::Line(ref points) => points.windows(2).for_each(|ends| pen.line(ends[0], ends[1], 1.2, ink)),
            ShapeGeometry::Circle { centre, radius } if paint.filled => {
                pen.dot(centre, f64::from(radius) / pen.points(1.0), ink)
            }
            ShapeGeometry::Circle { centre, radius } => pen.circle(centre, radius.into(), 1.2, ink),
            ShapeGeometry::Text { .. } => {}
        }
    }
}

fn labels(battle: &ShownBattle) -> Vec<OverlayLabel> {
    let labels = battle.debug_info().paint.iter().filter_map(|paint| match &paint.figure {
        ShapeGeometry::Text { at, text } => Some(OverlayLabel {
            at: *at,
            anchor: Align2::LEFT_BOTTOM,
            text: text.clone(),
            colour: colour(battle, paint).0,
        }),
        _ => None,
    });
    labels.collect()
}
