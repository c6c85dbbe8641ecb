//! Everything that decides a battle before it starts.

use std::ops::{Range, RangeInclusive};

use super::{Colour, Entry, Member};
use crate::bot::{DataUse, Occasion, TankId, Value};
use crate::engine::Role;
use crate::frame::{Competitor, LineUp, TankInfo};
use crate::rules::jrobots::{self, Mode};
use crate::rules::{Build, Choices, Field, Physics, RuleSet};
use crate::spelling;

#[derive(Clone)]
pub struct Setup {
    pub physics: Physics,
    pub rounds: u32,
    pub seed: u64,
    /// Programs play as they do in the lab: with only the data that they came with, of which nothing lasts.
    pub fresh: bool,
    /// One for each side.
    pub entries: Vec<Entry>,
}

impl Setup {
    pub const DEFAULT_ROUNDS: u32 = 35;
    pub const ROUNDS: RangeInclusive<u32> = 1..=1_000_000;

    /// The usual battle under its entries' rules, with a random seed.
    pub fn new(entries: Vec<Entry>) -> Self {
        let mut physics = RuleSet::usual_for(entries.iter().map(Entry::rules)).physics();
        if physics.rules == RuleSet::Jrobots && entries.len() == Mode::Team.sides() {
            physics.contest.mode = Mode::Team;
        }
        Self { physics, rounds: Self::DEFAULT_ROUNDS, seed: Self::random_seed(), fresh: false, entries }
    }

    /// Enters one more, and goes over to its rules if those suit everyone.
    pub fn add(&mut self, entry: Entry) {
        self.physics.rules = RuleSet::usual_for([self.physics.rules, entry.rules()]);
        self.entries.push(entry);
    }

    /// Programs' data is used as `data_use` says, unless the battle is to be [fresh](Self::fresh).
    pub fn occasion(&self, observed: bool, data_use: DataUse) -> Occasion {
        Occasion { observed, data: if self.fresh { DataUse::Fresh } else { data_use } }
    }

    pub fn has_guest(&self) -> bool {
        self.tanks().any(|(_, member)| member.recipe.is_guest())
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
                leader: index == 0 && (entry.is_team() || member.leads),
                build: member.build(),
            };
            let members = entry.members.iter().enumerate().map(move |(index, member)| (role(index, member), member));
            members.flat_map(|tank| std::iter::repeat_n(tank, self.physics.copies()))
        })
    }

    /// The tanks that the same member drives as drives this one.
    pub fn kin(&self, tank: TankId) -> Range<TankId> {
        let first = tank - tank % self.physics.copies();
        first..first + self.physics.copies()
    }

    pub fn members_mut(&mut self) -> impl Iterator<Item = &mut Member> {
        self.entries.iter_mut().flat_map(|entry| &mut entry.members)
    }

    /// Takes whichever of these are given, and then [checks](Self::check) the battle.
    pub fn overrule(&mut self, rounds: Option<u32>, seed: Option<u64>, choices: Choices) -> Result<(), String> {
        self.rounds = rounds.unwrap_or(self.rounds);
        self.seed = seed.unwrap_or(self.seed);
        self.physics = self.physics.with(choices)?;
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
        self.check_rules()?;
        if self.entries.len() < 2 {
            return Err("a battle needs at least two bots; name one twice to have it fight itself".into());
        }
        if !Self::ROUNDS.contains(&self.rounds) {
            return Err(format!("a battle has from 1 to {} rounds, not {}", Self::ROUNDS.end(), self.rounds));
        }
        match self.physics.rules {
            RuleSet::Royale if self.tanks().any(|(role, _)| role.build.sentry) => {
                Err("Tank Royale has no sentries".into())
            }
            RuleSet::Classic | RuleSet::Royale => self.check_tanks(),
            RuleSet::Jrobots => self.check_robots(),
        }
    }

    fn check_rules(&self) -> Result<(), String> {
        let mut bots = self.entries.iter().flat_map(|entry| entry.members.iter().map(move |member| (entry, member)));
        bots.try_for_each(|(entry, member)| self.physics.rules.admit(&entry.name, member.recipe.rules()))
    }

    fn check_robots(&self) -> Result<(), String> {
        let (contest, sides) = (self.physics.contest, self.entries.len());
        if sides != contest.mode.sides() {
            return Err(format!(
                "Single and Double take 2 bots, and Team 4; this is a {} match of {sides}",
                contest.mode
            ));
        }
        for Entry { name, members, .. } in &self.entries {
            let [Member { droid: false, start, .. }] = members[..] else {
                return Err(format!(
                    "`{name}`: a side in Jrobots is copies of one robot, with no team file and no droid"
                ));
            };
            if start.position().is_some_and(|start| !jrobots::ARENA.contains(start) || contest.start_distance.is_some())
            {
                return Err(format!("`{name}`: a start's x and y are from 0 to 1000, and rule out a start distance"));
            }
        }
        Ok(())
    }

    fn check_tanks(&self) -> Result<(), String> {
        let (field, tanks) = (self.physics.field, self.tanks().count());
        let has_places = self.tanks().all(|(_, member)| member.start.position().is_some());
        if tanks > if has_places { Field::MAX_TANKS } else { field.capacity() } {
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
            let members: Vec<_> = self.tanks().filter(|(role, _)| role.side == side).collect();
            for (index, (_, member)) in members.iter().enumerate() {
                let name = if members.len() > 1 { format!("{name} #{}", index + 1) } else { name.clone() };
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
