//! What has happened to the chosen tank in this round, latest first. Clicking a line goes there.

use bevy_egui::egui::{Color32, Ui};

use super::console_tab;
use super::widgets::{heading, signed, turn_line};
use crate::app::session::Session;
use crate::app::theme;
use crate::audit::Finding;
use crate::frame::{Incident, Moment};
use crate::replay::Note;

const MOST_LINES: usize = 40;

pub fn show(ui: &mut Ui, session: &mut Session) {
    ui.add_space(8.0);
    heading(ui, "EVENTS");
    ui.spacing_mut().item_spacing.y = 1.0;
    let round = session.round.clone();
    let notes = round.notes_until(session.frame.moment.turn).iter().rev();
    let mut lines: Vec<_> = notes.filter_map(|(turn, note)| Some((*turn, note, describe(note, session)?))).collect();
    // A tank that leans on a wall hits it on every turn.
    lines.dedup_by(|(_, note, (a, _)), (_, _, (b, _))| {
        a == b
            && matches!(note, Note::Incident(_) | Note::Finding(_, Finding::Phantom { .. }))
            && !matches!(note, Note::Incident(Incident::Hurt { .. }))
    });
    for (turn, note, (line, colour)) in lines.into_iter().take(MOST_LINES) {
        match (turn_line(ui, turn, &line, colour).clicked(), note) {
            (false, _) => {}
            (_, Note::Finding(victim, Finding::Struck(inquest))) if *victim == session.chosen => {
                session.ask_why(*victim, *inquest)
            }
            _ => session.seek(Moment { round: round.number, turn }),
        }
    }
}

fn describe(note: &Note, session: &Session) -> Option<(String, Color32)> {
    let me = session.chosen;
    let name = |tank: usize| session.line_up.tanks[tank].short_name();
    let colour = |tank| theme::rgb(session.colour_of(tank));
    let duel = session.line_up.tanks.len() == 2;
    Some(match *note {
        Note::Finding(victim, Finding::Struck(hit)) if victim == me => {
            (format!("was hit, GF {} · why?", signed(hit.guess_factor)), colour(hit.wave.owner))
        }
        Note::Finding(victim, Finding::Struck(hit)) if hit.wave.owner == me => {
            (format!("hit {}, GF {}", name(victim), signed(hit.guess_factor)), colour(me))
        }
        Note::Finding(tank, Finding::Missed(_)) if tank == me => ("missed a wave".into(), theme::ALARM),
        Note::Finding(tank, Finding::Phantom { cause, .. }) if tank == me => {
            (format!("phantom: {cause}"), theme::ALARM)
        }
        Note::Said(tank, ref line) if tank == me && line.level.needs_attention() => {
            (line.text.lines().next()?.into(), console_tab::ink(line.level))
        }
        Note::Change(ref change) if change.tank() == me => (change.to_string(), theme::CHANGED),
        Note::Incident(Incident::BulletsCollided { .. }) if duel => ("bullets collide".into(), theme::SAFE),
        Note::Incident(Incident::WallHit { tank, .. }) if tank == me => ("hit a wall".into(), theme::ALARM),
        Note::Incident(Incident::Rammed { rammer, victim }) if rammer == me => {
            (format!("rammed {}", name(victim)), theme::MUTED)
        }
        Note::Incident(Incident::Rammed { rammer, victim }) if victim == me => {
            (format!("rammed by {}", name(rammer)), theme::MUTED)
        }
        Note::Incident(Incident::Hurt { victim, owner, damage }) if victim == me => {
            (format!("took {damage} from {}", if owner == me { "itself" } else { name(owner) }), colour(owner))
        }
        Note::Incident(Incident::Hurt { victim, owner, damage }) if owner == me => {
            (format!("dealt {damage} to {}", name(victim)), colour(me))
        }
        Note::Incident(Incident::Died(tank)) => (format!("{} is destroyed", name(tank)), theme::TEXT),
        _ => return None,
    })
}
