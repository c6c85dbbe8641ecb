use super::{Key, Overlay};
use crate::app::session::Session;
use crate::app::sketch::{Ink, Layer, Sketch};
use crate::app::theme;
use crate::geometry::Angle;
use crate::rules::RuleSet;
use crate::rules::jrobots::{BLAST, REACH};

pub const OVERLAY: Overlay = Overlay {
    name: "Reach",
    help: "The 700 m that the chosen robot's missiles can fly, and the 40 m more that their blast reaches.",
    rules: &[RuleSet::Jrobots],
    draw,
    legend: |session| vec![Key::Line(theme::rgb(session.colour_of(session.chosen)), "700 m reach")],
    ..Overlay::PLAIN
};

fn draw(session: &Session, sketch: &mut Sketch) {
    let Some((tank, pose)) = session.poses().find(|&(tank, _)| tank == session.chosen) else { return };
    let (pen, colour, reach) = (sketch.on(Layer::Lines), theme::rgb(session.colour_of(tank)), f64::from(REACH));
    let [.., (blast, _)] = BLAST;
    let edges = [(reach, Ink::new(colour, 0.16)), (reach + blast, Ink::new(colour, 0.08))];
    pen.band(pose.position, [Angle::ZERO, Angle::FULL], edges);
    pen.circle(pose.position, reach, 1.2, Ink::new(colour, 0.6));
}
