//! Draws "Why was I hit?": the bullet's line, and the tank's path, its reachable arc and the spot that it made for.

use bevy::prelude::*;

use crate::app::legend::LegendEntry;
use crate::app::shown::{ExplainedHit, ShownBattle};
use crate::app::sketch::{ArenaLayer, FadedColour, ShapeBatch};
use crate::app::{Phase, theme};
use crate::audit::belief_in;

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, draw_evidence.in_set(Phase::Draw));
}

pub fn legend(battle: &ShownBattle) -> impl Iterator<Item = LegendEntry> {
    let hit = battle.explained_hit.as_ref().map(|hit| hit.analysis);
    let entries = [
        (hit.is_some(), LegendEntry::Dashes(theme::ALARM, "the bullet's line")),
        (hit.is_some(), LegendEntry::Cross(theme::ALARM, "the hit")),
        (hit.is_some(), LegendEntry::Line(theme::TEXT, "the way it drove")),
        (hit.is_some_and(|hit| hit.reach.is_some()), LegendEntry::Patch(theme::TREAD, "its reach")),
        (hit.is_some_and(|hit| hit.goal.is_some()), LegendEntry::Ring(theme::SAFE, "its goal")),
    ];
    entries.into_iter().filter_map(|(is_shown, entry)| is_shown.then_some(entry))
}

fn draw_evidence(battle: Res<ShownBattle>, mut sketch: ResMut<ShapeBatch>) {
    let Some(ExplainedHit { victim, analysis, driven }) = &battle.explained_hit else { return };
    let (pen, origin) = (sketch.on(ArenaLayer::Bullets), analysis.wave.origin);
    pen.dashes(origin, analysis.impact, 1.5, theme::ALARM);
    pen.cross(analysis.impact, 6.0, theme::ALARM);
    driven.windows(2).for_each(|step| pen.line(step[0], step[1], 1.5, theme::TEXT));
    let Some(&end) = driven.last() else { return };
    battle.outline_tank(pen, end, 1.5, theme::ALARM);

    let Some(belief) = belief_in(&analysis.wave, &battle.frame.tanks[*victim].debug_info) else {
        return pen.circle(
            origin,
            battle.radius(analysis.wave.fired, analysis.wave.power),
            1.5,
            FadedColour::new(theme::ALARM, 0.8),
        );
    };
    let distance = origin.distance(end);
    if let Some(reach) = analysis.reach {
        pen.arc(
            origin,
            distance,
            [reach.low, reach.high].map(|edge| belief.fan.heading(edge)),
            7.0,
            FadedColour::new(theme::TEXT, 0.3),
        );
    }
    if let Some(goal) = analysis.goal {
        pen.circle(belief.fan.point(goal, distance), pen.points(5.0), 1.5, theme::SAFE);
    }
}
