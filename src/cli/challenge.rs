//! `wavetank league BED.rrc CHALLENGER`

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use itertools::Itertools;
use serde::Serialize;

use super::lab::{LabOptions, write_failures};
use super::report::{LeagueOutputOptions, RepeatableResults};
use super::{Outcome, Output, figure_table, note, write_json};
use crate::files::{self, InputError};
use crate::lab::{self, Challenge, ChallengeReport, MeanWithInterval, ResultsFile, check_battles};
use crate::roster::{BotLoader, TestBedFile};
use crate::spelling::counted;

/// A test bed, and what the command line says about running it.
pub struct ChallengeRun<'a> {
    pub file: TestBedFile,
    /// The challenger, and then any peers.
    pub bots: &'a [String],
    pub seasons: usize,
    pub more: usize,
    pub options: &'a LabOptions,
    pub publication: &'a LeagueOutputOptions,
}

#[derive(Serialize)]
struct Published<'a> {
    seed: u64,
    #[serde(flatten)]
    report: &'a ChallengeReport,
    #[serde(flatten)]
    results: RepeatableResults<'a>,
}

impl ChallengeRun<'_> {
    pub fn run(self, roster: &BotLoader, out: Output) -> Outcome {
        let Self { file, bots, seasons, more, options, publication } = &self;
        if bots.is_empty() {
            return Err(InputError::in_file(&file.path, "name the challenger after the test bed").into());
        }
        let bots = options.contenders(roster, &bots.iter().map(|bot| file.reference_for(bot)).collect_vec())?;
        let challenge =
            Challenge::load(file, roster, |opponents| options.settings_of(file, &[&bots, opponents].concat()))?;
        let bots: Vec<_> = bots.iter().map(|bot| challenge.enter(bot)).try_collect().map_err(InputError::from)?;
        check_battles(challenge.line_count().saturating_mul(seasons * bots.len()) + more).map_err(InputError::from)?;

        let results = self.results_file()?;
        let runner = options.start_with(Some(&results), *more)?;
        let plans = bots.iter().map(|bot| challenge.plan(bot, *seasons, |job| runner.has_stored(job))).collect_vec();
        runner.expect_more(plans.iter().flatten().sum());
        let fights = bots.iter().zip(plans).zip([*more].into_iter().chain(std::iter::repeat(0)));
        let fought: Vec<_> = fights
            .map(|((bot, plan), more)| challenge.fight(bot, plan, more, |jobs| runner.fight(jobs)))
            .try_collect()?;
        drop(runner);

        let report = challenge.report(&fought[0], &ResultsFile::read(&results)?).expect("each line has been fought");
        let first = &fought[0][0][0];
        let (battles, rounds) = (counted(report.battles, "battle"), counted(first.rounds as usize, "round"));
        let summary = format!("{battles} of {rounds} {}. Seed {}.", first.physics(), options.seed);
        publication.save_page(|| lab::challenge_page(&report, &summary))?;
        note(format_args!("the results are kept in {}", results.display()));
        if options.json {
            let results = RepeatableResults::of(fought[0].iter().flatten());
            write_json(out, &Published { seed: options.seed, report: &report, results })?;
        } else {
            write_report(out, &report, &summary)?;
        }
        Ok(ExitCode::SUCCESS)
    }

    /// A test bed's results are always kept: unless `--results` says where, in the user's data folder.
    fn results_file(&self) -> Result<PathBuf, InputError> {
        if let Some(path) = &self.options.results {
            return Ok(path.clone());
        }
        let folder = files::own_folders().map_err(InputError::new)?.data.join("test-beds");
        fs::create_dir_all(&folder).map_err(|cause| files::cannot_save(&folder, &cause))?;
        Ok(folder.join(files::name_of(&self.file.path) + ".jsonl"))
    }
}

fn write_report(out: Output, report: &ChallengeReport, summary: &str) -> std::io::Result<()> {
    let change = |change: Option<MeanWithInterval>| change.map(|change| change.points()).unwrap_or_default();
    let headings = [(report.previous.is_some(), "change"), (!report.peers.is_empty(), "PBI")];
    let [change_heading, pbi_heading] = headings.map(|(is_shown, heading)| if is_shown { heading } else { "" });
    let header = ["opponents", report.scoring.title(), "battles", change_heading, pbi_heading].map(String::from).into();
    let lines = report.lines.iter().map(|line| {
        let pbi = line.pbi.map(|index| format!("{:+.1}", 100.0 * index)).unwrap_or_default();
        vec![line.opponents.join(", "), line.score.percent(), line.battles.to_string(), change(line.change), pbi]
    });
    let groups = report.groups.iter().map(|group| vec![format!("group {}", group.name), group.score.percent()]);
    let total = vec!["total".into(), report.score.percent(), report.battles.to_string(), change(report.change)];
    writeln!(out, " {} against {}\n", report.challenger, report.test_bed)?;
    writeln!(out, "{}\n", figure_table([header].into_iter().chain(lines).chain(groups).chain([total])))?;

    let [aps, survival, pwin] = [report.aps, report.survival, report.pwin].map(|estimate| estimate.percent());
    writeln!(out, " APS {aps}, survival {survival}, PWIN {pwin}")?;
    if let Some(previous) = &report.previous {
        writeln!(out, " The change is from {previous}, on the same seeds.")?;
    }
    if let Some(line) = report.problems.first().map(|&line| &report.lines[line]) {
        let opponents = line.opponents.join(", ");
        writeln!(out, " Its worst battle against its worst problem, {opponents}:\n   {}", line.worst.command)?;
    }
    write_failures(out, &report.failures)?;
    writeln!(out, " {summary} Intervals are 95 %.")
}
