//! What is always on the field: the floor, tanks, bullets, and the flashes and explosions.

mod bullets;
mod effects;
mod floor;
mod model;
mod pose;
mod tanks;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins((floor::plugin, tanks::plugin, bullets::plugin, effects::plugin));
}
