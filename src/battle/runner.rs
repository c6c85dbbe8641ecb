//! The interface between a battle and one game's engine.

use xxhash_rust::xxh3::Xxh3Default;

use super::director::Director;
use super::{BattleEdit, BattleSetup};
use crate::bot::memory::{MemoryRequest, MemoryView};
use crate::bot::{BotError, BotWarning, Detail, Senses, TankId, TurnTime};
use crate::engine::{BattleWorld, ForcedShot, TankChange};
use crate::files::InputFingerprints;
use crate::frame::{Frame, ScoreTally};
use crate::rng::BattleRng;

/// What a [`super::Battle`] needs of one game: its engine, with the bots' brains attached.
pub trait GameRunner {
    fn battle_world(&self) -> &BattleWorld;

    fn start_round(&mut self, round: u32, setup: &BattleSetup, placement: &mut BattleRng);

    fn play_turn(&mut self);

    /// Adds the turn just played to the hash, and asks each bot for its next orders, which the director reviews.
    fn ask_for_orders(&mut self, hash: &mut Xxh3Default, director: &mut Director);

    /// Changes living tanks, and then forces their shots.
    fn change_tanks(&mut self, changes: &[TankChange], shots: &[(TankId, ForcedShot)]);

    fn edit(&mut self, edit: &BattleEdit, round: u32);

    /// The error that a tank's bot had on this turn, if any.
    fn fault(&self, tank: TankId) -> Option<&BotError>;

    /// The present turn's frame, with each bot's debug info.
    fn frame(&self, round: u32, detail: Detail) -> Frame;

    /// How long a tank's bot took on this turn, if it thought and the battle is timed.
    fn turn_time(&self, tank: TankId) -> Option<TurnTime>;

    /// What a tank senses on this turn, in a game whose bots have senses.
    fn senses(&self, _tank: TankId) -> Option<Senses<'_>> {
        None
    }

    fn inspect(&mut self, _tank: TankId, _request: &MemoryRequest) -> Option<MemoryView> {
        None
    }

    fn warnings(&self, _tank: TankId) -> &[BotWarning] {
        &[]
    }

    /// Tells the bots their scores and ranks at the end of a round.
    fn announce(&mut self, _setup: &BattleSetup, _totals: &[ScoreTally], _is_over: bool) {}

    fn inputs(&mut self, _tank: TankId) -> Option<InputFingerprints> {
        Some(InputFingerprints::default())
    }

    fn learned(&self, _tank: TankId) -> Option<String> {
        None
    }
}
