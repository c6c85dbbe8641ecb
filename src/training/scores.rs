//! A model's scores on a whole data set. Every opponent counts alike, however many duels it has.

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use statrs::statistics::Statistics;

use super::DataSet;
use crate::files::InputError;
use crate::tactics::{BotDesign, ModelKind, ModelScore};

/// How one model did against each opponent that gave it a shot to judge.
#[derive(Serialize)]
pub struct ScoresByOpponent {
    pub opponents: Vec<OpponentScore>,
    pub overall: Option<ModelScore>,
}

#[derive(Serialize)]
pub struct OpponentScore {
    pub name: String,
    #[serde(flatten)]
    pub score: ModelScore,
}

impl ScoresByOpponent {
    /// `tick` is called after each duel.
    pub fn measure(
        design: &BotDesign,
        kind: ModelKind,
        data: &DataSet,
        tick: impl Fn() + Sync,
    ) -> Result<Self, InputError> {
        let scores = data.0.par_iter().with_max_len(1).map(|duel| {
            let score = design.score(kind, &duel.read()?);
            tick();
            Ok(score.map(|score| (&*duel.opponent, score)))
        });
        Ok(Self::of(scores.collect::<Result<Vec<_>, InputError>>()?.into_iter().flatten()))
    }

    /// Sums up duels' scores, each with its opponent.
    pub fn of<'a>(duels: impl Iterator<Item = (&'a str, ModelScore)>) -> Self {
        let grouped = duels.sorted_by_key(|(opponent, _)| *opponent).chunk_by(|(opponent, _)| *opponent);
        let opponents = grouped.into_iter().filter_map(|(name, duels)| {
            Some(OpponentScore { name: name.into(), score: mean(&duels.map(|(_, score)| score).collect_vec())? })
        });
        let opponents = opponents.collect_vec();
        Self { overall: mean(&opponents.iter().map(|opponent| opponent.score).collect_vec()), opponents }
    }

    pub fn against(&self, name: &str) -> Option<ModelScore> {
        self.opponents.iter().find(|opponent| opponent.name == name).map(|opponent| opponent.score)
    }

    pub fn loss(&self) -> Option<f64> {
        self.overall?.loss
    }
}

fn mean(scores: &[ModelScore]) -> Option<ModelScore> {
    let losses = scores.iter().filter_map(|score| score.loss).collect_vec();
    (!scores.is_empty()).then(|| ModelScore {
        shots: scores.iter().map(|score| score.shots).sum(),
        hit_rate: scores.iter().map(|score| score.hit_rate).mean(),
        loss: (!losses.is_empty()).then(|| losses.mean()),
    })
}
