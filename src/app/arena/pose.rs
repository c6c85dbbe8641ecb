//! Where things are drawn, between one turn and the next.

use crate::app::shown::ShownBattle;
use crate::app::sketch::{FadedColour, LayerMeshBuilder};
use crate::bot::TankId;
use crate::frame::{MissileSnapshot, TurnEvent};
use crate::geometry::{Angle, Point};
use crate::rules::jrobots::{MISSILE_SPEED, TICK};
use crate::rules::{HALF_TANK, bullet_speed};

/// Where a tank is drawn, and which way its parts face.
#[derive(Clone, Copy)]
pub struct TankPose {
    pub position: Point,
    pub body: Angle,
    pub gun: Angle,
    pub radar: Angle,
}

impl ShownBattle {
    /// The distance from a tank's centre to its side, as the tank is drawn.
    pub fn tank_radius(&self) -> f64 {
        self.physics.game().drawn_radius
    }

    /// Outlines what a bullet must touch to hit a tank at `position`.
    pub fn outline_tank(&self, pen: &mut LayerMeshBuilder, position: Point, width: f64, ink: impl Into<FadedColour>) {
        match self.physics.has_round_tanks() {
            true => pen.circle(position, HALF_TANK, width, ink),
            false => pen.outline(self.physics.hit_box(position).corners(), width, ink),
        }
    }

    pub fn missile_position(&self, missile: &MissileSnapshot) -> Point {
        let flown = f64::from(missile.flown) - MISSILE_SPEED * TICK * (1.0 - self.blend);
        missile.origin.move_towards(missile.target, flown)
    }

    /// A tank as it is drawn, living or dead.
    pub fn pose(&self, tank: TankId) -> TankPose {
        let (before, now) = (self.status_in(self.previous(), tank), self.status_in(&self.frame, tank));
        let swing = |from: Angle, to: Angle| from + from.turn_to(to) * self.blend;
        TankPose {
            position: before.chassis.position.lerp(now.chassis.position, self.blend),
            body: swing(before.chassis.heading, now.chassis.heading),
            gun: swing(before.gun_heading, now.gun_heading),
            radar: swing(before.radar_heading, now.radar_heading),
        }
    }

    /// The living tanks as they are drawn.
    pub fn poses(&self) -> impl Iterator<Item = (TankId, TankPose)> {
        (0..self.frame.tanks.len()).filter(|&tank| self.frame.tanks[tank].alive).map(|tank| (tank, self.pose(tank)))
    }

    /// The drawn radius of a wave that was a point on turn `fired`.
    pub fn radius(&self, fired: u32, power: f64) -> f64 {
        ((f64::from(self.frame.moment.turn) - 1.0 + self.blend - f64::from(fired)) * bullet_speed(power)).max(0.0)
    }

    /// The picture's time in the round, in fractional turns. It runs on during the pause after the round.
    pub fn time(&self) -> f64 {
        f64::from(self.frame.moment.turn) - 1.0 + self.blend + self.turns_since_round_end
    }

    /// The recent incidents, each with its age in turns, counted from when the picture began to glide into its turn.
    pub fn aged_incidents(&self) -> impl DoubleEndedIterator<Item = (f64, TurnEvent)> {
        self.recent_frames.iter().flat_map(|frame| {
            let age = self.time() + 1.0 - f64::from(frame.moment.turn);
            frame.incidents.iter().map(move |&incident| (age, incident))
        })
    }

    pub fn since_shot(&self, tank: TankId) -> Option<f64> {
        self.aged_incidents().rfind(|(_, incident)| incident.firer() == Some(tank)).map(|(age, _)| age)
    }
}
