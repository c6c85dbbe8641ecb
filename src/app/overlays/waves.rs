use super::{LegendEntry, Overlay};
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, ShapeBatch};
use crate::app::theme;
use crate::view::View;

pub const OVERLAY: Overlay = Overlay {
    name: "Waves",
    help: "The true wave of every bullet: the circle that it lies on, in its shooter's colour. The chosen side's own are dashed.",
    views: &[View::Surfing],
    draw,
    legend: |_| vec![LegendEntry::Arc(theme::MUTED, "enemy wave"), LegendEntry::DashedArc(theme::MUTED, "own wave")],
    ..Overlay::PLAIN
};

fn draw(battle: &ShownBattle, sketch: &mut ShapeBatch) {
    let (pen, viewer) = (sketch.on(ArenaLayer::Lines), battle.pose(battle.chosen));
    // With more than two tanks the waves are fainter, since together they would hide the tanks.
    let crowd = if battle.line_up.tanks.len() > 2 { 0.6 } else { 1.0 };
    for wave in &battle.frame.waves {
        let radius = battle.radius(wave.fired, wave.power);
        let hostile = battle.side_of(wave.owner) != battle.side_of(battle.chosen);
        let coming = hostile && viewer.position.distance(wave.origin) > radius;
        let strength = if coming { 0.3 } else { 0.21 };
        let ink = FadedColour::new(theme::rgb(battle.side_colour(wave.owner)), strength * crowd);
        if hostile {
            pen.circle(wave.origin, radius, 1.0, ink)
        } else {
            pen.dashed_circle(wave.origin, radius, 1.2, ink)
        }
    }
}
