use bevy_egui::egui::Align2;

use super::{Key, Label, Overlay, keys_if};
use crate::app::session::Session;
use crate::app::sketch::{Ink, Layer, Sketch};
use crate::app::theme;
use crate::bot::insight::Contact;
use crate::geometry::Point;
use crate::rules::HALF_TANK;

pub const OVERLAY: Overlay = Overlay {
    name: "Radar",
    help: "What each radar swept on this turn. A box marks where the chosen bot last saw an enemy, with the turns since.",
    draw,
    labels,
    legend: |session| keys_if(session.line_up.tanks.len() > 2, [Key::Frame(theme::MUTED, "last seen")]),
    ..Overlay::PLAIN
};

fn stale_contacts(session: &Session) -> impl Iterator<Item = &Contact> {
    session.insight().contacts.iter().filter(|contact| contact.age > 1)
}

fn draw(session: &Session, sketch: &mut Sketch) {
    let crowd = session.line_up.tanks.len() > 2;
    for (tank, pose) in session.poses() {
        let Some(beam) = session.frame.tanks[tank].beam else { continue };
        let colour = session.livery_of(tank).scan.map_or(theme::rgb(session.colour_of(tank)), theme::visible);
        let strength = if tank == session.chosen {
            0.17
        } else if crowd {
            0.06
        } else {
            0.12
        };
        let pen = sketch.on(Layer::Wash);
        pen.band(
            pose.position,
            [beam.start, beam.start + beam.sweep],
            [(0.0, Ink::new(colour, strength)), (beam.radius, Ink::new(colour, strength * 0.3))],
        );
        // The leading edge, which is all there is of a beam that did not turn.
        let edge = pose.position + (beam.start + beam.sweep).unit() * beam.radius;
        pen.streak((pose.position, Ink::new(colour, strength * 1.2)), (edge, Ink::new(colour, 0.0)), 1.0);
    }
    let pen = sketch.on(Layer::Marks);
    for contact in stale_contacts(session) {
        let ink = Ink::new(theme::rgb(session.colour_of(contact.tank)), 0.5);
        session.outline_tank(pen, contact.position, 1.0, ink);
    }
}

fn labels(session: &Session) -> Vec<Label> {
    let label = |contact: &Contact| Label {
        at: contact.position - Point::Y * (HALF_TANK + 4.0),
        anchor: Align2::CENTER_TOP,
        text: contact.age.to_string(),
        colour: theme::MUTED,
    };
    stale_contacts(session).map(label).collect()
}
