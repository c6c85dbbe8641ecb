//! A bot's score against one of its parameters.

use std::sync::Arc;

use itertools::Itertools;

use super::{LabError, StudyBot};
use crate::bot::{Parameter, ParameterKind, ParameterValue};

const STOPS: u32 = 9;

/// One bot at each of several values of a parameter.
pub struct ParameterSweep {
    pub values: Vec<ParameterValue>,
    /// A copy of the bot for each of `values`.
    pub bots: Vec<Arc<StudyBot>>,
}

impl ParameterSweep {
    /// Tries every choice, or evenly spaced numbers from one end of the range to the other.
    pub fn new(bot: &StudyBot, parameter: &Parameter) -> Result<Self, LabError> {
        let values: Vec<_> = match &parameter.kind {
            ParameterKind::Number { range, whole, .. } => {
                let stop =
                    |stop| range.start() + (range.end() - range.start()) * f64::from(stop) / f64::from(STOPS - 1);
                let tidy = |number: f64| if *whole { number.round() } else { (number * 1e6).round() / 1e6 };
                (0..STOPS)
                    .map(stop)
                    .map(|number| ParameterValue::Number(tidy(number).clamp(*range.start(), *range.end())))
                    .dedup()
                    .collect()
            }
            ParameterKind::Switch => [false, true].map(ParameterValue::Switch).into(),
            ParameterKind::Choice(options) => {
                options.iter().map(|(name, _)| ParameterValue::Name(name.clone())).collect()
            }
        };
        let bots = values.iter().map(|value| bot.tuned(&[(parameter.path.clone(), value.clone())])).try_collect()?;
        Ok(Self { values, bots })
    }
}
