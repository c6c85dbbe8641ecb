//! What the timeline plots of the chosen bot besides its energy: its time for each turn, and its pinned numbers.

use bevy_egui::egui::{Align2, Painter, Shape, Stroke, pos2, vec2};
use itertools::Itertools;

use super::Scale;
use crate::app::shown::ShownBattle;
use crate::app::theme;
use crate::frame::RecordedTurnTime;
use crate::spelling::counted;

/// A bar of full height is the round's slowest turn, but never less than this, so that a quick bot looks quick.
const LEAST_FULL_MICROS: u32 = 1000;
/// The share of the chart's height that the bars take.
const BAR_HEIGHT: f32 = 0.55;
/// Each bar is this many points wide, and shows the slowest of the turns under it.
const BAR_WIDTH: f32 = 2.0;

fn times(battle: &ShownBattle) -> &[RecordedTurnTime] {
    &battle.round.times[battle.chosen]
}

fn in_words(micros: u32) -> String {
    if micros < 1000 { format!("{micros} µs") } else { format!("{:.1} ms", f64::from(micros) / 1e3) }
}

/// Turn 0 sets no scale, since a bot may take a long time to set itself up.
pub fn turn_times(painter: &Painter, battle: &ShownBattle, scale: &Scale) {
    let slowest = times(battle).iter().zip(0..).skip(1).max_by_key(|(time, _)| time.micros);
    let Some((slowest, turn)) = slowest.filter(|(time, _)| time.micros > 0) else { return };
    let (plot, full) = (scale.plot, slowest.micros.max(LEAST_FULL_MICROS) as f32);
    let turns_a_bar = (BAR_WIDTH * scale.turns / plot.width()).ceil() as usize;
    for (bar, turns) in times(battle).chunks(turns_a_bar.max(1)).enumerate() {
        let micros = turns.iter().map(|time| time.micros).max().unwrap_or(0);
        let (x, height) = (
            scale.place((bar * turns_a_bar) as u32, 0.0).x,
            (micros as f32 / full).min(1.0) * BAR_HEIGHT * plot.height(),
        );
        let top = pos2(x, plot.bottom() - height);
        if turns.iter().any(|time| time.skips > 0) {
            painter
                .line_segment([top, pos2(x, plot.bottom())], Stroke::new(BAR_WIDTH, theme::ALARM.gamma_multiply(0.7)));
            painter.text(top, Align2::CENTER_BOTTOM, "×", theme::regular(10.0), theme::ALARM);
        } else if height >= 0.5 {
            painter
                .line_segment([top, pos2(x, plot.bottom())], Stroke::new(BAR_WIDTH, theme::MUTED.gamma_multiply(0.4)));
        }
    }

    let skips: usize = times(battle).iter().map(|time| time.skips as usize).sum();
    let skips = if skips > 0 { format!(" · × Robocode skips {}", counted(skips, "turn")) } else { String::new() };
    let words = format!("slowest turn {} on {turn}{skips}", in_words(slowest.micros));
    painter.text(plot.right_bottom() + vec2(0.0, 5.0), Align2::RIGHT_BOTTOM, words, theme::regular(11.0), theme::MUTED);
}

/// A line on the slowest of the turns near an x, if the bot took any time there.
pub fn time_near(battle: &ShownBattle, scale: &Scale, x: f32) -> Option<String> {
    let turns = scale.turn_at(x - BAR_WIDTH)..=scale.turn_at(x + BAR_WIDTH);
    let near = turns.filter_map(|turn| Some((turn, times(battle).get(turn as usize)?.micros)));
    let (turn, micros) = near.filter(|(_, micros)| *micros > 0).max_by_key(|(_, micros)| *micros)?;
    Some(format!("{} took {} over turn {turn}.\n", battle.line_up.tanks[battle.chosen].name, in_words(micros)))
}

/// Each number has a scale of its own. The Watch tab has its values.
pub fn pinned_numbers(painter: &Painter, battle: &ShownBattle, scale: &Scale) {
    let Some(request) = battle.memory.requests.get(&battle.chosen) else { return };
    let pinned = battle.round.watched[battle.chosen].iter().filter(|series| request.pins.contains(&*series.name));
    for (series, colour) in pinned.zip([theme::CHANGED, theme::SAFE, theme::TEXT].into_iter().cycle()) {
        let Some((low, high)) = series.values.iter().map(|(_, value)| *value).minmax().into_option() else { continue };
        let height = |value: f32| if high > low { (value - low) / (high - low) } else { 0.5 };
        let points = series.values.iter().step_by(1 + series.values.len() / 2000);
        let points = points.map(|&(turn, value)| scale.place(turn, scale.energy * height(value))).collect_vec();
        let (name, end) = (series.name.rsplit('.').next().unwrap_or_default(), points[points.len() - 1]);
        painter.add(Shape::line(points, Stroke::new(1.0, colour)));
        painter.text(end + vec2(6.0, 0.0), Align2::LEFT_CENTER, name, theme::regular(11.0), colour);
    }
}
