use super::{Key, Overlay};
use crate::app::session::Session;
use crate::app::sketch::{Ink, Layer, Sketch};
use crate::app::theme;

pub const OVERLAY: Overlay = Overlay {
    name: "Waves",
    help: "The true wave of every bullet: the circle that it lies on, in its shooter's colour.",
    draw,
    legend: |_| vec![Key::Line(theme::MUTED, "true wave")],
    ..Overlay::PLAIN
};

fn draw(session: &Session, sketch: &mut Sketch) {
    let (pen, viewer) = (sketch.on(Layer::Lines), session.pose(session.chosen));
    // In a crowd, all the waves together would hide the tanks.
    let crowd = if session.line_up.tanks.len() > 2 { 0.6 } else { 1.0 };
    for wave in &session.frame.waves {
        let radius = session.radius(wave.fired, wave.power);
        let hostile = session.side_of(wave.owner) != session.side_of(session.chosen);
        let coming = hostile && viewer.position.distance(wave.origin) > radius;
        let strength = if coming { 0.3 } else { 0.19 };
        pen.circle(wave.origin, radius, 1.0, Ink::new(theme::rgb(session.colour_of(wave.owner)), strength * crowd));
    }
}
