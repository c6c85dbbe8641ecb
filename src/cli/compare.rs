//! `wavetank compare`

use std::io;
use std::process::ExitCode;

use clap::Args;
use itertools::Itertools;
use serde::Serialize;

use super::lab::{LabOptions, count, write_failures};
use super::{Outcome, Output, figure_table, write_json};
use crate::files::InputError;
use crate::lab::{Comparison, ComparisonVerdict, MAX_BATTLES, ShareDifference, StudyKind, check_battles};
use crate::roster::BotLoader;

/// Say whether A is better than B, worse, or too close to tell
#[derive(Args)]
#[command(after_help = "\
Example:
  wavetank compare true-surfer goto-surfer --against knn circular")]
pub struct CompareArgs {
    /// The name or path of the bot in question
    a: String,
    /// The bot to measure it by
    b: String,
    /// The opponents, which both fight on the same seeds
    #[arg(long, value_name = "BOT", required = true, num_args = 1..)]
    against: Vec<String>,
    /// How many battles each fights against each opponent. Four times as many halve the interval [default: from 10 to 60, until the answer is clear]
    #[arg(long, value_name = "N", value_parser = count(2, MAX_BATTLES))]
    battles: Option<usize>,
    #[command(flatten)]
    options: LabOptions,
}

#[derive(Serialize)]
struct Compared<'a> {
    a: &'a str,
    b: &'a str,
    seed: u64,
    #[serde(flatten)]
    comparison: &'a Comparison,
}

impl CompareArgs {
    pub fn run(self, roster: &BotLoader, out: Output) -> Outcome {
        let (bots, test_bed) = self.options.test_bed(roster, &[self.a, self.b], &self.against)?;
        let jobs = |battles| test_bed.jobs(StudyKind::Compare, &bots, battles);
        let comparison = &if let Some(battles) = self.battles {
            let records = self.options.start(2 * battles * test_bed.fields.len())?.fight(&jobs(battles))?;
            Comparison::of(records.iter().tuples()).expect("there are at least two pairs")
        } else {
            let (run, mut records) = (self.options.start(0)?, Vec::new());
            Comparison::until_clear(|battles| {
                check_battles(2 * battles * test_bed.fields.len())?;
                let more = &jobs(battles)[records.len()..];
                run.expect_more(more.len());
                records.extend(run.fight(more)?);
                Ok::<_, InputError>(records.clone())
            })?
        };
        let ([a, b], seed) = ([0, 1].map(|bot| &*bots[bot].entry.name), self.options.seed);
        if self.options.json {
            write_json(out, &Compared { a, b, seed, comparison })?;
        } else {
            write_comparison(out, [a, b], comparison, seed)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

pub fn write_comparison(out: Output, [a, b]: [&str; 2], comparison: &Comparison, seed: u64) -> io::Result<()> {
    let row = |name: &str, result: &ShareDifference| {
        let [share_a, share_b] = [result.share_a, result.share_b].map(|share| format!("{:.1} %", 100.0 * share));
        vec![name.into(), share_a, share_b, result.difference.points(), result.verdict.to_string()]
    };
    let Comparison { overall, opponents, identical, failures } = comparison;
    let header = ["against", a, b, "difference", ""].map(String::from).into();
    let rows = opponents.iter().map(|opponent| row(&opponent.name, &opponent.result));
    writeln!(out, "{}\n", figure_table(std::iter::once(header).chain(rows).chain([row("overall", overall)])))?;
    write_failures(out, failures)?;
    let verdict = match overall.verdict {
        _ if *identical => format!("Cannot tell {a} from {b}: they fought the very same battles"),
        ComparisonVerdict::CannotTell => format!("Cannot tell whether {a} is better than {b}"),
        verdict => format!("{a} is {verdict} than {b}"),
    };
    let (points, battles) = (overall.difference.points(), overall.battles);
    writeln!(out, " {verdict}: {points} points of share at 95 %, over {battles} battles each. Seed {seed}.")
}
