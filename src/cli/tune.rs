//! `wavetank tune`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use serde::Serialize;

use super::compare::write_comparison;
use super::lab::{LabOptions, count};
use super::{Outcome, Output, check_distinct_paths, figure_table, note, write_json};
use crate::bot::ParameterValue;
use crate::files::{self, InputError};
use crate::lab::{Comparison, ComparisonVerdict, MAX_BATTLES, Tuner};
use crate::roster::{BotLoader, check_can_save_tuned, save_tuned};

/// Search a bot's parameters, confirm the winner on fresh seeds, and write it as a bot
#[derive(Args)]
#[command(after_help = "\
Example:
  wavetank tune true-surfer --against knn --parameter distance --battles 200 --out tuned.ron")]
pub struct TuneArgs {
    /// The name or path of the bot
    bot: String,
    /// The opponents
    #[arg(long, value_name = "BOT", required = true, num_args = 1..)]
    against: Vec<String>,
    /// Search only these, which takes fewer battles [default: every number and switch]
    #[arg(long, value_name = "PATH", num_args = 1..)]
    parameter: Vec<String>,
    /// How many battles to fight in all. A fifth of them confirm the winner
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = count(Tuner::LEAST_BATTLES, MAX_BATTLES))]
    battles: usize,
    /// The .ron file to write, which names the bot and lists the changed values
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    options: LabOptions,
}

#[derive(Serialize)]
struct Tuning<'a> {
    seed: u64,
    battles: usize,
    changes: Vec<Change<'a>>,
    confirmation: &'a Comparison,
}

#[derive(Serialize)]
struct Change<'a> {
    path: &'a str,
    from: &'a ParameterValue,
    to: &'a ParameterValue,
}

impl TuneArgs {
    pub fn run(self, roster: &BotLoader, out: Output) -> Outcome {
        let (bots, test_bed) = self.options.test_bed(roster, &[self.bot], &self.against)?;
        let tuner = Tuner::new(bots[0].clone(), test_bed, &self.parameter, self.battles).map_err(InputError::from)?;
        check_can_save_tuned(&bots[0].entry.members[0], &self.out)?;
        check_distinct_paths(self.options.results.iter().chain([&self.out]).map(PathBuf::as_path))?;
        let run = self.options.start(tuner.battles())?;
        let tuned = tuner.run(|jobs| run.fight(jobs))?;
        drop(run);
        // An existing output file is replaced only if the tuned bot was shown to be better.
        let is_taken = self.out.metadata().is_ok_and(|file| file.len() > 0);
        let fate = match tuned.confirmation.overall.verdict {
            ComparisonVerdict::Worse | ComparisonVerdict::CannotTell if is_taken => {
                let left = format!("Left {} as it was, since this bot was not shown to be better", self.out.display());
                let spare = (!tuned.changes.is_empty())
                    .then(|| save_tuned(&tuned.bot.entry.members[0], &files::numbered(&self.out)));
                left + &spare.transpose()?.map(|spare| format!(", and wrote {spare}")).unwrap_or_default()
            }
            _ => format!("Wrote {}", save_tuned(&tuned.bot.entry.members[0], &self.out)?),
        };

        let changes = tuned.changes.iter().map(|(old, to)| Change { path: &old.path, from: &old.value, to }).collect();
        let tuning =
            Tuning { seed: self.options.seed, battles: tuner.battles(), changes, confirmation: &tuned.confirmation };
        if self.options.json {
            note(fate);
            write_json(out, &tuning)?;
            return Ok(ExitCode::SUCCESS);
        }
        let rows = tuning
            .changes
            .iter()
            .map(|change| vec![change.path.into(), change.from.to_string(), change.to.to_string()]);
        if tuning.changes.is_empty() {
            writeln!(out, " No change stood out from the noise. More --battles or fewer --parameter may find one.\n")?;
        } else {
            writeln!(
                out,
                "{}\n",
                figure_table(std::iter::once(["parameter", "was", "is"].map(String::from).into()).chain(rows))
            )?;
        }
        write_comparison(out, ["the tuned bot", "the original"], tuning.confirmation, tuning.seed)?;
        writeln!(out, " Those were fresh seeds, after {} battles in all. {fate}.", tuning.battles)?;
        Ok(ExitCode::SUCCESS)
    }
}
