use bevy_egui::egui::{Align2, Color32};

use super::{Label, Overlay};
use crate::app::session::Session;
use crate::app::sketch::{Ink, Layer, Sketch};
use crate::app::theme;
use crate::bot::insight::{Figure, Paint};
use crate::rules::RuleSet;

pub const OVERLAY: Overlay = Overlay {
    name: "Paint",
    help: "Whatever the chosen bot draws for itself. A surfer draws its wall stick, and the distance that it wants to keep.",
    rules: &RuleSet::ALL,
    on_at_first: false,
    draw,
    labels,
    ..Overlay::PLAIN
};

/// A painting's colour, and how much of it shows.
fn colour(session: &Session, paint: &Paint) -> (Color32, f64) {
    match paint.colour {
        Some([red, green, blue, opacity]) => (theme::visible([red, green, blue]), f64::from(opacity) / 255.0),
        None => (theme::rgb(session.colour_of(session.chosen)), 0.8),
    }
}

fn draw(session: &Session, sketch: &mut Sketch) {
    let pen = sketch.on(Layer::Marks);
    for paint in &session.insight().paint {
        let (colour, strength) = colour(session, paint);
        let ink = Ink::new(colour, strength);
        match paint.figure {
            Figure::Line(ref points) if paint.filled => pen.polygon(points, ink),
            Figure::Line(ref points) => points.windows(2).for_each(|ends| pen.line(ends[0], ends[1], 1.2, ink)),
            Figure::Circle { centre, radius } if paint.filled => {
                pen.dot(centre, f64::from(radius) / pen.points(1.0), ink)
            }
            Figure::Circle { centre, radius } => pen.circle(centre, radius.into(), 1.2, ink),
            Figure::Text { .. } => {}
        }
    }
}

fn labels(session: &Session) -> Vec<Label> {
    let labels = session.insight().paint.iter().filter_map(|paint| match &paint.figure {
        Figure::Text { at, text } => {
            Some(Label { at: *at, anchor: Align2::LEFT_BOTTOM, text: text.clone(), colour: colour(session, paint).0 })
        }
        _ => None,
    });
    labels.collect()
}
