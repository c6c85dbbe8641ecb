//! A battle's results, as JSON and as a table. The JSON's field names are a public format, and must not change.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZero;

use serde::Serialize;

use super::audit::{self, BotAudit};
use super::conditions::BattleConditions;
use super::figure_table;
use crate::audit::AuditSummary;
use crate::battle::{Battle, BattleEntry, BattleSetup, TurnTimeSummary, WarningPrinter};
use crate::bot::ParameterValue;
use crate::frame::{LineUp, RoundAndTurn, ScoreParts, ScoreTally};
use crate::lab::version_of;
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
    #[serde(flatten)]
    conditions: BattleConditions,
    fresh: bool,
    skip_turns: bool,
    bots: Vec<BotResult>,
}

#[derive(Serialize)]
struct BotResult {
    name: String,
    /// The name or path that loads it, a hash of its code and values, and each of its members.
    reference: Option<String>,
    version: String,
    members: Vec<Member>,
    score: f64,
    parts: ScoreParts,
    places: [u32; 3],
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
    time: TurnTimeSummary,
    #[serde(flatten)]
    audit: Option<BotAudit>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    by_round: Vec<RoundResult>,
    #[serde(skip)]
    tally: ScoreTally,
}

#[derive(Serialize)]
struct Member {
    /// A Java robot's class and version, or else the name or path that loads the bot.
    name: String,
    /// The values that differ from its file's.
    set: BTreeMap<String, ParameterValue>,
    start: [Option<f64>; 3],
    learned: Option<String>,
}

impl Member {
    fn all_in(entry: &BattleEntry) -> Vec<Self> {
        let members = entry.members.iter().map(|member| Self {
            name: member.recipe.facts().robocode_name.unwrap_or(&member.origin.reference).into(),
            set: member.changes().into_iter().collect(),
            start: [member.start.x, member.start.y, member.start.heading.map(|heading| heading.degrees())],
            learned: member.learned.as_ref().map(|file| file.display().to_string()),
        });
        members.collect()
    }
}

#[derive(Serialize)]
struct RoundResult {
    score: f64,
    shots: u32,
    hits: u32,
}

impl BattleReport {
    /// `rounds` has each side's tally in each round, if those are wanted. `times` has each side's.
    pub fn new(
        setup: &BattleSetup,
        line_up: &LineUp,
        battle: &Battle,
        warnings: &WarningPrinter,
        audit: Option<&AuditSummary>,
        rounds: &[Vec<ScoreTally>],
        times: &[TurnTimeSummary],
    ) -> Self {
        let totals = line_up.by_side(battle.totals());
        let bots = line_up.sides.iter().zip(&totals).enumerate().map(|(side, (competitor, &tally))| BotResult {
            name: competitor.name.clone(),
            reference: setup.entries[side].reference.clone(),
            version: version_of(&setup.entries[side]),
            members: Member::all_in(&setup.entries[side]),
            score: tally.score(),
            parts: tally.into(),
            places: tally.places,
            share: tally.share_of(&totals),
            firsts: tally.firsts(),
            shots: tally.shots,
            hits: tally.hits,
            hit_rate: tally.hit_rate(),
            faults: NonZero::new(line_up.tanks_of(side).map(|tank| battle.fault_count(tank)).sum()),
            absent: line_up.tanks_of(side).any(|tank| warnings.was_absent(tank)),
            time: times[side].clone(),
            audit: audit.map(|audit| BotAudit::of(side, audit, line_up)),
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
            conditions: setup.physics.into(),
            fresh: setup.fresh,
            skip_turns: setup.skips_turns,
            turns: battle.turns(),
            hash: format!("{:016x}", battle.hash()),
            bots: bots.collect(),
        }
    }

    fn ranking(&self) -> Vec<Vec<String>> {
        let mut ranked: Vec<_> = self.bots.iter().collect();
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        let everyone: Vec<_> = self.bots.iter().map(|bot| bot.tally).collect();
        let cells = |bot: &BotResult| {
            std::iter::once(("bot", bot.name.clone())).chain(bot.tally.cells(&everyone, self.conditions.rules))
        };
        let header = cells(ranked[0]).map(|(heading, _)| heading.into()).collect();
        std::iter::once(header)
            .chain(ranked.into_iter().map(|bot| cells(bot).map(|(_, figure)| figure).collect()))
            .collect()
    }

    /// Robocode's time limit matters only to Java robots.
    fn times(&self) -> Vec<Vec<String>> {
        let rows = self.bots.iter().filter_map(|BotResult { name, time, .. }| {
            let (slowest, allowed, skipped) = (time.slowest.first()?, time.allowed_ms?, time.skipped?);
            let [mean, most, allowed] = [time.mean_ms, slowest.ms, allowed].map(|ms| format!("{ms:.2}"));
            let RoundAndTurn { round, turn } = slowest.moment;
            Some(vec![name.clone(), mean, most, format!("{round}:{turn}"), allowed, skipped.to_string()])
        });
        let skips = if self.skip_turns { "turns skipped" } else { "turns it would skip" };
        let header = ["bot", "ms a turn", "slowest", "at", "Robocode allows", skips];
        std::iter::once(header.map(String::from).into()).chain(rows).collect()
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
        let audits: Vec<_> = self.bots.iter().filter_map(|bot| Some((&*bot.name, bot.audit.as_ref()?))).collect();
        if !audits.is_empty() {
            audit::write(formatter, &audits)?;
        }
        // A table with only its header was not asked for.
        for rows in [self.times(), self.by_round(), self.ranking()].into_iter().filter(|rows| rows.len() > 1) {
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
