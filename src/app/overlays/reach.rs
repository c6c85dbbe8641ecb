use super::{LegendEntry, Overlay};
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, ShapeBatch};
use crate::app::theme;
use crate::geometry::Angle;
use crate::rules::GameFamily;
use crate::rules::jrobots::{BLAST, REACH};
use crate::view::View;

pub const OVERLAY: Overlay = Overlay {
    name: "Reach",
    help: "The 700 m that the chosen robot's missiles can fly, and the 40 m more that their blast reaches.",
    family: Some(GameFamily::Jrobots),
    views: &[View::Aiming],
    draw,
    legend: |battle| vec![LegendEntry::Arc(theme::rgb(battle.side_colour(battle.chosen)), "700 m reach")],
    ..Overlay::PLAIN
};

fn draw(battle: &ShownBattle, sketch: &mut ShapeBatch) {
    let Some((tank, pose)) = battle.poses().find(|&(tank, _)| tank == battle.chosen) else { return };
    let (pen, colour, reach) = (sketch.on(ArenaLayer::Lines), theme::rgb(battle.side_colour(tank)), f64::from(REACH));
    let [.., (blast, _)] = BLAST;
    let edges = [(reach, FadedColour::new(colour, 0.16)), (reach + blast, FadedColour::new(colour, 0.08))];
    pen.band(pose.position, [Angle::ZERO, Angle::FULL], edges);
    pen.circle(pose.position, reach, 1.2, FadedColour::new(colour, 0.6));
}
