//! What a battle needs of a rule set: its engine, with the bots' brains attached.

use xxhash_rust::xxh3::Xxh3Default;

use super::{BattleEdit, BattleSetup};
use crate::bot::{BotError, BotWarning, TankId};
use crate::engine::BattleWorld;
use crate::files::InputFingerprints;
use crate::frame::{Frame, ScoreTally};
use crate::rng::BattleRng;

/// What a [`super::Battle`] needs of one game: its engine, with the bots' brains attached.
pub trait GameRunner {
    fn battle_world(&self) -> &BattleWorld;

    fn start_round(&mut self, round: u32, setup: &BattleSetup, placement: &mut BattleRng);

    fn play_turn(&mut self);

    /// Adds the turn just played to the hash, and has each bot decide the next.
    fn ask_for_orders(&mut self, hash: &mut Xxh3Default);

    fn edit(&mut self, edit: &BattleEdit, round: u32);

    /// Why a tank's mind failed on this turn.
    fn fault(&self, tank: TankId) -> Option<&BotError>;

    /// The present turn, with what each bot makes of it.
    fn frame(&self, round: u32) -> Frame;

    fn warnings(&self, _tank: TankId) -> &[BotWarning] {
        &[]
    }

    /// Tells the bots how they stand at the end of a round.
    fn announce(&mut self, _setup: &BattleSetup, _totals: &[ScoreTally], _is_over: bool) {}

    fn inputs(&mut self, _tank: TankId) -> Option<InputFingerprints> {
        Some(InputFingerprints::default())
    }

    fn learned(&self, _tank: TankId) -> Option<String> {
        None
    }
}
