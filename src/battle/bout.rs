//! What a battle needs of a rule set: its engine, with the bots' minds seated in it.

use xxhash_rust::xxh3::Xxh3Default;

use super::{Edit, Setup};
use crate::bot::{Complaint, Fault, TankId};
use crate::dice::Dice;
use crate::engine::Stage;
use crate::files::Inputs;
use crate::frame::{Frame, Tally};

pub trait Bout {
    fn stage(&self) -> &Stage;

    fn start_round(&mut self, round: u32, setup: &Setup, placement: &mut Dice);

    fn play_turn(&mut self);

    /// Adds the turn just played to the hash, and has each bot decide the next.
    fn consult(&mut self, hash: &mut Xxh3Default);

    fn edit(&mut self, edit: &Edit, round: u32);

    /// Why a tank's mind failed on this turn.
    fn fault(&self, tank: TankId) -> Option<&Fault>;

    /// The present turn, with what each bot makes of it.
    fn frame(&self, round: u32) -> Frame;

    fn complaints(&self, _tank: TankId) -> &[Complaint] {
        &[]
    }

    /// Tells the bots how they stand at the end of a round.
    fn announce(&mut self, _setup: &Setup, _totals: &[Tally], _is_over: bool) {}

    fn inputs(&self, _tank: TankId) -> Option<Inputs> {
        Some(Inputs::default())
    }

    fn learned(&self, _tank: TankId) -> Option<String> {
        None
    }
}
