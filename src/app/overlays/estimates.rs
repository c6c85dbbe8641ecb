use bevy_egui::egui::Align2;

use super::{Key, Label, Overlay};
use crate::app::session::Session;
use crate::app::sketch::{Ink, Layer, Sketch};
use crate::app::theme;
use crate::bot::TankId;
use crate::geometry::{Point, Rect};
use crate::rules::RuleSet;

pub const OVERLAY: Overlay = Overlay {
    name: "Estimates",
    help: "Where each robot believes its enemy to be, with a line to the nearest enemy as that really is.",
    rules: &[RuleSet::Jrobots],
    draw,
    labels,
    legend: |_| vec![Key::Frame(theme::MUTED, "estimate"), Key::Line(theme::ALARM, "its error")],
    ..Overlay::PLAIN
};

/// Half the side of an estimate's box, in points.
const MARK: f64 = 5.0;

fn estimate(session: &Session, tank: TankId) -> Option<[Point; 2]> {
    session.frame.estimate(tank, |other| session.side_of(other) != session.side_of(tank))
}

fn draw(session: &Session, sketch: &mut Sketch) {
    let pen = sketch.on(Layer::Effects);
    for (tank, _) in session.poses() {
        let Some([believed, real]) = estimate(session, tank) else { continue };
        let strength = if tank == session.chosen { 1.0 } else { 0.6 };
        pen.line(believed, real, 1.2, Ink::new(theme::ALARM, strength));
        let corners = Rect::around(believed, pen.points(MARK)).corners();
        pen.outline(corners, 1.5, Ink::new(theme::rgb(session.colour_of(tank)), strength));
    }
}

fn labels(session: &Session) -> Vec<Label> {
    let label = |[believed, real]: [Point; 2]| Label {
        at: believed - Point::Y * 2.0 * session.tank_radius(),
        anchor: Align2::CENTER_TOP,
        text: format!("{:.1} m off", believed.distance(real)),
        colour: theme::rgb(session.colour_of(session.chosen)),
    };
    estimate(session, session.chosen).map(label).into_iter().collect()
}
