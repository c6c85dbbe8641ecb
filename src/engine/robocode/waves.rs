//! The true waves, which only the window and the audit use.

use bevy::prelude::*;

use super::components::*;
use super::parts::TankParts;

/// A wave lasts until it has passed every living tank, whatever became of its bullet.
pub fn retire_waves(tanks: &[TankParts], waves: &Query<(Entity, &TrueWave)>, turn: u32, commands: &mut Commands) {
    waves.iter().for_each(|(entity, wave)| {
        if tanks.iter().all(|parts| !parts.vitals.alive || wave.has_passed(parts.body.position, turn)) {
            commands.entity(entity).despawn();
        }
    });
}
