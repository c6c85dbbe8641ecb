//! Turning parsed files into entries and set-ups, with every value checked.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::BotLoader;
use super::formats::{BattleFile, BotOrBattleFile, BotReference, StartPositionInFile, TeamFile};
use super::robocode::RobotOrTeamContent;
use super::source::SourceFileText;
use crate::battle::{BattleEntry, BattleSetup, BotReloadSource, Colour, EnteredBot};
use crate::bot::{BotRecipe, ParameterError, ParameterValue, find_parameter};
use crate::engine::RequestedStartPose;
use crate::files::InputError;
use crate::geometry::Angle;
use crate::hosts::luau::LuauBotRecipe;
use crate::rules::jrobots::JrobotsSettings;
use crate::rules::{Field, Physics, RuleOverrides};
use crate::tactics::{BotDesign, ComposedBotRecipe, TEAMWORK};

/// The most parameters that a RON bot can have. The built-in `champion` has about 360.
const MAX_PARAMETERS: usize = 700;
const MAX_TUNED_DEPTH: usize = 32;

impl BotLoader {
    pub(super) fn entry_from(&self, source: &SourceFileText) -> Result<BattleEntry, InputError> {
        self.entry(source, source.parse()?)
    }

    pub(super) fn entry(&self, source: &SourceFileText, file: BotOrBattleFile) -> Result<BattleEntry, InputError> {
        match file {
            BotOrBattleFile::Team(file) => self.team(source, &file),
            BotOrBattleFile::Robocode(item) => self.robot_entry(&item, &source.origin.reference),
            BotOrBattleFile::Royale(folder) => self.royale_entry(&folder, &source.origin),
            BotOrBattleFile::Battle(_) | BotOrBattleFile::Situation(_) | BotOrBattleFile::RobocodeBattle => {
                Err(InputError::in_file(
                    &source.path,
                    "this is a battle, not a bot: `watch` and `battle` take it in place of the whole list",
                ))
            }
            _ => self.single(source, file, false, 0),
        }
    }

    /// Loads one bot, and not a team. `depth` counts the tuned or borrowing bots that led to it, to stop a cycle.
    pub(super) fn single(
        &self,
        source: &SourceFileText,
        file: BotOrBattleFile,
        in_team: bool,
        depth: usize,
    ) -> Result<BattleEntry, InputError> {
        let file = match file {
            BotOrBattleFile::Bot(design) => return bot(source, *design, in_team),
            BotOrBattleFile::Script(script) => return self.script(source, *script, in_team, depth),
            BotOrBattleFile::Compiled(recipe) => return Ok(lone_entry(source, None, recipe, source.origin.clone())),
            BotOrBattleFile::Robocode(item) if matches!(item.kind, RobotOrTeamContent::Robot(_)) => {
                return self.robot_entry(&item, &source.origin.reference);
            }
            BotOrBattleFile::Royale(folder) if folder.members().is_none() => {
                return self.royale_entry(&folder, &source.origin);
            }
            BotOrBattleFile::Tuned(file) if depth < MAX_TUNED_DEPTH => file,
            BotOrBattleFile::Tuned(_) => {
                return Err(source.error_at(["bot"], "tuned bots are based on each other in a circle, or too deeply"));
            }
            _ => return Err(source.error_at([], "this must be a single bot, to be a team's member or to be tuned")),
        };
        let base = self.open_for(source, &file.bot).map_err(|cause| source.error_at(["bot"], &cause))?;
        // A bot that was tuned in a team has teamwork settings, and must load outside a team too.
        let in_team = in_team || file.set.keys().any(|path| path.starts_with(TEAMWORK));
        let mut entry = self.single(&base, base.parse()?, in_team, depth + 1)?;
        apply(&file.set, &mut entry).map_err(|(path, cause)| source.error_at(["set", path], &cause))?;
        let base = entry.members.swap_remove(0);
        Ok(lone_entry(source, file.colour.or(entry.colour), base.recipe, source.origin.based_on(&base.origin)))
    }

    fn script(
        &self,
        source: &SourceFileText,
        script: LuauBotRecipe,
        in_team: bool,
        depth: usize,
    ) -> Result<BattleEntry, InputError> {
        let colour = script.colour();
        let Some(lender) = script.borrowed_bot() else {
            return Ok(lone_entry(source, colour, Arc::new(script), source.origin.clone()));
        };
        let line = source.text.lines().position(|line| line.trim_start().starts_with("borrow")).unwrap_or(0) + 1;
        let error = |cause: &dyn Display| source.error_on_line(line, cause);
        if depth >= MAX_TUNED_DEPTH {
            return Err(error(&"bots borrow from each other in a circle; only a RON bot has parts to borrow"));
        }
        let lender = self.open_for(source, lender).map_err(|cause| error(&cause))?;
        let lender = self.single(&lender, lender.parse()?, in_team, depth + 1)?.members.swap_remove(0);
        let script = script.borrowing(&*lender.recipe).map_err(|cause| error(&cause))?;
        Ok(lone_entry(source, colour, Arc::new(script), source.origin.based_on(&lender.origin)))
    }

    fn team(&self, source: &SourceFileText, file: &TeamFile) -> Result<BattleEntry, InputError> {
        let members =
            self.picks(source, "members", &file.members, |member| self.single(member, member.parse()?, true, 0))?;
        Ok(BattleEntry {
            name: source.name.clone(),
            reference: Some(source.origin.reference.clone()),
            colour: file.colour,
            members: members.into_iter().flat_map(|entry| entry.members).collect(),
        })
    }

    pub(super) fn battle(&self, source: &SourceFileText, file: &BattleFile) -> Result<BattleSetup, InputError> {
        let of_situations = [
            ("changes", !file.changes.is_empty()),
            ("expect", !file.expect.is_empty()),
            ("tries", file.tries.is_some()),
            ("passes", file.passes.is_some()),
            ("past", file.past.is_some()),
        ];
        if let Some((key, _)) = of_situations.into_iter().find(|(_, is_given)| *is_given) {
            return Err(source.error_at([key], format!("`{key}` belongs in a `Situation(...)`, not a `Battle(...)`")));
        }
        let setup = self.unchecked_battle(source, file)?;
        setup.check().map_err(|error| source.error_at(["bots"], &error))?;
        Ok(setup)
    }

    pub(super) fn unchecked_battle(
        &self,
        source: &SourceFileText,
        file: &BattleFile,
    ) -> Result<BattleSetup, InputError> {
        let BattleFile { rules, field, mode, .. } = *file;
        let cooling = within(source, "gun_cooling", file.gun_cooling, Physics::GUN_COOLINGS)?;
        let inactivity = within(source, "inactivity_time", file.inactivity_time, Physics::INACTIVITY_TIMES)?;
        let border = within(source, "sentry_border", file.sentry_border, Physics::SENTRY_BORDERS)?;
        let calls = within(source, "calls", file.calls, JrobotsSettings::CALLS)?;
        let start_distance = within(source, "start_distance", file.start_distance, JrobotsSettings::START_DISTANCES)?;
        let rounds = within(source, "rounds", file.rounds, BattleSetup::ROUNDS)?;

        let usual = BattleSetup::new(self.picks(source, "bots", &file.bots, |source| self.entry_from(source))?);
        let physics = Physics {
            gun_cooling: cooling.unwrap_or(usual.physics.gun_cooling),
            inactivity_time: inactivity.unwrap_or(usual.physics.inactivity_time),
            sentry_border: border.unwrap_or(usual.physics.sentry_border),
            hide_names: file.hide_names,
            ..usual.physics
        };
        let physics = physics.with(RuleOverrides { rules, field, mode, calls, start_distance });
        Ok(BattleSetup {
            physics: physics.map_err(|error| source.error_at([], &error))?,
            rounds: rounds.unwrap_or(usual.rounds),
            seed: file.seed.unwrap_or(usual.seed),
            fresh: file.fresh,
            ..usual
        })
    }

    /// Loads the bots that a file lists under `field`, with each one's overrides applied.
    fn picks(
        &self,
        source: &SourceFileText,
        field: &str,
        picks: &[BotReference],
        load: impl Fn(&SourceFileText) -> Result<BattleEntry, InputError>,
    ) -> Result<Vec<BattleEntry>, InputError> {
        let sizes = 2..=Field::MAX_TANKS;
        if !sizes.contains(&picks.len()) {
            return Err(
                source.error_at([field], format!("`{field}` must list from 2 to {}, not {}", sizes.end(), picks.len()))
            );
        }
        let mut entries: Vec<BattleEntry> = Vec::new();
        for (number, pick) in (1..).zip(picks) {
            let number = number.to_string();
            let error =
                |path: &[&str], message: &dyn Display| source.error_at([&[field, &number], path].concat(), message);
            let mut entry = load(&self.open_for(source, &pick.bot).map_err(|cause| error(&["bot"], &cause))?)?;
            if entries.iter().chain([&entry]).map(|entry| entry.members.len()).sum::<usize>() > Field::MAX_TANKS {
                return Err(error(&[], &format!("no field takes more than {} tanks", Field::MAX_TANKS)));
            }
            if pick.droid || pick.start.is_some() || pick.learned.is_some() {
                let [member] = &mut entry.members[..] else {
                    let advice = "set them on the members, in the team's file";
                    return Err(error(&[], &format!("`start`, `droid` and `learned` are for single tanks; {advice}")));
                };
                member.droid = pick.droid;
                member.start = start_request(pick.start).map_err(|cause| error(&["start", "heading"], &cause))?;
                if let Some(file) = &pick.learned {
                    *member =
                        member.taught_from(&source.folder().join(file)).map_err(|cause| error(&["learned"], &cause))?;
                }
            }
            apply(&pick.set, &mut entry).map_err(|(path, cause)| error(&["set", path], &cause))?;
            for (number, place) in &pick.members {
                let count = entry.members.len();
                let missing =
                    || error(&["members"], &format!("its members are numbered from 1 to {count}, not {number}"));
                let member = entry.members.get_mut(number.wrapping_sub(1)).ok_or_else(missing)?;
                let mut alone =
                    BattleEntry { name: String::new(), reference: None, colour: None, members: vec![member.clone()] };
                apply(&place.set, &mut alone).map_err(|(_, cause)| error(&["members"], &cause))?;
                *member = alone.members.swap_remove(0);
                if place.start.is_some() {
                    member.start = start_request(place.start).map_err(|cause| error(&["members"], &cause))?;
                }
            }
            entries.push(entry);
        }
        Ok(entries)
    }
}

fn start_request(spot: Option<StartPositionInFile>) -> Result<RequestedStartPose, &'static str> {
    let Some(StartPositionInFile { x, y, heading }) = spot else { return Ok(RequestedStartPose::default()) };
    if heading.is_some_and(|heading| !heading.is_finite()) {
        return Err("a heading is a number of degrees, clockwise from north");
    }
    Ok(RequestedStartPose { x, y, heading: heading.map(|degrees| Angle::from_degrees(degrees).absolute()) })
}

/// Changes an entry's parameters, or says which could not be changed and why.
fn apply<'a>(
    set: &'a BTreeMap<String, ParameterValue>,
    entry: &mut BattleEntry,
) -> Result<(), (&'a str, ParameterError)> {
    // Choosing a part resets its parameters, so parts go first, and outer ones before inner.
    let mut settings: Vec<_> = set.iter().collect();
    settings.sort_by_key(|(path, value)| (!matches!(value, ParameterValue::Name(_)), path.matches('.').count()));
    settings.into_iter().try_for_each(|(path, value)| {
        check_whole(path, entry).and_then(|()| entry.tune(path, value)).map_err(|cause| (path.as_str(), cause))
    })
}

/// Refuses a shortened parameter path in a file, since a later release could make it match another parameter too.
fn check_whole(path: &str, entry: &BattleEntry) -> Result<(), ParameterError> {
    let parameters: Vec<_> = entry.members.iter().map(|member| member.recipe.parameters()).collect();
    let meant = parameters.iter().flat_map(|parameters| find_parameter(parameters, path));
    match meant.map(|parameter| &parameter.path).min_by_key(|whole| whole.len()) {
        Some(whole) if whole != path => Err(ParameterError::PartialPath(whole.clone())),
        _ => Ok(()),
    }
}

fn bot(source: &SourceFileText, design: BotDesign, in_team: bool) -> Result<BattleEntry, InputError> {
    let parameters = ComposedBotRecipe::new(design.clone(), true).parameters();
    if parameters.len() > MAX_PARAMETERS {
        return Err(source
            .error_at([], format!("a bot can have at most {MAX_PARAMETERS} parameters, not {}", parameters.len())));
    }
    for parameter in parameters {
        parameter.check(&parameter.value).map_err(|error| source.error_at(parameter.path.split('.'), &error))?;
    }
    Ok(lone_entry(source, design.colour, Arc::new(ComposedBotRecipe::new(design, in_team)), source.origin.clone()))
}

fn lone_entry(
    source: &SourceFileText,
    colour: Option<Colour>,
    recipe: Arc<dyn BotRecipe>,
    origin: BotReloadSource,
) -> BattleEntry {
    BattleEntry {
        name: source.name.clone(),
        reference: Some(origin.reference.clone()),
        colour,
        members: vec![EnteredBot::new(recipe, origin)],
    }
}

pub(super) fn within<T: PartialOrd + std::fmt::Display>(
    source: &SourceFileText,
    field: &str,
    given: Option<T>,
    range: RangeInclusive<T>,
) -> Result<Option<T>, InputError> {
    let Some(value) = given.as_ref().filter(|value| !range.contains(value)) else { return Ok(given) };
    Err(source.error_at([field], format!("`{field}` must be from {} to {}, not {value}", range.start(), range.end())))
}
