use super::{LegendEntry, Overlay};
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, ShapeBatch};
use crate::app::theme;

pub const OVERLAY: Overlay = Overlay {
    name: "Boxes",
    help: "Hit boxes: what bullets, scans and rams really touch. They never rotate, so a true hit can look like a miss. In Tank Royale they are circles.",
    draw,
    legend: |_| vec![LegendEntry::Frame(theme::TEXT, "hit box")],
    ..Overlay::PLAIN
};

fn draw(battle: &ShownBattle, sketch: &mut ShapeBatch) {
    for (_, pose) in battle.poses() {
        battle.outline_tank(sketch.on(ArenaLayer::Bullets), pose.position, 1.0, FadedColour::new(theme::TEXT, 0.9));
    }
}
