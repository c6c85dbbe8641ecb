//! Fits one model to some opponents' duels, and checks it on the other opponents'.

use std::collections::BTreeMap;

use itertools::Itertools;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;

use super::descent::Descent;
use super::{DataSet, ScoresByOpponent};
use crate::files::InputError;
use crate::rng::RngStreamId;
use crate::spelling;
use crate::tactics::{BotDesign, ModelKind};

/// How many duels' slopes make one step. It is fixed, so that the result is the same on any machine.
const BATCH: usize = 2;
/// The size of the first steps, as a part of each value. It falls evenly to 0.
const FIRST_RATE: f64 = 0.15;
/// Unless the user names them, one opponent in this many is held out.
const HELD_OUT_ONE_IN: usize = 3;

/// Which duels a fit learns from, and which it is only judged on.
pub struct FitPlan {
    pub fitted: DataSet,
    pub held_out: DataSet,
    passes: u32,
}

/// The losses, in bits, after some passes over the duels.
#[derive(Clone, Copy, Serialize)]
pub struct PassLosses {
    pub pass: u32,
    /// On the duels that are fitted to, each as the pass came to it.
    pub fitted: f64,
    pub held_out: f64,
}

impl FitPlan {
    pub fn new(data: &DataSet, hold_out: &[String], passes: u32) -> Result<Self, InputError> {
        if let Some(unknown) = hold_out.iter().find(|name| !data.opponents().contains(name.as_str())) {
            let hint = spelling::hint(unknown, data.opponents());
            return Err(format!("the data set has no opponent `{unknown}`{hint}").into());
        }
        let names = match hold_out {
            [] => data.opponents().skip(1).step_by(HELD_OUT_ONE_IN).collect_vec(),
            named => named.iter().map(String::as_str).collect(),
        };
        let (held_out, fitted): (Vec<_>, Vec<_>) =
            data.0.iter().cloned().partition(|duel| names.contains(&&*duel.opponent));
        if fitted.is_empty() || held_out.is_empty() {
            return Err(InputError::new("a fit needs an opponent to learn from, and another to hold out"));
        }
        Ok(Self { fitted: DataSet(fitted), held_out: DataSet(held_out), passes })
    }

    /// Whether a bot has such a model, with parameters that have slopes.
    pub fn can_fit(&self, design: &BotDesign, kind: ModelKind) -> Result<bool, InputError> {
        for duel in self.fitted.0.iter().filter(|_| design.has(kind)) {
            if let Some((_, slopes)) = design.score_with_slopes(kind, &duel.read()?) {
                return Ok(!slopes.is_empty());
            }
        }
        Ok(false)
    }

    /// The bot with one model fitted. `show` is given the losses before the first pass, and after each.
    pub fn fit(
        &self,
        design: &BotDesign,
        kind: ModelKind,
        mut show: impl FnMut(PassLosses),
    ) -> Result<BotDesign, InputError> {
        let measure = |design: &BotDesign, data| ScoresByOpponent::measure(design, kind, data, || {});
        let losses = |pass, fitted: ScoresByOpponent, design: &BotDesign| {
            let both = fitted.loss().zip(measure(design, &self.held_out)?.loss());
            let (fitted, held_out) = both.ok_or(format!("the duels have no shots to judge a {} by", kind.label()))?;
            Ok::<_, InputError>(PassLosses { pass, fitted, held_out })
        };
        show(losses(0, measure(design, &self.fitted)?, design)?);

        let (mut descent, mut rng) = (Descent::new(design.clone()), RngStreamId::Shuffle.of(0));
        let (mut duels, counts) =
            (self.fitted.0.iter().collect_vec(), self.fitted.0.iter().counts_by(|duel| &duel.opponent));
        let steps = self.passes as usize * duels.len().div_ceil(BATCH);
        let mut rates = (0..steps).map(|step| FIRST_RATE * (1.0 - step as f64 / steps as f64));
        for pass in 1..=self.passes {
            duels.shuffle(&mut rng);
            let mut scores = Vec::new();
            for (batch, rate) in duels.chunks(BATCH).zip(&mut rates) {
                let scored = batch.par_iter().map(|duel| Ok(descent.design().score_with_slopes(kind, &duel.read()?)));
                let mut sums = BTreeMap::<_, f64>::new();
                for (duel, scored) in batch.iter().zip(scored.collect::<Result<Vec<_>, InputError>>()?) {
                    let Some((score, slopes)) = scored else { continue };
                    scores.push((&*duel.opponent, score));
                    for (path, slope) in slopes {
                        *sums.entry(path).or_default() += slope / counts[&duel.opponent] as f64;
                    }
                }
                descent.step(&sums, rate);
            }
            show(losses(pass, ScoresByOpponent::of(scores.into_iter()), descent.design())?);
        }
        Ok(descent.design().clone())
    }
}
