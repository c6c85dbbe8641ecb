//! Robocode's `.battle` files.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::properties::{self, Properties};
use crate::battle::Setup;
use crate::engine::Wish;
use crate::files::BadInput;
use crate::geometry::Angle;
use crate::roster::Roster;
use crate::roster::source::Source;
use crate::rules::{Field, Physics};

const ROBOTS: &str = "robocode.battle.selectedRobots";
const STARTS: &str = "robocode.battle.initialPositions";
const HIDE_NAMES: &str = "robocode.battle.hideEnemyNames";
/// Robocode's, where a file gives none.
const USUAL_ROUNDS: u32 = 10;

struct BattleFile<'a> {
    source: &'a Source,
    properties: Properties,
}

impl Roster {
    pub(in crate::roster) fn robocode_battle(&self, source: &Source) -> Result<Setup, BadInput> {
        let properties = properties::parse(&source.text).map_err(|(line, cause)| source.error_on_line(line, &cause))?;
        let (file, usual) = (BattleFile { source, properties }, Physics::USUAL);
        let (width, height) = usual.field.into();
        let sides = (
            file.number("robocode.battleField.width", width, Field::SIDES)?,
            file.number("robocode.battleField.height", height, Field::SIDES)?,
        );
        let physics = Physics {
            field: sides.try_into()?,
            gun_cooling: file.number("robocode.battle.gunCoolingRate", usual.gun_cooling, Physics::GUN_COOLINGS)?,
            inactivity_time: file.number(
                "robocode.battle.rules.inactivityTime",
                usual.inactivity_time,
                Physics::INACTIVITY_TIMES,
            )?,
            sentry_border: file.number(
                "robocode.battle.sentryBorderSize",
                usual.sentry_border,
                Physics::SENTRY_BORDERS,
            )?,
            hide_names: file.text(HIDE_NAMES).eq_ignore_ascii_case("true"),
            ..usual
        };
        let rounds = file.number("robocode.battle.numRounds", USUAL_ROUNDS, Setup::ROUNDS)?;
        let (names, starts) = (
            properties::names(file.text(ROBOTS)),
            starts(file.text(STARTS)).map_err(|cause| file.error(STARTS, &cause))?,
        );
        if !(2..=Field::MAX_TANKS).contains(&names.len()) {
            return Err(file
                .error(ROBOTS, &format!("`{ROBOTS}` must list from 2 to {}, not {}", Field::MAX_TANKS, names.len())));
        }

        let entry = |name: &String| {
            self.entry_from(&self.open_for(source, name).map_err(|cause| file.error(ROBOTS, &cause.0))?)
        };
        let mut setup = Setup { physics, rounds, ..Setup::new(Vec::new()) };
        names.iter().try_for_each(|name| entry(name).map(|entry| setup.add(entry)))?;
        setup.check().map_err(|cause| file.error(ROBOTS, &cause))?;
        setup.members_mut().zip(starts).for_each(|(member, start)| member.start = start);
        setup.check().map_err(|cause| file.error(STARTS, &cause))?;
        Ok(setup)
    }
}

impl BattleFile<'_> {
    fn text(&self, key: &str) -> &str {
        self.properties.get(key).map_or("", String::as_str)
    }

    fn number<T: FromStr + PartialOrd + Display>(
        &self,
        key: &str,
        usual: T,
        range: RangeInclusive<T>,
    ) -> Result<T, BadInput> {
        let Some(text) = self.properties.get(key) else { return Ok(usual) };
        let number = text.strip_suffix(".0").unwrap_or(text).parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            self.error(key, &format!("`{key}` must be from {} to {}, not {text}", range.start(), range.end()))
        })
    }

    fn error(&self, key: &str, message: &str) -> BadInput {
        let lines = (1..).zip(self.source.text.lines()).filter(|(_, line)| line.trim_start().starts_with(key));
        self.source.error_on_line(lines.last().map_or(1, |(number, _)| number), message)
    }
}

/// A list such as `(50,50,0),(?,?,?)`, in which `?` leaves a part to chance.
fn starts(list: &str) -> Result<Vec<Wish>, String> {
    let start = |text: &str| {
        let error =
            || format!("a start is (x,y,heading), with `?` for any part that is random, not `{})`", text.trim());
        let part = |part: &str| match part.trim() {
            "?" | "" => Ok(None),
            number => number.parse().ok().filter(|number: &f64| number.is_finite()).map(Some).ok_or_else(error),
        };
        let inside = text.trim().strip_prefix('(').ok_or_else(error)?;
        let parts = inside.split(',').map(part).collect::<Result<Vec<_>, _>>()?;
        let part = |index: usize| parts.get(index).copied().flatten();
        let heading = part(2).map(|degrees| Angle::from_degrees(degrees).absolute());
        if parts.len() > 3 { Err(error()) } else { Ok(Wish { x: part(0), y: part(1), heading }) }
    };
    list.split(')').map(|text| text.trim().trim_start_matches(',')).filter(|text| !text.is_empty()).map(start).collect()
}
