//! Along the bottom: the rounds, coloured by winner, and this round's energy curves.

use bevy_egui::egui::{Align2, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

use crate::app::session::Session;
use crate::app::theme;
use crate::frame::{Incident, Verdict};

/// A longer battle shows its rounds this many at a time.
const ROUNDS_SHOWN: u32 = 100;
/// The chart spans a multiple of this many turns, so that it does not rescale on every one.
const TURNS_SHOWN: u32 = 600;

pub fn show(ui: &mut Ui, session: &Session) {
    rounds(ui, session);
    energies(ui, session);
}

fn rounds(ui: &mut Ui, session: &Session) {
    let (strip, response) = ui.allocate_exact_size(vec2(ui.available_width(), 9.0), Sense::hover());
    let (now, count) = (session.frame.moment.round, session.setup.rounds.min(ROUNDS_SHOWN));
    let first = (now - 1) / count * count + 1;
    let width = strip.width() / count as f32;
    for round in first..(first + count).min(session.setup.rounds + 1) {
        let verdict =
            session.history.rounds.iter().rfind(|finished| finished.number == round).map(|finished| finished.verdict);
        let (colour, outcome) = match verdict {
            Some(Verdict::WonBy { side }) => (
                theme::rgb(session.line_up.sides[side].colour).gamma_multiply(0.85),
                session.line_up.sides[side].name.as_str(),
            ),
            Some(Verdict::Draw) => (theme::MUTED, "a draw"),
            None if round == now => (theme::TEXT, "being fought"),
            None => (theme::CARD, "still to come"),
        };
        let cell =
            Rect::from_min_size(strip.min + vec2(width * (round - first) as f32, 0.0), vec2(width, strip.height()));
        ui.painter().rect_filled(cell.shrink2(vec2(1.5, 0.0)), 2.0, colour);
        if response.hover_pos().is_some_and(|pointer| cell.contains(pointer)) {
            response.clone().on_hover_text_at_pointer(format!("Round {round}: {outcome}"));
        }
    }
}

fn energies(ui: &mut Ui, session: &Session) {
    let (well, response) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
    response.on_hover_text("Each tank's energy in this round. Dots are hits taken.");
    let (painter, plot) = (ui.painter_at(well), well.shrink(7.0));
    painter.rect_filled(well, 6.0, theme::WELL);

    let (samples, turn) = (&session.history.energies, session.frame.moment.turn);
    let span = (turn + TURNS_SHOWN / 15).next_multiple_of(TURNS_SHOWN) as f32;
    let top = samples.iter().flat_map(|(_, energies)| energies).copied().fold(1.0, f32::max);
    let place = |turn: u32, energy: f32| plot.lerp_inside(vec2(turn as f32 / span, 1.0 - energy / top));
    // The chosen tank goes last, to lie on top.
    let others = (0..session.frame.tanks.len()).filter(|&tank| tank != session.chosen);
    for tank in others.chain([session.chosen]) {
        let colour = theme::rgb(session.colour_of(tank));
        let stride = 1 + samples.len() * session.frame.tanks.len() / 4000;
        let curve = samples.iter().step_by(stride).map(|(turn, energies)| place(*turn, energies[tank]));
        painter.add(Shape::line(curve.collect(), Stroke::new(if tank == session.chosen { 1.8 } else { 1.2 }, colour)));
    }
    for &(moment, incident) in &session.history.incidents {
        if let Incident::Hit { victim, .. } = incident
            && (session.frame.tanks.len() == 2 || victim == session.chosen)
            && let Some((_, energies)) = samples.get(samples.partition_point(|(turn, _)| *turn < moment.turn))
        {
            painter.circle_filled(place(moment.turn, energies[victim]), 3.0, theme::rgb(session.colour_of(victim)));
        }
    }

    let x = place(turn, 0.0).x;
    painter.vline(x, well.y_range(), Stroke::new(1.0, theme::TEXT));
    painter.text(pos2(x + 6.0, plot.top() - 2.0), Align2::LEFT_TOP, turn, theme::figures(11.0), theme::TEXT);
}
