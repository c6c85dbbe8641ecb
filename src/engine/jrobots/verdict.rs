//! The clock, and the end of a match.

use bevy::prelude::*;
use itertools::Itertools;

use crate::engine::components::*;
use crate::engine::resources::*;
use crate::frame::RoundWinner;
use crate::rules::jrobots::FIRST_RESULT;

/// The tick on which the match is a draw, however the robots stand.
#[derive(Resource)]
pub struct MatchTickLimit(pub u32);

pub fn advance_clock(mut round: ResMut<RoundState>, mut incidents: ResMut<TurnEventLog>) {
    round.turn += 1;
    incidents.clear();
}

pub fn in_time(round: Res<RoundState>, deadline: Res<MatchTickLimit>) -> bool {
    round.turn < deadline.0
}

/// Ends the match if it is decided. A side's win or draw is recorded on its first robot.
pub fn decide_match(
    mut round: ResMut<RoundState>,
    deadline: Res<MatchTickLimit>,
    mut robots: Query<(&Tank, &TankVitals, &mut RoundScore)>,
) {
    let living = robots.iter().filter(|(_, vitals, _)| vitals.alive).map(|(tank, ..)| tank.side);
    let verdict = match living.dedup().at_most_one() {
        _ if round.turn >= deadline.0 => RoundWinner::Draw,
        _ if round.turn < FIRST_RESULT => return,
        Ok(Some(side)) => RoundWinner::WonBy { side },
        Ok(None) => RoundWinner::Draw,
        Err(_) => return,
    };
    round.verdict = Some(verdict);
    for (tank, _, mut score) in robots.iter_mut().filter(|(tank, ..)| tank.leader) {
        match verdict {
            RoundWinner::WonBy { side } if side == tank.side => (score.places[0], score.last_survivor) = (1, 1.0),
            RoundWinner::WonBy { .. } => {}
            RoundWinner::Draw => score.draws = 1,
        }
    }
}
