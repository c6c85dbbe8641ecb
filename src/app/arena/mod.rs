//! What is drawn even with no overlay on: the floor, tracks, tanks, bullets, effects, wrecks, a re-run's ghost and an explained hit.

mod bullets;
mod effects;
mod evidence;
mod floor;
mod ghost;
mod model;
pub mod pins;
mod pose;
mod tanks;
mod tracks;
mod what_if;
mod wrecks;

use bevy::prelude::*;

use super::legend::LegendEntry;
use super::overlays::OverlaySwitches;
use super::shown::ShownBattle;
use super::theme;

pub fn plugin(app: &mut App) {
    app.add_plugins((floor::plugin, tanks::plugin, bullets::plugin, effects::plugin, ghost::plugin, evidence::plugin));
    app.add_plugins((tracks::plugin, wrecks::plugin, what_if::plugin, pins::plugin));
}

/// The legend's entries for all that this module is drawing.
pub fn legend(battle: &ShownBattle, overlays: &OverlaySwitches) -> Vec<LegendEntry> {
    let shot = if battle.physics.game().has_waves() { "bullet" } else { "missile" };
    let has_spectators = overlays.is_for_spectators(battle.physics.rules);
    let entries = [
        (true, LegendEntry::Comet(theme::MUTED, shot)),
        (true, LegendEntry::Sparks(theme::FLAME, "hit or crash")),
        (battle.physics.game().has_waves(), LegendEntry::Ring(theme::SAFE, "bullets meet")),
        (has_spectators, LegendEntry::Words("−8 damage taken")),
        (has_spectators, LegendEntry::Dots(wrecks::SMOKE, "smoke: low on energy")),
        (has_spectators, LegendEntry::Rails(theme::TREAD, "tracks")),
        (battle.frame.tanks.iter().any(|tank| !tank.alive), LegendEntry::Patch(wrecks::HULL, "wreck")),
        (battle.line_up.tanks.iter().any(|tank| tank.sentry), LegendEntry::Line(theme::ALARM, "the sentries' border")),
    ];
    let entries = entries.into_iter().filter_map(|(is_shown, entry)| is_shown.then_some(entry));
    entries
        .chain(ghost::legend(battle))
        .chain(evidence::legend(battle))
        .chain(what_if::legend(battle))
        .chain(pins::legend(battle))
        .collect()
}

fn has_spectators(battle: Res<ShownBattle>, overlays: Res<OverlaySwitches>) -> bool {
    overlays.is_for_spectators(battle.physics.rules)
}
