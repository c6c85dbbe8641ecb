use super::danger::{DangerArc, bands};
use super::{LegendEntry, Overlay, keys_if};
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, ShapeBatch};
use crate::app::theme;
use crate::view::View;

/// The thickness of the line along each side of a shadow, in egui's points.
const RAIL: f64 = 2.0;

pub const OVERLAY: Overlay = Overlay {
    name: "Shadows",
    help: "Bullet shadows: the parts of a wave that the chosen bot's own bullets sweep clean. Fainter edges are only half safe.",
    views: &[View::Surfing],
    draw,
    legend: |battle| keys_if(battle.debug_info().waves.is_some(), [LegendEntry::Rails(theme::SAFE, "bullet shadow")]),
    ..Overlay::PLAIN
};

fn draw(battle: &ShownBattle, sketch: &mut ShapeBatch) {
    let pen = sketch.on(ArenaLayer::Marks);
    for DangerArc { wave, radius, width, strength } in bands(battle) {
        for shadow in &wave.shadows {
            let edges = [shadow.span.low, shadow.span.high].map(|edge| wave.fan.heading(edge));
            // A shadow is a dark gap between two lines: a bright patch could pass for danger to a colour-blind eye.
            let safety = shadow.safety.sqrt();
            pen.arc(wave.fan.origin, radius, edges, width, FadedColour::new(theme::BACKGROUND, safety));
            for rail in [-width, width].map(|side| radius + pen.points(side / 2.0)) {
                pen.arc(wave.fan.origin, rail, edges, RAIL, FadedColour::new(theme::SAFE, strength.sqrt() * safety));
            }
        }
    }
}
