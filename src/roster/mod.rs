//! Finding bots, teams and battle files, and turning them into entries and set-ups.

mod formats;
mod shelf;
mod source;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use self::formats::{BattleFile, File, Pick, TeamFile};
use self::shelf::{EXTENSION, Shelf, name_of};
use self::source::Source;
use crate::battle::{Entry, Member, Setup};
use crate::bot::Recipe;
use crate::engine::Start;
use crate::files::{BadInput, has_extension};
use crate::geometry::{Angle, Point};
use crate::rules::{Field, Physics};
use crate::spelling;
use crate::tactics::{Composed, Design};

pub const DEFAULT_BOTS: [&str; 2] = ["true-surfer", "guessfactor"];

/// Only nested virtual guns come anywhere near this.
const MAX_PARAMETERS: usize = 500;

pub struct Roster {
    bots: Shelf,
    presets: Shelf,
}

/// A file on a shelf, loaded or not.
pub struct Listing<T> {
    pub name: String,
    pub description: String,
    pub content: Result<T, BadInput>,
}

impl Roster {
    /// What is in the working folder's `bots` and `config` right now, and what is built in.
    pub fn here() -> Self {
        Self::new(Some(Path::new("")))
    }

    /// Without a `home` folder, only what is built in.
    pub fn new(home: Option<&Path>) -> Self {
        Self { bots: Shelf::bots(home), presets: Shelf::presets(home) }
    }

    /// Every bot and team. A broken file is listed with its error.
    pub fn bots(&self) -> Vec<Listing<Entry>> {
        list(&self.bots, |source| self.entry_from(source))
    }

    pub fn presets(&self) -> Vec<Listing<Setup>> {
        list(&self.presets, |source| match source.parse()? {
            File::Battle(file) => self.battle(source, file),
            _ => Err(source.error_at([], "expected `Battle(...)`; bots and teams belong in `bots`")),
        })
    }

    /// A bot or team by name or path, and its description.
    pub fn describe(&self, name: &str) -> Result<(Entry, String), BadInput> {
        let source = self.open(name, Path::new(""))?;
        Ok((self.entry_from(&source)?, source.description()))
    }

    /// A battle between bots given by name or path, or the one in a battle file that stands for them all.
    ///
    /// It is not checked, since the caller may yet change it.
    pub fn setup(&self, names: &[impl AsRef<str>]) -> Result<Setup, BadInput> {
        if names.len() > Field::MAX_TANKS {
            return Err(
                format!("{} tanks do not fit: no field takes more than {}", names.len(), Field::MAX_TANKS).into()
            );
        }
        let mut entries = Vec::new();
        for name in names {
            let source = self.open(name.as_ref(), Path::new(""))?;
            match source.parse()? {
                File::Battle(file) if names.len() == 1 => return self.battle(&source, file),
                file => entries.push(self.entry(&source, file)?),
            }
        }
        Ok(Setup::new(entries))
    }

    /// A path is taken from `folder`.
    fn open(&self, name: &str, folder: &Path) -> Result<Source, BadInput> {
        if let Some(source) = self.bots.open(name).or_else(|| self.presets.open(name)) {
            return source;
        }
        let path = folder.join(name);
        if has_extension(&path, EXTENSION) || name.contains(std::path::is_separator) || path.is_file() {
            return Source::read(&path);
        }
        let hint = spelling::hint(name, self.bots.names().chain(self.presets.names()));
        Err(format!("there is no bot named `{name}`{hint} `wavetank bots` lists them all").into())
    }

    fn entry_from(&self, source: &Source) -> Result<Entry, BadInput> {
        self.entry(source, source.parse()?)
    }

    fn entry(&self, source: &Source, file: File) -> Result<Entry, BadInput> {
        match file {
            File::Bot(design) => bot(source, *design, false),
            File::Team(file) => self.team(source, &file),
            File::Battle(_) => {
                Err(source.error_at([], "this is a battle, not a bot: give it on its own, in place of the whole list"))
            }
        }
    }

    fn team(&self, source: &Source, file: &TeamFile) -> Result<Entry, BadInput> {
        let members =
            self.picks(source, "members", &file.members, |member| match member.parse()? {
                File::Bot(design) => bot(member, *design, true),
                _ => Err(member
                    .error_at([], &format!("a member of the team in {} must be a single bot", source.path.display()))),
            })?;
        Ok(Entry {
            name: name_of(&source.path),
            colour: file.colour,
            members: members.into_iter().flat_map(|entry| entry.members).collect(),
        })
    }

    fn battle(&self, source: &Source, file: BattleFile) -> Result<Setup, BadInput> {
        let usual = Physics::default();
        let setup = Setup {
            physics: Physics {
                field: file.field.unwrap_or(usual.field),
                gun_cooling: within(
                    source,
                    "gun_cooling",
                    file.gun_cooling.unwrap_or(usual.gun_cooling),
                    Physics::GUN_COOLINGS,
                )?,
                inactivity_time: within(
                    source,
                    "inactivity_time",
                    file.inactivity_time.unwrap_or(usual.inactivity_time),
                    Physics::INACTIVITY_TIMES,
                )?,
            },
            rounds: within(source, "rounds", file.rounds.unwrap_or(Setup::DEFAULT_ROUNDS), Setup::ROUNDS)?,
            seed: file.seed.unwrap_or_else(Setup::random_seed),
            entries: self.picks(source, "bots", &file.bots, |source| self.entry_from(source))?,
        };
        setup.check().map_err(|error| source.error_at(["bots"], &error))?;
        Ok(setup)
    }

    /// Loads the bots that a file lists under `field`, each changed as the list says.
    fn picks(
        &self,
        source: &Source,
        field: &str,
        picks: &[Pick],
        load: impl Fn(&Source) -> Result<Entry, BadInput>,
    ) -> Result<Vec<Entry>, BadInput> {
        let sizes = 2..=Field::MAX_TANKS;
        if !sizes.contains(&picks.len()) {
            return Err(source
                .error_at([field], &format!("`{field}` must list from 2 to {}, not {}", sizes.end(), picks.len())));
        }
        let folder = source.path.parent().unwrap_or(Path::new(""));
        let mut entries: Vec<Entry> = Vec::new();
        for (number, pick) in (1..).zip(picks) {
            let number = number.to_string();
            let error = |path: &[&str], message: &str| source.error_at([&[field, &number], path].concat(), message);
            let mut entry = load(&self.open(&pick.bot, folder).map_err(|cause| error(&["bot"], &cause.0))?)?;
            if entries.iter().chain([&entry]).map(|entry| entry.members.len()).sum::<usize>() > Field::MAX_TANKS {
                return Err(error(&[], &format!("no field takes more than {} tanks", Field::MAX_TANKS)));
            }
            // Choosing a part resets its parameters, so parts go first, and outer ones before inner.
            let mut settings: Vec<_> = pick.set.iter().collect();
            settings
                .sort_by_key(|(path, value)| (!matches!(value, crate::bot::Value::Name(_)), path.matches('.').count()));
            for (path, value) in settings {
                entry.tune(path, value).map_err(|cause| error(&["set", path], &cause))?;
            }
            if pick.droid || pick.start.is_some() {
                let [member] = &mut entry.members[..] else {
                    return Err(error(
                        &[],
                        "`start` and `droid` are for single tanks; set them on the members, in the team's file",
                    ));
                };
                if pick.start.is_some_and(|spot| !spot.heading.is_finite()) {
                    return Err(error(&["start", "heading"], "a heading is a number of degrees, clockwise from north"));
                }
                member.droid = pick.droid;
                member.start = pick.start.map(|spot| Start {
                    position: Point::new(spot.x, spot.y),
                    heading: Angle::from_degrees(spot.heading).absolute(),
                });
            }
            entries.push(entry);
        }
        Ok(entries)
    }
}

fn bot(source: &Source, design: Design, in_team: bool) -> Result<Entry, BadInput> {
    let parameters = Composed::new(design.clone(), true).parameters();
    if parameters.len() > MAX_PARAMETERS {
        return Err(source.error_at(
            ["gun"],
            &format!("a bot can have at most {MAX_PARAMETERS} parameters, not {}", parameters.len()),
        ));
    }
    for parameter in parameters {
        parameter.check(&parameter.value).map_err(|error| source.error_at(parameter.path.split('.'), &error))?;
    }
    let colour = design.colour;
    let member = Member::new(Arc::new(Composed::new(design, in_team)));
    Ok(Entry { name: name_of(&source.path), colour, members: vec![member] })
}

fn within<T: PartialOrd + std::fmt::Display>(
    source: &Source,
    field: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T, BadInput> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(source.error_at([field], &format!("`{field}` must be from {} to {}, not {value}", range.start(), range.end())))
}

fn list<T>(shelf: &Shelf, load: impl Fn(&Source) -> Result<T, BadInput>) -> Vec<Listing<T>> {
    let listings = shelf.names().filter_map(|name| {
        let source = shelf.open(name)?;
        let description = source.as_ref().map(Source::description).unwrap_or_default();
        Some(Listing { name: name.into(), description, content: source.and_then(|source| load(&source)) })
    });
    listings.collect()
}
