use super::{Key, Overlay};
use crate::app::session::Session;
use crate::app::sketch::{Ink, Layer, Sketch};
use crate::app::theme;
use crate::rules::RuleSet;
use crate::rules::jrobots::BLAST;

pub const OVERLAY: Overlay = Overlay {
    name: "Blasts",
    help: "Where each missile will explode, with the rings inside which it does 10, 5 and 3 damage.",
    rules: &[RuleSet::Jrobots],
    draw,
    legend: |_| vec![Key::Ring(theme::MUTED, "blast: 10, 5 and 3 damage")],
    ..Overlay::PLAIN
};

fn draw(session: &Session, sketch: &mut Sketch) {
    let pen = sketch.on(Layer::Marks);
    for missile in &session.frame.missiles {
        let colour = theme::rgb(session.colour_of(missile.owner));
        // The rings brighten as it comes.
        let strength = 0.3 + 0.45 * f64::from(missile.flown) / missile.origin.distance(missile.target).max(1.0);
        for (radius, _) in BLAST {
            pen.circle(missile.target, radius, 1.0, Ink::new(colour, strength));
        }
        if missile.owner == session.chosen {
            pen.dashes(session.missile_position(missile), missile.target, 1.0, Ink::new(colour, 0.45));
        }
    }
}
