//! A battle's results, as JSON and as a table. The JSON's field names are a public format, and must not change.

use std::fmt;
use std::num::NonZero;

use serde::Serialize;

use super::figure_table;
use crate::audit::{AuditSummary, WaveCounts};
use crate::battle::{Battle, BattleSetup, WarningPrinter};
use crate::frame::{LineUp, ScoreTally};
use crate::rules::RuleSet;
use crate::spelling::counted;

/// What `wavetank battle` prints, as a table or as JSON.
#[derive(Serialize)]
pub struct BattleReport {
    seed: u64,
    rounds: u32,
    /// The number of drawn rounds. Only Jrobots counts them.
    #[serde(skip_serializing_if = "Option::is_none")]
    draws: Option<u32>,
    turns: u64,
    /// In hex, since JSON readers round large numbers.
    hash: String,
    bots: Vec<BotResult>,
    #[serde(skip)]
    rules: RuleSet,
}

#[derive(Serialize)]
struct BotResult {
    name: String,
    score: f64,
    share: f64,
    firsts: u32,
    shots: u32,
    hits: u32,
    hit_rate: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    faults: Option<NonZero<u32>>,
    /// Whether the bot's process failed to start.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    absent: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    waves: Option<WaveCounts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scan_age: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    by_round: Vec<RoundResult>,
    #[serde(skip)]
    tally: ScoreTally,
}

#[derive(Serialize)]
struct RoundResult {
    score: f64,
    shots: u32,
    hits: u32,
}

impl BattleReport {
    /// `rounds` has each side's tally in each round, if those are wanted.
    pub fn new(
        setup: &BattleSetup,
        line_up: &LineUp,
        battle: &Battle,
        warnings: &WarningPrinter,
        audit: Option<&AuditSummary>,
        rounds: &[Vec<ScoreTally>],
    ) -> Self {
        let totals = line_up.by_side(battle.totals());
        let bots = line_up.sides.iter().zip(&totals).enumerate().map(|(side, (competitor, &tally))| BotResult {
            name: competitor.name.clone(),
            score: tally.score(),
            share: tally.share_of(&totals),
            firsts: tally.firsts(),
            shots: tally.shots,
            hits: tally.hits,
            hit_rate: tally.hit_rate(),
            faults: NonZero::new(line_up.tanks_of(side).map(|tank| battle.fault_count(tank)).sum()),
            absent: line_up.tanks_of(side).any(|tank| warnings.was_absent(tank)),
            waves: audit.and_then(|audit| audit.waves(line_up.tanks_of(side))),
            scan_age: audit.map(|audit| audit.audit.scan_age(line_up.tanks_of(side))),
            by_round: rounds
                .iter()
                .map(|round| RoundResult {
                    score: round[side].score(),
                    shots: round[side].shots,
                    hits: round[side].hits,
                })
                .collect(),
            tally,
        });
        Self {
            seed: setup.seed,
            rounds: setup.rounds,
            draws: setup.physics.jrobots().map(|_| totals[0].draws),
            rules: setup.physics.rules,
            turns: battle.turns(),
            hash: format!("{:016x}", battle.hash()),
            bots: bots.collect(),
        }
    }

    fn ranking(&self) -> Vec<Vec<String>> {
        let mut ranked: Vec<_> = self.bots.iter().collect();
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        let everyone: Vec<_> = self.bots.iter().map(|bot| bot.tally).collect();
        let cells =
            |bot: &BotResult| std::iter::once(("bot", bot.name.clone())).chain(bot.tally.cells(&everyone, self.rules));
        let header = cells(ranked[0]).map(|(heading, _)| heading.into()).collect();
        std::iter::once(header)
            .chain(ranked.into_iter().map(|bot| cells(bot).map(|(_, figure)| figure).collect()))
            .collect()
    }

    fn audit(&self) -> Vec<Vec<String>> {
        let rows = self.bots.iter().filter_map(|bot| {
            let counts =
                bot.waves.map(|waves| [waves.matched, waves.missed, waves.phantom].map(|count| count.to_string()));
            let [matched, missed, phantom] = counts.unwrap_or(["-"; 3].map(String::from));
            Some(vec![bot.name.clone(), matched, missed, phantom, format!("{:.2}", bot.scan_age?)])
        });
        std::iter::once(["bot", "waves matched", "missed", "phantom", "scan age"].map(String::from).into())
            .chain(rows)
            .collect()
    }

    fn by_round(&self) -> Vec<Vec<String>> {
        let header = self.bots.iter().flat_map(|bot| [bot.name.clone(), "hits".into()]);
        let rows = (0..self.bots[0].by_round.len()).map(|round| {
            let cells = self
                .bots
                .iter()
                .map(|bot| &bot.by_round[round])
                .flat_map(|round| [format!("{:.0}", round.score), format!("{}/{}", round.hits, round.shots)]);
            std::iter::once((round + 1).to_string()).chain(cells).collect()
        });
        std::iter::once(std::iter::once("round".into()).chain(header).collect()).chain(rows).collect()
    }
}

impl fmt::Display for BattleReport {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        // A table with only its header was not asked for.
        for rows in [self.by_round(), self.audit(), self.ranking()].into_iter().filter(|rows| rows.len() > 1) {
            writeln!(formatter, "{}\n", figure_table(rows))?;
        }
        for (name, faults) in self.bots.iter().filter_map(|bot| Some((&bot.name, bot.faults?))) {
            writeln!(formatter, " {name} lost {} to errors", counted(faults.get() as usize, "tank"))?;
        }
        for bot in self.bots.iter().filter(|bot| bot.absent) {
            writeln!(formatter, " {} did not start, so these figures say nothing about it", bot.name)?;
        }
        let Self { seed, rounds, turns, hash, .. } = self;
        writeln!(
            formatter,
            " seed {seed}, {}, {}, hash {hash}",
            counted(*rounds as usize, "round"),
            counted(*turns as usize, "turn")
        )
    }
}
