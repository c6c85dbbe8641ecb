//! "Why was I hit?", in words, over the arena.

use bevy_egui::egui::{Align2, Area, Frame, Stroke, Ui, vec2};

use super::widgets::{caption, percent, row, signed, text};
use crate::app::camera::View;
use crate::app::session::{Case, Session};
use crate::app::theme;
use crate::audit::{Blame, Inquest};
use crate::frame::Moment;

pub fn show(ui: &Ui, session: &mut Session, view: &View) {
    let Some(Case { victim, inquest, .. }) = session.case else { return };
    let (verdict, detail) = explain(&inquest, session.reports_waves(victim));
    // In the corner that lies furthest from the bullet's line.
    let room = view.room.shrink(16.0);
    let line = [0.0, 0.5, 1.0].map(|along| view.to_window(inquest.wave.origin.lerp(inquest.impact, along)));
    let clearance = |corner: &Align2| {
        let card = corner.align_size_within_rect(vec2(330.0, 130.0), room);
        line.iter().map(|&point| card.distance_to_pos(point)).fold(f32::MAX, f32::min)
    };
    let corners = [Align2::LEFT_TOP, Align2::RIGHT_TOP, Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM];
    let corner = corners.into_iter().max_by(|a, b| clearance(a).total_cmp(&clearance(b))).unwrap_or(Align2::LEFT_TOP);

    Area::new("verdict".into()).pivot(corner).fixed_pos(corner.pos_in_rect(&room)).show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).stroke(Stroke::new(1.0, theme::ALARM)).inner_margin(12).show(ui, |ui| {
            ui.set_width(306.0);
            caption(ui, format!("Why was {} hit on turn {}?", session.line_up.tanks[victim].name, inquest.hit_on));
            ui.label(text(verdict, theme::bold(15.0), theme::TEXT));
            ui.label(text(detail, theme::regular(12.5), theme::TEXT));
            row(
                ui,
                24.0,
                |_| {},
                |ui| {
                    if ui.button("Close").on_hover_text("Put this explanation away").clicked() {
                        session.case = None;
                    }
                    if ui
                        .button("Go to the hit")
                        .on_hover_text("Move the playhead from the shot to its impact")
                        .clicked()
                    {
                        session.seek(Moment { round: session.round.number, turn: inquest.hit_on });
                    }
                },
            );
        });
    });
}

fn explain(inquest: &Inquest, reports_waves: bool) -> (&'static str, String) {
    let bullet = format!("The bullet came at GF {}", signed(inquest.guess_factor));
    match inquest.blame {
        Blame::NeverSeen if !reports_waves => {
            ("It reports no waves", format!("{bullet}. Whether it saw the shot, only the bot knows."))
        }
        Blame::NeverSeen => ("The wave was never seen", format!("{bullet}, on a wave that it did not believe in.")),
        Blame::NoTime { turns } => {
            let reach = inquest.reach.map_or(String::new(), |reach| {
                format!(", and could reach only GF {} to {}", signed(reach.low), signed(reach.high))
            });
            ("There was no time to leave", format!("{bullet}. It had {turns} turns for this wave{reach}."))
        }
        Blame::RatedSafe { danger: Some(danger) } => (
            "The spot was rated safe",
            format!(
                "{bullet}, which it rated at {} of this wave's worst danger. It chose to be there.",
                percent(danger, 0)
            ),
        ),
        Blame::RatedSafe { danger: None } => {
            ("The spot was rated safe", format!("{bullet}. It saw the wave, but rates no spot above another."))
        }
        Blame::FellShort { ended_at } => (
            "It did not get where it meant to",
            format!(
                "{bullet}. It was making for GF {}, and had got to {}.",
                signed(inquest.goal.unwrap_or(ended_at)),
                signed(ended_at)
            ),
        ),
    }
}
