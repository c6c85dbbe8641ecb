use bevy_egui::egui::Color32;

use super::{LegendEntry, Overlay, keys_if};
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, LayerMeshBuilder, ShapeBatch};
use crate::app::theme;
use crate::bot::debug_info::Aim;
use crate::view::View;

pub const OVERLAY: Overlay = Overlay {
    name: "Aim",
    help: "Where the chosen bot would shoot now, and why: its histogram at the target's distance, the path that it expects, and its other guns.",
    views: &[View::Aiming],
    draw,
    legend,
    ..Overlay::PLAIN
};

/// The height of the histogram's tallest bar, in egui's points.
const BAR_HEIGHT: f64 = 46.0;

fn aim(battle: &ShownBattle) -> Option<&Aim> {
    battle.debug_info().aim.as_ref()
}

fn legend(battle: &ShownBattle) -> Vec<LegendEntry> {
    let Some(aim) = aim(battle) else { return Vec::new() };
    let colour = theme::rgb(battle.side_colour(battle.chosen));
    [
        keys_if(true, [LegendEntry::Ring(theme::CHANGED, "aim"), LegendEntry::Arc(colour, "where the target can get")]),
        keys_if(!aim.histogram.is_empty(), [LegendEntry::Bars(colour, "where it is expected")]),
        keys_if(!aim.forecast.is_empty(), [LegendEntry::SmallDots(theme::CHANGED, "its expected path")]),
        keys_if(!aim.virtual_guns.is_empty(), [LegendEntry::Dashes(theme::MUTED, "another gun's aim")]),
    ]
    .concat()
}

fn draw(battle: &ShownBattle, sketch: &mut ShapeBatch) {
    let Some(aim @ Aim { fan, distance, .. }) = aim(battle) else { return };
    let pen = sketch.on(ArenaLayer::Marks);
    draw_expectation(pen, aim, theme::rgb(battle.side_colour(battle.chosen)));
    for gun in aim.virtual_guns.iter().filter(|gun| !gun.chosen) {
        pen.dashes(fan.origin, fan.point(gun.guess_factor, *distance), 1.0, FadedColour::new(theme::TEXT, 0.4));
    }
    pen.line(fan.origin, fan.point(aim.guess_factor, *distance), 1.0, FadedColour::new(theme::CHANGED, 0.6));
}

/// Draws where a gun expects its target: the histogram, the path and the spot that it would fire at.
pub fn draw_expectation(pen: &mut LayerMeshBuilder, aim: &Aim, colour: Color32) {
    let Aim { fan, distance, .. } = aim;
    pen.arc(fan.origin, *distance, [fan.heading(-1.0), fan.heading(1.0)], 1.0, FadedColour::new(colour, 0.5));
    let highest = aim.histogram.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let spacing = 2.0 / (aim.histogram.len() as f64 - 1.0);
    for (bin, height) in aim.histogram.iter().enumerate() {
        let edges = [-0.42, 0.42].map(|half| fan.heading((bin as f64 + half) * spacing - 1.0));
        // The bars point inwards, since beyond the target is often beyond the wall.
        let top = distance - pen.points(BAR_HEIGHT) * f64::from((height / highest).max(0.0));
        pen.band(fan.origin, edges, [(top, FadedColour::new(colour, 0.6)), (*distance, FadedColour::new(colour, 0.3))]);
    }

    aim.forecast.iter().for_each(|&point| pen.dot(point, 1.5, theme::CHANGED));
    pen.circle(fan.point(aim.guess_factor, *distance), pen.points(5.0), 1.5, theme::CHANGED);
}
