//! What a bot made of parts puts in its console and its watched values.

use std::borrow::Cow;

use super::knowledge::{Knowledge, WaveOutcome};
use crate::bot::debug_info::{ConsoleLine, ConsoleLineKind};

pub fn watched(know: &Knowledge) -> Vec<(Cow<'static, str>, f32)> {
    let body = &know.me.chassis;
    let mut watched = vec![("velocity", body.velocity), ("gun heat", know.me.gun_heat)];
    if let Some(target) = know.target() {
        let (outward, distance) = (body.position - target.position).normalize_and_length();
        watched.extend([
            ("distance", distance),
            ("lateral velocity", body.velocity * body.heading.unit().perp_dot(outward)),
        ]);
    }
    watched.into_iter().map(|(name, value)| (name.into(), rounded(value))).collect()
}

/// A replay keeps a watched value exactly, and has a short form for hundredths.
pub fn rounded(value: f64) -> f32 {
    ((value * 100.0 + 0.5_f64.copysign(value)) as i64 as f64 / 100.0) as f32
}

pub fn log(know: &Knowledge) -> Vec<ConsoleLine> {
    let new_waves = know.incoming.iter().filter(|threat| threat.seen_on == know.turn);
    let waves = new_waves
        .map(|threat| format!("wave of power {:.2} from {:.0} away", threat.wave.power, threat.wave.distance()));
    let outcomes = know.incoming.outcomes.iter().map(|&(outcome, guess_factor)| {
        let what = if outcome == WaveOutcome::Hit { "was hit" } else { "shot a bullet down" };
        guess_factor.map_or(format!("{what}, with no wave for it"), |at| format!("{what} at GF {at:+.2}"))
    });
    let shot = know.shot.map(|shot| format!("fired at power {:.2}", shot.power));
    waves.chain(outcomes).chain(shot).map(|text| ConsoleLine::new(ConsoleLineKind::Commentary, text)).collect()
}
