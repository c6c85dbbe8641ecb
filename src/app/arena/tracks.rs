//! The marks that treads leave on the floor, which fade away.

use bevy::prelude::*;

use super::has_spectators;
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, ShapeBatch};
use crate::app::{Phase, theme};
use crate::geometry::{Angle, Point};
use crate::replay::TRAIL_TURNS;

/// How many pieces long a track is. A crowd's are shorter, so that no more than `MOST_PIECES` are drawn in all.
const PIECES: usize = 90;
const MOST_PIECES: usize = 600;
/// Where a tread's inner and outer edges are, and how long a piece is at full speed, as shares of a tank's radius.
const TREAD: [f64; 2] = [0.58, 0.98];
const PIECE_LENGTH: f64 = 0.8;
/// The share of a piece that is drawn. The gaps stand for the tread's links.
const LINK: f64 = 0.8;

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, draw_tracks.after(super::floor::draw_floor).run_if(has_spectators).in_set(Phase::Draw));
}

fn draw_tracks(battle: Res<ShownBattle>, mut sketch: ResMut<ShapeBatch>) {
    let (pen, radius, physics) = (sketch.on(ArenaLayer::Floor), battle.tank_radius(), battle.physics);
    // The most that a tank moves from one point of its trail to the next, and so how many points make a piece.
    let stride = physics.speeds().end() * physics.velocity_per_speed() * f64::from(TRAIL_TURNS);
    let every = (PIECE_LENGTH * radius / stride).ceil() as usize;
    let life = PIECES.min(MOST_PIECES / battle.frame.tanks.len()) * every;
    let now = (battle.time() - battle.turns_since_round_end).max(0.0) / f64::from(TRAIL_TURNS);
    let first = (now as usize).saturating_sub(life).next_multiple_of(every).max(every);
    for (tank, trail) in battle.round.trails.iter().enumerate() {
        let ink = FadedColour::new(theme::TREAD.lerp_to_gamma(theme::rgb(battle.side_colour(tank)), 0.2), 0.42);
        let place = |index: usize| {
            let [x, y, radians] = trail[index].map(f64::from);
            (Point::new(x, y), Angle::from_radians(radians).unit().perp() * radius)
        };
        for index in (first..trail.len().min(now as usize + 1)).step_by(every) {
            let ((from, from_side), (to, to_side)) = (place(index - every), place(index));
            // A what-if can move a tank further than it could drive.
            if from == to || from.distance(to) > 1.1 * stride * every as f64 {
                continue;
            }
            let (from, ink) =
                (to.lerp(from, LINK), ink.faded((1.0 - (now - index as f64) / life as f64).max(0.0).sqrt()));
            for [inner, outer] in [TREAD, TREAD.map(|edge| -edge)] {
                let corners =
                    [from + from_side * inner, from + from_side * outer, to + to_side * outer, to + to_side * inner];
                pen.quad(corners.map(|corner| (corner, ink)));
            }
        }
    }
}
