//! The drain, deaths, survival points, and the end of a round.

use std::collections::BTreeMap;

use bevy::prelude::*;
use itertools::Itertools;

use super::tanks::{BorrowedRoyaleTanks, RoyaleTankQueryData, all_tanks};
use crate::bot::Event;
use crate::engine::components::*;
use crate::engine::resources::*;
use crate::engine::robocode::components::*;
use crate::engine::robocode::resources::*;
use crate::frame::{RoundWinner, TurnEvent};
use crate::rules::royale::LEAST_ENERGY;
use crate::rules::{INACTIVITY_DRAIN, LAST_SURVIVOR_POINTS, SURVIVAL_POINTS};

pub fn drain_idlers(
    physics: Res<BattlePhysics>,
    mut inactivity: ResMut<InactivityTimer>,
    mut tanks: Query<&mut TankVitals>,
) {
    if inactivity.idle_turns > physics.inactivity_time {
        tanks.iter_mut().filter(|vitals| vitals.alive).for_each(|mut vitals| vitals.energy -= INACTIVITY_DRAIN);
    }
    inactivity.idle_turns += 1;
}

/// Survival points are given once on a turn with any deaths. The last survivor bonus goes to a tank, not a side.
pub fn record_deaths(mut incidents: ResMut<TurnEventLog>, mut query: Query<RoyaleTankQueryData>) {
    let mut tanks = all_tanks(&mut query);
    let dying = tanks.iter().positions(|tank| tank.vitals.energy < 0.0).collect_vec();
    for tank in tanks.iter_mut().filter(|tank| tank.vitals.energy < LEAST_ENERGY) {
        tank.vitals.energy = 0.0;
        tank.body.cancel_orders();
    }
    if dying.is_empty() {
        return;
    }
    incidents.extend(dying.iter().copied().map(TurnEvent::Died));
    let left = tanks.iter().filter(|tank| tank.vitals.alive).count() - dying.len();
    let dead = tanks.len() - left;
    for (id, tank) in tanks.iter_mut().enumerate().filter(|(_, tank)| tank.vitals.alive) {
        tank.inbox.extend(dying.iter().filter(|&&other| other != id).map(|&other| Event::TankDied(other)));
        tank.vitals.alive = !dying.contains(&id);
        if tank.vitals.alive {
            tank.score.survival += SURVIVAL_POINTS;
        }
        if left == usize::from(tank.vitals.alive) && left <= 1 {
            tank.score.last_survivor += LAST_SURVIVOR_POINTS * dead as f64;
        }
    }
}

/// Ends the round when at most one side is left, or in a draw when no bullet flies and each side has a disabled tank.
pub fn decide_round(
    mut round: ResMut<RoundState>,
    mut query: Query<RoyaleTankQueryData>,
    bullets: Query<(), With<Bullet>>,
) {
    let mut tanks = all_tanks(&mut query);
    let living = || tanks.iter().filter(|tank| tank.vitals.alive);
    let is_stuck = |side| living().any(|tank| tank.tank.side == side && !tank.is_enabled());
    let verdict = match living().map(|tank| tank.tank.side).dedup().at_most_one() {
        Ok(side) => side.map_or(RoundWinner::Draw, |side| RoundWinner::WonBy { side }),
        Err(_) if bullets.is_empty() && living().all(|tank| is_stuck(tank.tank.side)) => RoundWinner::Draw,
        Err(_) => return,
    };
    round.verdict = Some(verdict);
    award_places(&mut tanks);
}

/// Ranks sides by the round's score, not by survival, and ties share a place. It is recorded on a side's first tank.
fn award_places(tanks: &mut BorrowedRoyaleTanks) {
    let mut sides = BTreeMap::new();
    for tank in tanks.iter() {
        sides.entry(tank.tank.side).or_insert((tank.tank.id, 0.0)).1 += tank.score.score();
    }
    for &(first, score) in sides.values() {
        let ahead = sides.values().filter(|(_, other)| *other > score).count();
        tanks[first].score.places.get_mut(ahead).into_iter().for_each(|count| *count += 1);
    }
    let most = tanks.iter().map(|tank| tank.score.score()).fold(0.0, f64::max);
    tanks.iter_mut().filter(|tank| tank.score.score() == most).for_each(|tank| tank.inbox.push(Event::ScoredMost));
}
