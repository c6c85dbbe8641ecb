//! The clock, and the end of a match.

use bevy::prelude::*;
use itertools::Itertools;

use crate::engine::components::*;
use crate::engine::resources::*;
use crate::frame::Verdict;
use crate::rules::jrobots::FIRST_RESULT;

/// The tick on which the match is a draw, however the robots stand.
#[derive(Resource)]
pub struct Deadline(pub u32);

pub fn advance_clock(mut round: ResMut<Round>, mut incidents: ResMut<Incidents>) {
    round.turn += 1;
    incidents.clear();
}

pub fn in_time(round: Res<Round>, deadline: Res<Deadline>) -> bool {
    round.turn < deadline.0
}

/// A side's result goes to its first robot.
pub fn decide_match(
    mut round: ResMut<Round>,
    deadline: Res<Deadline>,
    mut robots: Query<(&Tank, &Vitals, &mut Earnings)>,
) {
    let living = robots.iter().filter(|(_, vitals, _)| vitals.alive).map(|(tank, ..)| tank.side);
    let verdict = match living.dedup().at_most_one() {
        _ if round.turn >= deadline.0 => Verdict::Draw,
        _ if round.turn < FIRST_RESULT => return,
        Ok(Some(side)) => Verdict::WonBy { side },
        Ok(None) => Verdict::Draw,
        Err(_) => return,
    };
    round.verdict = Some(verdict);
    for (tank, _, mut earnings) in robots.iter_mut().filter(|(tank, ..)| tank.leader) {
        match verdict {
            Verdict::WonBy { side } if side == tank.side => (earnings.places[0], earnings.last_survivor) = (1, 1.0),
            Verdict::WonBy { .. } => {}
            Verdict::Draw => earnings.draws = 1,
        }
    }
}
