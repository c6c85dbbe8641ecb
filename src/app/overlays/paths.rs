use bevy_egui::egui::{Align2, Color32};

use super::{Key, Label, Overlay, keys_if};
use crate::app::session::Session;
use crate::app::sketch::{Ink, Layer, Sketch};
use crate::app::theme;
use crate::bot::insight::Path;
use crate::geometry::Point;
use crate::rules::HALF_TANK;

pub const OVERLAY: Overlay = Overlay {
    name: "Paths",
    help: "The ways to go that the chosen bot weighed, a dot for each turn, with the danger of each.",
    draw,
    labels,
    legend: |session| {
        keys_if(
            session.insight().waves.is_some(),
            [Key::Dots(theme::SAFE, "chosen"), Key::Dots(theme::ALARM, "rejected")],
        )
    },
    ..Overlay::PLAIN
};

fn paths(session: &Session) -> impl DoubleEndedIterator<Item = (&Path, Point, Color32)> {
    let paths = session.insight().paths.iter();
    paths.filter_map(|path| Some((path, *path.points.last()?, if path.chosen { theme::SAFE } else { theme::ALARM })))
}

fn draw(session: &Session, sketch: &mut Sketch) {
    let pen = sketch.on(Layer::Marks);
    for (path, end, colour) in paths(session) {
        // Weight tells them apart as well as hue does.
        let (strength, dot, line) = if path.chosen { (1.0, 2.1, 2.0) } else { (0.65, 1.3, 1.0) };
        path.points.iter().for_each(|&point| pen.dot(point, dot, Ink::new(colour, strength)));
        session.outline_tank(pen, end, line, Ink::new(colour, 0.8 * strength));
    }
}

/// The chosen path's label comes first, so that it is the one kept where two would overlap.
fn labels(session: &Session) -> Vec<Label> {
    let middle = session.physics.field.centre().x;
    let label = |(path, end, colour): (&Path, Point, Color32)| {
        // Beside the box, on the side that has room.
        let (side, anchor) = if end.x < middle { (1.0, Align2::LEFT_CENTER) } else { (-1.0, Align2::RIGHT_CENTER) };
        let text = format!("{:.3}{}", path.danger, if path.chosen { " chosen" } else { "" });
        Label { at: end + Point::X * side * (HALF_TANK + 10.0), anchor, text, colour }
    };
    paths(session).rev().map(label).collect()
}
