use super::{LegendEntry, Overlay, keys_if};
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, ShapeBatch};
use crate::app::theme;
use crate::bot::debug_info::Aim;

pub const OVERLAY: Overlay = Overlay {
    name: "Aim",
    help: "Where the chosen bot would shoot now, and why: its histogram at the target's distance, the path that it expects, and its other guns.",
    on_at_first: false,
    draw,
    legend: |battle| keys_if(aim(battle).is_some(), [LegendEntry::Line(theme::CHANGED, "aim")]),
    ..Overlay::PLAIN
};

/// The height of the histogram's tallest bar, in egui's points.
const BAR_HEIGHT: f64 = 46.0;

fn aim(battle: &ShownBattle) -> Option<&Aim> {
    battle.debug_info().aim.as_ref()
}

fn draw(battle: &ShownBattle, sketch: &mut ShapeBatch) {
    let Some(aim @ Aim { fan, distance, .. }) = aim(battle) else { return };
    let (pen, colour) = (sketch.on(ArenaLayer::Marks), theme::rgb(battle.side_colour(battle.chosen)));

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
    for gun in aim.virtual_guns.iter().filter(|gun| !gun.chosen) {
        pen.dashes(fan.origin, fan.point(gun.guess_factor, *distance), 1.0, FadedColour::new(theme::TEXT, 0.4));
    }
    let mark = fan.point(aim.guess_factor, *distance);
    pen.line(fan.origin, mark, 1.0, FadedColour::new(theme::CHANGED, 0.6));
    pen.circle(mark, pen.points(5.0), 1.5, theme::CHANGED);
}
