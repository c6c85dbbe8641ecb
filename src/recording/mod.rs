//! Battles that Robocode or Tank Royale recorded, as states and events.

mod classic;
mod frames;
mod royale;
#[cfg(test)]
pub mod tests;

use std::path::Path;

use itertools::Itertools;

pub use self::frames::RecordingFrames;
use crate::battle::Colour;
use crate::bot::debug_info::TankColours;
use crate::bot::{BulletInfo, TankId, TankStatus};
use crate::files::{AnyError, InputError, has_extension};
use crate::frame::{LineUp, ScoreTally, SideInfo, TankInfo, TurnEvent};
use crate::geometry::{Angle, Point};
use crate::rules::royale::RoyaleTargetRates;
use crate::rules::{Field, MAX_POWER, Physics};

/// The limit on a recording's size, unpacked.
const MAX_MEBIBYTES: u64 = 1024;
/// The limit on its turns times its tanks.
const MAX_TANK_TURNS: usize = 1_000_000;
const MAX_BULLETS_A_TURN: usize = 5000;
const MAX_NAME_CHARS: usize = 100;
/// No position, speed or energy of a real battle comes near this.
const LARGEST_NUMBER: f64 = 1e5;

/// A battle that another program recorded.
pub struct Recording {
    pub physics: Physics,
    pub line_up: LineUp,
    /// Each round's turns, from turn 0 to the one that decides it.
    pub rounds: Vec<Vec<RecordedTurn>>,
    /// Whether the last round is unfinished.
    pub cut_short: bool,
    /// Whether the recorder joined after the start, and so was not told the rules or the bots' names.
    pub joined_late: bool,
    tank_turns: usize,
}

/// The state after one turn, and what happened in it. Deaths are not among its events.
#[derive(Clone, Default)]
pub struct RecordedTurn {
    pub tanks: Vec<RecordedTank>,
    pub bullets: Vec<BulletInfo>,
    pub events: Vec<TurnEvent>,
}

/// One tank after a recorded turn.
#[derive(Clone)]
pub struct RecordedTank {
    pub alive: bool,
    pub status: TankStatus,
    /// Its points and places in this round so far.
    pub tally: ScoreTally,
    pub colours: TankColours,
    /// Only Tank Royale records these two.
    pub scanned: Vec<TankId>,
    pub rates: RoyaleTargetRates,
}

impl Recording {
    /// The extensions of recordings. Robocode's `.br` is among them only so that it can be refused with a reason.
    pub const EXTENSIONS: [&str; 3] = ["xml", "gz", "br"];

    pub fn is_named(path: &Path) -> bool {
        Self::EXTENSIONS.iter().any(|extension| has_extension(path, extension))
    }

    pub fn read(path: &Path) -> Result<Self, InputError> {
        let error = |cause: &str| InputError::in_file(path, cause);
        if has_extension(path, "br") {
            return Err(error("only Robocode can read its binary recordings; record with `-recordXML` instead"));
        }
        let recording = if has_extension(path, "xml") { classic::read(path)? } else { royale::read(path)? };
        if recording.rounds.is_empty() { Err(error("there is no turn of a battle in it")) } else { Ok(recording) }
    }

    fn new(physics: Physics) -> Self {
        let (line_up, rounds) = Default::default();
        Self { physics, line_up, rounds, cut_short: true, joined_late: false, tank_turns: 0 }
    }

    /// Adds a tank. Those of one `team` make a side.
    fn enter(&mut self, name: &str, team: Option<&str>, droid: bool) {
        let printable =
            |name: &str| name.replace(char::is_control, " ").chars().take(MAX_NAME_CHARS).collect::<String>();
        let (sides, team) = (&mut self.line_up.sides, team.map(printable));
        let side = sides.iter().position(|side| Some(&side.name) == team.as_ref()).unwrap_or_else(|| {
            let taken = sides.iter().map(|side| Colour(side.colour)).collect_vec();
            sides.push(SideInfo { name: team.unwrap_or(printable(name)), colour: Colour::distinct(None, &taken).0 });
            sides.len() - 1
        });
        let (name, summary) = (printable(name), "recorded".into());
        self.line_up.tanks.push(TankInfo { name, side, droid, sentry: false, driven: false, summary });
    }

    fn check_tank_count(tanks: usize) -> Result<(), AnyError> {
        let is_possible = (2..=Field::MAX_TANKS).contains(&tanks);
        is_possible
            .then_some(())
            .ok_or(format!("a battle has from 2 to {} tanks, not {tanks}", Field::MAX_TANKS).into())
    }

    fn latest_turn(&self) -> Option<&RecordedTurn> {
        self.rounds.last()?.last()
    }

    /// The sides that have a living tank.
    fn living_sides(&self, turn: &RecordedTurn) -> Vec<usize> {
        let living = turn.tanks.iter().zip(&self.line_up.tanks).filter(|(tank, _)| tank.alive);
        living.map(|(_, info)| info.side).unique().collect()
    }

    fn is_round_decided(&self) -> bool {
        self.latest_turn().is_some_and(|turn| self.living_sides(turn).len() < 2)
    }

    /// Adds a turn to the latest round. Turns that were not recorded before it get the same state, with no events.
    fn add(&mut self, number: u32, turn: RecordedTurn) -> Result<(), AnyError> {
        let Some(round) = self.rounds.last_mut().filter(|round| round.len() <= number as usize) else {
            return Err(format!("turn {number} is out of order").into());
        };
        self.tank_turns += (number as usize + 1 - round.len()) * turn.tanks.len();
        if self.tank_turns > MAX_TANK_TURNS {
            return Err(format!("its turns times its tanks are over the limit of {MAX_TANK_TURNS}").into());
        }
        if self.line_up.sides.len() < 2 || turn.tanks.len() != self.line_up.tanks.len() || !turn.is_possible() {
            return Err(format!("no battle can have a turn like turn {number}").into());
        }
        round.resize_with(number as usize, || RecordedTurn { tanks: turn.tanks.clone(), ..RecordedTurn::default() });
        // Turn 0 is before anything can happen.
        round.push(if number == 0 { RecordedTurn { tanks: turn.tanks, ..RecordedTurn::default() } } else { turn });
        Ok(())
    }
}

impl RecordedTurn {
    fn is_possible(&self) -> bool {
        let are_modest = |numbers: &[f64]| numbers.iter().all(|number| number.abs() < LARGEST_NUMBER);
        let is_tank = |RecordedTank { status, .. }: &RecordedTank| {
            let (body, Point { x, y }) = (status.chassis, status.chassis.position);
            are_modest(&[x, y, body.velocity, status.energy, status.gun_heat])
                && are_modest(&[body.heading, status.gun_heading, status.radar_heading].map(|angle| angle.radians()))
        };
        let is_bullet = |BulletInfo { position, heading, power, .. }: &BulletInfo| {
            are_modest(&[position.x, position.y, heading.radians()]) && (0.0..=MAX_POWER).contains(power)
        };
        let in_events = self.events.iter().filter_map(|event| match event {
            TurnEvent::Fired(bullet) | TurnEvent::Missed(bullet) | TurnEvent::Hit { bullet, .. } => Some(bullet),
            _ => None,
        });
        self.bullets.len() + self.events.len() <= MAX_BULLETS_A_TURN
            && self.tanks.iter().all(is_tank)
            && self.bullets.iter().chain(in_events).all(is_bullet)
    }

    /// The hit on whichever wall is nearest to a tank, since neither program records which it was.
    fn wall_hit(&self, tank: TankId, field: Field) -> TurnEvent {
        let at = self.tanks[tank].status.chassis.position;
        let gaps = [field.size().y - at.y, field.size().x - at.x, at.y, at.x];
        let quarters = gaps.into_iter().position_min_by(f64::total_cmp).unwrap_or(0);
        TurnEvent::WallHit { tank, wall: Angle::QUARTER * quarters as f64 }
    }
}

/// The points and places that were gained between two running totals.
fn gained(before: ScoreTally, after: ScoreTally) -> ScoreTally {
    ScoreTally {
        survival: after.survival - before.survival,
        last_survivor: after.last_survivor - before.last_survivor,
        bullet_damage: after.bullet_damage - before.bullet_damage,
        bullet_bonus: after.bullet_bonus - before.bullet_bonus,
        ram_damage: after.ram_damage - before.ram_damage,
        ram_bonus: after.ram_bonus - before.ram_bonus,
        places: std::array::from_fn(|place| (after.places[place] > before.places[place]).into()),
        ..ScoreTally::default()
    }
}
