//! Everything that decides a battle before it starts.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::{BattleEntry, Colour, EnteredBot, SetupError, Situation};
use crate::bot::{BattleRunOptions, ParameterValue, SavedDataMode, TankId};
use crate::engine::TankSideAndKind;
use crate::frame::{LineUp, SideInfo, TankInfo};
use crate::rules::jrobots::{self};
use crate::rules::{Field, GameFamily, Physics, RuleOverrides, RuleSet, TankKind};
use crate::spelling;

/// Everything that decides a battle before it starts: its bots, rules, rounds and seed.
#[derive(Clone)]
pub struct BattleSetup {
    pub physics: Physics,
    pub rounds: u32,
    pub seed: u64,
    /// As in the lab, bots start with only the data files that they came with, and what they save is dropped.
    pub fresh: bool,
    /// A Java robot that overruns Robocode's time for a turn skips turns, so the battle may not repeat.
    pub skips_turns: bool,
    /// One for each side.
    pub entries: Vec<BattleEntry>,
    /// The moment to lead the battle to, before its bots take over.
    pub situation: Option<Arc<Situation>>,
}

impl BattleSetup {
    pub const DEFAULT_ROUNDS: u32 = 35;
    pub const ROUNDS: RangeInclusive<u32> = 1..=1_000_000;

    /// The usual battle under its entries' rules, with a random seed.
    pub fn new(entries: Vec<BattleEntry>) -> Self {
        let physics = RuleSet::usual_for(entries.iter().map(BattleEntry::rules)).physics_for(entries.len());
        Self {
            physics,
            rounds: Self::DEFAULT_ROUNDS,
            seed: Self::random_seed(),
            fresh: false,
            skips_turns: false,
            entries,
            situation: None,
        }
    }

    /// The seed of the start positions and the move order. A recorded past keeps its own, whatever the bots' is.
    pub fn engine_seed(&self) -> u64 {
        self.situation.iter().flat_map(|situation| &situation.past).next().map_or(self.seed, |past| past.seed)
    }

    /// Adds an entry, and switches to its rules if the other entries can play by them too.
    pub fn add(&mut self, entry: BattleEntry) {
        self.physics.rules = RuleSet::usual_for([self.physics.rules, entry.rules()]);
        self.entries.push(entry);
    }

    /// The options for running this battle. `data_mode` is ignored if the battle is `fresh`.
    pub fn run_options(&self, observed: bool, data_mode: SavedDataMode) -> BattleRunOptions {
        let data = if self.fresh { SavedDataMode::Fresh } else { data_mode };
        let skips_turns = self.skips_turns;
        BattleRunOptions { observed, timed: observed, reads_waves: observed, skips_turns, data, warm: None }
    }

    pub fn has_guest(&self) -> bool {
        self.tanks().any(|(_, member)| member.recipe.facts().is_guest)
    }

    /// A random seed that is short enough to read off the window and type again.
    pub fn random_seed() -> u64 {
        rand::random_range(0..1_000_000)
    }

    /// Every tank, in the order of their ids.
    pub fn tanks(&self) -> impl Iterator<Item = (TankSideAndKind, &EnteredBot)> {
        self.entries.iter().enumerate().flat_map(|(side, entry)| {
            let role = move |index, member: &EnteredBot| TankSideAndKind {
                side,
                leader: index == 0 && (entry.is_team() || member.leads),
                build: member.build(),
            };
            let members = entry.members.iter().enumerate().map(move |(index, member)| (role(index, member), member));
            members.flat_map(|tank| std::iter::repeat_n(tank, self.physics.tanks_per_bot()))
        })
    }

    /// All the tanks that this tank's bot drives. Only in Jrobots can there be more than one.
    pub fn tanks_of_same_bot(&self, tank: TankId) -> Range<TankId> {
        let first = tank - tank % self.physics.tanks_per_bot();
        first..first + self.physics.tanks_per_bot()
    }

    pub fn members_mut(&mut self) -> impl Iterator<Item = &mut EnteredBot> {
        self.entries.iter_mut().flat_map(|entry| &mut entry.members)
    }

    /// Applies the overrides that are given, and then [checks](Self::check) the battle.
    pub fn override_with(
        &mut self,
        rounds: Option<u32>,
        seed: Option<u64>,
        choices: RuleOverrides,
    ) -> Result<(), SetupError> {
        self.rounds = rounds.unwrap_or(self.rounds);
        self.seed = seed.unwrap_or(self.seed);
        self.physics = self.physics.with(choices)?;
        self.check()
    }

    /// Applies a `BOT.PARAMETER=VALUE` setting. Returns the entry's index, and the `PARAMETER=VALUE`.
    pub fn apply(&mut self, setting: &str) -> Result<(usize, String), SetupError> {
        let (target, value) = setting.rsplit_once('=').ok_or(SetupError::SettingSyntax)?;
        // A bot's name can have dots of its own, so the longest name that fits is the one meant.
        let mut splits = target.rmatch_indices('.').map(|(dot, _)| (&target[..dot], &target[dot + 1..]));
        let named = splits.find(|(bot, _)| self.entries.iter().any(|entry| entry.name == *bot));
        let (bot, parameter) = named.or(target.split_once('.')).ok_or(SetupError::SettingSyntax)?;
        let entry = self.entry_index(bot.trim())?;
        self.entries[entry].tune(parameter.trim(), &ParameterValue::parse(value))?;
        Ok((entry, format!("{parameter}={value}")))
    }

    /// Says why this battle cannot be fought, if it cannot.
    pub fn check(&self) -> Result<(), SetupError> {
        let mut bots = self.entries.iter().flat_map(|entry| entry.members.iter().map(move |member| (entry, member)));
        bots.try_for_each(|(entry, member)| self.physics.rules.admit(&entry.name, member.recipe.facts().rules))?;
        let game = self.physics.game();
        if self.entries.len() < 2 {
            return Err(SetupError::TooFewBots);
        }
        if !Self::ROUNDS.contains(&self.rounds) {
            return Err(SetupError::Rounds { rounds: self.rounds });
        }
        if !game.has_sentries && self.tanks().any(|(role, _)| role.build.sentry) {
            return Err(SetupError::Sentry(game.name));
        }
        self.situation.iter().try_for_each(|situation| situation.check(self))?;
        match game.family {
            GameFamily::Robocode => self.check_tanks(),
            GameFamily::Jrobots => self.check_robots(),
        }
    }

    fn check_robots(&self) -> Result<(), SetupError> {
        let (jrobots, sides) = (self.physics.jrobots, self.entries.len());
        if sides != jrobots.mode.sides() {
            return Err(SetupError::JrobotsSides { mode: jrobots.mode, sides });
        }
        for BattleEntry { name, members, .. } in &self.entries {
            let [EnteredBot { droid: false, start, .. }] = members[..] else {
                return Err(SetupError::JrobotsTeam(name.clone()));
            };
            let is_requested = start.x.or(start.y).is_some();
            if !jrobots::ARENA.contains(start.or(jrobots::ARENA.min))
                || (is_requested && jrobots.start_distance.is_some())
            {
                return Err(SetupError::JrobotsStart(name.clone()));
            }
        }
        Ok(())
    }

    fn check_tanks(&self) -> Result<(), SetupError> {
        let (field, tanks) = (self.physics.field, self.tanks().count());
        let has_places = self.tanks().all(|(_, member)| member.start.position().is_some());
        if tanks > if has_places { Field::MAX_TANKS } else { field.capacity() } {
            return Err(SetupError::Crowded { tanks, field });
        }
        let mut taken = Vec::new();
        for (TankSideAndKind { side, .. }, &EnteredBot { start: wanted, .. }) in self.tanks() {
            let [x, y] = [wanted.x, wanted.y].map(|part| part.map_or("?".into(), |part| part.to_string()));
            let (bot, start, inside) = (self.entries[side].name.clone(), format!("({x}, {y})"), field.drivable());
            if !inside.contains(wanted.or(inside.min)) {
                return Err(SetupError::StartOutside { bot, start, field });
            }
            let Some(hit_box) = wanted.position().map(|position| self.physics.hit_box(position)) else { continue };
            if let Some((other, _)) = taken.iter().find(|(_, other)| hit_box.overlaps(*other)) {
                return Err(SetupError::StartsOverlap { bot, start, other: String::clone(other) });
            }
            taken.push((bot, hit_box));
        }
        Ok(())
    }

    /// Finds an entry by its number, from 1, or by its name.
    pub fn entry_index(&self, name: &str) -> Result<usize, SetupError> {
        let entries = self.entries.len();
        if let Ok(number) = name.parse::<usize>() {
            let index = number.checked_sub(1).filter(|&index| index < entries);
            return index.ok_or(SetupError::NoSuchNumber { number, entries });
        }
        match (0..entries).filter(|&index| self.entries[index].name == name).collect::<Vec<_>>()[..] {
            [index] => Ok(index),
            [first, second, ..] => {
                Err(SetupError::AmbiguousName { name: name.into(), first: first + 1, second: second + 1 })
            }
            [] => {
                let hint = spelling::hint(name, self.entries.iter().map(|entry| entry.name.as_str()));
                Err(SetupError::NoSuchName { name: name.into(), hint })
            }
        }
    }

    /// The name of each tank as robots are told it, in Robocode's form.
    pub fn robocode_names(&self) -> Vec<String> {
        let signs = self
            .tanks()
            .map(|(role, member)| member.recipe.facts().robocode_name.unwrap_or(&self.entries[role.side].name));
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
                let TankKind { droid, sentry, .. } = member.build();
                let (driven, summary) = (member.recipe.facts().wants_controls, member.recipe.summary());
                line_up.tanks.push(TankInfo { name, side, droid, sentry, driven, summary });
            }
            let colour = Colour::distinct(entry.colour, &colours);
            colours.push(colour);
            line_up.sides.push(SideInfo { name, colour: colour.0 });
        }
        line_up
    }
}

/// Numbers the names that occur more than once, as in `walls (2)`.
fn numbered(names: &[&str]) -> Vec<String> {
    let number = |(index, name): (usize, &&str)| {
        let namesakes = |names: &[&str]| names.iter().filter(|other| *other == name).count();
        if namesakes(names) == 1 { name.to_string() } else { format!("{name} ({})", namesakes(&names[..=index])) }
    };
    names.iter().enumerate().map(number).collect()
}
