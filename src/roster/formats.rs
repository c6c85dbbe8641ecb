//! The kinds of file, as they are read and written.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smart_default::SmartDefault;

use super::robocode::RobotOrTeam;
use crate::battle::{Colour, Expectation};
use crate::bot::{BotRecipe, ParameterValue};
use crate::engine::TankChange;
use crate::files::FormatVersion;
use crate::hosts::luau::LuauBotRecipe;
use crate::hosts::royale::RoyaleBotFolder;
use crate::rules::jrobots::JrobotsMode;
use crate::rules::{Field, RuleSet};
use crate::tactics::BotDesign;

/// What a file turned out to hold: a bot of some kind, a team or a battle.
#[derive(Deserialize)]
#[serde(rename = "a file")]
pub enum BotOrBattleFile {
    Bot(Box<BotDesign>),
    Tuned(TunedBotFile),
    Team(TeamFile),
    Battle(Box<BattleFile>),
    Situation(Box<BattleFile>),
    #[serde(skip)]
    Script(Box<LuauBotRecipe>),
    #[serde(skip)]
    Compiled(Arc<dyn BotRecipe>),
    #[serde(skip)]
    Robocode(Box<RobotOrTeam>),
    #[serde(skip)]
    Royale(Arc<RoyaleBotFolder>),
    /// A Robocode `.battle` file. Its text is in the `SourceFileText`.
    #[serde(skip)]
    RobocodeBattle,
}

/// Another bot, with some of its values changed.
#[derive(Deserialize, Serialize)]
#[serde(rename = "Tuned", deny_unknown_fields)]
pub struct TunedBotFile {
    #[serde(default)]
    pub format: FormatVersion<1>,
    pub bot: String,
    #[serde(skip_serializing)]
    pub colour: Option<Colour>,
    #[serde(default)]
    pub set: BTreeMap<String, ParameterValue>,
}

/// A `Team(...)` file.
#[derive(Deserialize)]
#[serde(rename = "Team", deny_unknown_fields)]
pub struct TeamFile {
    #[serde(default, rename = "format")]
    _format: FormatVersion<1>,
    pub colour: Option<Colour>,
    /// The first member is the team's leader.
    pub members: Vec<BotReference>,
}

/// A `Battle(...)` file, or a `Situation(...)`, which alone has the keys from `changes` on.
#[derive(Default, Deserialize, Serialize)]
#[serde(rename = "Battle", deny_unknown_fields)]
pub struct BattleFile {
    #[serde(default)]
    pub format: FormatVersion<1>,
    pub bots: Vec<BotReference>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounds: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<Field>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gun_cooling: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inactivity_time: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sentry_border: Option<u32>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hide_names: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fresh: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<RuleSet>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<JrobotsMode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calls: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_distance: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<TankChange>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expect: Vec<Expectation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tries: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passes: Option<u32>,
    /// A packed `Tape`, in Base64.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub past: Option<String>,
}

/// A bot in a team or battle file: its name alone, or its name with overrides.
#[derive(Default, Deserialize, Serialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub struct BotReference {
    pub bot: String,
    #[serde(default)]
    pub set: BTreeMap<String, ParameterValue>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub droid: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<StartPositionInFile>,
    /// A file of learned data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub learned: Option<String>,
    /// Overrides for a team's members, by their numbers from 1.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub members: BTreeMap<usize, TeamMemberOverrides>,
}

/// The parameter values and the start position of one member of a listed team.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct TeamMemberOverrides {
    #[serde(default)]
    pub set: BTreeMap<String, ParameterValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<StartPositionInFile>,
}

/// A start position as a file writes it. A field that is `None` is chosen at random.
#[derive(Clone, Copy, SmartDefault, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct StartPositionInFile {
    pub x: Option<f64>,
    pub y: Option<f64>,
    /// In degrees.
    #[default(Some(0.0))]
    pub heading: Option<f64>,
}

// Not `serde(untagged)`, which would lose the position and the cause of an error inside the brackets.
impl<'de> Deserialize<'de> for BotReference {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PickVisitor)
    }
}

impl Serialize for BotReference {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        BotReference::serialize(self, serializer)
    }
}

struct PickVisitor;

impl<'de> Visitor<'de> for PickVisitor {
    type Value = BotReference;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a bot's name in quotes, or (bot: \"name\", ...)")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<BotReference, E> {
        Ok(BotReference { bot: name.into(), ..BotReference::default() })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<BotReference, A::Error> {
        BotReference::deserialize(MapAccessDeserializer::new(map))
    }
}
