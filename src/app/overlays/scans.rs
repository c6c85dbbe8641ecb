use itertools::Itertools;

use super::{Key, Overlay};
use crate::app::session::Session;
use crate::app::sketch::{Ink, Layer, Sketch};
use crate::app::theme;
use crate::geometry::Angle;
use crate::rules::RuleSet;
use crate::rules::jrobots::{SIZE, compass};

pub const OVERLAY: Overlay = Overlay {
    name: "Scans",
    help: "Each sector scanned on this tick. One that saw a robot ends at the distance that it read. In a Team match, only the chosen side's are drawn.",
    rules: &[RuleSet::Jrobots],
    draw,
    legend: |session| vec![Key::Patch(theme::rgb(session.colour_of(session.chosen)).gamma_multiply(0.4), "scans")],
    ..Overlay::PLAIN
};

fn draw(session: &Session, sketch: &mut Sketch) {
    let pen = sketch.on(Layer::Wash);
    let is_shown = |tank| session.line_up.sides.len() == 2 || session.side_of(tank) == session.side_of(session.chosen);
    for (tank, pose) in session.poses().filter(|&(tank, _)| is_shown(tank)) {
        let (colour, strength) = (theme::rgb(session.colour_of(tank)), if tank == session.chosen { 1.0 } else { 0.6 });
        let ink = |share: f64| Ink::new(colour, share * strength);
        for scan in session.frame.tanks[tank].scans.iter().unique_by(|scan| (scan.degrees, scan.width)) {
            let edges =
                [-0.5, 0.5].map(|half| compass(scan.degrees) + Angle::from_degrees(half * f64::from(scan.width)));
            match f64::from(scan.range) {
                0.0 => pen.band(pose.position, edges, [(0.0, ink(0.17)), (SIZE, ink(0.0))]),
                range => {
                    pen.band(pose.position, edges, [(0.0, ink(0.15)), (range, ink(0.24))]);
                    pen.arc(pose.position, range, edges, 1.5, ink(0.8));
                }
            }
        }
    }
}
