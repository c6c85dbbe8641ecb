//! What is kept of a battle.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::StudyKind;
use super::league::LeaguePlan;
use crate::files::FormatVersion;
use crate::frame::ScoreParts;
use crate::rules::jrobots::JrobotsSettings;
use crate::rules::{Field, Physics, RuleSet};

/// A finished battle. It is a line of a results file, so its fields must not change.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(expecting = "a battle, as --results writes one")]
pub struct StoredBattleResult {
    pub(super) format: FormatVersion<2>,
    pub id: String,
    pub study: StudyKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub planned: Option<usize>,
    pub rounds: u32,
    pub field: Field,
    #[serde(default)]
    pub rules: RuleSet,
    /// Only a battle of Jrobots has this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub jrobots: Option<JrobotsSettings>,
    pub seed: u64,
    pub turns: u64,
    pub hash: String,
    pub command: String,
    pub bots: Vec<StoredBotResult>,
    /// The league's plan. Only a league's first line in a file has it, to say what the file is about from there on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) league: Option<LeaguePlan>,
}

/// How one bot did in a stored battle.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredBotResult {
    pub name: String,
    pub version: String,
    pub score: f64,
    /// Format 1 did not have these.
    pub parts: Option<ScoreParts>,
    pub firsts: u32,
    /// The first error that disabled the bot or may have cost it points. The bot's score still counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// For a bot with its own process, the name of the [list of the files that it read](super::proofs), if known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inputs: Option<String>,
}

impl StoredBotResult {
    /// This bot's fraction of the score that it and its `rivals` have between them.
    pub fn share<'a>(&self, rivals: impl IntoIterator<Item = &'a Self>) -> f64 {
        let scores: Vec<_> = rivals.into_iter().map(|rival| rival.score).collect();
        let total = self.score + scores.iter().sum::<f64>();
        if total > 0.0 { self.score / total } else { 1.0 / (1 + scores.len()) as f64 }
    }
}

impl StoredBattleResult {
    pub fn physics(&self) -> Physics {
        Physics { field: self.field, jrobots: self.jrobots.unwrap_or_default(), ..self.rules.physics() }
    }

    /// What all the battles of its study share, but for their bots.
    pub(super) fn settings(&self) -> (StudyKind, u32, Physics, usize) {
        (self.study, self.rounds, self.physics(), self.bots.len())
    }

    /// A copy of the record, with another league's planned number of battles and plan.
    pub(super) fn in_league(&self, planned: Option<usize>, league: Option<LeaguePlan>) -> Self {
        Self { planned, league, ..self.clone() }
    }

    /// The first bot's share of the total score.
    pub fn share(&self) -> f64 {
        self.bots[0].share(&self.bots[1..])
    }

    /// Each bot's share of the total score.
    pub fn shares(&self) -> impl Iterator<Item = f64> {
        let share = |(index, bot): (usize, &StoredBotResult)| {
            bot.share(self.bots[..index].iter().chain(&self.bots[index + 1..]))
        };
        self.bots.iter().enumerate().map(share)
    }

    /// Whether a battle could have ended like this.
    pub fn is_possible(&self) -> bool {
        let possible = |bot: &StoredBotResult| {
            let ScoreParts { survival, bullet_damage, .. } = bot.parts.unwrap_or_default();
            [bot.score, survival, bullet_damage].iter().all(|points| (0.0..1e15).contains(points))
                && bot.firsts <= self.rounds
        };
        (2..=Field::MAX_TANKS).contains(&self.bots.len()) && self.rounds > 0 && self.bots.iter().all(possible)
    }
}

/// A bot that had errors in some battles, with one of them.
#[derive(Clone, Serialize)]
pub struct BotErrorSummary {
    pub name: String,
    pub battles: usize,
    pub error: String,
    pub command: String,
}

impl BotErrorSummary {
    /// A line that says in how many battles the bot had errors, without the error's text.
    pub fn summary(&self) -> String {
        format!("{} had errors in {} of its battles", self.name, self.battles)
    }

    pub fn all_in<'a>(records: impl IntoIterator<Item = &'a StoredBattleResult>) -> Vec<Self> {
        let mut failures = BTreeMap::new();
        for record in records {
            for (name, error) in record.bots.iter().filter_map(|bot| Some((&bot.name, bot.error.as_ref()?))) {
                let first =
                    || Self { name: name.clone(), battles: 0, error: error.clone(), command: record.command.clone() };
                failures.entry(name).or_insert_with(first).battles += 1;
            }
        }
        failures.into_values().collect()
    }
}
