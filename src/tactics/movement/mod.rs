//! Where to drive.

mod circle;
mod danger;
mod dodging;
mod human;
mod minimum_risk;
mod oscillator;
mod ram;
mod random_orbit;
mod random_walk;
mod still;
mod stop_and_go;
mod surf;
mod walls;

use enum_dispatch::enum_dispatch;

pub use self::danger::{AnyDangerModel, DangerModel, LearnFrom, NormalOrFlattener};
use super::knowledge::{WantedUnfiredWaves, WaveDetectionMode};
use super::prelude::*;
use super::steering::DriveOrders;

/// The gun asks what a shot's [shadow](Movement::cover) is worth on this many turns before it fires.
pub const COVER_TURNS: u32 = 2;

/// A built-in way of driving.
#[enum_dispatch]
pub trait Movement {
    /// A short label for the bot's summary, such as "true surfing".
    fn label(&self) -> &'static str;

    fn drive(&mut self, know: &Knowledge, rng: &mut BattleRng) -> DriveOrders;

    /// How enemy waves are to be detected, or `None` if the movement does not use them.
    fn waves(&self) -> Option<WaveDetectionMode> {
        None
    }

    fn unfired_waves(&self) -> WantedUnfiredWaves {
        WantedUnfiredWaves::default()
    }

    /// The model by which it rates waves, and what that learns from.
    fn danger(&self) -> Option<(&AnyDangerModel, LearnFrom)> {
        None
    }

    /// The tank's planned position on each coming turn, if the movement plans ahead.
    fn route(&self, _know: &Knowledge) -> &[Point] {
        &[]
    }

    /// The energy that the shadow of a shot on `wave` would save, if the movement can estimate that.
    fn cover(&self, _wave: &Wave, _guess_factor: f64, _know: &Knowledge) -> Option<f64> {
        None
    }

    /// Adds the reasoning behind the latest orders. The debug info already lists the waves, in [`Knowledge`]'s order.
    fn explain(&self, _know: &Knowledge, _detail: Detail, _debug_info: &mut BotDebugInfo) {}
}

/// Any of the built-in movements, as a bot file names it.
#[enum_dispatch(Movement)]
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[serde(rename = "movement")]
#[expect(clippy::large_enum_variant, reason = "a bot has one, and a `Box` cannot be reflected")]
pub enum AnyMovement {
    /// True surfing: rates driving on, stopping and turning back afresh on every turn.
    TrueSurf(surf::TrueSurf),
    /// GoTo surfing: picks the safest spot that it can reach, and drives there.
    GoToSurf(surf::GoToSurf),
    PathSurf(surf::PathSurf),
    BookSurf(surf::TextbookSurf),
    Orbit(random_orbit::RandomOrbit),
    Oscillator(oscillator::Oscillator),
    StopAndGo(stop_and_go::StopAndGo),
    Random(random_walk::RandomWalk),
    MinimumRisk(minimum_risk::MinimumRisk),
    Ram(ram::RamMovement),
    Walls(walls::WallsMovement),
    Circle(circle::CircleMovement),
    Human(human::HumanMovement),
    #[default]
    Still(still::StillMovement),
}
