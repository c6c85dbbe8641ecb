//! The ghost: the earlier run that a re-run replaced, drawn faintly wherever the two runs differ.

use bevy::prelude::*;

use crate::app::legend::LegendEntry;
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, ShapeBatch};
use crate::app::{Phase, theme};
use crate::frame::TurnEvent;

/// A ghost tank or bullet is drawn only if it is further than this from the real one.
const APART: f64 = 0.05;
/// A hit that happened only in the earlier run is marked for this many turns.
const HIT_TURNS: usize = 30;

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, draw_ghost.in_set(Phase::Draw));
}

pub fn legend(battle: &ShownBattle) -> impl Iterator<Item = LegendEntry> {
    let entries = [
        LegendEntry::Patch(theme::MUTED.gamma_multiply(0.5), "original run"),
        LegendEntry::Ring(theme::MUTED, "its shot"),
        LegendEntry::Cross(theme::ALARM, "its hit"),
    ];
    entries.into_iter().filter(|_| battle.ghost.is_some())
}

fn draw_ghost(battle: Res<ShownBattle>, mut sketch: ResMut<ShapeBatch>) {
    let (Some(ghost), Some(frame)) = (&battle.ghost, battle.ghost_frame()) else { return };
    let Some(now) = ghost.number_of(frame.moment) else { return };
    let recent_frames: Vec<_> =
        (now + 1 - battle.recent_frames.len()..=now).filter_map(|number| ghost.frame(number)).collect();
    let before = &recent_frames[recent_frames.len().saturating_sub(2)];
    let pen = sketch.on(ArenaLayer::Marks);

    for (id, tank) in frame.tanks.iter().enumerate().filter(|(_, tank)| tank.alive) {
        let (body, colour) = (tank.status.chassis, theme::rgb(battle.side_colour(id)));
        for (steps, real) in recent_frames.windows(2).zip(&battle.recent_frames[1..]) {
            let [from, to] = [&steps[0], &steps[1]].map(|frame| frame.tanks[id].status.chassis.position);
            if to.distance(real.tanks[id].status.chassis.position) > APART {
                pen.line(from, to, 1.5, FadedColour::new(colour, 0.45));
            }
        }
        if body.position.distance(battle.frame.tanks[id].status.chassis.position) > APART {
            let centre = before.tanks[id].status.chassis.position.lerp(body.position, battle.blend);
            let ahead = body.heading.unit() * (battle.tank_radius() - 2.0);
            let across = ahead.perp();
            let corners =
                [centre - ahead - across, centre + ahead - across, centre + ahead + across, centre - ahead + across];
            pen.quad(corners.map(|corner| (corner, FadedColour::new(colour, 0.3))));
            pen.outline(corners, 1.2, FadedColour::new(colour, 0.7));
            pen.line(
                centre,
                centre + tank.status.gun_heading.unit() * 1.45 * battle.tank_radius(),
                2.0,
                FadedColour::new(theme::TEXT, 0.5),
            );
        }
    }

    for shot in frame.bullets.iter().map(|bullet| bullet.shot) {
        if !battle.frame.bullets.iter().any(|real| real.shot.position.distance(shot.position) <= APART) {
            pen.circle(
                shot.position,
                pen.points(3.0),
                1.0,
                FadedColour::new(theme::rgb(battle.side_colour(shot.owner)), 0.7),
            );
        }
    }
    for missile in frame
        .missiles
        .iter()
        .filter(|ghost| battle.frame.missiles.iter().all(|real| real.target.distance(ghost.target) > APART))
    {
        let ink = FadedColour::new(theme::rgb(battle.side_colour(missile.owner)), 0.7);
        pen.circle(battle.missile_position(missile), pen.points(3.0), 1.0, ink);
    }
    for (past, real) in recent_frames.iter().zip(&battle.recent_frames).rev().take(HIT_TURNS) {
        let hit_now = |id| {
            real.incidents.iter().any(|incident| matches!(incident, TurnEvent::Hit { bullet, .. } if bullet.id == id))
        };
        for incident in &past.incidents {
            if let TurnEvent::Hit { bullet, .. } = incident
                && !hit_now(bullet.id)
            {
                pen.cross(bullet.position, 7.0, theme::ALARM);
            }
        }
    }
}
