use super::{Key, Overlay, keys_if};
use crate::app::session::Session;
use crate::app::sketch::{Ink, Layer, Sketch};
use crate::app::theme;
use crate::bot::insight::Risk;

pub const OVERLAY: Overlay = Overlay {
    name: "Risk",
    help: "The spots that a melee bot rated on this turn, coloured by risk, and the one that it is driving to.",
    draw,
    legend: |session| keys_if(!risks(session).is_empty(), [Key::Heat, Key::Line(theme::SAFE, "destination")]),
    ..Overlay::PLAIN
};

fn risks(session: &Session) -> &[Risk] {
    &session.insight().risks
}

fn draw(session: &Session, sketch: &mut Sketch) {
    let (pen, risks) = (sketch.on(Layer::Marks), risks(session));
    let (least, most) =
        risks.iter().fold((f64::MAX, 0.0f64), |(least, most), spot| (least.min(spot.risk), most.max(spot.risk)));
    for spot in risks {
        // Risks span orders of magnitude near an enemy.
        let heat = libm::log(spot.risk / least) / libm::log(most / least).max(1e-9);
        pen.dot(spot.position, 3.0, Ink::new(theme::heat(heat.max(0.0) as f32), 0.9));
        if spot.chosen {
            pen.line(session.pose(session.chosen).position, spot.position, 1.0, Ink::new(theme::SAFE, 0.7));
            pen.circle(spot.position, pen.points(7.0), 1.5, theme::SAFE);
        }
    }
}
