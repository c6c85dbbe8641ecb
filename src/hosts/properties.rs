//! The debug properties of Java robots and Tank Royale bots: watched values, and special keys such as `wavetank.waves`.

use itertools::Itertools;

use crate::bot::BotDebugInfo;
use crate::bot::debug_info::{CandidatePath, ConsoleLine, ConsoleLineKind};
use crate::files::AnyError;
use crate::geometry::{Angle, Point};
use crate::hosts::reports::{
    self, MAX_LABEL_CHARS, MAX_LINE_CHARS, MAX_PATH_POINTS, MAX_PATHS, MAX_WATCHED, MAX_WAVES, UncheckedWaveReport,
    drawable, printable,
};

pub const WAVES: &str = "wavetank.waves";
const PATHS: &str = "wavetank.paths";
pub const PAUSE: &str = "wavetank.pause";

/// Adds the properties to a `BotDebugInfo`, whose radar contacts must be filled in already.
/// `heading` converts a bearing from the convention of the bot's own game.
pub fn explain(
    properties: &[(String, String)],
    heading: fn(f64) -> Angle,
    position: Point,
    turn: u32,
    debug_info: &mut BotDebugInfo,
) {
    for (key, text) in properties {
        let (name, number) = (printable(key, MAX_LABEL_CHARS), text.trim().parse::<f32>());
        let read = match &**key {
            WAVES => each_line(text, MAX_WAVES, |numbers| wave(numbers, heading)?.believed(turn, &debug_info.contacts))
                .map(|waves| debug_info.waves = Some(waves)),
            PATHS => each_line(text, MAX_PATHS, path).map(|paths| debug_info.paths = paths),
            PAUSE => {
                debug_info.log.push(ConsoleLine::new(ConsoleLineKind::Breakpoint, printable(text, MAX_LINE_CHARS)));
                continue;
            }
            _ => {
                match number.ok().filter(|number| number.is_finite() && debug_info.watched.len() < MAX_WATCHED) {
                    Some(number) => debug_info.watched.push((name.into(), number)),
                    None => debug_info.noted.push((name, printable(text, MAX_LINE_CHARS))),
                }
                continue;
            }
        };
        debug_info
            .log
            .extend(read.err().map(|mistake| ConsoleLine::new(ConsoleLineKind::Error, format!("`{key}`, {mistake}"))));
    }
    debug_info.waves.iter_mut().for_each(|waves| reports::arrange(waves, position, turn, &debug_info.paths));
}

/// Reads lines of numbers. Brackets and commas count as spaces, so that a robot can use `Arrays.toString`.
fn each_line<T>(text: &str, most: usize, read: impl Fn(&[f64]) -> Result<T, &'static str>) -> Result<Vec<T>, AnyError> {
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).take(most);
    let item = |(number, line): (u32, &str)| {
        let words = line.split([' ', '\t', ',', '[', ']']).filter(|word| !word.is_empty());
        let numbers: Option<Vec<f64>> =
            words.map(|word| word.parse().ok().filter(|number: &f64| (*number as f32).is_finite())).collect();
        let item = numbers.ok_or("expected only finite numbers").and_then(|numbers| read(&numbers));
        item.map_err(|mistake| format!("line {number}: {mistake}").into())
    };
    lines.map(item).collect()
}

fn wave(numbers: &[f64], heading: fn(f64) -> Angle) -> Result<UncheckedWaveReport, &'static str> {
    let &[x, y, fired, power, bearing, direction, ref danger @ ..] = numbers else {
        return Err("expected x, y, the turn of its firing, power, bearing and direction, and then any bins of danger");
    };
    let danger = danger.iter().map(|bin| *bin as f32).collect();
    Ok(UncheckedWaveReport { origin: Point::new(x, y), fired, power, bearing: heading(bearing), direction, danger })
}

fn path(numbers: &[f64]) -> Result<CandidatePath, &'static str> {
    match *numbers {
        [danger, chosen, ref points @ ..] if points.len() % 2 == 0 => {
            let points = points.iter().tuples().take(MAX_PATH_POINTS).map(|(&x, &y)| drawable(Point::new(x, y)));
            Ok(CandidatePath { points: points.collect(), danger, chosen: chosen != 0.0 })
        }
        _ => Err("expected its danger, 1 or 0 for whether it is chosen, and then x and y for each turn"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bot::debug_info::RadarContact;

    fn explained(key: &str, text: &str) -> BotDebugInfo {
        let contacts = vec![RadarContact { tank: 1, position: Point::ZERO, age: 0 }];
        let mut debug_info = BotDebugInfo { contacts, ..BotDebugInfo::default() };
        explain(&[(key.into(), text.into())], Angle::from_radians, Point::new(0.0, 400.0), 20, &mut debug_info);
        debug_info
    }

    #[test]
    fn numbers_are_plotted_and_other_values_are_listed() {
        assert_eq!(explained("range", " 1.5E2").watched, [("range".into(), 150.0)]);
        assert_eq!(explained("mode", "ramming").noted, [("mode".into(), "ramming".into())]);
    }

    #[test]
    fn waves_are_read_nearest_first_and_a_mistake_names_its_line() {
        let waves = explained(WAVES, "0 0 19 2 0 1\r\n0 0 5 2 0 -1 [0.5, 1.0, 0.0]\n").waves.unwrap();
        assert_eq!((waves[0].fired, &waves[0].danger[..], waves[1].shooter), (5, &[0.5, 1.0, 0.0][..], 1));
        assert!(explained(WAVES, "").waves.unwrap().is_empty());
        assert!(explained(WAVES, "0 0 5 2 0 1\n0 0 21 2 0 1").log[0].text.contains("line 2: the turn of its firing"));
    }
}
