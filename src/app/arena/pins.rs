//! Draws the points that the user has pinned in the chosen robot's memory.

use bevy::prelude::*;
use bevy_egui::egui::Align2;

use crate::app::legend::LegendEntry;
use crate::app::overlays::OverlayLabel;
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, ShapeBatch};
use crate::app::{Phase, theme};
use crate::geometry::Point;

/// From a diamond's centre to its corners, in egui's points.
const RADIUS: f64 = 8.0;

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, draw_pins.in_set(Phase::Draw));
}

pub fn legend(battle: &ShownBattle) -> Option<LegendEntry> {
    labels(battle).next().map(|_| LegendEntry::Diamond(theme::CHANGED, "pinned point"))
}

/// Each pin's last name, at its first point.
pub fn labels(battle: &ShownBattle) -> impl Iterator<Item = OverlayLabel> {
    battle.pinned_points().iter().filter_map(|pin| {
        let text = pin.path.rsplit('.').next()?.into();
        Some(OverlayLabel { at: *pin.points.first()?, anchor: Align2::LEFT_BOTTOM, text, colour: theme::CHANGED })
    })
}

fn draw_pins(battle: Res<ShownBattle>, mut sketch: ResMut<ShapeBatch>) {
    let pen = sketch.on(ArenaLayer::Bullets);
    for point in battle.pinned_points().iter().flat_map(|pin| &pin.points) {
        let corners = [Point::X, Point::Y, -Point::X, -Point::Y].map(|way| point + way * pen.points(RADIUS));
        pen.outline(corners, 4.0, theme::BACKGROUND);
        pen.outline(corners, 1.8, theme::CHANGED);
    }
}
