use super::{LegendEntry, Overlay, keys_if};
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, ShapeBatch};
use crate::app::theme;
use crate::bot::debug_info::RatedSpot;
use crate::view::View;

pub const OVERLAY: Overlay = Overlay {
    name: "Risk",
    help: "The spots that a melee bot rated on this turn, brighter and larger with risk, and the one that it is driving to.",
    views: &[View::Surfing],
    draw,
    legend: |battle| {
        keys_if(
            !risks(battle).is_empty(),
            [
                LegendEntry::Heat("safe", "dangerous"),
                LegendEntry::Dots(theme::heat(0.5), "rated spots"),
                LegendEntry::Ring(theme::SAFE, "destination"),
            ],
        )
    },
    ..Overlay::PLAIN
};

fn risks(battle: &ShownBattle) -> &[RatedSpot] {
    &battle.debug_info().risks
}

fn draw(battle: &ShownBattle, sketch: &mut ShapeBatch) {
    let (pen, risks) = (sketch.on(ArenaLayer::Marks), risks(battle));
    let (least, most) =
        risks.iter().fold((f64::MAX, 0.0f64), |(least, most), spot| (least.min(spot.risk), most.max(spot.risk)));
    for spot in risks {
        // Risks span orders of magnitude near an enemy.
        let heat = libm::log(spot.risk / least) / libm::log(most / least).max(1e-9);
        pen.dot(spot.position, 2.0 + 2.0 * heat.max(0.0), FadedColour::new(theme::heat(heat.max(0.0) as f32), 0.9));
        if spot.chosen {
            pen.line(battle.pose(battle.chosen).position, spot.position, 1.0, FadedColour::new(theme::SAFE, 0.7));
            pen.circle(spot.position, pen.points(7.0), 1.5, theme::SAFE);
        }
    }
}
