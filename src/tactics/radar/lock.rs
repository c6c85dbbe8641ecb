use super::oldest::OldestFirstRadar;
use super::{Radar, search, turn_past};
use crate::tactics::prelude::*;

/// Turns a little past the enemy on every turn, so as never to lose it.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct LockRadar {
    /// How far past the enemy's centre the beam goes.
    #[default(30.0)]
    #[reflect(@ParameterRange(0.0, 200.0, "units"))]
    overshoot: f64,
    /// While there are several enemies, turns towards the one unseen for longest instead of spinning.
    oldest_first: bool,
}

impl Radar for LockRadar {
    fn turn(&mut self, know: &Knowledge) -> Option<Angle> {
        let alone = know.living_enemies().count() == 1;
        if self.oldest_first && !alone {
            return OldestFirstRadar {}.turn(know);
        }
        // A scan from a teammate is a turn old, but still good enough to lock on to.
        Some(match know.target().filter(|target| alone && know.age(target) <= 1) {
            Some(target) => turn_past(know, target.position, self.overshoot),
            None => search(know),
        })
    }
}
