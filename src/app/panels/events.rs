//! What has happened to the chosen tank in this round, latest first.

use bevy_egui::egui::{Color32, Label, Ui};

use super::widgets::{heading, text};
use crate::app::session::Session;
use crate::app::theme;
use crate::frame::Incident;

const LINE_HEIGHT: f32 = 20.0;
const LEAST_LINES: usize = 5;

pub fn show(ui: &mut Ui, session: &Session) {
    ui.add_space(10.0);
    heading(ui, "EVENTS");
    let room = LEAST_LINES.max(((ui.clip_rect().bottom() - ui.cursor().top()) / LINE_HEIGHT - 0.5) as usize);
    ui.spacing_mut().item_spacing.y = 2.0;
    let lines = session
        .history
        .incidents
        .iter()
        .rev()
        .filter_map(|(moment, incident)| Some((moment.turn, describe(*incident, session)?)));
    for (turn, (line, colour)) in lines.take(room) {
        ui.horizontal(|ui| {
            ui.label(text(format!("{turn:>4}"), theme::figures(11.5), theme::MUTED));
            ui.add(Label::new(text(line, theme::regular(12.0), colour)).truncate());
        });
    }
}

fn describe(incident: Incident, session: &Session) -> Option<(String, Color32)> {
    let me = session.chosen;
    let name = |tank: usize| &session.line_up.tanks[tank].name;
    let colour = |tank| theme::rgb(session.colour_of(tank));
    let duel = session.line_up.tanks.len() == 2;
    Some(match incident {
        Incident::Fired(shot) if duel && shot.owner != me => {
            (format!("{} fires {:.2}", name(shot.owner), shot.power), theme::MUTED)
        }
        Incident::Hit { bullet, victim } if bullet.owner == me => (format!("hit {}", name(victim)), colour(me)),
        Incident::Hit { bullet, victim } if victim == me => {
            (format!("was hit by {}", name(bullet.owner)), colour(bullet.owner))
        }
        Incident::BulletsCollided { .. } if duel => ("bullets collide".into(), theme::SAFE),
        Incident::WallHit { tank, .. } if tank == me => ("hit a wall".into(), theme::ALARM),
        Incident::Rammed { rammer, victim } if rammer == me => (format!("rammed {}", name(victim)), theme::MUTED),
        Incident::Rammed { rammer, victim } if victim == me => (format!("rammed by {}", name(rammer)), theme::MUTED),
        Incident::Died(tank) => (format!("{} is destroyed", name(tank)), theme::TEXT),
        Incident::BadOrder { tank, order } if tank == me => (format!("{order} was NaN"), theme::ALARM),
        _ => return None,
    })
}
