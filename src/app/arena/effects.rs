//! Muzzle flashes, hits and explosions. Each is a function of its age, so it pauses and slows with the battle.

use bevy::prelude::*;
use bevy_egui::egui::Color32;

use super::bullets::MUZZLE;
use crate::app::shown::{EFFECT_TURNS, ShownBattle};
use crate::app::sketch::{ArenaLayer, FadedColour, LayerMeshBuilder, ShapeBatch};
use crate::app::{Phase, theme};
use crate::frame::TurnEvent;
use crate::geometry::{Angle, Point};
use crate::rules::HALF_TANK;
use crate::rules::jrobots::BLAST;

/// Steps of this angle never line up, so sparks look scattered without any randomness.
const GOLDEN_ANGLE: Angle = Angle::from_degrees(137.508);

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, (draw_wrecks, draw_effects).in_set(Phase::Draw));
}

struct Burst {
    at: Point,
    colour: Color32,
    radius: f64,
    turns: f64,
    sparks: u32,
}

fn draw_effects(battle: Res<ShownBattle>, mut sketch: ResMut<ShapeBatch>) {
    let pen = sketch.on(ArenaLayer::Effects);
    let position = |tank| battle.pose(tank).position;
    let colour = |tank| theme::rgb(battle.side_colour(tank));
    let size = battle.tank_radius() / HALF_TANK;
    for (age, incident) in battle.aged_incidents() {
        let mut burst = |at, colour, radius, turns, sparks| Burst { at, colour, radius, turns, sparks }.draw(pen, age);
        match incident {
            TurnEvent::Fired(shot) => {
                let muzzle = position(shot.owner) + shot.heading.unit() * (MUZZLE + 4.0);
                burst(muzzle, theme::FLAME, 12.0 + 4.0 * shot.power, 5.0, 0);
            }
            TurnEvent::Hit { bullet, victim } => {
                let side = position(victim) - bullet.heading.unit() * (HALF_TANK - 4.0);
                burst(side, theme::FLAME, 22.0 + 9.0 * bullet.power, 14.0, 6 + 3 * bullet.power as u32);
            }
            TurnEvent::Missed(shot) => {
                burst(battle.physics.field.inset(0.0).nearest_to(shot.position), colour(shot.owner), 12.0, 7.0, 0)
            }
            TurnEvent::BulletsCollided { at } => burst(at, theme::SAFE, 24.0, 12.0, 8),
            TurnEvent::WallHit { tank, wall } => {
                burst(position(tank) + wall.unit() * battle.tank_radius(), theme::TEXT, 18.0, 8.0, 5)
            }
            TurnEvent::Rammed { rammer, victim } => {
                burst(position(rammer).midpoint(position(victim)), theme::FLAME, 16.0, 5.0, 4)
            }
            TurnEvent::Launched(tank) => {
                burst(position(tank) + battle.pose(tank).gun.unit() * MUZZLE * size, theme::FLAME, 14.0, 6.0, 0)
            }
            TurnEvent::Exploded { owner, at } => burst(at, colour(owner), BLAST[BLAST.len() - 1].0, 22.0, 7),
            TurnEvent::Hurt { victim, damage, .. } => {
                burst(position(victim), theme::FLAME, 12.0 + 2.0 * f64::from(damage), 14.0, damage.min(10))
            }
            TurnEvent::Died(tank) => {
                burst(position(tank), colour(tank), 130.0 * size, EFFECT_TURNS - 5.0, 26);
                burst(position(tank), theme::FLAME, 80.0 * size, EFFECT_TURNS / 2.0, 17);
            }
            TurnEvent::BadOrder { .. } => {}
        }
    }
}

impl Burst {
    fn draw(&self, pen: &mut LayerMeshBuilder, age: f64) {
        let left = 1.0 - age / self.turns;
        if left <= 0.0 {
            return;
        }
        // The burst grows quickly at first, and then slows.
        let reach = self.radius * (1.0 - left * left * left).max(0.3);
        pen.glow(self.at, reach, self.colour, left);
        pen.glow(self.at, reach * 0.5, Color32::WHITE, left * left);
        if self.sparks > 0 {
            pen.circle(self.at, reach, 1.5, FadedColour::new(self.colour, 0.7 * left));
        }
        for spark in (0..self.sparks).map(f64::from) {
            let path = (GOLDEN_ANGLE * (spark + self.radius)).unit() * reach * (0.7 + 0.6 * (spark * 0.618).fract());
            pen.streak(
                (self.at + path * 0.7, FadedColour::new(self.colour, 0.0)),
                (self.at + path, FadedColour::new(self.colour, left.sqrt())),
                2.0,
            );
        }
    }
}

fn draw_wrecks(battle: Res<ShownBattle>, mut sketch: ResMut<ShapeBatch>) {
    let pen = sketch.on(ArenaLayer::Wash);
    for (id, tank) in battle.frame.tanks.iter().enumerate().filter(|(_, tank)| !tank.alive) {
        let (centre, colour) = (tank.status.chassis.position, theme::rgb(battle.side_colour(id)));
        pen.glow(centre, 2.2 * battle.tank_radius(), Color32::BLACK, 1.0);
        pen.cross(centre, 6.0, FadedColour::new(colour, 0.45));
    }
}
