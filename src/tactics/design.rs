//! A bot as its file describes it.

use bevy::reflect::serde::TypedReflectSerializer;
use bevy::reflect::structs::Struct;
use bevy::reflect::{TypeRegistry, Typed};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::gun::{AnyGun, Gun};
use super::knowledge::{KnowledgeNeeds, WaveDetectionMode};
use super::melee_gun::AnyMeleeGun;
use super::movement::{AnyMovement, Movement};
use super::power::{AnyPowerRule, PowerRule};
use super::prelude::*;
use super::radar::AnyRadar;
use super::shield::AnyShield;
use super::teamwork::Teamwork;
use super::tuning;
use crate::battle::Colour;
use crate::bot::{Parameter, ParameterValue};
use crate::files::FormatVersion;

/// A composed bot's parts, as a `Bot(...)` file gives them.
#[derive(Clone, Default, Reflect, Deserialize)]
#[serde(rename = "Bot", default, deny_unknown_fields)]
pub struct BotDesign {
    #[reflect(ignore)]
    format: FormatVersion<1>,
    #[reflect(ignore)]
    pub colour: Option<Colour>,
    /// How it drives.
    pub(super) movement: AnyMovement,
    /// How it aims.
    pub(super) gun: AnyGun,
    /// Whether it has another gun for as long as there are several enemies.
    pub(super) melee_gun: AnyMeleeGun,
    /// How hard it shoots.
    pub(super) power: AnyPowerRule,
    /// How it looks around.
    pub(super) radar: AnyRadar,
    /// Whether it begins a duel by shooting bullets down.
    pub(super) shield: AnyShield,
    /// How it works with teammates, when it has any.
    pub(super) teamwork: Teamwork,
}

impl BotDesign {
    pub(super) fn needs(&self) -> KnowledgeNeeds {
        let exact = |is_needed: bool| is_needed.then_some(WaveDetectionMode::Exact);
        KnowledgeNeeds {
            enemy_waves: exact(self.shield.is_up()).or(self.movement.waves()).or(exact(self.power.keeps_score())),
            unfired: self.movement.unfired_waves(),
            own_waves: self.gun.learns() || self.power.keeps_score(),
            melee_trails: self.melee_gun.is_on() || self.movement.waves() == Some(WaveDetectionMode::Crossfire),
            follows_leader: self.teamwork.share_target,
        }
    }

    pub fn parameters(&self) -> Vec<Parameter> {
        tuning::parameters(self)
    }

    /// Sets one of its [parameters](Self::parameters) to a number in that parameter's range.
    pub fn set_number(&mut self, path: &str, number: f64) {
        tuning::set(self, path, &ParameterValue::Number(number));
    }

    /// Switches to another design. A part whose parameters are the same in both keeps its state.
    pub(super) fn adopt(&mut self, other: &Self) {
        let [before, after] = [&*self, other].map(Self::parameters);
        let differs = |part: &str| {
            let of_part = |parameter: &&Parameter| parameter.path.starts_with(part);
            !before.iter().filter(of_part).eq(after.iter().filter(of_part))
        };
        let old = std::mem::replace(self, other.clone());
        if !differs("movement") {
            self.movement = old.movement;
        }
        if !differs("gun") {
            self.gun = old.gun;
        }
        if !differs("melee_gun") {
            self.melee_gun = old.melee_gun;
        }
        if !differs("power") {
            self.power = old.power;
        }
        if !differs("radar") {
            self.radar = old.radar;
        }
        if !differs("shield") {
            self.shield = old.shield;
        }
    }
}

/// Writes every parameter, so that the file does not depend on any default.
impl Serialize for BotDesign {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut types = TypeRegistry::new();
        types.register::<Self>();
        let mut file = serializer.serialize_struct("Bot", 2 + self.field_len())?;
        file.serialize_field("format", &self.format)?;
        self.colour.iter().try_for_each(|colour| file.serialize_field("colour", colour))?;
        for (name, (_, part)) in
            Self::type_info().as_struct().expect("it is a struct").field_names().iter().zip(self.iter_fields())
        {
            file.serialize_field(name, &TypedReflectSerializer::new(part, &types))?;
        }
        file.end()
    }
}

/// The parts of a bot that a script borrows. The power rule and the melee gun go with the gun, and the shield is never lent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PartMask {
    pub movement: bool,
    pub gun: bool,
    pub radar: bool,
}

impl PartMask {
    /// The names with which parameters' paths begin.
    pub const ROOTS: [&str; 5] = ["movement", "gun", "power", "radar", "teamwork"];

    /// Whether a parameter belongs to one of these parts.
    pub fn has_parameter(self, path: &str) -> bool {
        match path.split('.').next() {
            Some("movement") => self.movement,
            Some("gun" | "melee_gun" | "power") => self.gun,
            Some("radar") => self.radar,
            Some("shield") => false,
            _ => true,
        }
    }
}
