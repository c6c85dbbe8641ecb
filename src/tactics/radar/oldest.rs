use super::{Radar, search, turn_past};
use crate::rules::{HALF_TANK, MAX_VELOCITY};
use crate::tactics::prelude::*;

/// An enemy unseen for more turns than this may have moved too far, so the radar searches for it.
const LOST: u32 = 10;

/// Turns towards the enemy that it has not seen for longest.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct OldestFirstRadar {}

impl Radar for OldestFirstRadar {
    fn turn(&mut self, know: &Knowledge) -> Option<Angle> {
        let oldest = know.living_enemies().min_by_key(|fix| fix.map(|fix| fix.turn)).flatten();
        Some(match oldest.filter(|fix| know.age(fix) <= LOST) {
            Some(fix) => turn_past(know, fix.position, HALF_TANK + MAX_VELOCITY * f64::from(know.age(fix) + 1)),
            None => search(know),
        })
    }
}
