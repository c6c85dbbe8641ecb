use super::{Key, Overlay};
use crate::app::session::Session;
use crate::app::sketch::{Ink, Layer, Sketch};
use crate::app::theme;

pub const OVERLAY: Overlay = Overlay {
    name: "Boxes",
    help: "Hit boxes: what bullets, scans and rams really touch. They never rotate, so a true hit can look like a miss. In Tank Royale they are circles.",
    on_at_first: false,
    draw,
    legend: |_| vec![Key::Frame(theme::TEXT, "hit box")],
    ..Overlay::PLAIN
};

fn draw(session: &Session, sketch: &mut Sketch) {
    for (_, pose) in session.poses() {
        session.outline_tank(sketch.on(Layer::Bullets), pose.position, 1.0, Ink::new(theme::TEXT, 0.9));
    }
}
