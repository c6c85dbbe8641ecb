//! The true waves, which only the window and the audit use.

use bevy::prelude::*;

use super::components::*;
use crate::engine::components::*;
use crate::engine::resources::*;
use crate::rules::{HALF_TANK, bullet_speed};

/// A wave lasts until it has passed every living tank, whatever became of its bullet.
pub fn retire_waves(
    mut commands: Commands,
    round: Res<RoundState>,
    waves: Query<(Entity, &TrueWave)>,
    tanks: Query<(&Body, &TankVitals)>,
) {
    for (entity, wave) in &waves {
        let radius = f64::from(round.turn - wave.fired) * bullet_speed(wave.power);
        let clear_of = |body: &Body| radius > wave.origin.distance(body.position) + 2.0 * HALF_TANK;
        if tanks.iter().all(|(body, vitals)| !vitals.alive || clear_of(body)) {
            commands.entity(entity).despawn();
        }
    }
}
