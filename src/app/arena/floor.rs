//! The field, its grid and its walls.

use bevy::prelude::*;

use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, ShapeBatch};
use crate::app::{Phase, theme};
use crate::geometry::Point;

/// Grid lines are this many units apart, or a multiple of it where that would be too dense.
const GRID: f64 = 50.0;
/// How far outside the field the walls' layer covers: further than any window shows, even zoomed out.
const BEYOND: f64 = 100_000.0;

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, draw_floor.in_set(Phase::Draw));
}

pub fn draw_floor(battle: Res<ShownBattle>, mut sketch: ResMut<ShapeBatch>) {
    let field = battle.physics.field;
    let (size, corners) = (field.size(), field.inset(0.0).corners());

    let floor = sketch.on(ArenaLayer::Floor);
    floor.quad(corners.map(|corner| (corner, theme::FIELD.into())));
    let spacing = GRID * (floor.points(24.0) / GRID).ceil();
    for (along, across) in [(Point::X, Point::Y), (Point::Y, Point::X)] {
        for line in 1..(size.dot(along) / spacing).ceil() as u32 {
            let foot = along * spacing * f64::from(line);
            floor.line(foot, foot + across * size, 1.0, theme::GRID);
        }
    }

    if battle.line_up.tanks.iter().any(|tank| tank.sentry) {
        floor.outline(
            field.inset(battle.physics.sentry_border.into()).corners(),
            1.5,
            FadedColour::new(theme::ALARM, 0.45),
        );
    }

    let walls = sketch.on(ArenaLayer::Walls);
    let (outside, ink) = (field.inset(-BEYOND).corners(), FadedColour::from(theme::BACKGROUND));
    for (side, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        walls.quad([corners[side], corners[next], outside[next], outside[side]].map(|corner| (corner, ink)));
    }
    walls.outline(corners, 1.5, theme::LINE);
}
