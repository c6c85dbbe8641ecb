use super::{LegendEntry, Overlay};
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, ShapeBatch};
use crate::app::theme;
use crate::rules::GameFamily;
use crate::rules::jrobots::BLAST;
use crate::view::View;

pub const OVERLAY: Overlay = Overlay {
    name: "Blasts",
    help: "Where each missile will explode, with the rings inside which it does 10, 5 and 3 damage.",
    family: Some(GameFamily::Jrobots),
    views: &[View::Surfing, View::Aiming],
    draw,
    legend: |_| {
        vec![
            LegendEntry::Ring(theme::MUTED, "blast: 10, 5 and 3 damage"),
            LegendEntry::Dashes(theme::MUTED, "own missile's way there"),
        ]
    },
    ..Overlay::PLAIN
};

fn draw(battle: &ShownBattle, sketch: &mut ShapeBatch) {
    let pen = sketch.on(ArenaLayer::Marks);
    for missile in &battle.frame.missiles {
        let colour = theme::rgb(battle.side_colour(missile.owner));
        // The rings brighten as the missile nears its target.
        let strength = 0.3 + 0.45 * f64::from(missile.flown) / missile.origin.distance(missile.target).max(1.0);
        for (radius, _) in BLAST {
            pen.circle(missile.target, radius, 1.0, FadedColour::new(colour, strength));
        }
        if missile.owner == battle.chosen {
            pen.dashes(battle.missile_position(missile), missile.target, 1.0, FadedColour::new(colour, 0.45));
        }
    }
}
