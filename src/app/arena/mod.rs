//! What is drawn even with no overlay on: the floor, tanks, bullets, effects, a re-run's ghost and an explained hit.

mod bullets;
mod effects;
mod evidence;
mod floor;
mod ghost;
mod model;
mod pose;
mod tanks;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins((floor::plugin, tanks::plugin, bullets::plugin, effects::plugin, ghost::plugin, evidence::plugin));
}
