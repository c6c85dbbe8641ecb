//! `wavetank record`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use serde::Serialize;

use super::lab::{LabOptions, count, write_failures};
use super::{Outcome, Output, write_json};
use crate::files::{InputError, quoted};
use crate::lab::{BotErrorSummary, MAX_BATTLES, StudyKind, check_battles};
use crate::roster::BotLoader;
use crate::rules::GameFamily;
use crate::training::{DataSet, MAX_ROUNDS};

/// Fight duels, and keep their waves as a data set for `score` and `fit`
#[derive(Args)]
#[command(after_help = "\
Example:
  wavetank record knn --against true-surfer random oscillator --out waves")]
pub struct RecordArgs {
    /// The name or path of the bot in whose place models will be put. It can be of any kind
    bot: String,
    /// The opponents, whose movement and guns the data set will show
    #[arg(long, value_name = "BOT", required = true, num_args = 1..)]
    against: Vec<String>,
    /// How many battles to fight against each opponent
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = count(1, MAX_BATTLES))]
    battles: usize,
    /// The folder to add the duels to. Those that it has already are not fought again
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    options: LabOptions,
}

#[derive(Serialize)]
struct Recorded {
    recorded: usize,
    there_already: usize,
    failures: Vec<BotErrorSummary>,
}

impl RecordArgs {
    pub fn run(self, roster: &BotLoader, out: Output) -> Outcome {
        let (bots, test_bed) = self.options.test_bed(roster, std::slice::from_ref(&self.bot), &self.against)?;
        if test_bed.settings.physics.game().family != GameFamily::Robocode {
            return Err(InputError::new("only Robocode's and Tank Royale's battles have waves").into());
        }
        if let Some(team) = bots.iter().chain(test_bed.fields.iter().flatten()).find(|bot| bot.entry.is_team()) {
            return Err(InputError::new(format!("`{}` is a team, and a data set is of duels", team.entry.name)).into());
        }
        if test_bed.settings.rounds > MAX_ROUNDS {
            return Err(InputError::new(format!("a recorded duel has at most {MAX_ROUNDS} rounds")).into());
        }
        check_battles(self.battles * test_bed.fields.len()).map_err(InputError::from)?;
        let mut jobs = test_bed.jobs(StudyKind::Record, &bots, self.battles);
        DataSet::prepare(&self.out, &jobs[0])?;
        let there_already = jobs.extract_if(.., |job| DataSet::file_for(&self.out, job).exists()).count();
        let records = self.options.start(jobs.len())?.record(&jobs, &self.out)?;

        let recorded = Recorded { recorded: records.len(), there_already, failures: BotErrorSummary::all_in(&records) };
        if self.options.json {
            write_json(out, &recorded)?;
            return Ok(ExitCode::SUCCESS);
        }
        write_failures(out, &recorded.failures)?;
        let folder = quoted(&self.out.to_string_lossy());
        writeln!(out, " Recorded {} duels in {folder}, and {there_already} were there already.", records.len())?;
        writeln!(out, " Next: wavetank score BOT --on {folder}, or wavetank fit BOT --on {folder} --out fitted.ron")?;
        Ok(ExitCode::SUCCESS)
    }
}
