//! Validates a replay's contents, before any code uses the numbers in them as indices.

use super::ReplayHeader;
use crate::battle::BattleSetup;
use crate::bot::debug_info::SegmentedStats;
use crate::frame::{Frame, RoundAndTurn, RoundWinner, TurnEvent};
use crate::rules::Field;

/// The most segments that a danger model may have, since the window lists them all.
const MAX_SEGMENTS: usize = 1 << 20;
/// The limit on a tank's shots or hits in a round. No real count comes near it, and sums of them cannot overflow.
const MAX_COUNT: u32 = 1 << 20;

pub fn header_is_sound(header: &ReplayHeader) -> bool {
    let (tanks, sides) = (&header.line_up.tanks, header.line_up.sides.len());
    (2..=Field::MAX_TANKS).contains(&tanks.len())
        && sides >= 2
        && header.parameters.len() == tanks.len()
        && BattleSetup::ROUNDS.contains(&header.rounds)
        && tanks.iter().all(|tank| tank.side < sides)
        && (0..sides).all(|side| tanks.iter().any(|tank| tank.side == side))
}

/// Whether a frame is the one that must come at `moment`, and refers only to tanks and sides that exist.
pub fn frame_is_sound(frame: &Frame, moment: RoundAndTurn, header: &ReplayHeader) -> bool {
    let is_tank = |tank: usize| tank < header.line_up.tanks.len();
    let incident_is_sound = |incident: &TurnEvent| match *incident {
        TurnEvent::Fired(shot) | TurnEvent::Missed(shot) => is_tank(shot.owner),
        TurnEvent::Hit { bullet, victim } => is_tank(bullet.owner) && is_tank(victim),
        TurnEvent::Rammed { rammer, victim } => is_tank(rammer) && is_tank(victim),
        TurnEvent::WallHit { tank, .. } | TurnEvent::Died(tank) | TurnEvent::BadOrder { tank, .. } => is_tank(tank),
        TurnEvent::Launched(owner) | TurnEvent::Exploded { owner, .. } => is_tank(owner),
        TurnEvent::Hurt { victim, owner, .. } => is_tank(victim) && is_tank(owner),
        TurnEvent::BulletsCollided { .. } => true,
    };
    let tanks_are_sound = frame.tanks.iter().all(|tank| {
        let (debug_info, tally) = (&tank.debug_info, &tank.tally);
        tank.scanned.iter().all(|&other| is_tank(other))
            && debug_info.contacts.iter().all(|contact| is_tank(contact.tank))
            && debug_info.waves.iter().flatten().all(|wave| is_tank(wave.shooter) && wave.fired <= moment.turn)
            && debug_info.segments.as_deref().is_none_or(can_be_listed)
            && tally.shots.max(tally.hits) < MAX_COUNT
            && tally.places.iter().chain([&tally.draws]).all(|&count| count <= 1)
    });
    frame.moment == moment
        && moment.round <= header.rounds
        && frame.tanks.len() == header.line_up.tanks.len()
        && tanks_are_sound
        && frame.bullets.iter().all(|bullet| is_tank(bullet.shot.owner))
        && frame.missiles.iter().all(|missile| is_tank(missile.owner))
        && frame.waves.iter().all(|wave| is_tank(wave.owner) && wave.fired < moment.turn)
        && frame.incidents.iter().all(incident_is_sound)
        && frame.changes.iter().all(|change| is_tank(change.tank()))
        && !matches!(frame.verdict, Some(RoundWinner::WonBy { side }) if side >= header.line_up.sides.len())
}

fn can_be_listed(segmentation: &SegmentedStats) -> bool {
    let count = segmentation.axes.iter().try_fold(1usize, |count, axis| count.checked_mul(axis.slices.len()));
    count.is_some_and(|count| (1..=MAX_SEGMENTS).contains(&count))
}
