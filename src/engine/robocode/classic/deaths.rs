//! Survival points, places and the end of a round.

use std::collections::BTreeSet;

use super::tanks::BorrowedClassicTanks;
use crate::bot::{Event, TankId};
use crate::engine::resources::*;
use crate::frame::{RoundWinner, TurnEvent};
use crate::rules::{LAST_SURVIVOR_POINTS, SURVIVAL_POINTS};

pub fn settle_deaths(tanks: &mut BorrowedClassicTanks, round: &mut RoundState) {
    tanks.inactivity.idle_turns += 1;
    let died = died_this_turn(tanks.incidents);
    // Against nothing but sentries, a round is won from the start.
    if round.turn <= 1 || !died.is_empty() {
        score_deaths(died, tanks);
        decide_round(round, tanks);
    }
}

fn score_deaths(died: Vec<TankId>, tanks: &mut BorrowedClassicTanks) {
    let mut fallen_sides = BTreeSet::new();
    for dead in died {
        let side = tanks.get(dead).tank.side;
        fallen_sides.extend((!tanks.get(dead).tank.build.sentry).then_some(side));
        for id in tanks.ids() {
            let tank = tanks.get_mut(id);
            if tank.vitals.alive {
                tank.inbox.push(Event::TankDied(dead));
                if tank.tank.side != side && !tank.tank.build.sentry {
                    tank.score.survival += SURVIVAL_POINTS;
                }
            }
        }
    }
    for side in fallen_sides {
        let standing = living_sides(tanks);
        if !standing.contains(&side) {
            award_place(side, standing.len(), tanks);
        }
    }
}

/// A round ends on the turn that leaves at most one side alive.
fn decide_round(round: &mut RoundState, tanks: &mut BorrowedClassicTanks) {
    let mut sides = tanks.contenders().map(|tank| tank.tank.side);
    let first = sides.next();
    if sides.any(|side| Some(side) != first) {
        return;
    }
    drop(sides);
    round.verdict = Some(first.map_or(RoundWinner::Draw, |side| RoundWinner::WonBy { side }));

    let Some(side) = first else { return };
    award_place(side, 0, tanks);
    let beaten = tanks.ids().filter(|&id| tanks.get(id).tank.side != side).count();
    for id in tanks.ids() {
        let tank = tanks.get_mut(id);
        if tank.vitals.alive && !tank.tank.build.sentry {
            tank.score.last_survivor += LAST_SURVIVOR_POINTS * beaten as f64;
        }
    }
}

fn died_this_turn(incidents: &TurnEventLog) -> Vec<TankId> {
    let dead = incidents.iter().filter_map(|incident| match incident {
        TurnEvent::Died(tank) => Some(*tank),
        _ => None,
    });
    dead.collect()
}

fn living_sides(tanks: &BorrowedClassicTanks) -> BTreeSet<usize> {
    tanks.contenders().map(|tank| tank.tank.side).collect()
}

/// Records a side's place on its first tank. Only the top three places are counted.
fn award_place(side: usize, sides_ahead: usize, tanks: &mut BorrowedClassicTanks) {
    if let Some(first) = tanks.ids().find(|&id| tanks.get(id).tank.side == side)
        && let Some(count) = tanks.get_mut(first).score.places.get_mut(sides_ahead)
    {
        *count += 1;
    }
}
