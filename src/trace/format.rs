//! The trace file: a line of settings, a line for each turn, and a line of scores.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::bot::Orders;
use crate::engine::{StartPosition, TankSideAndKind};
use crate::files::{self, AnyError, FormatVersion, InputError};
use crate::geometry::{Angle, Point};
use crate::rules::{Field, Physics, TankKind};

const MAX_MEBIBYTES: u64 = 128;

/// A round recorded from Robocode, to check the engine against.
pub struct RobocodeTrace {
    pub physics: Physics,
    pub tanks: Vec<(TankSideAndKind, StartPosition)>,
    pub turns: Vec<TraceTurn>,
    pub scores: Value,
}

#[derive(Deserialize)]
struct Header {
    #[serde(rename = "format")]
    _format: FormatVersion<1>,
    width: u32,
    height: u32,
    gun_cooling_rate: f64,
    inactivity_time: u32,
    tanks: Vec<Starter>,
}

#[derive(Deserialize)]
struct Starter {
    x: f64,
    y: f64,
    heading: f64,
    team: Option<u32>,
    leader: bool,
    droid: bool,
}

/// The orders given before a turn, and the state after it. The state stays JSON, to be compared whole.
#[derive(Deserialize)]
pub struct TraceTurn {
    turn: usize,
    pub orders: Vec<TraceOrders>,
    pub tanks: Value,
    pub bullets: Value,
    pub events: Value,
}

/// The calls that a robot made before one turn of a trace.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TraceOrders {
    ahead: Option<f64>,
    turn: Option<f64>,
    turn_gun: Option<f64>,
    turn_radar: Option<f64>,
    fire: Option<f64>,
    scan: bool,
    max_velocity: Option<f64>,
    max_turn_rate: Option<f64>,
    adjust_gun_for_body: Option<bool>,
    adjust_radar_for_gun: Option<bool>,
    adjust_radar_for_body: Option<bool>,
}

#[derive(Deserialize)]
struct Footer {
    scores: Value,
}

impl RobocodeTrace {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        Self::parse(&files::read_packed_text(path, MAX_MEBIBYTES)?).map_err(|cause| InputError::in_file(path, cause))
    }

    fn parse(text: &str) -> Result<Self, AnyError> {
        let lines: Vec<_> = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).collect();
        let header: Header = parse_line(*lines.first().ok_or("the trace is empty")?)?;
        let [_, ref turn_lines @ .., footer] = lines[..] else { return Err("the trace has no turns".into()) };
        let Footer { scores } = parse_line(footer).map_err(|error| format!("the trace is cut short: {error}"))?;
        if turn_lines.is_empty() || !(2..=Field::MAX_TANKS).contains(&header.tanks.len()) {
            return Err(format!("a trace needs at least one turn, and from 2 to {} tanks", Field::MAX_TANKS).into());
        }

        let mut turns = Vec::new();
        for &line in turn_lines {
            let turn: TraceTurn = parse_line(line)?;
            if turn.turn != turns.len() + 1 || turn.orders.len() != header.tanks.len() {
                return Err(format!(
                    "line {}: expected turn {}, with orders for {} tanks",
                    line.0,
                    turns.len() + 1,
                    header.tanks.len()
                )
                .into());
            }
            turns.push(turn);
        }

        let field =
            Field::try_from((header.width, header.height)).map_err(|error| format!("line {}: {error}", lines[0].0))?;
        let tanks = header.tanks.iter().enumerate().map(|(index, tank)| {
            // A side is numbered by its first tank.
            let side =
                header.tanks.iter().position(|other| other.team.is_some() && other.team == tank.team).unwrap_or(index);
            let start =
                StartPosition { position: Point::new(tank.x, tank.y), heading: Angle::from_radians(tank.heading) };
            (
                TankSideAndKind {
                    side,
                    leader: tank.leader,
                    build: TankKind { droid: tank.droid, ..TankKind::default() },
                },
                start,
            )
        });
        let physics = Physics {
            field,
            gun_cooling: header.gun_cooling_rate,
            inactivity_time: header.inactivity_time,
            ..Physics::USUAL
        };
        Ok(Self { physics, tanks: tanks.collect(), turns, scores })
    }
}

/// Parses through a JSON `Value`, so that of an order given twice in a turn the later counts, as it did in Robocode.
fn parse_line<T: DeserializeOwned>((number, line): (usize, &str)) -> Result<T, AnyError> {
    let value: Value = serde_json::from_str(line)
        .map_err(|error| format!("line {number}, column {}: not valid JSON", error.column()))?;
    Ok(serde_json::from_value(value).map_err(|error| format!("line {number}: {error}"))?)
}

impl From<&TraceOrders> for Orders {
    fn from(recorded: &TraceOrders) -> Self {
        Self {
            rates: None,
            assist: None,
            bullet_colour: None,
            fire_along: None,
            ahead: recorded.ahead,
            turn: recorded.turn.map(Angle::from_radians),
            turn_gun: recorded.turn_gun.map(Angle::from_radians),
            turn_radar: recorded.turn_radar.map(Angle::from_radians),
            fire: recorded.fire,
            scan: recorded.scan,
            max_velocity: recorded.max_velocity,
            max_turn_rate: recorded.max_turn_rate.map(Angle::from_radians),
            adjust_gun_for_body: recorded.adjust_gun_for_body,
            adjust_radar_for_gun: recorded.adjust_radar_for_gun,
            adjust_radar_for_body: recorded.adjust_radar_for_body,
            messages: Vec::new(),
        }
    }
}
