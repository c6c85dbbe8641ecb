//! `wavetank test`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use indicatif::ProgressBar;
use itertools::Itertools;
use serde::Serialize;

use super::{BAD_INPUT, FOUND_FAULT, Outcome, Output, write_json};
use crate::bot::SavedDataMode;
use crate::files::{InputError, quoted};
use crate::lab::LabThreadPool;
use crate::roster::{BotLoader, TESTS_FOLDER, situation_files};

/// Play saved situations, and check what they expect of their bots
#[derive(Args)]
#[command(after_help = "\
Exits with 0 if every test passes, 1 if one fails, and 2 if a file cannot be played.

Examples:
  wavetank test                             every situation in `tests`
  wavetank test tests/dodging corner.situation")]
pub struct TestArgs {
    /// Situation files, or folders to search for them
    #[arg(value_name = "FOLDER", default_value = TESTS_FOLDER)]
    paths: Vec<PathBuf>,
    /// Print a JSON list instead, with an object for each file
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Passed,
    Failed,
    /// The file has no expectation.
    Skipped,
    /// The file cannot be played.
    Error,
}

#[derive(Serialize)]
struct TestReport {
    file: String,
    status: Status,
    /// What the file expects, or else why it was not played.
    summary: String,
    tries: u32,
    passed: u32,
    needed: u32,
    failures: Vec<FailedTry>,
}

#[derive(Serialize)]
struct FailedTry {
    seed: u64,
    why: String,
}

impl TestArgs {
    pub fn run(self, roster: &BotLoader, out: Output) -> Outcome {
        let find = |path: &PathBuf| match path.metadata() {
            Ok(about) if about.is_dir() => situation_files(path),
            Ok(_) => Ok(vec![path.clone()]),
            Err(error) => Err(InputError::in_file(path, error)),
        };
        let files: Vec<PathBuf> = self.paths.iter().map(find).flatten_ok().try_collect()?;
        let (pool, mut reports) = (LabThreadPool::new(LabThreadPool::cores(), None)?, Vec::new());
        for file in &files {
            let report = test(file, roster, &pool).unwrap_or_else(|why| TestReport::unplayed(file, Status::Error, why));
            if !self.json {
                report.write(out)?;
            }
            reports.push(report);
        }
        let count = |status| reports.iter().filter(|report| report.status == status).count();
        if count(Status::Skipped) == reports.len() {
            let paths = self.paths.iter().map(|path| path.display()).join(", ");
            return Err(InputError::new(format!("there is no `.situation` file with an `expect` in {paths}")).into());
        }
        if self.json {
            write_json(out, &reports)?;
        } else {
            let rest = [(Status::Skipped, "skipped"), (Status::Error, "could not be played")];
            let rest = rest.iter().filter(|(status, _)| count(*status) > 0);
            let rest = rest.map(|(status, words)| format!(", {} {words}", count(*status))).join("");
            writeln!(out, "\n{} passed, {} failed{rest}", count(Status::Passed), count(Status::Failed))?;
        }
        Ok(match (count(Status::Error), count(Status::Failed)) {
            (0, 0) => ExitCode::SUCCESS,
            (0, _) => FOUND_FAULT.into(),
            _ => BAD_INPUT.into(),
        })
    }
}

fn test(file: &Path, roster: &BotLoader, pool: &LabThreadPool) -> Result<TestReport, InputError> {
    let setup = roster.setup(&[file.to_string_lossy()])?;
    let situation = setup.situation.as_ref().ok_or_else(|| InputError::in_file(file, "this is not a situation"))?;
    if situation.expectations.is_empty() {
        return Ok(TestReport::unplayed(file, Status::Skipped, "it has no `expect`"));
    }
    let progress = ProgressBar::new(situation.tries.into());
    let results = pool.try_situation(&setup, &SavedDataMode::Fresh, |_| progress.inc(1));
    progress.finish_and_clear();
    let failed = results?.into_iter().filter(|result| !result.failures.is_empty());
    let failures = failed.map(|result| FailedTry { seed: result.seed, why: result.failures.join("; ") }).collect_vec();
    let (line_up, passed) = (setup.line_up(), situation.tries - failures.len() as u32);
    let mut clauses =
        situation.expectations.iter().map(|one| format!("{} {}", line_up.tanks[one.tank()].name, one.clause()));
    Ok(TestReport {
        file: file.to_string_lossy().into(),
        status: if passed >= situation.passes { Status::Passed } else { Status::Failed },
        summary: clauses.join("; "),
        tries: situation.tries,
        passed,
        needed: situation.passes,
        failures,
    })
}

impl TestReport {
    fn unplayed(file: &Path, status: Status, why: impl ToString) -> Self {
        let (file, summary) = (file.to_string_lossy().into(), why.to_string());
        Self { file, status, summary, tries: 0, passed: 0, needed: 0, failures: Vec::new() }
    }

    fn write(&self, out: Output) -> std::io::Result<()> {
        let Self { file, summary, tries, passed, needed, .. } = self;
        let word = match self.status {
            Status::Passed => "pass",
            Status::Failed => "FAIL",
            Status::Skipped => "skip",
            Status::Error => "ERROR",
        };
        let count =
            if *tries > 1 { format!(" (in {passed} of {tries} tries; {needed} needed)") } else { String::new() };
        writeln!(out, "{word:5} {file}: {summary}{count}")?;
        if let Some(FailedTry { seed, why }) = self.failures.first().filter(|_| self.status == Status::Failed) {
            writeln!(out, "      {why}\n      To see it: wavetank watch {} --seed {seed}", quoted(file))?;
        }
        Ok(())
    }
}
