//! A robot's debug properties. Most are watched values, and a few keys tell the debugger more.

use itertools::Itertools;

use crate::bot::Insight;
use crate::bot::insight::{BelievedWave, Contact, Level, Line, Path};
use crate::geometry::{Angle, Point};
use crate::hosts::reports::{
    self, MAX_BINS, MAX_LABEL_CHARS, MAX_LINE_CHARS, MAX_PATH_POINTS, MAX_PATHS, MAX_WATCHED, MAX_WAVES, drawable,
    printable,
};

const WAVES: &str = "wavetank.waves";
const PATHS: &str = "wavetank.paths";
const PAUSE: &str = "wavetank.pause";

/// Adds to an insight that has its contacts already.
pub fn explain(properties: &[(String, String)], position: Point, turn: u32, insight: &mut Insight) {
    for (key, text) in properties {
        let (name, number) = (printable(key, MAX_LABEL_CHARS), text.trim().parse::<f32>());
        let read = match &**key {
            WAVES => each_line(text, MAX_WAVES, |numbers| wave(numbers, turn, &insight.contacts))
                .map(|waves| insight.waves = Some(waves)),
            PATHS => each_line(text, MAX_PATHS, path).map(|paths| insight.paths = paths),
            PAUSE => {
                insight.log.push(Line::new(Level::Breakpoint, printable(text, MAX_LINE_CHARS)));
                continue;
            }
            _ => {
                match number.ok().filter(|number| number.is_finite() && insight.watched.len() < MAX_WATCHED) {
                    Some(number) => insight.watched.push((name.into(), number)),
                    None => insight.noted.push((name, printable(text, MAX_LINE_CHARS))),
                }
                continue;
            }
        };
        insight.log.extend(read.err().map(|mistake| Line::new(Level::Error, format!("`{key}`, {mistake}"))));
    }
    insight.waves.iter_mut().for_each(|waves| reports::arrange(waves, position, turn, &insight.paths));
}

/// Reads lines of numbers. Brackets and commas count as spaces, so that `Arrays.toString` serves.
fn each_line<T>(text: &str, most: usize, read: impl Fn(&[f64]) -> Result<T, &'static str>) -> Result<Vec<T>, String> {
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).take(most);
    let item = |(number, line): (u32, &str)| {
        let words = line.split([' ', '\t', ',', '[', ']']).filter(|word| !word.is_empty());
        let numbers: Option<Vec<f64>> =
            words.map(|word| word.parse().ok().filter(|number: &f64| (*number as f32).is_finite())).collect();
        let item = numbers.ok_or("expected only finite numbers").and_then(|numbers| read(&numbers));
        item.map_err(|mistake| format!("line {number}: {mistake}"))
    };
    lines.map(item).collect()
}

/// Its shooter is the enemy that was last seen nearest its origin.
fn wave(numbers: &[f64], turn: u32, contacts: &[Contact]) -> Result<BelievedWave, &'static str> {
    let &[x, y, fired, power, bearing, direction, ref danger @ ..] = numbers else {
        return Err("expected x, y, the turn of its firing, power, bearing and direction, and then any bins of danger");
    };
    if !(0.0..=turn.into()).contains(&fired) {
        return Err("the turn of its firing must be one that has come");
    }
    if danger.len() == 1 || danger.len() > MAX_BINS || danger.iter().any(|bin| *bin < 0.0) {
        return Err("its danger must be from 2 to 255 bins, none negative");
    }
    let origin = Point::new(x, y);
    let nearest = contacts.iter().min_by(|a, b| a.position.distance(origin).total_cmp(&b.position.distance(origin)));
    let (shooter, fan) = (
        nearest.ok_or("no enemy has been scanned")?.tank,
        reports::fan(origin, Angle::from_radians(bearing), direction, power),
    );
    Ok(reports::wave(shooter, fan, fired as u32, danger.iter().map(|bin| *bin as f32).collect()))
}

fn path(numbers: &[f64]) -> Result<Path, &'static str> {
    match *numbers {
        [danger, chosen, ref points @ ..] if points.len() % 2 == 0 => {
            let points = points.iter().tuples().take(MAX_PATH_POINTS).map(|(&x, &y)| drawable(Point::new(x, y)));
            Ok(Path { points: points.collect(), danger, chosen: chosen != 0.0 })
        }
        _ => Err("expected its danger, 1 or 0 for whether it is chosen, and then x and y for each turn"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn explained(key: &str, text: &str) -> Insight {
        let contacts = vec![Contact { tank: 1, position: Point::ZERO, age: 0 }];
        let mut insight = Insight { contacts, ..Insight::default() };
        explain(&[(key.into(), text.into())], Point::new(0.0, 400.0), 20, &mut insight);
        insight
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
