//! What is left of a dead tank, and the smoke of wrecks and of badly damaged tanks.

use bevy::prelude::*;
use bevy_egui::egui::Color32;

use super::effects::scatter;
use super::has_spectators;
use crate::app::shown::{EFFECT_TURNS, ShownBattle};
use crate::app::sketch::{ArenaLayer, FadedColour, ShapeBatch};
use crate::app::{Phase, theme};
use crate::geometry::{Angle, Point};

pub const HULL: Color32 = Color32::from_rgb(0x2c, 0x31, 0x3d);
pub const SMOKE: Color32 = Color32::from_rgb(0x7c, 0x84, 0x94);
/// A tank smokes when it has less than this share of its starting energy.
const SMOKES_BELOW: f64 = 0.2;
const PUFFS: u32 = 4;
const PUFF_TURNS: f64 = EFFECT_TURNS - 1.0;
/// With more tanks than this, nothing smokes.
const CROWD: usize = 40;
const WIND: Point = Point::new(0.6, 1.0);

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, (draw_wrecks, draw_smoke.run_if(has_spectators)).chain().in_set(Phase::Draw));
}

/// A wreck lies flat and dark under everything else, since nothing collides with it.
fn draw_wrecks(battle: Res<ShownBattle>, mut sketch: ResMut<ShapeBatch>) {
    let (pen, radius) = (sketch.on(ArenaLayer::Wash), battle.tank_radius());
    for (id, tank) in battle.frame.tanks.iter().enumerate().filter(|(_, tank)| !tank.alive) {
        let (centre, heading) = (tank.status.chassis.position, tank.status.chassis.heading);
        let hull = HULL.lerp_to_gamma(theme::rgb(battle.side_colour(id)), 0.14);
        let across = heading.unit().perp() * radius;
        let askew = |piece: u32| Angle::from_degrees(40.0 * (scatter(id as u32 + piece) - 0.5));
        pen.glow(centre, 3.0 * radius, Color32::BLACK, 1.0);
        pen.slab(centre + across * 0.9, heading + askew(1), [0.4 * radius, 1.9 * radius], theme::CARD);
        pen.slab(centre - across * 0.85, heading + askew(5), [0.4 * radius, 1.4 * radius], theme::CARD);
        pen.slab(centre, heading, [1.3 * radius, 1.7 * radius], hull);
        pen.dot(centre, 0.45 * radius / pen.points(1.0), theme::BACKGROUND);
        let barrel = tank.status.gun_heading + askew(3) * 2.0;
        pen.slab(centre + tank.status.gun_heading.unit() * 1.5 * radius, barrel, [0.2 * radius, 1.1 * radius], HULL);
        let flicker = 0.45 + 0.1 * (Angle::from_radians(battle.time() * 0.35 + id as f64)).unit().x;
        pen.glow(centre, 0.6 * radius, theme::FLAME, flicker);
        pen.cross(centre, 0.2 * radius / pen.points(1.0), FadedColour::new(theme::rgb(battle.side_colour(id)), 0.6));
    }
}

fn draw_smoke(battle: Res<ShownBattle>, mut sketch: ResMut<ShapeBatch>) {
    let (pen, radius, tanks) = (sketch.on(ArenaLayer::Bullets), battle.tank_radius(), battle.frame.tanks.len());
    for tank in (0..tanks).filter(|&tank| tanks <= CROWD && battle.energy_fraction(tank) < SMOKES_BELOW) {
        for puff in 0..PUFFS {
            let life = (battle.time() / PUFF_TURNS + f64::from(puff) / f64::from(PUFFS) + scatter(tank as u32)).fract();
            // A puff stays where its tank was when it rose.
            let back = (life * PUFF_TURNS - battle.turns_since_round_end).max(0.0);
            let [later, earlier] = [back as usize, back as usize + 1].map(|back| {
                let frame = &battle.recent_frames[battle.recent_frames.len().saturating_sub(back + 1)];
                frame.tanks[tank].status.chassis.position
            });
            let source = later.lerp(earlier, back.fract() + 1.0 - battle.blend);
            let strength = 0.5 * (1.0 - life) * (6.0 * life).min(1.0);
            pen.glow(source + WIND * 2.0 * radius * life, radius * (0.5 + 1.1 * life), SMOKE, strength);
        }
    }
}
