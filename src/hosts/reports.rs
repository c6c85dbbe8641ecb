//! What any host makes of the things that users' code shows the debugger, within limits.

use std::collections::BTreeMap;

use crate::bot::insight::{BelievedWave, Contact, Fan, Level, Line, Path, Span};
use crate::bot::{Briefing, Event, Senses, Sighting, TankId};
use crate::geometry::{Angle, Point};
use crate::rules::{MAX_POWER, bullet_speed, escape_angle};

pub const MAX_LINE_CHARS: usize = 300;
pub const MAX_LABEL_CHARS: usize = 40;
pub const MAX_WATCHED: usize = 32;
pub const MAX_WAVES: usize = 32;
pub const MAX_BINS: usize = 255;
pub const MAX_PATHS: usize = 16;
pub const MAX_PATH_POINTS: usize = 200;
/// Nothing is drawn further than this from the field's corner.
pub const MAX_COORDINATE: f64 = 100_000.0;
const MAX_LINES_A_TURN: usize = 20;
const MAX_LINES_A_ROUND: usize = 2000;

/// The start of a bot's text, on one line, with nothing in it that a terminal would obey.
pub fn printable(text: &str, most_chars: usize) -> String {
    let mut chars = text.chars().map(|char| if char.is_control() { ' ' } else { char });
    let start: String = chars.by_ref().take(most_chars).collect();
    if chars.next().is_some() { start + "…" } else { start }
}

pub fn drawable(point: Point) -> Point {
    point.clamp(Point::splat(-MAX_COORDINATE), Point::splat(MAX_COORDINATE))
}

/// One turn's lines of a bot's console.
#[derive(Default)]
pub struct Console {
    pub lines: Vec<Line>,
    this_round: usize,
}

impl Console {
    pub fn start_round(&mut self) {
        self.this_round = 0;
    }

    /// A breakpoint works however much has been printed.
    pub fn has_room(&self, level: Level) -> bool {
        let is_first_breakpoint = level == Level::Breakpoint && self.lines.iter().all(|line| line.level != level);
        is_first_breakpoint || (self.lines.len() < MAX_LINES_A_TURN && self.this_round < MAX_LINES_A_ROUND)
    }

    /// The first line for which there is no room says so, and the rest are dropped.
    pub fn say(&mut self, level: Level, text: String) {
        let text = if self.has_room(level) {
            text
        } else if self.lines.len() <= MAX_LINES_A_TURN && self.this_round <= MAX_LINES_A_ROUND {
            format!(
                "(a bot can print {MAX_LINES_A_TURN} lines a turn and {MAX_LINES_A_ROUND} a round; the rest are dropped)"
            )
        } else {
            return;
        };
        self.lines.push(Line::new(level, text));
        self.this_round += 1;
    }
}

/// Where a bot's own radar last saw each living enemy, in one round.
#[derive(Default)]
pub struct Contacts(BTreeMap<TankId, Sighting>);

impl Contacts {
    pub fn note(&mut self, senses: &Senses, briefing: &Briefing) {
        for event in senses.events {
            match *event {
                Event::Scanned(scan) if briefing.is_enemy(scan.tank) => drop(self.0.insert(scan.tank, scan)),
                Event::TankDied(tank) => drop(self.0.remove(&tank)),
                _ => {}
            }
        }
    }

    pub fn on(&self, turn: u32) -> Vec<Contact> {
        self.0
            .values()
            .map(|scan| Contact { tank: scan.tank, position: scan.position, age: turn - scan.turn })
            .collect()
    }
}

/// A wave's fan, and its power made possible.
pub fn fan(origin: Point, bearing: Angle, direction: f64, power: f64) -> (Fan, f64) {
    let power = power.clamp(0.0, MAX_POWER);
    (
        Fan { origin: drawable(origin), bearing: bearing.absolute(), escape: escape_angle(power) * direction.signum() },
        power,
    )
}

pub fn wave(shooter: TankId, (fan, power): (Fan, f64), fired: u32, danger: Vec<f32>) -> BelievedWave {
    BelievedWave { shooter, fan, fired, power, passed: false, danger, shadows: Vec::new(), reach: None, goal: None }
}

/// Puts the first to arrive first. The paths' ends say what the tank can reach on the next wave, and where it is going.
pub fn arrange(waves: &mut [BelievedWave], position: Point, turn: u32, paths: &[Path]) {
    let turns_off = |wave: &BelievedWave| {
        wave.fan.origin.distance(position) / bullet_speed(wave.power) - f64::from(turn - wave.fired)
    };
    waves.sort_by(|a, b| turns_off(a).total_cmp(&turns_off(b)));
    waves.iter_mut().for_each(|wave| wave.passed = turns_off(wave) <= 1.0);
    if let Some(next) = waves.iter_mut().find(|wave| !wave.passed) {
        let fan = next.fan;
        let end = |path: &Path| path.points.last().map(|&point| fan.guess_factor_at(point));
        // One path says nothing of where else it could have gone.
        let ends = paths.iter().filter(|_| paths.len() > 1).filter_map(end);
        next.reach = ends.map(|end| Span::between(end, end)).reduce(Span::join);
        next.goal = paths.iter().find(|path| path.chosen).and_then(end);
    }
}
