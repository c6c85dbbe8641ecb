use super::danger::{Band, bands};
use super::{Key, Overlay, keys_if};
use crate::app::session::Session;
use crate::app::sketch::{Ink, Layer, Sketch};
use crate::app::theme;

/// In points.
const RAIL: f64 = 2.0;

pub const OVERLAY: Overlay = Overlay {
    name: "Shadows",
    help: "Bullet shadows: the parts of a wave that the chosen bot's own bullets sweep clean. Fainter edges are only half safe.",
    draw,
    legend: |session| keys_if(session.insight().waves.is_some(), [Key::Frame(theme::SAFE, "bullet shadow")]),
    ..Overlay::PLAIN
};

fn draw(session: &Session, sketch: &mut Sketch) {
    let pen = sketch.on(Layer::Marks);
    for Band { wave, radius, width, strength } in bands(session) {
        for shadow in &wave.shadows {
            let edges = [shadow.span.low, shadow.span.high].map(|edge| wave.fan.heading(edge));
            // A dark gap between two rails, since a bright patch could pass for danger to a colour-blind eye.
            let safety = shadow.safety.sqrt();
            pen.arc(wave.fan.origin, radius, edges, width, Ink::new(theme::WELL, safety));
            for rail in [-width, width].map(|side| radius + pen.points(side / 2.0)) {
                pen.arc(wave.fan.origin, rail, edges, RAIL, Ink::new(theme::SAFE, strength.sqrt() * safety));
            }
        }
    }
}
