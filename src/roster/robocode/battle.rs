//! Robocode's `.battle` files.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::item::names_in;
use crate::battle::{BattleSetup, SetupError};
use crate::engine::RequestedStartPose;
use crate::files::{AnyError, InputError};
use crate::geometry::Angle;
use crate::hosts::java::java_text::{self, JavaProperties};
use crate::roster::BotLoader;
use crate::roster::source::SourceFileText;
use crate::rules::{Field, Physics};
use crate::spelling;

const ROBOTS: &str = "robocode.battle.selectedRobots";
const STARTS: &str = "robocode.battle.initialPositions";
const HIDE_NAMES: &str = "robocode.battle.hideEnemyNames";
const WIDTH: &str = "robocode.battleField.width";
const HEIGHT: &str = "robocode.battleField.height";
const ROUNDS: &str = "robocode.battle.numRounds";
const COOLING: &str = "robocode.battle.gunCoolingRate";
const INACTIVITY: &str = "robocode.battle.rules.inactivityTime";
const BORDER: &str = "robocode.battle.sentryBorderSize";
const KEYS: [&str; 9] = [ROBOTS, STARTS, HIDE_NAMES, WIDTH, HEIGHT, ROUNDS, COOLING, INACTIVITY, BORDER];
/// A key in Robocode's own sample battles that no version of Robocode reads. We ignore it too.
const UNREAD: &str = "robocode.battle.rules.gunCoolingRate";
/// Robocode's default number of rounds.
const USUAL_ROUNDS: u32 = 10;

struct BattleFile<'a> {
    source: &'a SourceFileText,
    properties: JavaProperties,
}

impl BotLoader {
    pub(in crate::roster) fn robocode_battle(&self, source: &SourceFileText) -> Result<BattleSetup, InputError> {
        let properties =
            java_text::properties(&source.text).map_err(|(line, cause)| source.error_on_line(line, &cause))?;
        let (file, usual) = (BattleFile { source, properties }, Physics::USUAL);
        file.check_keys()?;
        let (width, height) = usual.field.into();
        let sides = (file.number(WIDTH, width, Field::SIDES)?, file.number(HEIGHT, height, Field::SIDES)?);
        let physics = Physics {
            field: sides.try_into()?,
            gun_cooling: file.number(COOLING, usual.gun_cooling, Physics::GUN_COOLINGS)?,
            inactivity_time: file.number(INACTIVITY, usual.inactivity_time, Physics::INACTIVITY_TIMES)?,
            sentry_border: file.number(BORDER, usual.sentry_border, Physics::SENTRY_BORDERS)?,
            hide_names: file.switch(HIDE_NAMES)?,
            ..usual
        };
        let rounds = file.number(ROUNDS, USUAL_ROUNDS, BattleSetup::ROUNDS)?;
        let (names, starts) =
            (names_in(file.text(ROBOTS)), starts(file.text(STARTS)).map_err(|cause| file.error(STARTS, &cause))?);
        if !(2..=Field::MAX_TANKS).contains(&names.len()) {
            return Err(
                file.error(ROBOTS, format!("`{ROBOTS}` must list from 2 to {}, not {}", Field::MAX_TANKS, names.len()))
            );
        }

        let entry = |name: &String| {
            // A trailing star marks a Java robot in development, and is dropped from any other bot's name.
            let name =
                Some(name.trim_end_matches('*')).filter(|bare| !bare.contains('.') || self.knows(bare)).unwrap_or(name);
            self.entry_from(&self.open_for(source, name).map_err(|cause| file.error(ROBOTS, cause))?)
        };
        let mut setup = BattleSetup { physics, rounds, ..BattleSetup::new(Vec::new()) };
        names.iter().try_for_each(|name| entry(name).map(|entry| setup.add(entry)))?;
        // As in Robocode, a robot that would start on top of an earlier one starts anywhere.
        let mut taken = Vec::new();
        for (member, start) in setup.members_mut().zip(starts) {
            let place = start.position().map(|position| physics.hit_box(position));
            let is_free = place.is_none_or(|place| !taken.iter().any(|other| place.overlaps(*other)));
            member.start = if is_free { start } else { RequestedStartPose::default() };
            taken.extend(place.filter(|_| is_free));
        }
        setup.check().map_err(|cause| match cause {
            SetupError::StartOutside { .. } | SetupError::StartsOverlap { .. } => file.error(STARTS, cause),
            _ => file.error(ROBOTS, cause),
        })?;
        Ok(setup)
    }
}

impl BattleFile<'_> {
    /// Refuses unknown keys that look like misspellings of Robocode's. Other unknown keys may be another tool's.
    fn check_keys(&self) -> Result<(), InputError> {
        let endings = || KEYS.iter().filter_map(|key| Some((*key, key.rsplit('.').next()?)));
        for key in self.properties.keys().filter(|key| !KEYS.contains(&key.as_str()) && *key != UNREAD) {
            let ending = spelling::nearest(key.rsplit('.').next().unwrap_or(key), endings().map(|(_, ending)| ending));
            let meant = endings().find(|(_, own)| Some(*own) == ending).map(|(known, _)| known);
            if meant.is_some() || key.to_lowercase().starts_with("robocode.battle") {
                let hint = meant.map_or(format!("; the keys are {}", KEYS.join(", ")), |meant| {
                    format!("; did you mean `{meant}`?")
                });
                return Err(self.error(key, format!("Robocode has no key `{key}`{hint}")));
            }
        }
        Ok(())
    }

    fn switch(&self, key: &str) -> Result<bool, InputError> {
        let text = self.properties.get(key).map_or("false".into(), |text| text.to_lowercase());
        text.parse().map_err(|_| self.error(key, format!("`{key}` must be true or false, not {text}")))
    }

    fn text(&self, key: &str) -> &str {
        self.properties.get(key).map_or("", String::as_str)
    }

    fn number<T: FromStr + PartialOrd + Display>(
        &self,
        key: &str,
        usual: T,
        range: RangeInclusive<T>,
    ) -> Result<T, InputError> {
        let Some(text) = self.properties.get(key) else { return Ok(usual) };
        let number = text.strip_suffix(".0").unwrap_or(text).parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            self.error(key, format!("`{key}` must be from {} to {}, not {text}", range.start(), range.end()))
        })
    }

    fn error(&self, key: &str, message: impl Display) -> InputError {
        let lines = (1..).zip(self.source.text.lines()).filter(|(_, line)| line.trim_start().starts_with(key));
        self.source.error_on_line(lines.last().map_or(1, |(number, _)| number), message)
    }
}

/// Parses start positions such as `(50,50,0),(?,400,?),?`, in which `?` makes a start or a part of one random.
fn starts(list: &str) -> Result<Vec<RequestedStartPose>, AnyError> {
    let start = |text: &str| {
        let error = || format!("a start is (x,y,heading), with `?` for any part that is random, not `{text}`");
        let part = |part: &str| match part.trim() {
            "?" | "" => Ok(None),
            number => number.parse().ok().filter(|number: &f64| number.is_finite()).map(Some).ok_or_else(error),
        };
        let inside = text.strip_prefix('(').map(|text| text.trim_end_matches(')')).or((text == "?").then_some(text));
        let parts = inside.ok_or_else(error)?.split(',').map(part).collect::<Result<Vec<_>, _>>()?;
        let part = |index: usize| parts.get(index).copied().flatten();
        let heading = part(2).map(|degrees| Angle::from_degrees(degrees).absolute());
        if parts.len() > 3 { Err(error().into()) } else { Ok(RequestedStartPose { x: part(0), y: part(1), heading }) }
    };
    let mut is_inside = false;
    let ends_one = |char| {
        is_inside = char == '(' || (is_inside && char != ')');
        char == ')' || (char == ',' && !is_inside)
    };
    let texts = list.split_inclusive(ends_one).map(|text| text.trim_end_matches(',').trim());
    texts.filter(|text| !text.is_empty()).map(start).collect()
}
