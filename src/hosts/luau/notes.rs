//! What a script shows the debugger: prints, breakpoints, watched values, paint, waves, paths and its aim.
//!
//! Waves, paths and aims are kept as the script's own tables, and read only if a frame is wanted. Reading runs no Luau
//! code, and a mistake in a table only prints a line in the console, so watching cannot change a battle.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use mlua::{Error, ErrorContext, FromLua, FromLuaMulti, Lua, MultiValue, Result, Table, Value};

use super::errors::cause;
use crate::bot::BotDebugInfo;
use crate::bot::debug_info::{
    Aim, BelievedWave, CandidatePath, ConsoleLine, ConsoleLineKind, GuessFactorAngles, JrobotsEnemyEstimate,
    PaintedShape, ShapeGeometry,
};
use crate::geometry::{Angle, Point};
use crate::hosts::reports::{
    self, ConsoleBuffer, MAX_BINS, MAX_COORDINATE, MAX_LABEL_CHARS, MAX_LINE_CHARS, MAX_PATH_POINTS, MAX_PATHS,
    MAX_WATCHED, MAX_WAVES, drawable, printable,
};
use crate::spelling;

const MAX_PAINT: usize = 400;

/// What a script has printed, watched and drawn on this turn.
#[derive(Default)]
pub struct ScriptDebugOutput {
    console: ConsoleBuffer,
    watched: Vec<(String, f32)>,
    paint: Vec<PaintedShape>,
    /// Unlike the other fields, `estimate` and `waves` are not cleared on each turn.
    estimate: Option<Point>,
    waves: Option<Table>,
    paths: Vec<(Table, f64, bool)>,
    aim: Option<Table>,
}

/// The turn and the tank's position, against which a script's waves are checked and ordered.
#[derive(Clone, Copy, Default)]
pub struct WaveCheckContext {
    pub turn: u32,
    pub position: Point,
    pub tanks: usize,
}

/// Any table with an `x` and a `y`.
struct Spot(Point);

impl FromLua for Spot {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        let table = Table::from_lua(value, lua)?;
        let point = Point::new(field(&table, "x")?, field(&table, "y")?);
        Ok(Self(drawable(point)))
    }
}

fn field<T: FromLua>(table: &Table, name: &str) -> Result<T> {
    table.raw_get(name).with_context(|_| format!("`{name}`"))
}

fn finite(table: &Table, name: &str) -> Result<f64> {
    let number: f64 = field(table, name)?;
    if (number as f32).is_finite() { Ok(number) } else { Err(Error::runtime(format!("`{name}` is {number:?}"))) }
}

pub fn install(lua: &Lua, native: &Table) -> Result<Rc<RefCell<ScriptDebugOutput>>> {
    let notes = Rc::<RefCell<ScriptDebugOutput>>::default();
    let (globals, paint) = (lua.globals(), lua.create_table()?);
    let registrar = Registrar { lua, notes: &notes };
    for (name, level) in [("print", ConsoleLineKind::Remark), ("pause", ConsoleLineKind::Breakpoint)] {
        let notes = notes.clone();
        globals.set(name, lua.create_function(move |_, words| say(&notes, level, words))?)?;
    }
    let warnings = notes.clone();
    native.set("complain", lua.create_function(move |_, words| say(&warnings, ConsoleLineKind::Error, words))?)?;
    let hint = |_: &Lua, (typed, known): (String, BTreeMap<String, Value>)| {
        Ok(spelling::hint(&typed, known.keys().map(String::as_str)))
    };
    native.set("hint", lua.create_function(hint)?)?;
    registrar.add(&globals, "watch", |notes, (name, value): (String, f64)| notes.watch(&name, value as f32))?;
    registrar.add(&paint, "line", |notes, (Spot(from), Spot(to))| {
        notes.draw([from, to], ShapeGeometry::Line(vec![from, to]))
    })?;
    registrar.add(&paint, "circle", |notes, (Spot(centre), radius): (_, f64)| {
        let radius = radius.abs().clamp(0.0, MAX_COORDINATE);
        notes.draw([centre, Point::splat(radius)], ShapeGeometry::Circle { centre, radius: radius as f32 });
    })?;
    registrar.add(&paint, "text", |notes, (Spot(at), text): (_, String)| {
        notes.draw([at; 2], ShapeGeometry::Text { at, text: printable(&text, MAX_LABEL_CHARS) });
    })?;
    globals.set("paint", paint)?;
    Ok(notes)
}

pub fn install_surfing(lua: &Lua, notes: &Rc<RefCell<ScriptDebugOutput>>) -> Result<()> {
    let (globals, registrar) = (lua.globals(), Registrar { lua, notes });
    registrar.add(&globals, "showWaves", |notes, waves: Table| notes.waves = Some(waves))?;
    registrar.add(&globals, "showAim", |notes, aim: Table| notes.aim = Some(aim))?;
    registrar
        .add(&globals, "showPath", |notes, path| notes.paths.extend((notes.paths.len() < MAX_PATHS).then_some(path)))
}

pub fn install_estimate(lua: &Lua, notes: &Rc<RefCell<ScriptDebugOutput>>) -> Result<()> {
    Registrar { lua, notes }.add(&lua.globals(), "estimate", |notes, spot: Option<Spot>| {
        notes.estimate = spot.map(|Spot(point)| point).filter(|point| point.is_finite());
    })
}

struct Registrar<'a> {
    lua: &'a Lua,
    notes: &'a Rc<RefCell<ScriptDebugOutput>>,
}

impl Registrar<'_> {
    fn add<A: FromLuaMulti + 'static>(
        &self,
        table: &Table,
        name: &str,
        note: fn(&mut ScriptDebugOutput, A),
    ) -> Result<()> {
        let notes = self.notes.clone();
        let function = self.lua.create_function(move |_, arguments| {
            note(&mut notes.borrow_mut(), arguments);
            Ok(())
        });
        table.set(name, function?)
    }
}

fn say(notes: &RefCell<ScriptDebugOutput>, level: ConsoleLineKind, words: MultiValue) -> Result<()> {
    let mut text = String::new();
    // `__tostring` may print too, so the `RefCell` is not borrowed while it runs.
    if notes.borrow().console.has_room(level) {
        let words = words.iter().take(MAX_LINE_CHARS).map(|word| Ok(printable(&word.to_string()?, MAX_LINE_CHARS)));
        text = printable(&words.collect::<Result<Vec<_>>>()?.join(" "), MAX_LINE_CHARS);
    }
    notes.borrow_mut().console.say(level, text);
    Ok(())
}

impl ScriptDebugOutput {
    pub fn start_round(&mut self) {
        self.waves = None;
        self.console.start_round();
    }

    pub fn start_turn(&mut self) {
        self.watched.clear();
        self.start_tick();
    }

    /// A Jrobots robot's loop can take many ticks, so its watched values are kept until they are set again.
    pub fn start_tick(&mut self) {
        self.console.lines.clear();
        self.paint.clear();
        self.paths.clear();
        self.aim = None;
    }

    fn watch(&mut self, name: &str, value: f32) {
        let name = printable(name, MAX_LABEL_CHARS);
        self.watched.retain(|(other, _)| *other != name);
        self.watched.extend((self.watched.len() < MAX_WATCHED && value.is_finite()).then_some((name, value)));
    }

    fn draw(&mut self, points: [Point; 2], figure: ShapeGeometry) {
        let fits = self.paint.len() < MAX_PAINT && points.iter().all(|point| point.is_finite());
        self.paint.extend(fits.then(|| figure.into()));
    }

    /// Adds the script's output to that of any borrowed parts. Its waves and its aim replace theirs.
    pub fn explain(&self, view: WaveCheckContext, debug_info: &mut BotDebugInfo) {
        debug_info.log.extend(self.console.lines.iter().cloned());
        debug_info.watched.splice(..0, self.watched.iter().map(|(name, value)| (name.clone().into(), *value)));
        debug_info.paint.extend(self.paint.iter().cloned());
        debug_info.estimate = self.estimate.map(JrobotsEnemyEstimate);

        let mut mistakes = Vec::new();
        let mut note_mistake = |call: &str, error: Error| mistakes.push(format!("`{call}`: {}", cause(&error)));
        for (points, danger, chosen) in &self.paths {
            match points.sequence_values().take(MAX_PATH_POINTS).map(|spot| spot.and_then(finite_point)).collect() {
                Ok(points) => debug_info.paths.push(CandidatePath { points, danger: *danger, chosen: *chosen }),
                Err(error) => note_mistake("showPath", error),
            }
        }
        match self.waves.as_ref().map(|list| read_waves(list, view, &debug_info.paths)) {
            Some(Ok(waves)) => debug_info.waves = Some(waves),
            Some(Err(error)) => note_mistake("showWaves", error),
            None => {}
        }
        match self.aim.as_ref().map(read_aim) {
            Some(Ok(aim)) => debug_info.aim = Some(aim),
            Some(Err(error)) => note_mistake("showAim", error),
            None => {}
        }
        debug_info.log.extend(
            mistakes.into_iter().map(|text| ConsoleLine::new(ConsoleLineKind::Error, printable(&text, MAX_LINE_CHARS))),
        );
    }
}

fn finite_point(Spot(point): Spot) -> Result<Point> {
    if point.is_finite() { Ok(point) } else { Err(Error::runtime("a point is NaN")) }
}

/// Reads a wave's GuessFactor scale and its bullet's power.
fn read_fan(wave: &Table) -> Result<(GuessFactorAngles, f64)> {
    let (origin, bearing) = (Point::new(finite(wave, "x")?, finite(wave, "y")?), finite(wave, "bearing")?);
    Ok(reports::fan(origin, Angle::from_degrees(bearing), finite(wave, "direction")?, finite(wave, "power")?))
}

fn read_bins(wave: &Table, name: &str) -> Result<Vec<f32>> {
    let Some(bins) = field::<Option<Table>>(wave, name)? else { return Ok(Vec::new()) };
    let bins: Option<Vec<_>> = bins.sequence_values().take(MAX_BINS + 1).map(Result::ok).collect();
    bins.filter(|bins| reports::is_histogram(bins))
        .ok_or_else(|| Error::runtime(format!("`{name}` must list from 2 to {MAX_BINS} finite numbers, none negative")))
}

fn read_wave(wave: &Table, view: WaveCheckContext) -> Result<BelievedWave> {
    let (fan, shooter, fired) = (read_fan(wave)?, finite(wave, "shooter")?, finite(wave, "fired")?);
    if !(1.0..=view.tanks as f64).contains(&shooter) || !(0.0..=view.turn.into()).contains(&fired) {
        return Err(Error::runtime("`shooter` must be a tank's id, and `fired` a turn that has come"));
    }
    Ok(reports::wave(shooter as usize - 1, fan, fired as u32, read_bins(wave, "danger")?))
}

fn read_waves(list: &Table, view: WaveCheckContext, paths: &[CandidatePath]) -> Result<Vec<BelievedWave>> {
    let waves = list.sequence_values().take(MAX_WAVES).zip(1..);
    let waves = waves.map(|(wave, number)| read_wave(&wave?, view).with_context(|_| format!("wave {number}")));
    let mut waves = waves.collect::<Result<Vec<_>>>()?;
    reports::arrange(&mut waves, view.position, view.turn, paths);
    Ok(waves)
}

fn read_aim(aim: &Table) -> Result<Aim> {
    let ((fan, power), histogram) = (read_fan(aim)?, read_bins(aim, "histogram")?);
    let (distance, guess_factor) = (finite(aim, "distance")?.clamp(0.0, MAX_COORDINATE), finite(aim, "guessFactor")?);
    Ok(Aim { fan, power, distance, guess_factor, histogram, ..Aim::default() })
}
