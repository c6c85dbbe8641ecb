use super::danger::{DangerArc, bands};
use super::{LegendEntry, Overlay, keys_if};
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, LayerMeshBuilder, ShapeBatch};
use crate::app::theme;
use crate::bot::debug_info::GuessFactorRange;
use crate::rules::{HALF_TANK, bullet_speed};
use crate::view::View;

/// The thickness of the line along each side of a shadow, in egui's points.
const RAIL: f64 = 2.0;

pub const OVERLAY: Overlay = Overlay {
    name: "Shadows",
    help: "Bullet shadows: the parts of a wave that the chosen bot's own bullets sweep clean. Fainter edges are only half safe. A beam marks each shadow that the bot plans to shelter in.",
    views: &[View::Surfing],
    draw,
    legend: |battle| {
        let keys = [LegendEntry::Rails(theme::SAFE, "bullet shadow"), LegendEntry::Patch(theme::SAFE, "shelter")];
        keys_if(battle.debug_info().waves.is_some(), keys)
    },
    ..Overlay::PLAIN
};

fn draw(battle: &ShownBattle, sketch: &mut ShapeBatch) {
    draw_shelters(battle, sketch.on(ArenaLayer::Wash));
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

/// A beam from each shadow that will fall on the tank, to where its chosen path meets that wave.
fn draw_shelters(battle: &ShownBattle, pen: &mut LayerMeshBuilder) {
    let Some(path) = battle.debug_info().paths.iter().find(|path| path.chosen) else { return };
    for DangerArc { wave, radius, .. } in bands(battle).filter(|band| !band.wave.passed) {
        let distances = path.points.iter().map(|&point| wave.fan.origin.distance(point));
        let radii = (0..).map(|turns| radius + f64::from(turns) * bullet_speed(wave.power));
        let meeting = distances.zip(radii).find(|(distance, radius)| distance <= radius);
        let Some((goal, (distance, _))) = wave.goal.zip(meeting) else { continue };
        let half = wave.fan.half_width(distance);
        let tank = GuessFactorRange::between(goal - half, goal + half);
        for shadow in wave.shadows.iter().filter(|shadow| shadow.span.overlap(tank).is_some()) {
            let edges = [shadow.span.low, shadow.span.high].map(|edge| wave.fan.heading(edge));
            let ink = |strength| FadedColour::new(theme::SAFE, strength * shadow.safety);
            pen.band(wave.fan.origin, edges, [(radius, ink(0.3)), (distance + HALF_TANK, ink(0.12))]);
        }
    }
}
