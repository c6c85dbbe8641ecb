//! The parts that bot files are made of, and the brain that puts them together.
//!
//! [`knowledge`] turns senses into what every part needs: tracks, waves and raw observations.
//! A part reads that and decides one thing. Its struct is its parameters, so the same declaration
//! serves the file, the slider and the reference; whatever else it holds can be derived again.

mod brain;
mod commentary;
mod composed;
mod cover;
mod design;
mod ensemble;
mod gun;
mod gunner;
mod knowledge;
mod learning;
mod melee_gun;
mod movement;
mod playback;
mod power;
mod predict;
mod radar;
mod scoring;
mod shield;
mod steering;
mod teamwork;
#[cfg(test)]
mod tests;
mod tuning;

pub use brain::ComposedBrain;
pub use composed::{ComposedBotRecipe, TEAMWORK};
pub use design::{BotDesign, PartMask};
pub use knowledge::{LEARNED, enemies_in};
pub use learning::KdTree;
pub use scoring::{ModelKind, ModelScore, RecordedDuel};

/// What nearly every part's file needs.
mod prelude {
    pub use bevy::reflect::Reflect;
    pub use bevy::reflect::std_traits::ReflectDefault;
    pub use rand::RngExt;
    pub use serde::Deserialize;
    pub use smart_default::SmartDefault;

    pub use super::knowledge::{Knowledge, Wave};
    pub use super::tuning::ParameterRange;
    pub use crate::bot::{BotDebugInfo, Detail};
    pub use crate::geometry::{Angle, Point};
    pub use crate::rng::BattleRng;
}
