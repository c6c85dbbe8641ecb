use bevy_egui::egui::Align2;

use super::aim::draw_expectation;
use super::{LegendEntry, Overlay, OverlayLabel, keys_if};
use crate::app::shown::ShownBattle;
use crate::app::sketch::{ArenaLayer, FadedColour, ShapeBatch};
use crate::app::theme;
use crate::bot::TankId;
use crate::bot::debug_info::{Aim, GuessFactorAngles};
use crate::frame::{Frame, TrueWaveSnapshot};
use crate::rules::{HALF_TANK, bullet_speed};
use crate::view::View;

pub const OVERLAY: Overlay = Overlay {
    name: "Threats",
    help: "The true waves coming at the tank that you drive, or else the chosen one, and where its enemies' guns expect it to go.",
    views: &[View::Driving],
    draw,
    labels,
    legend,
    ..Overlay::PLAIN
};

/// A wave on its way to the tank, with the scale and the histogram that its shooter aimed by, if it reports them.
struct Threat {
    wave: TrueWaveSnapshot,
    fan: GuessFactorAngles,
    histogram: Vec<f32>,
    turns_left: f64,
}

fn target(battle: &ShownBattle) -> TankId {
    battle.driven.unwrap_or(battle.chosen)
}

/// A tank's aim in a frame, unless it is aiming at someone else.
fn aim_at(target: TankId, shooter: TankId, frame: &Frame) -> Option<&Aim> {
    let spot = frame.tanks[target].status.chassis.position;
    frame.tanks[shooter]
        .debug_info
        .aim
        .as_ref()
        .filter(|aim| aim.fan.point(0.0, aim.distance).distance(spot) < 3.0 * HALF_TANK)
}

/// The nearest comes first.
fn threats(battle: &ShownBattle) -> Vec<Threat> {
    let (me, position) = (target(battle), battle.pose(target(battle)).position);
    let is_hostile = |wave: &&TrueWaveSnapshot| battle.side_of(wave.owner) != battle.side_of(me);
    let is_flying = |wave: &&TrueWaveSnapshot| battle.frame.bullets.iter().any(|bullet| bullet.shot.id == wave.bullet);
    let threat = |wave: &TrueWaveSnapshot| {
        let gap = wave.origin.distance(position) - battle.radius(wave.fired, wave.power);
        // A gun turns to its aim on one turn, and fires on the next.
        let aimed = battle.timeline.frame(battle.round.first + wave.fired.saturating_sub(1) as usize);
        let aimed = aimed.filter(|_| gap > -HALF_TANK && battle.frame.tanks[me].alive)?;
        let (aim, body) = (aim_at(me, wave.owner, &aimed), aimed.tanks[me].status.chassis);
        let course = body.heading.unit() * body.velocity.signum();
        let head_on = GuessFactorAngles::new(wave.origin, body.position - wave.origin, course, wave.power);
        Some(Threat {
            wave: *wave,
            fan: aim.map_or(head_on, |aim| GuessFactorAngles { origin: wave.origin, ..aim.fan }),
            histogram: aim.map(|aim| aim.histogram.clone()).unwrap_or_default(),
            turns_left: (gap - HALF_TANK).max(0.0) / bullet_speed(wave.power),
        })
    };
    let mut threats: Vec<_> =
        battle.frame.waves.iter().filter(is_hostile).filter(is_flying).filter_map(threat).collect();
    threats.sort_by(|a, b| a.turns_left.total_cmp(&b.turns_left));
    threats
}

fn aims(battle: &ShownBattle) -> impl Iterator<Item = (TankId, &Aim)> {
    let me = target(battle);
    let enemies = battle.poses().map(|(tank, _)| tank).filter(move |&tank| battle.side_of(tank) != battle.side_of(me));
    enemies.filter_map(move |enemy| Some((enemy, aim_at(me, enemy, &battle.frame)?)))
}

fn draw(battle: &ShownBattle, sketch: &mut ShapeBatch) {
    for (enemy, aim) in aims(battle) {
        draw_expectation(sketch.on(ArenaLayer::Lines), aim, theme::rgb(battle.side_colour(enemy)));
    }
    for (index, Threat { wave, fan, histogram, .. }) in threats(battle).into_iter().enumerate() {
        let (pen, radius) = (sketch.on(ArenaLayer::Danger), battle.radius(wave.fired, wave.power));
        let (width, strength) = if index == 0 { (12.0, 1.0) } else { (7.0, 0.65) };
        super::danger::draw_band(pen, fan, &histogram, radius, width, strength);
        if index == 0 {
            let position = battle.pose(target(battle)).position;
            let foot = wave.origin + (position - wave.origin).normalize_or_zero() * radius;
            pen.dashes(foot, position, 1.0, FadedColour::new(theme::TEXT, 0.6));
        }
    }
}

fn labels(battle: &ShownBattle) -> Vec<OverlayLabel> {
    let position = battle.pose(target(battle)).position;
    let label = |Threat { wave, turns_left, .. }: Threat| OverlayLabel {
        at: wave.origin + (position - wave.origin).normalize_or_zero() * (battle.radius(wave.fired, wave.power) - 42.0),
        anchor: Align2::CENTER_CENTER,
        text: format!("{:.0} turns", turns_left.ceil()),
        colour: theme::TEXT,
    };
    threats(battle).into_iter().take(1).map(label).collect()
}

fn legend(battle: &ShownBattle) -> Vec<LegendEntry> {
    let aim = aims(battle).next().map(|(enemy, aim)| (theme::rgb(battle.side_colour(enemy)), aim));
    let (colour, has_bars) = aim.map_or((theme::MUTED, false), |(colour, aim)| (colour, !aim.histogram.is_empty()));
    [
        keys_if(has_bars, [LegendEntry::Heat("on a wave: not expected", "expected")]),
        keys_if(!has_bars, [LegendEntry::Patch(theme::MUTED, "a wave coming at you")]),
        keys_if(true, [LegendEntry::Dashes(theme::TEXT, "your place on it: keep this off the bright part")]),
        keys_if(has_bars, [LegendEntry::Bars(colour, "where its next shot expects you")]),
        keys_if(
            aim.is_some_and(|(_, aim)| !aim.forecast.is_empty()),
            [LegendEntry::SmallDots(theme::CHANGED, "the path that it expects")],
        ),
        keys_if(aim.is_some(), [LegendEntry::Ring(theme::CHANGED, "its aim")]),
    ]
    .concat()
}
