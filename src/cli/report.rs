//! `wavetank report`, and how any league is shown.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use itertools::Itertools;
use serde::Serialize;

use super::conditions::BattleConditions;
use super::lab::write_failures;
use super::{Outcome, Output, check_distinct_paths, figure_table, note, write_json};
use crate::files::InputError;
use crate::lab::{self, LatestLeague, LeagueTable, PAGE, StoredBattleResult, StoredBotResult};
use crate::spelling::counted;

/// With more bots, the pairwise table is too wide for a terminal.
const MOST_COLUMNS: usize = 24;

/// Merge a league's results files into one ranking
#[derive(Args)]
#[command(after_help = "\
Example:
  wavetank report melee.jsonl --html melee.html")]
pub struct LeagueReportArgs {
    /// Files that `league --results` wrote
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    publication: LeagueOutputOptions,
    /// Print one JSON object instead of tables
    #[arg(long)]
    json: bool,
}

impl LeagueReportArgs {
    pub fn run(self, out: Output) -> Outcome {
        self.publication.check(&self.files)?;
        let LatestLeague { records, left_out, seed } = lab::latest_league(&self.files)?;
        if left_out > 0 {
            note(format_args!(
                "Left out: {}, of other studies or seeds, or of bots that have changed or left the league",
                crate::spelling::counted(left_out, "battle")
            ));
        }
        self.publication.publish(&records, seed, "", self.json, out)
    }
}

/// The options that choose how a league's ranking is written.
#[derive(Args)]
pub struct LeagueOutputOptions {
    /// Also write one self-contained web page, with plots and every battle's command
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

#[derive(Serialize)]
struct Published<'a> {
    planned: usize,
    #[serde(flatten)]
    standings: &'a LeagueTable,
    /// `None` if it is not known, or if the battles are of several seeds' leagues.
    seed: Option<u64>,
    #[serde(flatten)]
    results: RepeatableResults<'a>,
}

/// All that is needed to repeat and explain each of a study's battles.
#[derive(Serialize)]
pub struct RepeatableResults<'a> {
    #[serde(flatten)]
    conditions: Option<BattleConditions>,
    rounds: Option<u32>,
    results: Vec<RepeatableBattle<'a>>,
}

#[derive(Serialize)]
struct RepeatableBattle<'a> {
    seed: u64,
    turns: u64,
    hash: &'a str,
    command: &'a str,
    bots: Vec<StoredBotResult>,
}

impl<'a> RepeatableResults<'a> {
    pub fn of(records: impl IntoIterator<Item = &'a StoredBattleResult>) -> Self {
        let records = records.into_iter().sorted_by_key(|record| &record.id).collect_vec();
        let results = records.iter().map(|StoredBattleResult { seed, turns, hash, command, bots, .. }| {
            let bots = bots.iter().map(|bot| StoredBotResult { inputs: None, ..bot.clone() }).collect();
            RepeatableBattle { seed: *seed, turns: *turns, hash, command, bots }
        });
        let (conditions, rounds) = records.first().map(|first| (first.physics().into(), first.rounds)).unzip();
        Self { conditions, rounds, results: results.collect() }
    }
}

impl LeagueOutputOptions {
    /// Finds out early whether the page can be saved, without replacing any of the `results` files.
    pub fn check(&self, results: &[PathBuf]) -> Result<(), InputError> {
        let Some(path) = &self.html else { return Ok(()) };
        results.iter().try_for_each(|file| check_distinct_paths([&**file, path]))?;
        PAGE.check(path)
    }

    /// Saves the page, if one is wanted.
    pub fn save_page(&self, page: impl FnOnce() -> String) -> Result<(), InputError> {
        let Some(path) = &self.html else { return Ok(()) };
        PAGE.save(path, page().as_bytes()).map(|_| note(format_args!("the page is saved in {}", path.display())))
    }

    pub fn publish(
        &self,
        records: &[StoredBattleResult],
        seed: Option<u64>,
        remarks: &str,
        json: bool,
        out: Output,
    ) -> Outcome {
        let standings = LeagueTable::of(records);
        let planned = records.iter().filter_map(|record| record.planned).min().unwrap_or(0).max(records.len());
        let played =
            if planned > records.len() { format!("{} of the league's ", records.len()) } else { String::new() };
        let settings = records.first().map(|first| {
            let rounds = counted(first.rounds as usize, "round");
            format!(" of {} bots for {rounds} {}", first.bots.len(), first.physics())
        });
        let summary = format!("{played}{}{}.{remarks}", counted(planned, "battle"), settings.unwrap_or_default());
        self.save_page(|| lab::page(&standings, records, &summary))?;
        if json {
            note(&summary);
            write_json(
                out,
                &Published { planned, standings: &standings, seed, results: RepeatableResults::of(records) },
            )?;
            return Ok(ExitCode::SUCCESS);
        }
        writeln!(out, "{}\n", figure_table(ranking(&standings)))?;
        if standings.bots.len() <= MOST_COLUMNS {
            writeln!(out, "{}\n", figure_table(pairs(&standings)))?;
        } else {
            writeln!(out, " --html and --json have the table of pairs.\n")?;
        }
        write_failures(out, &standings.failures)?;
        writeln!(out, " {summary} Figures are in per cent, with 95 % intervals.")?;
        Ok(ExitCode::SUCCESS)
    }
}

fn ranking(standings: &LeagueTable) -> impl Iterator<Item = Vec<String>> {
    let rows = (1..).zip(&standings.bots).map(|(rank, bot)| {
        let [rating, wins, survival] = [bot.rating(), bot.wins, bot.survival].map(|estimate| estimate.percent());
        vec![format!("{rank:>2} {}", bot.name), rating, wins, survival, bot.battles.to_string()]
    });
    std::iter::once(["   bot", standings.measure().0, "wins", "survival", "battles"].map(String::from).into())
        .chain(rows)
}

fn pairs(standings: &LeagueTable) -> impl Iterator<Item = Vec<String>> {
    let header =
        std::iter::once("   share against".into()).chain((1..=standings.bots.len()).map(|rank| rank.to_string()));
    let rows = (1..).zip(&standings.bots).map(|(rank, bot)| {
        let shares = standings.bots.iter().map(|rival| bot.against.get(&rival.name));
        let cells = shares.map(|share| share.map_or("-".into(), |share| format!("{:.1}", 100.0 * share.mean)));
        std::iter::once(format!("{rank:>2} {}", bot.name)).chain(cells).collect()
    });
    std::iter::once(header.collect()).chain(rows)
}
