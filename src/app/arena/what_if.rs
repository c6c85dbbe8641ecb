//! Draws a what-if's changes before they are played: where each tank stood, and the line of its shot.

use bevy::prelude::*;

use crate::app::legend::LegendEntry;
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, ShapeBatch};
use crate::app::{Phase, theme};

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, draw_changes.in_set(Phase::Draw));
}

pub fn legend(battle: &ShownBattle) -> impl Iterator<Item = LegendEntry> {
    let changes = || battle.what_if_here().into_iter().flat_map(|what_if| &what_if.changes);
    let entries = [
        (battle.what_if_here().is_some(), LegendEntry::Ring(theme::CHANGED, "drag to turn")),
        (changes().any(|change| change.fire.is_some()), LegendEntry::Diamond(theme::CHANGED, "drag to aim")),
        (changes().any(|change| change.x.or(change.y).is_some()), LegendEntry::Frame(theme::CHANGED, "where it stood")),
    ];
    entries.into_iter().filter_map(|(is_shown, entry)| is_shown.then_some(entry))
}

fn draw_changes(battle: Res<ShownBattle>, mut sketch: ResMut<ShapeBatch>) {
    let (pen, ink) = (sketch.on(ArenaLayer::Marks), FadedColour::new(theme::CHANGED, 0.7));
    for change in battle.what_if_here().into_iter().flat_map(|what_if| &what_if.changes) {
        let (pose, stood) = (battle.pose(change.tank), battle.frame.tanks[change.tank].status.chassis.position);
        if change.x.or(change.y).is_some() {
            battle.outline_tank(pen, stood, 1.0, ink);
            pen.line(stood, pose.position, 1.0, ink.faded(0.5));
        }
        if let Some(shot) = change.fire {
            let to_wall = battle.physics.field.inset(0.0).room(pose.position, pose.gun.unit());
            let length = if battle.physics.game().has_waves() { to_wall } else { shot.power };
            pen.dashes(pose.position, pose.position + pose.gun.unit() * length, 1.5, ink);
        }
    }
}
