//! The true waves, which only the window and the audit use.

use bevy::prelude::*;

use super::components::*;
use crate::engine::components::*;
use crate::engine::resources::*;

/// A wave lasts until it has passed every living tank, whatever became of its bullet.
pub fn retire_waves(
    mut commands: Commands,
    round: Res<RoundState>,
    waves: Query<(Entity, &TrueWave)>,
    tanks: Query<(&Body, &TankVitals)>,
) {
    for (entity, wave) in &waves {
        if tanks.iter().all(|(body, vitals)| !vitals.alive || wave.has_passed(body.position, round.turn)) {
            commands.entity(entity).despawn();
        }
    }
}
