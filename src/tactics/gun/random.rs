use super::{Aim, Gun};
use crate::tactics::prelude::*;

/// Shoots anywhere within the escape angle, so there is nothing for a surfer to learn.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct RandomGun {
    /// The furthest GuessFactor that it shoots at, either way.
    #[default(1.0)]
    #[reflect(@ParameterRange(0.0, 1.0, "GF"))]
    spread: f64,
    /// The next shot's random number, from -1 to 1, and the firing turn of the latest wave that it was used for.
    #[reflect(ignore)]
    #[serde(skip)]
    draw: (f64, u32),
}

impl Gun for RandomGun {
    fn label(&self) -> &'static str {
        "random gun"
    }

    fn prepare(&mut self, wave: &Wave, _: &Knowledge, rng: &mut BattleRng) {
        // Draw one number for each shot. A new one each turn would favour angles that the gun can reach in time.
        let same_shot = wave.fired == self.draw.1 + 1;
        self.draw = (if same_shot { self.draw.0 } else { rng.random_range(-1.0..=1.0) }, wave.fired);
    }

    fn aim(&self, _: &Wave, _: &Knowledge) -> Aim {
        Aim { guess_factor: self.draw.0 * self.spread, ..Aim::default() }
    }
}
