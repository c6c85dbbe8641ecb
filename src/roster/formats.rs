//! The kinds of file, as they are written.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use smart_default::SmartDefault;

use super::robocode::Item;
use crate::battle::Colour;
use crate::bot::{Recipe, Value};
use crate::files::Format;
use crate::hosts::luau::Script;
use crate::hosts::royale::Folder;
use crate::rules::jrobots::Mode;
use crate::rules::{Field, RuleSet};
use crate::tactics::Design;

#[derive(Deserialize)]
#[serde(rename = "a file")]
pub enum File {
    Bot(Box<Design>),
    Tuned(TunedFile),
    Team(TeamFile),
    Battle(BattleFile),
    #[serde(skip)]
    Script(Box<Script>),
    #[serde(skip)]
    Compiled(Arc<dyn Recipe>),
    #[serde(skip)]
    Robocode(Box<Item>),
    #[serde(skip)]
    Royale(Arc<Folder>),
    /// Its source has its text.
    #[serde(skip)]
    RobocodeBattle,
}

/// Another bot, with some of its values changed.
#[derive(Deserialize)]
#[serde(rename = "Tuned", deny_unknown_fields)]
pub struct TunedFile {
    #[serde(default, rename = "format")]
    _format: Format<1>,
    pub bot: String,
    pub colour: Option<Colour>,
    #[serde(default)]
    pub set: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
#[serde(rename = "Team", deny_unknown_fields)]
pub struct TeamFile {
    #[serde(default, rename = "format")]
    _format: Format<1>,
    pub colour: Option<Colour>,
    /// The first leads.
    pub members: Vec<Pick>,
}

#[derive(Deserialize)]
#[serde(rename = "Battle", deny_unknown_fields)]
pub struct BattleFile {
    #[serde(default, rename = "format")]
    _format: Format<1>,
    pub bots: Vec<Pick>,
    pub rounds: Option<u32>,
    pub field: Option<Field>,
    pub seed: Option<u64>,
    pub gun_cooling: Option<f64>,
    pub inactivity_time: Option<u32>,
    pub sentry_border: Option<u32>,
    #[serde(default)]
    pub hide_names: bool,
    #[serde(default)]
    pub fresh: bool,
    pub rules: Option<RuleSet>,
    pub mode: Option<Mode>,
    pub calls: Option<u32>,
    pub start_distance: Option<u32>,
}

/// A bot in a list: its name alone, or its name and what is special about it here.
#[derive(Default, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub struct Pick {
    pub bot: String,
    #[serde(default)]
    pub set: BTreeMap<String, Value>,
    #[serde(default)]
    pub droid: bool,
    pub start: Option<Spot>,
    /// A file of learned data.
    pub learned: Option<String>,
    /// What is special about a team's members, by their numbers from 1.
    #[serde(default)]
    pub members: BTreeMap<usize, Place>,
}

/// One member of a team in a list.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Place {
    #[serde(default)]
    pub set: BTreeMap<String, Value>,
    pub start: Option<Spot>,
}

/// A part that is `None` is left to chance.
#[derive(Clone, Copy, SmartDefault, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spot {
    pub x: Option<f64>,
    pub y: Option<f64>,
    /// In degrees.
    #[default(Some(0.0))]
    pub heading: Option<f64>,
}

// Not `serde(untagged)`, which would lose the place and the cause of an error inside the brackets.
impl<'de> Deserialize<'de> for Pick {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PickVisitor)
    }
}

struct PickVisitor;

impl<'de> Visitor<'de> for PickVisitor {
    type Value = Pick;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a bot's name in quotes, or (bot: \"name\", ...)")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Pick, E> {
        Ok(Pick { bot: name.into(), ..Pick::default() })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Pick, A::Error> {
        Pick::deserialize(MapAccessDeserializer::new(map))
    }
}
