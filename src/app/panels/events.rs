//! What has happened to the chosen tank in this round, latest first. Clicking a line goes to its turn.

use bevy::prelude::MessageWriter;
use bevy_egui::egui::{Color32, Ui};

use super::console_tab;
use super::widgets::{heading, signed, turn_line};
use crate::app::session::BattleCommand;
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::audit::AuditFinding;
use crate::frame::{RecordedEdit, RoundAndTurn, TurnEvent};
use crate::replay::TimelineNote;

const MOST_LINES: usize = 40;

pub fn show(ui: &mut Ui, battle: &ShownBattle, commands: &mut MessageWriter<BattleCommand>) {
    ui.add_space(8.0);
    heading(ui, "EVENTS");
    ui.spacing_mut().item_spacing.y = 1.0;
    let round = battle.round.clone();
    let notes = round.notes_until(battle.frame.moment.turn).iter().rev();
    let mut lines: Vec<_> = notes.filter_map(|(turn, note)| Some((*turn, note, describe(note, battle)?))).collect();
    // Merge repeated lines: a tank that leans on a wall, for example, hits it on every turn.
    lines.dedup_by(|(_, note, (a, _)), (_, _, (b, _))| {
        a == b
            && matches!(note, TimelineNote::Incident(_) | TimelineNote::Finding(_, AuditFinding::Phantom { .. }))
            && !matches!(note, TimelineNote::Incident(TurnEvent::Hurt { .. }))
    });
    for (turn, note, (line, colour)) in lines.into_iter().take(MOST_LINES) {
        match (turn_line(ui, turn, &line, colour).clicked(), note) {
            (false, _) => {}
            (_, TimelineNote::Finding(victim, AuditFinding::Struck(analysis))) if *victim == battle.chosen => {
                commands.write(BattleCommand::ExplainHit(*victim, *analysis));
            }
            _ => {
                commands.write(BattleCommand::Seek(RoundAndTurn { round: round.number, turn }));
            }
        }
    }
}

fn describe(note: &TimelineNote, battle: &ShownBattle) -> Option<(String, Color32)> {
    let me = battle.chosen;
    let name = |tank: usize| battle.line_up.tanks[tank].short_name();
    let colour = |tank| theme::rgb(battle.side_colour(tank));
    let duel = battle.line_up.tanks.len() == 2;
    Some(match *note {
        TimelineNote::Finding(victim, AuditFinding::Struck(hit)) if victim == me => {
            (format!("was hit, GF {} · why?", signed(hit.guess_factor)), colour(hit.wave.owner))
        }
        TimelineNote::Finding(victim, AuditFinding::Struck(hit)) if hit.wave.owner == me => {
            (format!("hit {}, GF {}", name(victim), signed(hit.guess_factor)), colour(me))
        }
        TimelineNote::Finding(tank, AuditFinding::Missed(_)) if tank == me => ("missed a wave".into(), theme::ALARM),
        TimelineNote::Finding(tank, AuditFinding::Phantom { cause, .. }) if tank == me => {
            (format!("phantom: {cause}"), theme::ALARM)
        }
        TimelineNote::Said(tank, ref line) if tank == me && line.level.needs_attention() => {
            (line.text.lines().next()?.into(), console_tab::ink(line.level))
        }
        TimelineNote::Change(RecordedEdit::Tank { tank, ref what }) => {
            (format!("{}: {what}", name(tank)), theme::CHANGED)
        }
        TimelineNote::Change(ref change) if change.tank() == me => (change.to_string(), theme::CHANGED),
        TimelineNote::Incident(TurnEvent::BulletsCollided { .. }) if duel => ("bullets collide".into(), theme::SAFE),
        TimelineNote::Incident(TurnEvent::WallHit { tank, .. }) if tank == me => ("hit a wall".into(), theme::ALARM),
        TimelineNote::Incident(TurnEvent::Rammed { rammer, victim }) if rammer == me => {
            (format!("rammed {}", name(victim)), theme::MUTED)
        }
        TimelineNote::Incident(TurnEvent::Rammed { rammer, victim }) if victim == me => {
            (format!("rammed by {}", name(rammer)), theme::MUTED)
        }
        TimelineNote::Incident(TurnEvent::Hurt { victim, owner, damage }) if victim == me => {
            (format!("took {damage} from {}", if owner == me { "itself" } else { name(owner) }), colour(owner))
        }
        TimelineNote::Incident(TurnEvent::Hurt { victim, owner, damage }) if owner == me => {
            (format!("dealt {damage} to {}", name(victim)), colour(me))
        }
        TimelineNote::Incident(TurnEvent::Died(tank)) => (format!("{} is destroyed", name(tank)), theme::TEXT),
        _ => return None,
    })
}
