//! Everything that decides a battle before it starts.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Colour;
use crate::bot::{Parameter, Recipe, Value, find_parameter};
use crate::engine::{Role, Wish};
use crate::frame::{Competitor, LineUp, TankInfo};
use crate::rules::{Build, Field, Physics};
use crate::spelling;

#[derive(Clone)]
pub struct Setup {
    pub physics: Physics,
    pub rounds: u32,
    pub seed: u64,
    /// One for each side.
    pub entries: Vec<Entry>,
}

/// A bot or a team, as entered in a battle.
#[derive(Clone)]
pub struct Entry {
    pub name: String,
    /// The colour that it asks for.
    pub colour: Option<Colour>,
    /// Several make a team, led by the first.
    pub members: Vec<Member>,
}

#[derive(Clone)]
pub struct Member {
    pub recipe: Arc<dyn Recipe>,
    /// The bot as its file has it, before any tuning.
    pub original: Arc<dyn Recipe>,
    pub origin: Origin,
    pub droid: bool,
    /// Where it starts every round.
    pub start: Wish,
    /// The port on which it waits for a debugger.
    pub debug_port: Option<u16>,
}

/// Where a bot came from, so that it can be loaded again.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The name or the path that finds it.
    pub reference: String,
    /// The files that define it, or that would if they existed: its own first, then those that it is based on.
    pub files: Vec<PathBuf>,
}

impl Setup {
    pub const DEFAULT_ROUNDS: u32 = 35;
    pub const ROUNDS: RangeInclusive<u32> = 1..=1_000_000;

    /// The usual battle, with a random seed.
    pub fn new(entries: Vec<Entry>) -> Self {
        Self { physics: Physics::default(), rounds: Self::DEFAULT_ROUNDS, seed: Self::random_seed(), entries }
    }

    /// Short enough to read off the window and type again.
    pub fn random_seed() -> u64 {
        rand::random_range(0..1_000_000)
    }

    /// Every tank, in the order of their ids.
    pub fn tanks(&self) -> impl Iterator<Item = (Role, &Member)> {
        self.entries.iter().enumerate().flat_map(|(side, entry)| {
            let role = move |index, member: &Member| Role {
                side,
                leader: index == 0 && entry.is_team(),
                build: member.build(),
            };
            entry.members.iter().enumerate().map(move |(index, member)| (role(index, member), member))
        })
    }

    pub fn members_mut(&mut self) -> impl Iterator<Item = &mut Member> {
        self.entries.iter_mut().flat_map(|entry| &mut entry.members)
    }

    /// Takes whichever of these are given, and then [checks](Self::check) the battle.
    pub fn overrule(&mut self, rounds: Option<u32>, seed: Option<u64>, field: Option<Field>) -> Result<(), String> {
        self.rounds = rounds.unwrap_or(self.rounds);
        self.seed = seed.unwrap_or(self.seed);
        self.physics.field = field.unwrap_or(self.physics.field);
        self.check()
    }

    /// Changes a parameter as `BOT.PARAMETER=VALUE` says. Returns the entry, and the `PARAMETER=VALUE`.
    pub fn apply(&mut self, setting: &str) -> Result<(usize, String), String> {
        const USAGE: &str = "expected BOT.PARAMETER=VALUE, such as 1.distance=400";
        let (target, value) = setting.rsplit_once('=').ok_or(USAGE)?;
        // A bot's name can have dots of its own, so the longest name that fits is the one meant.
        let mut splits = target.rmatch_indices('.').map(|(dot, _)| (&target[..dot], &target[dot + 1..]));
        let named = splits.find(|(bot, _)| self.entries.iter().any(|entry| entry.name == *bot));
        let (bot, parameter) = named.or(target.split_once('.')).ok_or(USAGE)?;
        let entry = self.entry_index(bot.trim())?;
        self.entries[entry].tune(parameter.trim(), &Value::parse(value))?;
        Ok((entry, format!("{parameter}={value}")))
    }

    /// Says why this battle cannot be fought, if it cannot.
    pub fn check(&self) -> Result<(), String> {
        let field = self.physics.field;
        if self.entries.len() < 2 {
            return Err("a battle needs at least two bots; name one twice to have it fight itself".into());
        }
        if !Self::ROUNDS.contains(&self.rounds) {
            return Err(format!("a battle has from 1 to {} rounds, not {}", Self::ROUNDS.end(), self.rounds));
        }
        let tanks = self.tanks().count();
        if tanks > field.capacity() {
            return Err(format!("{tanks} tanks do not fit: a field of {field} takes at most {}", field.capacity()));
        }
        let mut starts = Vec::new();
        for (Role { side, .. }, &Member { start, .. }) in self.tanks() {
            let [x, y] = [start.x, start.y].map(|part| part.map_or("?".into(), |part| part.to_string()));
            let (place, inside) = (format!("`{}` starts at ({x}, {y})", self.entries[side].name), field.drivable());
            if !inside.contains((start.x.unwrap_or(inside.min.x), start.y.unwrap_or(inside.min.y)).into()) {
                let (min, max) = (inside.min, inside.max);
                return Err(format!(
                    "{place}, but on a field of {field} x must be from {} to {} and y from {} to {}",
                    min.x, max.x, min.y, max.y
                ));
            }
            let Some(hit_box) = start.position().map(|position| self.physics.hit_box(position)) else { continue };
            if let Some((other, _)) = starts.iter().find(|(_, other)| hit_box.overlaps(*other)) {
                return Err(format!("{place}, on top of `{other}`; tanks are 36 wide"));
            }
            starts.push((&self.entries[side].name, hit_box));
        }
        Ok(())
    }

    /// Finds an entry by its number, from 1, or by its name.
    pub fn entry_index(&self, name: &str) -> Result<usize, String> {
        let count = self.entries.len();
        if let Ok(number) = name.parse::<usize>() {
            let index = number.checked_sub(1).filter(|&index| index < count);
            return index.ok_or(format!("there is no entry {number}: they are numbered from 1 to {count}"));
        }
        match (0..count).filter(|&index| self.entries[index].name == name).collect::<Vec<_>>()[..] {
            [index] => Ok(index),
            [first, second, ..] => Err(format!(
                "`{name}` is entered more than once; give its entry number, such as {} or {}",
                first + 1,
                second + 1
            )),
            [] => {
                let hint = spelling::hint(name, self.entries.iter().map(|entry| entry.name.as_str()));
                Err(format!("`{name}` is not in this battle{hint}"))
            }
        }
    }

    /// What robots are told that each tank is called, which is as Robocode would have it.
    pub fn call_signs(&self) -> Vec<String> {
        let signs =
            self.tanks().map(|(role, member)| member.recipe.call_sign().unwrap_or(&self.entries[role.side].name));
        numbered(&signs.collect::<Vec<_>>())
    }

    /// Gives every side and tank a name and a colour of its own.
    pub fn line_up(&self) -> LineUp {
        let mut line_up = LineUp::default();
        let mut colours = Vec::new();
        let names = numbered(&self.entries.iter().map(|entry| &*entry.name).collect::<Vec<_>>());
        for (side, (entry, name)) in self.entries.iter().zip(names).enumerate() {
            for (index, member) in entry.members.iter().enumerate() {
                let name = if entry.is_team() { format!("{name} #{}", index + 1) } else { name.clone() };
                let Build { droid, sentry, .. } = member.build();
                line_up.tanks.push(TankInfo { name, side, droid, sentry, summary: member.recipe.summary() });
            }
            let colour = Colour::distinct(entry.colour, &colours);
            colours.push(colour);
            line_up.sides.push(Competitor { name, colour: colour.0 });
        }
        line_up
    }
}

/// Tells namesakes apart, as in `walls (2)`.
fn numbered(names: &[&str]) -> Vec<String> {
    let number = |(index, name): (usize, &&str)| {
        let namesakes = |names: &[&str]| names.iter().filter(|other| *other == name).count();
        if namesakes(names) == 1 { name.to_string() } else { format!("{name} ({})", namesakes(&names[..=index])) }
    };
    names.iter().enumerate().map(number).collect()
}

impl Origin {
    /// A few letters for it, fit to begin a file's name.
    pub fn name(&self) -> String {
        let file = self.files.first().map_or(Path::new(&self.reference), PathBuf::as_path);
        file.file_stem().unwrap_or_default().to_string_lossy().replace(char::is_control, " ")
    }

    pub fn based_on(&self, base: &Self) -> Self {
        Self { files: [&*self.files, &base.files].concat(), ..self.clone() }
    }
}

impl Member {
    pub fn new(recipe: Arc<dyn Recipe>, origin: Origin) -> Self {
        Self { original: recipe.clone(), recipe, origin, droid: false, start: Wish::default(), debug_port: None }
    }

    pub fn build(&self) -> Build {
        let own = self.recipe.tank();
        Build { droid: self.droid || own.droid, ..own }
    }

    /// The settings that make the original into this bot, in an order that works.
    pub fn changes(&self) -> Vec<(String, Value)> {
        let (mut recipe, mut changes) = (self.original.clone(), Vec::new());
        let mut have = recipe.parameters();
        for wanted in self.recipe.parameters() {
            if have.iter().any(|has| has.path == wanted.path && has.value != wanted.value)
                && let Ok(tuned) = recipe.tuned(&wanted.path, &wanted.value)
            {
                (have, recipe) = (tuned.parameters(), tuned);
                changes.push((wanted.path, wanted.value));
            }
        }
        changes
    }

    /// The same member from a newer file. Its tuning stays, except where the file itself has changed.
    pub fn rebased(&self, newer: &Self) -> Self {
        let [before, after] = [&self.original, &newer.original].map(|recipe| recipe.parameters());
        let value = |parameters: &[Parameter], path: &str| {
            parameters.iter().find(|one| one.path == path).map(|one| one.value.clone())
        };
        let kept = self.changes().into_iter().filter(|(path, _)| value(&before, path) == value(&after, path));
        let recipe =
            kept.fold(newer.recipe.clone(), |recipe, (path, value)| recipe.tuned(&path, &value).unwrap_or(recipe));
        Self { recipe, original: newer.original.clone(), origin: newer.origin.clone(), ..self.clone() }
    }
}

impl Entry {
    pub fn is_team(&self) -> bool {
        self.members.len() > 1
    }

    pub fn is_tuned(&self) -> bool {
        self.members.iter().any(|member| !Arc::ptr_eq(&member.recipe, &member.original))
    }

    /// Sets a parameter on each member that has it.
    pub fn tune(&mut self, name: &str, value: &Value) -> Result<(), String> {
        let mut missing = Vec::new();
        for member in &mut self.members {
            match find_parameter(&member.recipe.parameters(), name) {
                Ok(parameter) => member.recipe = member.recipe.tuned(&parameter.path, value)?,
                // A script that fails at its top never gets to declare anything.
                Err(error) => missing.push(member.recipe.defect().map_or(error, ToString::to_string)),
            }
        }
        if missing.len() == self.members.len() { Err(missing.swap_remove(0)) } else { Ok(()) }
    }
}
