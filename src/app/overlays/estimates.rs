use bevy_egui::egui::Align2;

use super::{LegendEntry, Overlay, OverlayLabel};
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, ShapeBatch};
use crate::app::theme;
use crate::bot::TankId;
use crate::geometry::{Point, Rect};
use crate::rules::GameFamily;
use crate::view::View;

pub const OVERLAY: Overlay = Overlay {
    name: "Estimates",
    help: "Where each robot believes its enemy to be, with a line to the nearest enemy as that really is.",
    family: Some(GameFamily::Jrobots),
    views: &[View::Aiming, View::Radar],
    draw,
    labels,
    legend: |_| vec![LegendEntry::Frame(theme::MUTED, "estimate"), LegendEntry::Line(theme::ALARM, "its error")],
};

/// Half the side of an estimate's box, in points.
const MARK: f64 = 5.0;

fn estimate(battle: &ShownBattle, tank: TankId) -> Option<[Point; 2]> {
    battle.frame.estimate(tank, |other| battle.side_of(other) != battle.side_of(tank))
}

fn draw(battle: &ShownBattle, sketch: &mut ShapeBatch) {
    let pen = sketch.on(ArenaLayer::Effects);
    for (tank, _) in battle.poses() {
        let Some([believed, real]) = estimate(battle, tank) else { continue };
        let strength = if tank == battle.chosen { 1.0 } else { 0.6 };
        pen.line(believed, real, 1.2, FadedColour::new(theme::ALARM, strength));
        let corners = Rect::around(believed, pen.points(MARK)).corners();
        pen.outline(corners, 1.5, FadedColour::new(theme::rgb(battle.side_colour(tank)), strength));
    }
}

fn labels(battle: &ShownBattle) -> Vec<OverlayLabel> {
    let label = |[believed, real]: [Point; 2]| OverlayLabel {
        at: believed - Point::Y * 2.0 * battle.tank_radius(),
        anchor: Align2::CENTER_TOP,
        text: format!("{:.1} m off", believed.distance(real)),
        colour: theme::rgb(battle.side_colour(battle.chosen)),
    };
    estimate(battle, battle.chosen).map(label).into_iter().collect()
}
