//! What must hold of a replay's contents before anything indexes by them.

use super::Header;
use crate::battle::Setup;
use crate::bot::insight::Segmentation;
use crate::frame::{Frame, Incident, Moment, Verdict};
use crate::rules::Field;

/// More segments than this could not be listed.
const MAX_SEGMENTS: usize = 1 << 20;
/// No tally comes near this in a round, so sums of them cannot overflow.
const MAX_COUNT: u32 = 1 << 20;

pub fn header_is_sound(header: &Header) -> bool {
    let (tanks, sides) = (&header.line_up.tanks, header.line_up.sides.len());
    (2..=Field::MAX_TANKS).contains(&tanks.len())
        && sides >= 2
        && header.parameters.len() == tanks.len()
        && Setup::ROUNDS.contains(&header.rounds)
        && tanks.iter().all(|tank| tank.side < sides)
        && (0..sides).all(|side| tanks.iter().any(|tank| tank.side == side))
}

/// Whether a frame is the one that must come at `moment`, and names nothing that is not there.
pub fn frame_is_sound(frame: &Frame, moment: Moment, header: &Header) -> bool {
    let is_tank = |tank: usize| tank < header.line_up.tanks.len();
    let incident_is_sound = |incident: &Incident| match *incident {
        Incident::Fired(shot) | Incident::Missed(shot) => is_tank(shot.owner),
        Incident::Hit { bullet, victim } => is_tank(bullet.owner) && is_tank(victim),
        Incident::Rammed { rammer, victim } => is_tank(rammer) && is_tank(victim),
        Incident::WallHit { tank, .. } | Incident::Died(tank) | Incident::BadOrder { tank, .. } => is_tank(tank),
        Incident::Launched(owner) | Incident::Exploded { owner, .. } => is_tank(owner),
        Incident::Hurt { victim, owner, .. } => is_tank(victim) && is_tank(owner),
        Incident::BulletsCollided { .. } => true,
    };
    let tanks_are_sound = frame.tanks.iter().all(|tank| {
        let (insight, tally) = (&tank.insight, &tank.tally);
        tank.scanned.iter().all(|&other| is_tank(other))
            && insight.contacts.iter().all(|contact| is_tank(contact.tank))
            && insight.waves.iter().flatten().all(|wave| is_tank(wave.shooter) && wave.fired <= moment.turn)
            && insight.segments.as_deref().is_none_or(can_be_listed)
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
        && !matches!(frame.verdict, Some(Verdict::WonBy { side }) if side >= header.line_up.sides.len())
}

fn can_be_listed(segmentation: &Segmentation) -> bool {
    let count = segmentation.axes.iter().try_fold(1usize, |count, axis| count.checked_mul(axis.slices.len()));
    count.is_some_and(|count| (1..=MAX_SEGMENTS).contains(&count))
}
