//! A bot's score against one of its parameters.

use std::sync::Arc;

use itertools::Itertools;

use super::Contender;
use crate::bot::{Kind, Parameter, Value};

const STOPS: u32 = 9;

pub struct Sweep {
    pub values: Vec<Value>,
    /// The bot with each of them.
    pub bots: Vec<Arc<Contender>>,
}

impl Sweep {
    /// Tries every choice, or evenly spaced numbers from one end of the range to the other.
    pub fn new(bot: &Contender, parameter: &Parameter) -> Result<Self, String> {
        let values: Vec<_> = match &parameter.kind {
            Kind::Number { range, whole, .. } => {
                let stop =
                    |stop| range.start() + (range.end() - range.start()) * f64::from(stop) / f64::from(STOPS - 1);
                let tidy = |number: f64| if *whole { number.round() } else { (number * 1e6).round() / 1e6 };
                (0..STOPS)
                    .map(stop)
                    .map(|number| Value::Number(tidy(number).clamp(*range.start(), *range.end())))
                    .dedup()
                    .collect()
            }
            Kind::Switch => [false, true].map(Value::Switch).into(),
            Kind::Choice(options) => options.iter().map(|(name, _)| Value::Name(name.clone())).collect(),
        };
        let bots = values.iter().map(|value| bot.tuned(&[(parameter.path.clone(), value.clone())])).try_collect()?;
        Ok(Self { values, bots })
    }
}
