use itertools::Itertools;

use super::{LegendEntry, Overlay};
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, ShapeBatch};
use crate::app::theme;
use crate::geometry::Angle;
use crate::rules::GameFamily;
use crate::rules::jrobots::{SIZE, compass};
use crate::view::View;

pub const OVERLAY: Overlay = Overlay {
    name: "Scans",
    help: "Each sector scanned on this tick. One that saw a robot ends at the distance that it read. In a Team match, only the chosen side's are drawn.",
    family: Some(GameFamily::Jrobots),
    views: &[View::Radar],
    draw,
    legend: |battle| {
        let colour = theme::rgb(battle.side_colour(battle.chosen));
        vec![
            LegendEntry::Patch(colour.gamma_multiply(0.4), "scan"),
            LegendEntry::Line(colour, "the distance that it read"),
        ]
    },
    ..Overlay::PLAIN
};

fn draw(battle: &ShownBattle, sketch: &mut ShapeBatch) {
    let pen = sketch.on(ArenaLayer::Wash);
    let is_shown = |tank| battle.line_up.sides.len() == 2 || battle.side_of(tank) == battle.side_of(battle.chosen);
    for (tank, pose) in battle.poses().filter(|&(tank, _)| is_shown(tank)) {
        let (colour, strength) = (theme::rgb(battle.side_colour(tank)), if tank == battle.chosen { 1.0 } else { 0.6 });
        let ink = |share: f64| FadedColour::new(colour, share * strength);
        for scan in battle.frame.tanks[tank].scans.iter().unique_by(|scan| (scan.degrees, scan.width)) {
            let edges =
                [-0.5, 0.5].map(|half| compass(scan.degrees) + Angle::from_degrees(half * f64::from(scan.width)));
            match f64::from(scan.range) {
                0.0 => pen.band(pose.position, edges, [(0.0, ink(0.17)), (SIZE, ink(0.0))]),
                range => {
                    pen.band(pose.position, edges, [(0.0, ink(0.15)), (range, ink(0.24))]);
                    pen.arc(pose.position, range, edges, 1.5, ink(0.8));
                }
            }
        }
    }
}
