//! Gradient descent on a bot's parameters, by Adam (Kingma and Ba, 2015).

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::bot::{ParameterKind, ParameterValue};
use crate::tactics::BotDesign;

/// How much of the running means of a slope and of its square each step keeps.
const MEMORY: [f64; 2] = [0.8, 0.95];
/// A step is in proportion to the value, and for one that may be 0, to the value plus this.
const TOEHOLD: f64 = 0.1;
/// Fitted values are rounded to this many significant digits, and one that may be 0 is 0 below `NEGLIGIBLE`.
const DIGITS: usize = 3;
const NEGLIGIBLE: f64 = 0.005;

/// A bot whose parameters are being moved downhill.
pub struct Descent {
    design: BotDesign,
    numbers: BTreeMap<String, Number>,
}

struct Number {
    value: f64,
    range: RangeInclusive<f64>,
    /// At 0 a weight leaves out an axis, which can come back. A member that is left out has no slope, and cannot.
    may_be_zero: bool,
    moments: [f64; 2],
    steps: f64,
}

impl Descent {
    pub fn new(design: BotDesign) -> Self {
        let numbers = design.parameters().into_iter().filter_map(|parameter| match (parameter.kind, parameter.value) {
            (ParameterKind::Number { range, .. }, ParameterValue::Number(value)) => {
                let may_be_zero = parameter.path.contains(".weights.");
                Some((parameter.path, Number { value, range, may_be_zero, moments: [0.0; 2], steps: 0.0 }))
            }
            _ => None,
        });
        Self { numbers: numbers.collect(), design }
    }

    pub fn design(&self) -> &BotDesign {
        &self.design
    }

    /// Moves each parameter against its slope, by about `rate` of its size at most.
    pub fn step(&mut self, slopes: &BTreeMap<String, f64>, rate: f64) {
        for (path, number) in &mut self.numbers {
            if let Some(&slope) = slopes.get(path).filter(|slope| slope.is_normal()) {
                number.step(slope, rate);
                self.design.set_number(path, number.rounded());
            }
        }
    }
}

impl Number {
    fn step(&mut self, slope: f64, rate: f64) {
        self.steps += 1.0;
        let [mean, square] = [(0, slope), (1, slope * slope)].map(|(order, sample)| {
            self.moments[order] += (1.0 - MEMORY[order]) * (sample - self.moments[order]);
            self.moments[order] / (1.0 - libm::pow(MEMORY[order], self.steps))
        });
        let can_cross_zero = self.may_be_zero || *self.range.start() < 0.0;
        let size = self.value.abs() + if can_cross_zero { TOEHOLD } else { 0.0 };
        let step = rate * size * (mean / square.sqrt().max(f64::MIN_POSITIVE)).clamp(-1.0, 1.0);
        self.value = (self.value - step).clamp(*self.range.start(), *self.range.end());
    }

    fn rounded(&self) -> f64 {
        let rounded = format!("{:.*e}", DIGITS - 1, self.value).parse().unwrap_or(self.value);
        if self.may_be_zero && rounded < NEGLIGIBLE { 0.0 } else { rounded }
    }
}
