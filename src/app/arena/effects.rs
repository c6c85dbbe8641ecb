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

const EMBER: Color32 = Color32::from_rgb(0xff, 0x6a, 0x2b);

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, draw_effects.in_set(Phase::Draw));
}

/// A number from 0 to 1 for each index. Neighbours lie far apart, so things look scattered without any randomness.
pub fn scatter(index: u32) -> f64 {
    (f64::from(index) * 0.618_034 + 0.3).fract()
}

fn draw_effects(battle: Res<ShownBattle>, mut sketch: ResMut<ShapeBatch>) {
    let pen = sketch.on(ArenaLayer::Effects);
    let position = |tank| battle.pose(tank).position;
    let colour = |tank| theme::rgb(battle.side_colour(tank));
    let size = battle.tank_radius() / HALF_TANK;
    for (age, incident) in battle.aged_incidents() {
        let mut effect = Effect { pen, centre: Point::ZERO, age };
        match incident {
            TurnEvent::Fired(shot) => {
                let muzzle = position(shot.owner) + battle.pose(shot.owner).gun.unit() * (MUZZLE + 3.0);
                effect.at(muzzle).muzzle_flash(shot.heading, 0.7 + 0.25 * shot.power);
            }
            TurnEvent::Launched(tank) => {
                let gun = battle.pose(tank).gun;
                effect.at(position(tank) + gun.unit() * MUZZLE * size).muzzle_flash(gun, size);
            }
            TurnEvent::Hit { bullet, victim } => {
                let reach = 30.0 + 13.0 * bullet.power;
                effect.at(position(victim)).flash(2.2 * HALF_TANK, Color32::WHITE, 5.0);
                effect.at(position(victim) - bullet.heading.unit() * (HALF_TANK - 4.0)).fireball(0.7 * reach, 13.0);
                // Sparks fly back towards the shooter, which shows where the hit came from.
                let back = [bullet.heading + Angle::HALF, Angle::HALF * 0.8];
                effect.at(bullet.position).sparks(back, 6 + 4 * bullet.power as u32, 1.3 * reach, theme::FLAME, 16.0);
            }
            TurnEvent::Missed(shot) => {
                let wall = effect.at(battle.physics.field.inset(0.0).nearest_to(shot.position));
                wall.flash(14.0, colour(shot.owner), 7.0);
                wall.sparks([shot.heading + Angle::HALF, Angle::QUARTER], 3, 18.0, colour(shot.owner), 8.0);
            }
            TurnEvent::BulletsCollided { at: centre } => {
                let meeting = effect.at(centre);
                meeting.flash(22.0, theme::SAFE, 10.0);
                meeting.ring(26.0, theme::SAFE, 12.0);
                meeting.sparks(ALL_ROUND, 8, 30.0, theme::SAFE, 12.0);
            }
            TurnEvent::WallHit { tank, wall } => {
                let contact = effect.at(position(tank) + wall.unit() * battle.tank_radius());
                contact.flash(20.0 * size, theme::TEXT, 7.0);
                contact.sparks([wall + Angle::HALF, Angle::HALF], 6, 30.0 * size, theme::TEXT, 9.0);
            }
            TurnEvent::Rammed { rammer, victim } => {
                let contact = effect.at(position(rammer).midpoint(position(victim)));
                let across = Angle::between(position(rammer), position(victim)) + Angle::QUARTER;
                for side in [across, across + Angle::HALF] {
                    contact.sparks([side, Angle::QUARTER * 0.5], 2, 36.0, theme::FLAME, 6.0);
                }
            }
            TurnEvent::Exploded { owner, at: centre } => {
                let ([.., (radius, _)], blast) = (BLAST, effect.at(centre));
                blast.flash(radius, colour(owner), 20.0);
                blast.fireball(0.5 * radius, 14.0);
                blast.ring(radius, colour(owner), 22.0);
            }
            TurnEvent::Hurt { victim, damage, .. } => {
                let robot = effect.at(position(victim));
                robot.flash(2.2 * battle.tank_radius(), Color32::WHITE, 8.0);
                robot.sparks(ALL_ROUND, damage.min(10), 24.0 + 3.0 * f64::from(damage), theme::FLAME, 18.0);
            }
            TurnEvent::Died(tank) => effect.at(position(tank)).explosion(size, colour(tank)),
            TurnEvent::BadOrder { .. } => {}
        }
    }
}

/// The middle and the width of a fan of sparks.
const ALL_ROUND: [Angle; 2] = [Angle::ZERO, Angle::FULL];

/// The parts that effects are made of, at one place and age. Each part takes the turns that it lasts.
struct Effect<'a> {
    pen: &'a mut LayerMeshBuilder,
    centre: Point,
    age: f64,
}

impl Effect<'_> {
    fn at(&mut self, centre: Point) -> &mut Self {
        self.centre = centre;
        self
    }

    /// The share of its life that a part has left, and of its reach that it has covered: quickly, and then slowly.
    fn progress(&self, turns: f64) -> Option<(f64, f64)> {
        let left = 1.0 - self.age / turns;
        (left > 0.0 && left <= 1.0).then_some((left, 1.0 - left * left * left))
    }

    fn flash(&mut self, radius: f64, colour: Color32, turns: f64) {
        if let Some((left, grown)) = self.progress(turns) {
            self.pen.glow(self.centre, radius * grown.max(0.6), colour, 0.9 * left);
        }
    }

    fn ring(&mut self, radius: f64, colour: Color32, turns: f64) {
        if let Some((left, grown)) = self.progress(turns) {
            let [clear, front] = [0.0, 0.75 * left].map(|strength| FadedColour::new(colour, strength));
            self.pen.band(self.centre, ALL_ROUND, [(0.86 * radius * grown, clear), (radius * grown, front)]);
        }
    }

    /// It cools from white through yellow to red.
    fn fireball(&mut self, radius: f64, turns: f64) {
        if let Some((left, grown)) = self.progress(turns) {
            let radius = radius * grown.max(0.4);
            self.pen.glow(self.centre, radius, EMBER.lerp_to_gamma(theme::FLAME, left as f32), left.sqrt());
            self.pen.glow(self.centre, 0.55 * radius, Color32::WHITE, left * left);
        }
    }

    fn sparks(&mut self, [middle, width]: [Angle; 2], count: u32, reach: f64, colour: Color32, turns: f64) {
        let Some((left, grown)) = self.progress(turns) else { return };
        let ink = FadedColour::new(colour, left.sqrt());
        for spark in 0..count {
            let heading = middle + width * ((f64::from(spark) + scatter(3 * spark + count)) / f64::from(count) - 0.5);
            let path = heading.unit() * reach * grown * (0.5 + 0.5 * scatter(spark));
            self.pen.streak((self.centre + path * (1.0 - 0.45 * left), ink.faded(0.0)), (self.centre + path, ink), 2.0);
        }
    }

    fn muzzle_flash(&mut self, heading: Angle, size: f64) {
        let Some((left, _)) = self.progress(5.0) else { return };
        let (ahead, hot) = (heading.unit() * size, FadedColour::new(Color32::WHITE, left));
        let [side, tip] = [0.9, 0.2].map(|strength| FadedColour::new(theme::FLAME, strength * left));
        self.pen.glow(self.centre, 18.0 * size, theme::FLAME, 0.8 * left);
        let corners = [
            (Point::ZERO, hot),
            (ahead * 7.0 + ahead.perp() * 5.0, side),
            (ahead * 26.0, tip),
            (ahead * 7.0 - ahead.perp() * 5.0, side),
        ];
        self.pen.quad(corners.map(|(offset, ink)| (self.centre + offset, ink)));
    }

    /// A shock wave, a cluster of fireballs that go off one after another, sparks, and tumbling pieces of the hull.
    fn explosion(&mut self, size: f64, colour: Color32) {
        const PIECES: u32 = 9;
        self.flash(210.0 * size, theme::FLAME, 9.0);
        self.ring(170.0 * size, colour, 24.0);
        for ball in 0..6 {
            let offset = (Angle::FULL * scatter(ball)).unit() * 7.0 * f64::from(ball) * size;
            let mut later =
                Effect { pen: self.pen, centre: self.centre + offset, age: self.age - 2.0 * f64::from(ball) };
            later.fireball((78.0 - 7.0 * f64::from(ball)) * size, 28.0);
        }
        self.sparks(ALL_ROUND, 28, 170.0 * size, theme::FLAME, 32.0);
        let Some((left, grown)) = self.progress(EFFECT_TURNS - 2.0) else { return };
        for piece in 0..PIECES {
            let heading = Angle::FULL * ((f64::from(piece) + scatter(piece)) / f64::from(PIECES));
            let place = self.centre + heading.unit() * (45.0 + 75.0 * scatter(2 * piece)) * grown * size;
            let (spin, length) = (heading + Angle::FULL * 2.0 * grown, (5.0 + 6.0 * scatter(piece)) * size);
            self.pen.slab(place, spin, [0.6 * length, length], FadedColour::new(colour, (3.0 * left).min(1.0)));
        }
    }
}
