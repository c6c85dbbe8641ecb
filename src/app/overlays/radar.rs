use bevy_egui::egui::Align2;

use super::{LegendEntry, Overlay, OverlayLabel};
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, ShapeBatch};
use crate::app::theme;
use crate::bot::debug_info::RadarContact;
use crate::geometry::Point;
use crate::rules::HALF_TANK;
use crate::view::View;

pub const OVERLAY: Overlay = Overlay {
    name: "Radar",
    help: "What each radar swept on this turn. A box marks where the chosen bot last saw an enemy, with the turns since.",
    views: &[View::Radar],
    draw,
    labels,
    legend: |battle| {
        let beam = LegendEntry::Patch(theme::rgb(battle.side_colour(battle.chosen)).gamma_multiply(0.4), "radar sweep");
        vec![beam, LegendEntry::Frame(theme::MUTED, "an enemy's last scan, and its age in turns")]
    },
    ..Overlay::PLAIN
};

fn stale_contacts(battle: &ShownBattle) -> impl Iterator<Item = &RadarContact> {
    battle.debug_info().contacts.iter().filter(|contact| contact.age > 1)
}

fn draw(battle: &ShownBattle, sketch: &mut ShapeBatch) {
    let crowd = battle.line_up.tanks.len() > 2;
    for (tank, pose) in battle.poses() {
        let Some(beam) = battle.frame.tanks[tank].beam else { continue };
        let colour = battle.bot_colours(tank).scan.map_or(theme::rgb(battle.side_colour(tank)), theme::visible);
        let strength = if tank == battle.chosen {
            0.17
        } else if crowd {
            0.06
        } else {
            0.12
        };
        let pen = sketch.on(ArenaLayer::Wash);
        pen.band(
            pose.position,
            [beam.start, beam.start + beam.sweep],
            [(0.0, FadedColour::new(colour, strength)), (beam.radius, FadedColour::new(colour, strength * 0.3))],
        );
        // Draw the beam's leading edge, which is all that shows when the radar did not turn.
        let edge = pose.position + (beam.start + beam.sweep).unit() * beam.radius;
        pen.streak(
            (pose.position, FadedColour::new(colour, strength * 1.2)),
            (edge, FadedColour::new(colour, 0.0)),
            1.0,
        );
    }
    let pen = sketch.on(ArenaLayer::Marks);
    for contact in stale_contacts(battle) {
        let ink = FadedColour::new(theme::rgb(battle.side_colour(contact.tank)), 0.5);
        battle.outline_tank(pen, contact.position, 1.0, ink);
    }
}

fn labels(battle: &ShownBattle) -> Vec<OverlayLabel> {
    let label = |contact: &RadarContact| OverlayLabel {
        at: contact.position - Point::Y * (HALF_TANK + 4.0),
        anchor: Align2::CENTER_TOP,
        text: contact.age.to_string(),
        colour: theme::MUTED,
    };
    stale_contacts(battle).map(label).collect()
}
