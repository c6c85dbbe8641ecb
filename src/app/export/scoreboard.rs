//! The strip above a clip's arena: each side's name and energy, and the round and turn.

use bevy_egui::egui::{Align2, Painter, vec2};

use crate::app::shown::ShownBattle;
use crate::app::theme;

pub const HEIGHT: f32 = 30.0;
const MARGIN: f32 = 14.0;
const ROOM_FOR_THE_REST: f32 = 44.0;

/// Sides are listed in entry order, for as long as there is room, and the rest are counted.
pub fn paint(painter: &Painter, battle: &ShownBattle) {
    let (area, moment) = (painter.clip_rect(), battle.frame.moment);
    painter.rect_filled(area, 0.0, theme::PANEL);
    let clock = format!("round {}  turn {:<4}", moment.round, moment.turn);
    let end = area.right_center() - vec2(MARGIN, 0.0);
    let clock = painter.text(end, Align2::RIGHT_CENTER, clock, theme::monospace(12.0), theme::MUTED);

    let mut cursor = area.left_center() + vec2(MARGIN, 0.0);
    for (side, info) in battle.line_up.sides.iter().enumerate() {
        let tanks =
            battle.frame.tanks.iter().enumerate().filter(|(id, tank)| tank.alive && battle.side_of(*id) == side);
        let energy = tanks.fold(0.0, |sum, (_, tank)| sum + tank.status.energy);
        let words = [
            painter.layout_no_wrap(info.name.clone(), theme::bold(13.0), theme::rgb(info.colour)),
            painter.layout_no_wrap(format!(" {energy:<4.0}"), theme::monospace(12.0), theme::TEXT),
        ];
        if cursor.x + words[0].size().x + words[1].size().x > clock.left() - ROOM_FOR_THE_REST {
            let rest = format!("+{}", battle.line_up.sides.len() - side);
            painter.text(cursor, Align2::LEFT_CENTER, rest, theme::monospace(12.0), theme::MUTED);
            return;
        }
        for word in words {
            let place = Align2::LEFT_CENTER.anchor_size(cursor, word.size());
            painter.galley(place.min, word, theme::TEXT);
            cursor.x = place.right();
        }
        cursor.x += 8.0;
    }
}
