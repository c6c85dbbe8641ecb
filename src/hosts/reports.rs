//! Checking and limiting what users' bots show the debugger. All of the hosts share this.

use std::collections::BTreeMap;

use crate::bot::debug_info::{
    BelievedWave, CandidatePath, ConsoleLine, ConsoleLineKind, GuessFactorAngles, GuessFactorRange, RadarContact,
};
use crate::bot::{BattleInfo, Event, ScannedTank, Senses, TankId};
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

/// Cuts a bot's text to `most_chars`, and replaces control characters, so that it is safe to print on one line.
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
pub struct ConsoleBuffer {
    pub lines: Vec<ConsoleLine>,
    this_round: usize,
}

impl ConsoleBuffer {
    pub fn start_round(&mut self) {
        self.this_round = 0;
    }

    /// Whether another line fits. A turn's first breakpoint always does, however much has been printed.
    pub fn has_room(&self, level: ConsoleLineKind) -> bool {
        let is_first_breakpoint =
            level == ConsoleLineKind::Breakpoint && self.lines.iter().all(|line| line.level != level);
        is_first_breakpoint || (self.lines.len() < MAX_LINES_A_TURN && self.this_round < MAX_LINES_A_ROUND)
    }

    /// Adds a line. The first line over the limit is replaced by a notice, and later ones are dropped.
    pub fn say(&mut self, level: ConsoleLineKind, text: String) {
        let text = if self.has_room(level) {
            text
        } else if self.lines.len() <= MAX_LINES_A_TURN && self.this_round <= MAX_LINES_A_ROUND {
            format!(
                "(a bot can print {MAX_LINES_A_TURN} lines a turn and {MAX_LINES_A_ROUND} a round; the rest are dropped)"
            )
        } else {
            return;
        };
        self.lines.push(ConsoleLine::new(level, text));
        self.this_round += 1;
    }
}

/// Where a bot's own radar last saw each living enemy, in one round.
#[derive(Default)]
pub struct RadarContacts(BTreeMap<TankId, ScannedTank>);

impl RadarContacts {
    pub fn note(&mut self, senses: &Senses, battle_info: &BattleInfo) {
        for event in senses.events {
            match *event {
                Event::Scanned(scan) if battle_info.is_enemy(scan.tank) => drop(self.0.insert(scan.tank, scan)),
                Event::TankDied(tank) => drop(self.0.remove(&tank)),
                _ => {}
            }
        }
    }

    pub fn on(&self, turn: u32) -> Vec<RadarContact> {
        self.0
            .values()
            .map(|scan| RadarContact { tank: scan.tank, position: scan.position, age: turn - scan.turn })
            .collect()
    }
}

/// An enemy wave as a Java, Tank Royale or Rust bot reports it, before it has been checked.
#[derive(Clone, Debug)]
pub struct UncheckedWaveReport {
    pub origin: Point,
    /// The turn on which its radius was 0.
    pub fired: f64,
    pub power: f64,
    /// The heading of GuessFactor 0.
    pub bearing: Angle,
    /// Positive if GuessFactor +1 is clockwise.
    pub direction: f64,
    /// The danger in each bin from GuessFactor -1 to +1, or empty.
    pub danger: Vec<f32>,
}

impl UncheckedWaveReport {
    /// Checks the report. The wave's shooter is taken to be the enemy that was last seen nearest its origin.
    pub fn believed(self, turn: u32, contacts: &[RadarContact]) -> Result<BelievedWave, &'static str> {
        let Self { origin, fired, power, bearing, direction, danger } = self;
        if !origin.is_finite() || [power, bearing.radians(), direction].iter().any(|number| !number.is_finite()) {
            return Err("expected only finite numbers");
        }
        if !(0.0..=turn.into()).contains(&fired) {
            return Err("the turn of its firing must be one that has come");
        }
        if !danger.is_empty() && !is_histogram(&danger) {
            return Err("its danger must be from 2 to 255 bins, none negative");
        }
        let nearest =
            contacts.iter().min_by(|a, b| a.position.distance(origin).total_cmp(&b.position.distance(origin)));
        let shooter = nearest.ok_or("no enemy has been scanned")?.tank;
        Ok(wave(shooter, fan(origin, bearing, direction, power), fired as u32, danger))
    }
}

/// Whether a bot's bins can be drawn: there are from 2 to [`MAX_BINS`], and each is finite and not negative.
pub fn is_histogram(bins: &[f32]) -> bool {
    (2..=MAX_BINS).contains(&bins.len()) && bins.iter().all(|bin| (0.0..f32::INFINITY).contains(bin))
}

/// A wave's GuessFactor scale, and its power clamped to what the rules allow.
pub fn fan(origin: Point, bearing: Angle, direction: f64, power: f64) -> (GuessFactorAngles, f64) {
    let power = power.clamp(0.0, MAX_POWER);
    (
        GuessFactorAngles {
            origin: drawable(origin),
            bearing: bearing.absolute(),
            escape: escape_angle(power) * direction.signum(),
        },
        power,
    )
}

pub fn wave(shooter: TankId, (fan, power): (GuessFactorAngles, f64), fired: u32, danger: Vec<f32>) -> BelievedWave {
    BelievedWave { shooter, fan, fired, power, passed: false, danger, shadows: Vec::new(), reach: None, goal: None }
}

/// Sorts waves by arrival. The ends of the paths give the GuessFactors that the tank can reach on the next wave,
/// and the one that it has chosen.
pub fn arrange(waves: &mut [BelievedWave], position: Point, turn: u32, paths: &[CandidatePath]) {
    let turns_off = |wave: &BelievedWave| {
        wave.fan.origin.distance(position) / bullet_speed(wave.power) - f64::from(turn - wave.fired)
    };
    waves.sort_by(|a, b| turns_off(a).total_cmp(&turns_off(b)));
    waves.iter_mut().for_each(|wave| wave.passed = turns_off(wave) <= 1.0);
    if let Some(next) = waves.iter_mut().find(|wave| !wave.passed) {
        let fan = next.fan;
        let end = |path: &CandidatePath| path.points.last().map(|&point| fan.guess_factor_at(point));
        // A single path does not show where else the tank could have gone.
        let ends = paths.iter().filter(|_| paths.len() > 1).filter_map(end);
        next.reach = ends.map(|end| GuessFactorRange::between(end, end)).reduce(GuessFactorRange::join);
        next.goal = paths.iter().find(|path| path.chosen).and_then(end);
    }
}
