//! The text that lies on the field: tanks' names and energy bars, and the overlays' figures.

use bevy_egui::egui::{Color32, Painter, Rect, Stroke, StrokeKind, vec2};

use crate::app::camera::ArenaView;
use crate::app::overlays::OverlaySwitches;
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::frame::RoundWinner;

/// With more tanks than this, only the chosen one is named.
const CROWD: usize = 24;
/// Vertical offsets that a label tries in turn, in points, until it covers nothing. If none is free, it is left out.
const LABEL_SHIFTS: [f32; 5] = [0.0, 15.0, -15.0, 30.0, -30.0];

pub fn paint(painter: &Painter, battle: &ShownBattle, overlays: &OverlaySwitches, view: &ArenaView) {
    let mut taken = name_tags(painter, battle, view);
    let tank = vec2(2.0, 2.0) * battle.tank_radius() as f32 * view.scale();
    taken.extend(battle.poses().map(|(_, pose)| Rect::from_center_size(view.to_window(pose.position), tank)));
    for label in overlays.shown(battle.physics.rules).flat_map(|overlay| (overlay.labels)(battle)) {
        let galley = painter.layout_no_wrap(label.text, theme::monospace(11.0), label.colour);
        let rect = label.anchor.anchor_size(view.to_window(label.at), galley.size());
        let mut places = LABEL_SHIFTS.into_iter().map(|shift| rect.translate(vec2(0.0, shift)));
        if battle.physics.field.inset(0.0).contains(label.at)
            && let Some(rect) = places.find(|rect| !taken.iter().any(|other| other.intersects(*rect)))
        {
            painter.rect_filled(rect.expand2(vec2(2.0, 0.0)), 3.0, theme::FIELD.gamma_multiply(0.8));
            painter.galley(rect.min, galley, label.colour);
            taken.push(rect);
        }
    }
}

/// Draws each tank's name and energy bar. Returns the rectangles that they cover.
fn name_tags(painter: &Painter, battle: &ShownBattle, view: &ArenaView) -> Vec<Rect> {
    let room = painter.clip_rect();
    let poses = battle.poses().map(|(tank, pose)| (tank, view.to_window(pose.position)));
    let tags = poses.filter(|&(_, centre)| room.contains(centre)).map(|(tank, centre)| {
        let colour = theme::rgb(battle.side_colour(tank));
        let clearance = 1.5 * battle.tank_radius() as f32 * view.scale() + 4.0;
        // The tag goes above the tank, or below it at the top of the arena.
        let up = if centre.y - clearance - 20.0 < room.top() { -1.0 } else { 1.0 };
        let bar = Rect::from_center_size(centre - vec2(0.0, up * clearance), vec2(44.0, 3.5));
        paint_bar(painter, bar, battle.energy_fraction(tank), colour, theme::LINE);
        if battle.frame.tanks.len() > CROWD && tank != battle.chosen {
            return bar;
        }

        let disabled = if battle.frame.tanks[tank].status.energy == 0.0 { " (disabled)" } else { "" };
        let name = format!("{}{disabled}", battle.line_up.tanks[tank].short_name());
        let font = if tank == battle.chosen { theme::bold(12.0) } else { theme::regular(11.5) };
        let galley = painter.layout_no_wrap(name, font, colour);
        let rect = Rect::from_center_size(bar.center() - vec2(0.0, up * 11.0), galley.size());
        let rect = rect.translate(vec2(
            (room.left() + 2.0 - rect.left()).max(0.0) + (room.right() - 2.0 - rect.right()).min(0.0),
            0.0,
        ));
        painter.galley(rect.min, galley, colour);
        rect.union(bar)
    });
    tags.collect()
}

/// A bar filled to `fraction`.
pub fn paint_bar(painter: &Painter, rect: Rect, fraction: f64, colour: Color32, track: Color32) {
    let radius = rect.height() / 2.0;
    painter.rect_filled(rect, radius, track);
    if fraction > 0.0 {
        painter.rect_filled(rect.with_max_x(rect.left() + rect.width() * fraction.min(1.0) as f32), radius, colour);
    }
}

/// Says who has won the round, once it is over.
pub fn paint_round_result(painter: &Painter, battle: &ShownBattle) {
    let round = battle.frame.moment.round;
    match battle.frame.verdict {
        Some(RoundWinner::WonBy { side }) => {
            let winner = &battle.line_up.sides[side];
            paint_banner(painter, format!("{} wins round {round}", winner.name), theme::rgb(winner.colour));
        }
        Some(RoundWinner::Draw) => paint_banner(painter, format!("Round {round} is a draw"), theme::TEXT),
        None => {}
    }
}

/// Shows a line of text in a box, at the top of the painter's area.
pub fn paint_banner(painter: &Painter, words: String, colour: Color32) {
    let galley = painter.layout_no_wrap(words, theme::bold(17.0), colour);
    let rect = Rect::from_center_size(painter.clip_rect().center_top() + vec2(0.0, 52.0), galley.size());
    painter.rect(rect.expand2(vec2(18.0, 9.0)), 9.0, theme::PANEL, Stroke::new(1.0, theme::LINE), StrokeKind::Inside);
    painter.galley(rect.min, galley, colour);
}
