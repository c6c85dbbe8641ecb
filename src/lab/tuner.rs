//! Searching a bot's parameters by SPSA, which is made for noisy scores.
//!
//! Each pair of battles nudges every parameter at once, up or down by chance, and then the opposite way on the
//! same seed. The difference in score is a noisy estimate of every parameter's slope, and the estimates are summed.

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;
use rand::RngExt;

use super::{BattleJob, Comparison, LabError, StoredBattleResult, StudyBot, StudyKind, TestBed};
use crate::bot::{Parameter, ParameterKind, ParameterValue, find_parameter};
use crate::files::InputError;
use crate::rng::RngStreamId;

/// The fraction of the battles that is kept back to confirm the winner.
const CONFIRMING: f64 = 0.2;
/// Pairs of battles in each step. It does not depend on the number of cores, so every machine finds the same bot.
const PAIRS_A_STEP: usize = 8;
/// The size of the nudge at the start and at the end of the search, as fractions of a parameter's range.
const NUDGES: [f64; 2] = [0.18, 0.08];
/// The total step length: how many times its range a parameter would move if it alone decided every pair.
const REACH: f64 = 2.5;
const LONGEST_STEP: f64 = 0.25;
/// A parameter is put back to its start unless it has moved by more than this many standard deviations of the
/// drift that chance alone would cause.
const LEAST_EVIDENCE: f64 = 1.0;

/// Searches a bot's parameters for better values, by fighting battles.
pub struct Tuner {
    bot: Arc<StudyBot>,
    test_bed: TestBed,
    knobs: Vec<Knob>,
    steps: usize,
    /// How many pairs of battles against each opponent confirm the winner.
    confirming: usize,
}

/// A parameter, scaled to run from 0 to 1.
struct Knob {
    parameter: Parameter,
    range: RangeInclusive<f64>,
    /// The parameter's values are rounded to multiples of `1 / fineness`.
    fineness: f64,
    start: f64,
}

/// The bot that a search ended with, what changed in it, and how it compares with the original.
pub struct TuningResult {
    pub bot: Arc<StudyBot>,
    /// Each parameter that changed, as it was, and its new value.
    pub changes: Vec<(Parameter, ParameterValue)>,
    /// The tuned bot compared with the original, on seeds that the search never saw.
    pub confirmation: Comparison,
}

impl Tuner {
    pub const LEAST_BATTLES: usize = 40;

    /// With no `paths`, it searches every number and switch.
    pub fn new(bot: Arc<StudyBot>, test_bed: TestBed, paths: &[String], battles: usize) -> Result<Self, LabError> {
        let [member] = &bot.entry.members[..] else {
            return Err(LabError::TuningATeam(bot.entry.name.clone()));
        };
        if let Some(load_error) = member.recipe.facts().load_error {
            return Err(LabError::Parameter(load_error.clone().into()));
        }
        let parameters = member.recipe.parameters();
        let named = |path: &String| {
            let parameter = find_parameter(&parameters, path)?;
            Knob::new(parameter).ok_or(LabError::TuningAChoice(path.clone()))
        };
        let mut knobs: Vec<_> = paths.iter().map(named).try_collect()?;
        if paths.is_empty() {
            knobs = parameters.iter().filter_map(Knob::new).collect();
        }
        let knobs: Vec<_> = knobs.into_iter().unique_by(|knob| knob.parameter.path.clone()).collect();
        if knobs.is_empty() {
            return Err(LabError::NothingToTune(bot.entry.name.clone()));
        }
        let opponents = test_bed.fields.len();
        let confirming = ((battles as f64 * CONFIRMING) as usize / 2 / opponents).max(2);
        let steps = battles.saturating_sub(2 * confirming * opponents) / (2 * PAIRS_A_STEP);
        if steps == 0 {
            return Err(LabError::TooFewBattles { battles, opponents });
        }
        Ok(Self { bot, test_bed, knobs, steps, confirming })
    }

    pub fn battles(&self) -> usize {
        2 * (self.steps * PAIRS_A_STEP + self.confirming * self.test_bed.fields.len())
    }

    pub fn run(
        &self,
        mut fight: impl FnMut(&[BattleJob]) -> Result<Vec<StoredBattleResult>, InputError>,
    ) -> Result<TuningResult, InputError> {
        let found = self.search(|number, places| {
            let job = |(index, place): (usize, &Vec<f64>)| {
                Ok::<_, InputError>(self.test_bed.job(
                    StudyKind::Tune,
                    &self.bot.tuned(&self.values(place))?,
                    number + index / 2,
                ))
            };
            let jobs: Vec<_> = places.iter().enumerate().map(job).try_collect()?;
            Ok(fight(&jobs)?.iter().map(StoredBattleResult::share).collect())
        })?;
        let values = self.values(&found);
        let bot = self.bot.tuned(&values)?;
        let records =
            fight(&self.test_bed.jobs(StudyKind::Compare, &[bot.clone(), self.bot.clone()], self.confirming))?;
        let old = |path: &str| self.knobs.iter().map(|knob| &knob.parameter).find(|old| old.path == path).cloned();
        Ok(TuningResult {
            bot,
            changes: values.into_iter().filter_map(|(path, value)| Some((old(&path)?, value))).collect(),
            confirmation: Comparison::of(records.iter().tuples()).expect("there are at least two pairs"),
        })
    }

    /// Runs SPSA. `score` takes a step's first pair number and its points, two for each pair, and scores each point.
    fn search(
        &self,
        mut score: impl FnMut(usize, &[Vec<f64>]) -> Result<Vec<f64>, InputError>,
    ) -> Result<Vec<f64>, InputError> {
        let mut rng = RngStreamId::Shuffle.of(self.test_bed.settings.seed);
        let mut place: Vec<_> = self.knobs.iter().map(|knob| knob.start).collect();
        let stride = (REACH / self.steps as f64).min(LONGEST_STEP);
        // The points of the last quarter of the steps are averaged, which steadies the answer.
        let (averaged, mut sum) = (self.steps.div_ceil(4), vec![0.0; place.len()]);
        for step in 0..self.steps {
            let nudge = NUDGES[0] + (NUDGES[1] - NUDGES[0]) * step as f64 / self.steps as f64;
            let mut coin = || if rng.random() { 1.0 } else { -1.0 };
            let ways: Vec<Vec<f64>> = (0..PAIRS_A_STEP).map(|_| place.iter().map(|_| coin()).collect()).collect();
            let nudged = |ways: &[f64], sign: f64| {
                let each = self.knobs.iter().zip(&place).zip(ways);
                each.map(|((knob, at), way)| at + sign * way * nudge.max(knob.least_nudge())).collect()
            };
            let places: Vec<_> = ways.iter().flat_map(|ways| [nudged(ways, 1.0), nudged(ways, -1.0)]).collect();
            let gains: Vec<_> =
                score(step * PAIRS_A_STEP, &places)?.iter().tuples().map(|(up, down)| up - down).collect();

            // Normalising the differences in score means that the step size suits any opponents and number of rounds.
            let size =
                (gains.iter().map(|gain| gain * gain).sum::<f64>() * PAIRS_A_STEP as f64).sqrt().max(f64::MIN_POSITIVE);
            for (knob, at) in place.iter_mut().enumerate() {
                let slope: f64 = gains.iter().zip(&ways).map(|(gain, ways)| gain * ways[knob]).sum();
                *at = (*at + stride * slope / size).clamp(0.0, 1.0);
                sum[knob] += if step + averaged >= self.steps { *at } else { 0.0 };
            }
        }
        let drift = stride * (self.steps as f64 / PAIRS_A_STEP as f64).sqrt();
        let settle = |(knob, sum): (&Knob, f64)| {
            Some(sum / averaged as f64)
                .filter(|at| (at - knob.start).abs() > LEAST_EVIDENCE * drift)
                .unwrap_or(knob.start)
        };
        Ok(self.knobs.iter().zip(sum).map(settle).collect())
    }

    /// The parameter values at a point of the search, leaving out those that the bot already has.
    fn values(&self, place: &[f64]) -> Vec<(String, ParameterValue)> {
        let moved = self.knobs.iter().zip(place).filter(|(knob, at)| **at != knob.start);
        let values =
            moved.map(|(knob, at)| (&knob.parameter, knob.value(*at))).filter(|(old, value)| old.value != *value);
        values.map(|(old, value)| (old.path.clone(), value)).collect()
    }
}

impl Knob {
    fn new(parameter: &Parameter) -> Option<Self> {
        let (range, whole, value) = match (&parameter.kind, &parameter.value) {
            (ParameterKind::Number { range, whole, .. }, ParameterValue::Number(value)) => {
                (range.clone(), *whole, *value)
            }
            (ParameterKind::Switch, ParameterValue::Switch(on)) => (0.0..=1.0, true, f64::from(*on)),
            _ => return None,
        };
        let width = range.end() - range.start();
        // The range has about a thousand possible values, at round numbers.
        let fineness = if whole { 1.0 } else { libm::exp10((3.0 - libm::log10(width).round()).max(0.0)) };
        Some(Self { parameter: parameter.clone(), start: (value - range.start()) / width, range, fineness })
    }

    /// The smallest useful nudge. With less, the nudges up and down could round to the same value.
    fn least_nudge(&self) -> f64 {
        0.5 / self.fineness / (self.range.end() - self.range.start())
    }

    fn value(&self, at: f64) -> ParameterValue {
        let (least, most) = self.range.clone().into_inner();
        let number = (((least + at * (most - least)) * self.fineness).round() / self.fineness).clamp(least, most);
        if self.parameter.kind == ParameterKind::Switch {
            ParameterValue::Switch(number == 1.0)
        } else {
            ParameterValue::Number(number)
        }
    }
}
