use super::{Aim, Gun, aim_along};
use crate::tactics::knowledge::DrivingSample;
use crate::tactics::prelude::*;

/// A radian of turn counts as much as this many units of velocity.
const TURN_WEIGHT: f32 = 20.0;
/// In a match, each turn's weight is this fraction of the next newer turn's.
const FADE: f32 = 0.93;

/// Finds the stretch of the target's past driving most like its latest, and replays what followed.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct PatternMatchingGun {
    /// How long a stretch is compared.
    #[default(30)]
    #[reflect(@ParameterRange(1.0, 100.0, "turns"))]
    window: u32,
    /// How far back it searches.
    #[default(8000)]
    #[reflect(@ParameterRange(200.0, 30000.0, "turns"))]
    memory: u32,
}

impl Gun for PatternMatchingGun {
    fn label(&self) -> &'static str {
        "pattern matcher"
    }

    fn learns(&self) -> bool {
        true
    }

    fn aim(&self, wave: &Wave, know: &Knowledge) -> Aim {
        let log = &know.experience[wave.target.tank].driving;
        let log = &log[log.len().saturating_sub(self.memory as usize)..];
        // Allow 1.5 times the bullet's flight time at this distance, in case the target moves away.
        let flight = (1.5 * wave.distance() / wave.speed) as usize + know.age(&wave.target) as usize + 1;
        let Some(end) = self.best_match(log, flight) else { return Aim::default() };
        let sequel = log[end..].iter().map_while(|step| *step);
        aim_along(wave, sequel.map(|step| (step.velocity.into(), Angle::from_radians(step.turn.into()))))
    }
}

impl PatternMatchingGun {
    /// The end of the most similar stretch that is followed by `flight` turns with no gap. Later stretches win ties.
    fn best_match(&self, log: &[Option<DrivingSample>], flight: usize) -> Option<usize> {
        let latest: Vec<DrivingSample> = log.iter().rev().map_while(|step| *step).take(self.window as usize).collect();
        let (mut best, mut least, mut unbroken) = (None, f32::INFINITY, 0);
        for end in (latest.len()..log.len()).rev() {
            unbroken = if log[end].is_some() { unbroken + 1 } else { 0 };
            if unbroken < flight {
                continue;
            }
            let difference =
                latest.iter().zip(log[..end].iter().rev()).try_fold((0.0, 1.0), |(sum, weight), (now, then)| {
                    let then = (*then)?;
                    let sum = sum
                        + weight * ((now.velocity - then.velocity).abs() + TURN_WEIGHT * (now.turn - then.turn).abs());
                    (sum < least).then_some((sum, weight * FADE))
                });
            if let Some((difference, _)) = difference {
                (best, least) = (Some(end), difference);
            }
        }
        best
    }
}
