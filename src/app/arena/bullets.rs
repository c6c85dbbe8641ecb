//! Bullets, missiles and their trails.

use bevy::prelude::*;
use bevy_egui::egui::Color32;

use crate::app::session::Session;
use crate::app::sketch::{Ink, Layer, Pen, Sketch};
use crate::app::{Draw, theme};
use crate::geometry::Point;
use crate::rules::bullet_speed;

const TRAIL_TURNS: f64 = 4.0;
const MISSILE_TRAIL: f64 = 45.0;
/// A bullet is hidden until it has left the barrel.
pub const MUZZLE: f64 = 28.0;

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, (draw_bullets, draw_missiles).in_set(Draw::Scene));
}

fn draw_bullets(session: Res<Session>, mut sketch: ResMut<Sketch>) {
    let pen = sketch.on(Layer::Bullets);
    for bullet in &session.frame.bullets {
        let (shot, speed) = (bullet.shot, bullet_speed(bullet.shot.power));
        let flown = bullet.origin.distance(shot.position) - speed * (1.0 - session.blend);
        if flown < MUZZLE {
            continue;
        }
        let ends =
            [(flown - TRAIL_TURNS * speed).max(MUZZLE), flown].map(|along| bullet.origin + shot.heading.unit() * along);
        let colour =
            session.livery_of(shot.owner).bullet.map_or(theme::rgb(session.colour_of(shot.owner)), theme::visible);
        comet(pen, ends, 2.0 + 0.7 * shot.power, colour);
    }
}

fn draw_missiles(session: Res<Session>, mut sketch: ResMut<Sketch>) {
    for missile in &session.frame.missiles {
        let head = session.missile_position(missile);
        let ends = [head.move_towards(missile.origin, MISSILE_TRAIL), head];
        comet(sketch.on(Layer::Bullets), ends, 2.0, theme::rgb(session.colour_of(missile.owner)));
    }
}

fn comet(pen: &mut Pen, [tail, head]: [Point; 2], radius: f64, colour: Color32) {
    let radius = radius.max(pen.points(2.0));
    pen.streak((tail, Ink::new(colour, 0.0)), (head, Ink::new(colour, 0.85)), 0.9 * radius / pen.points(1.0));
    pen.glow(head, 3.2 * radius, colour, 0.8);
    pen.dot(head, radius / pen.points(1.0), Color32::WHITE);
}
