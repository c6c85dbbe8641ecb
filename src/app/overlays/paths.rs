use bevy_egui::egui::{Align2, Color32};

use super::{LegendEntry, Overlay, OverlayLabel, keys_if};
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, ShapeBatch};
use crate::app::theme;
use crate::bot::debug_info::CandidatePath;
use crate::geometry::Point;
use crate::rules::HALF_TANK;
use crate::view::View;

pub const OVERLAY: Overlay = Overlay {
    name: "Paths",
    help: "The ways to go that the chosen bot weighed, a dot for each turn, with the danger of each.",
    views: &[View::Surfing],
    draw,
    labels,
    legend: |battle| {
        keys_if(
            battle.debug_info().waves.is_some(),
            [
                LegendEntry::Dots(theme::SAFE, "chosen path"),
                LegendEntry::SmallDots(theme::ALARM, "rejected path"),
                LegendEntry::Frame(theme::MUTED, "a path's end and its danger"),
            ],
        )
    },
    ..Overlay::PLAIN
};

fn paths(battle: &ShownBattle) -> impl DoubleEndedIterator<Item = (&CandidatePath, Point, Color32)> {
    let paths = battle.debug_info().paths.iter();
    paths.filter_map(|path| Some((path, *path.points.last()?, if path.chosen { theme::SAFE } else { theme::ALARM })))
}

fn draw(battle: &ShownBattle, sketch: &mut ShapeBatch) {
    let pen = sketch.on(ArenaLayer::Marks);
    for (path, end, colour) in paths(battle) {
        // The chosen path is heavier than the rejected ones, so that colour is not the only difference.
        let (strength, dot, line) = if path.chosen { (1.0, 2.1, 2.0) } else { (0.65, 1.3, 1.0) };
        path.points.iter().for_each(|&point| pen.dot(point, dot, FadedColour::new(colour, strength)));
        battle.outline_tank(pen, end, line, FadedColour::new(colour, 0.8 * strength));
    }
}

/// The chosen path's label comes first, so that it is the one kept where two would overlap.
fn labels(battle: &ShownBattle) -> Vec<OverlayLabel> {
    let middle = battle.physics.field.centre().x;
    let label = |(path, end, colour): (&CandidatePath, Point, Color32)| {
        // The label goes beside the hit box at the path's end, on the side towards the field's middle.
        let (side, anchor) = if end.x < middle { (1.0, Align2::LEFT_CENTER) } else { (-1.0, Align2::RIGHT_CENTER) };
        let text = format!("{:.3}{}", path.danger, if path.chosen { " chosen" } else { "" });
        OverlayLabel { at: end + Point::X * side * (HALF_TANK + 10.0), anchor, text, colour }
    };
    paths(battle).rev().map(label).collect()
}
