//! The members of an ensemble that need no past observations.

use std::iter::repeat;

use super::{BINS, EnsembleInput};
use crate::tactics::knowledge::{Situation, SituationAxis};
use crate::tactics::learning::Histogram;
use crate::tactics::prelude::*;

/// The distance from a guess, in GuessFactors, at which its curve has fallen to half.
const WIDTH: f64 = 0.04;
/// The height of that curve far from the guess, relative to its peak.
const FLOOR: f64 = 0.03;
/// The distance beyond the target's reach, in GuessFactors, at which the chance of getting there has fallen to half.
const EDGE: f64 = 0.05;

/// A simple gun's aim, such as head-on, which an ensemble weighs beside its learned models.
#[derive(Clone, Copy)]
pub enum SimpleGunAim {
    WithinReach,
    HeadOn,
    Linear,
    /// Linear, as if there were no walls.
    Lead,
    Circular,
    Mirror,
}

impl SimpleGunAim {
    pub const ALL: [Self; 6] =
        [Self::WithinReach, Self::HeadOn, Self::Linear, Self::Lead, Self::Circular, Self::Mirror];

    pub fn label(self) -> &'static str {
        match self {
            Self::WithinReach => "reach",
            Self::HeadOn => "head-on",
            Self::Linear => "linear",
            Self::Lead => "lead",
            Self::Circular => "circular",
            Self::Mirror => "mirror",
        }
    }

    /// The ensemble's parameter that says how far it is trusted at first.
    pub fn parameter(self) -> &'static str {
        match self {
            Self::WithinReach => "reach",
            Self::Mirror => "mirror",
            Self::HeadOn | Self::Linear | Self::Lead | Self::Circular => "simple_guns",
        }
    }

    /// The logarithm of this guess's curve over GuessFactors, or `None` if it cannot make a guess.
    pub fn log_curve(
        self,
        EnsembleInput { wave, mirror, .. }: EnsembleInput,
        situation: &Situation,
    ) -> Option<Histogram> {
        let target = &wave.target;
        let along = |turn| wave.forecast(repeat((target.velocity, turn))).last().map(|&end| wave.pointing_at(end));
        let guess = match self {
            Self::WithinReach => return Some(within_reach(situation)),
            Self::HeadOn => 0.0,
            Self::Linear => along(Angle::ZERO)?,
            Self::Lead => Angle::asin(target.motion().perp_dot(wave.fan.bearing.unit()) / wave.speed) / wave.fan.escape,
            Self::Circular => along(target.turn_rate)?,
            Self::Mirror => wave.pointing_at(mirror?),
        };
        Some(Histogram::from_fn(BINS, |guess_factor| {
            let off = (guess_factor - guess) / WIDTH;
            libm::logf((FLOOR + 1.0 / (1.0 + off * off)) as f32).into()
        }))
    }
}

fn within_reach(situation: &Situation) -> Histogram {
    let [ahead, behind] = [SituationAxis::ReachAhead, SituationAxis::ReachBehind].map(|axis| situation.value(axis));
    Histogram::from_fn(BINS, |guess_factor| {
        let beyond = (guess_factor - ahead).max(-guess_factor - behind).max(0.0) / EDGE;
        -libm::log1p(beyond * beyond)
    })
}
