//! The clock, and the end of a match.

use bevy::prelude::*;
use itertools::Itertools;

use crate::engine::components::*;
use crate::engine::resources::*;
use crate::frame::RoundVerdict;
use crate::rules::jrobots::FIRST_RESULT;

/// The tick on which the match is a draw, however the robots stand.
#[derive(Resource)]
pub struct MatchDeadline(pub u32);

pub fn advance_clock(mut round: ResMut<RoundState>, mut incidents: ResMut<Incidents>) {
    round.turn += 1;
    incidents.clear();
}

pub fn in_time(round: Res<RoundState>, deadline: Res<MatchDeadline>) -> bool {
    round.turn < deadline.0
}

/// Ends the match if it is decided. A side's win or draw is recorded on its first robot.
pub fn decide_match(
    mut round: ResMut<RoundState>,
    deadline: Res<MatchDeadline>,
    mut robots: Query<(&Tank, &TankVitals, &mut RoundScore)>,
) {
    let living = robots.iter().filter(|(_, vitals, _)| vitals.alive).map(|(tank, ..)| tank.side);
    let verdict = match living.dedup().at_most_one() {
        _ if round.turn >= deadline.0 => RoundVerdict::Draw,
        _ if round.turn < FIRST_RESULT => return,
        Ok(Some(side)) => RoundVerdict::WonBy { side },
        Ok(None) => RoundVerdict::Draw,
        Err(_) => return,
    };
    round.verdict = Some(verdict);
    for (tank, _, mut earnings) in robots.iter_mut().filter(|(tank, ..)| tank.leader) {
        match verdict {
            RoundVerdict::WonBy { side } if side == tank.side => {
                (earnings.places[0], earnings.last_survivor) = (1, 1.0)
            }
            RoundVerdict::WonBy { .. } => {}
            RoundVerdict::Draw => earnings.draws = 1,
        }
    }
}
