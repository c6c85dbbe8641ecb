//! Bullets, missiles and their trails.

use bevy::prelude::*;
use bevy_egui::egui::Color32;

use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, LayerMeshBuilder, ShapeBatch};
use crate::app::{Phase, theme};
use crate::geometry::Point;
use crate::rules::bullet_speed;

const TRAIL_TURNS: f64 = 4.0;
const FADING_TURNS: f64 = 10.0;
const MISSILE_TRAIL: f64 = 45.0;
/// The distance from a tank's centre to its barrel's tip. A bullet is hidden until it has flown this far.
pub const MUZZLE: f64 = 28.0;

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, (draw_bullets, draw_missiles).in_set(Phase::Draw));
}

fn draw_bullets(battle: Res<ShownBattle>, mut sketch: ResMut<ShapeBatch>) {
    let pen = sketch.on(ArenaLayer::Bullets);
    for bullet in &battle.frame.bullets {
        let (shot, speed) = (bullet.shot, bullet_speed(bullet.shot.power));
        let flown = bullet.origin.distance(shot.position) - speed * (1.0 - battle.blend - battle.turns_since_round_end);
        if flown < MUZZLE {
            continue;
        }
        let ends =
            [(flown - TRAIL_TURNS * speed).max(MUZZLE), flown].map(|along| bullet.origin + shot.heading.unit() * along);
        let colour =
            battle.bot_colours(shot.owner).bullet.map_or(theme::rgb(battle.side_colour(shot.owner)), theme::visible);
        comet(pen, ends, 2.0 + 0.7 * shot.power, colour, strength(&battle));
    }
}

fn draw_missiles(battle: Res<ShownBattle>, mut sketch: ResMut<ShapeBatch>) {
    for missile in &battle.frame.missiles {
        let head = battle.missile_position(missile);
        let ends = [head.move_towards(missile.origin, MISSILE_TRAIL), head];
        comet(
            sketch.on(ArenaLayer::Bullets),
            ends,
            2.0,
            theme::rgb(battle.side_colour(missile.owner)),
            strength(&battle),
        );
    }
}

/// Shots that are still in the air when the round is decided fade away.
fn strength(battle: &ShownBattle) -> f64 {
    (1.0 - battle.turns_since_round_end / FADING_TURNS).max(0.0)
}

fn comet(pen: &mut LayerMeshBuilder, [tail, head]: [Point; 2], radius: f64, colour: Color32, strength: f64) {
    let (radius, ink) = (radius.max(pen.points(2.0)), FadedColour::new(colour, 0.85 * strength));
    pen.streak((tail, ink.faded(0.0)), (head, ink), 0.9 * radius / pen.points(1.0));
    pen.glow(head, 3.2 * radius, colour, 0.8 * strength);
    pen.dot(head, radius / pen.points(1.0), FadedColour::new(Color32::WHITE, strength));
}
