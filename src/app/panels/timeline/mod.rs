//! The timeline: the rounds, coloured by winner, and this round's energy curves. Clicking either moves the playhead.

mod plots;

use bevy::prelude::MessageWriter;
use bevy_egui::egui::{
    Align2, CursorIcon, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType, pos2, vec2,
};

use crate::app::session::{BattleCommand, PlaybackControl};
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::audit::AuditFinding;
use crate::frame::{RoundAndTurn, RoundWinner, TurnEvent};
use crate::replay::{RoundPlotsAndNotes, TimelineNote};

/// A longer battle shows about this many rounds around the playhead's.
const ROUNDS_SHOWN: u32 = 100;
/// The chart spans a multiple of this many turns, so that it does not rescale on every turn.
const TURNS_SHOWN: u32 = 400;
/// The pointer is over a hit's dot or an edit's triangle when it is within this many points of it.
const MARK_REACH: f32 = 6.0;

pub fn show(
    ui: &mut Ui,
    battle: &ShownBattle,
    playhead: &PlaybackControl,
    commands: &mut MessageWriter<BattleCommand>,
) {
    rounds(ui, battle, commands);
    energies(ui, battle, playhead, commands);
}

fn rounds(ui: &mut Ui, battle: &ShownBattle, commands: &mut MessageWriter<BattleCommand>) {
    let (strip, _) = ui.allocate_exact_size(vec2(ui.available_width(), 13.0), Sense::hover());
    let (now, total) = (battle.frame.moment.round, battle.timeline.header.rounds);
    let count = total.min(ROUNDS_SHOWN);
    let first = now.saturating_sub(count / 2).clamp(1, total - count + 1);
    let width = strip.width() / count as f32;
    for round in first..first + count {
        let outline = battle.round_summaries.get(round as usize - 1);
        let begun = outline.is_some()
            || (round as usize == battle.round_summaries.len() + 1 && battle.timeline.round(round).is_some());
        let (colour, outcome) = match outline.map(|outline| outline.verdict) {
            Some(RoundWinner::WonBy { side }) => (
                theme::rgb(battle.line_up.sides[side].colour).gamma_multiply(0.85),
                battle.line_up.sides[side].name.as_str(),
            ),
            Some(RoundWinner::Draw) => (theme::MUTED, "a draw"),
            None if begun => (theme::TEXT, "not decided"),
            None => (theme::CARD, "still to come"),
        };
        let cell =
            Rect::from_min_size(strip.min + vec2(width * (round - first) as f32, 0.0), vec2(width, strip.height()));
        // A round that the chosen side did not win is lower, so that colour is not the only difference.
        let won = RoundWinner::WonBy { side: battle.side_of(battle.chosen) };
        let top = cell.top() + if outline.is_some_and(|outline| outline.verdict != won) { 4.0 } else { 0.0 };
        let bar = cell.shrink2(vec2(1.5, 0.0)).with_min_y(top).with_max_y(cell.top() + 9.0);
        ui.painter().rect_filled(bar, 2.0, colour);
        if outline.is_some_and(|outline| outline.edited) {
            ui.painter().circle_filled(bar.center(), 2.0, theme::BACKGROUND);
        }
        if round == now {
            ui.painter().hline(bar.x_range(), cell.bottom() - 0.5, Stroke::new(2.0, theme::TEXT));
        }
        let response = ui.interact(cell, ui.id().with(round), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, begun, format!("Go to round {round}")));
        if response.on_hover_text(format!("Round {round}: {outcome}")).clicked() {
            commands.write(BattleCommand::Seek(RoundAndTurn { round, turn: 0 }));
        }
    }
}

/// Where turns and energies lie on the chart.
struct Scale {
    plot: Rect,
    turns: f32,
    energy: f32,
}

impl Scale {
    fn place(&self, turn: u32, energy: f32) -> Pos2 {
        self.plot.lerp_inside(vec2(turn as f32 / self.turns, 1.0 - energy / self.energy))
    }

    fn turn_at(&self, x: f32) -> u32 {
        ((x - self.plot.left()) / self.plot.width() * self.turns).round() as u32
    }

    /// Draws one tank's energy curve, raised by `lift` points so that equal curves do not hide each other.
    fn curve(&self, painter: &Painter, energies: &[f32], tanks: usize, lift: f32, stroke: Stroke) {
        let points = energies.iter().zip(0..).step_by(1 + energies.len() * tanks / 4000);
        painter.add(Shape::line(
            points.map(|(&energy, turn)| self.place(turn, energy) - vec2(0.0, lift)).collect(),
            stroke,
        ));
    }
}

fn energies(
    ui: &mut Ui,
    battle: &ShownBattle,
    playhead: &PlaybackControl,
    commands: &mut MessageWriter<BattleCommand>,
) {
    let (well, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
    let (painter, round, turn) = (ui.painter_at(well), battle.round.clone(), battle.frame.moment.turn);
    response.widget_info(|| WidgetInfo::slider(true, turn.into(), "Timeline"));
    painter.rect_filled(well, 6.0, theme::BACKGROUND);

    let ghost = battle.ghost.as_ref().and_then(|ghost| ghost.round(round.number));
    let runs = || [Some(&*round), ghost.as_deref()].into_iter().flatten();
    let longest = runs().map(RoundPlotsAndNotes::last_turn).max().unwrap_or(0);
    let scale = Scale {
        plot: well.shrink(8.0),
        turns: (longest + TURNS_SHOWN / 10).next_multiple_of(TURNS_SHOWN) as f32,
        energy: runs().flat_map(|run| run.energies.iter().flatten()).copied().fold(1.0, f32::max),
    };
    plots::turn_times(&painter, battle, &scale);
    plots::pinned_numbers(&painter, battle, &scale);
    let tanks = round.energies.len();
    // The chosen tank goes last, to lie on top.
    for tank in (0..tanks).filter(|&tank| tank != battle.chosen).chain([battle.chosen]) {
        let colour = theme::rgb(battle.side_colour(tank));
        let (lift, width) = if tank == battle.chosen { (1.5, 1.8) } else { (0.0, 1.2) };
        if let Some(ghost) = &ghost {
            scale.curve(&painter, &ghost.energies[tank], tanks, lift, Stroke::new(1.0, colour.gamma_multiply(0.4)));
        }
        scale.curve(&painter, &round.energies[tank], tanks, lift, Stroke::new(width, colour));
    }

    let (mut hint, mut asked) = (None, None);
    let pointer = response.hover_pos();
    for (noted, note) in &round.notes {
        match note {
            TimelineNote::Finding(victim, AuditFinding::Struck(analysis)) if tanks == 2 || *victim == battle.chosen => {
                let at = scale.place(*noted, round.energies[*victim][*noted as usize]);
                painter.circle_filled(at, 3.2, theme::rgb(battle.side_colour(*victim)));
                if pointer.is_some_and(|pointer| pointer.distance(at) < MARK_REACH) {
                    (hint, asked) = (
                        Some(format!("{} was hit. Click to see why.", battle.line_up.tanks[*victim].name)),
                        Some((*victim, *analysis)),
                    );
                }
            }
            TimelineNote::Incident(TurnEvent::Hurt { victim, .. }) if tanks == 2 || *victim == battle.chosen => {
                let at = scale.place(*noted, round.energies[*victim][*noted as usize]);
                painter.circle_filled(at, 2.4, theme::rgb(battle.side_colour(*victim)));
            }
            TimelineNote::Change(change) => {
                let at = pos2(scale.place(*noted, 0.0).x, well.bottom() - 4.0);
                painter.add(Shape::convex_polygon(
                    vec![at - vec2(0.0, 5.0), at + vec2(4.0, 3.0), at + vec2(-4.0, 3.0)],
                    theme::CHANGED,
                    Stroke::NONE,
                ));
                if pointer.is_some_and(|pointer| pointer.distance(at) < MARK_REACH) {
                    hint = Some(format!("{}: {change}", battle.line_up.tanks[change.tank()].name));
                }
            }
            _ => {}
        }
    }

    let x = scale.place(turn, 0.0).x;
    let colour = if playhead.is_live { theme::TEXT } else { theme::ACCENT };
    painter.vline(x, well.y_range(), Stroke::new(1.5, colour));
    painter.text(pos2(x + 6.0, well.bottom() - 3.0), Align2::LEFT_BOTTOM, turn, theme::monospace(11.0), colour);

    match (asked.filter(|_| response.clicked()), response.interact_pointer_pos()) {
        (Some((victim, analysis)), _) => {
            commands.write(BattleCommand::ExplainHit(victim, analysis));
        }
        (None, Some(pointer)) if response.clicked() || response.dragged() => {
            commands.write(BattleCommand::Seek(RoundAndTurn { round: round.number, turn: scale.turn_at(pointer.x) }));
        }
        _ => {}
    }
    let time = pointer.and_then(|pointer| plots::time_near(battle, &scale, pointer.x)).unwrap_or_default();
    let hint = hint.unwrap_or(format!(
        "{time}Each tank's energy in this round. Drag to go back and forth; dots are hits, and triangles are edits."
    ));
    response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text_at_pointer(hint);
}
