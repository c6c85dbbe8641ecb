use bevy_egui::egui::Align2;

use super::{Label, Overlay};
use crate::app::session::Session;
use crate::app::sketch::{Ink, Layer, Sketch};
use crate::app::theme;
use crate::bot::insight::Paint;

pub const OVERLAY: Overlay = Overlay {
    name: "Paint",
    help: "Whatever the chosen bot draws for itself. A surfer draws its wall stick, and the distance that it wants to keep.",
    on_at_first: false,
    draw,
    labels,
    ..Overlay::PLAIN
};

fn draw(session: &Session, sketch: &mut Sketch) {
    let (pen, ink) = (sketch.on(Layer::Marks), Ink::new(theme::rgb(session.colour_of(session.chosen)), 0.8));
    for paint in &session.insight().paint {
        match *paint {
            Paint::Line { from, to } => pen.line(from, to, 1.2, ink),
            Paint::Circle { centre, radius } => pen.circle(centre, radius.into(), 1.2, ink),
            Paint::Text { .. } => {}
        }
    }
}

fn labels(session: &Session) -> Vec<Label> {
    let colour = theme::rgb(session.colour_of(session.chosen));
    let labels = session.insight().paint.iter().filter_map(|paint| match paint {
        Paint::Text { at, text } => Some(Label { at: *at, anchor: Align2::LEFT_BOTTOM, text: text.clone(), colour }),
        _ => None,
    });
    labels.collect()
}
