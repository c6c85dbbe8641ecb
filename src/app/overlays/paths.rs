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
    help: "The ways to go that the chosen bot weighed, a dot for each turn until the wave arrives, with the danger of each.",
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
        let strength = if path.chosen { 1.0 } else { 0.7 };
        path.points.iter().for_each(|&point| pen.dot(point, 1.6, Ink::new(colour, strength)));
        session.outline_tank(pen, end, 1.0, Ink::new(colour, 0.8 * strength));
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
