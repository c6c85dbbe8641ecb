//! What `league`, `compare`, `tune` and `record` share: their options, their bots and their progress bar.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use clap::Args;
use clap::builder::RangedU64ValueParser;
use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;

use super::options::apply_setting;
use super::rules::RuleOptions;
use super::{Output, note, within};
use crate::battle::{BattleEntry, BattleSetup};
use crate::files::InputError;
use crate::lab::{
    BattleJob, BotErrorSummary, LabThreadPool, League, MAX_BATTLES, ResultsFile, StoredBattleResult, StudyBot,
    StudySettings, TestBed, check_battles,
};
use crate::roster::{BotLoader, TestBedFile};
use crate::rules::{Physics, RuleSet};
use crate::training::DataSet;

const MAX_THREADS: usize = 1024;

/// Reads a whole number within limits.
pub fn count(least: usize, most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least as u64..=most as u64)
}

/// The options that `league`, `compare`, `tune` and `record` share.
#[derive(Args)]
pub struct LabOptions {
    /// The rounds of each battle [default: 35, or a test bed's own]
    #[arg(long, value_name = "N", value_parser = within(BattleSetup::ROUNDS))]
    rounds: Option<u32>,
    /// Every battle's seed follows from this. It is not random, so that a run can be resumed or split
    #[arg(long, value_name = "N", default_value_t = StudySettings::USUAL_SEED)]
    pub seed: u64,
    /// Change a parameter. BOT is a name, or a place among all the bots named, from 1
    #[arg(long, value_name = "BOT.PARAMETER=VALUE")]
    set: Vec<String>,
    /// Append each finished battle to this file, and skip those that it already has
    #[arg(long, value_name = "FILE")]
    pub results: Option<PathBuf>,
    /// How many battles to fight at once [default: every core]
    #[arg(long, value_name = "N", value_parser = count(1, MAX_THREADS))]
    threads: Option<usize>,
    /// Print one JSON object instead of tables
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    game: RuleOptions,
}

impl LabOptions {
    /// The settings for battles of `size` bots, drawn from `bots`.
    pub fn settings(&self, bots: &[Arc<StudyBot>], size: usize) -> Result<StudySettings, InputError> {
        let rules = RuleSet::usual_for(bots.iter().map(|bot| bot.entry.rules()));
        let physics = League::usual_physics(rules, size).with(self.game.into())?;
        Ok(StudySettings { physics, rounds: self.rounds.unwrap_or(BattleSetup::DEFAULT_ROUNDS), seed: self.seed })
    }

    /// The settings for a test bed's battles between some of `bots`.
    pub fn settings_of(&self, file: &TestBedFile, bots: &[Arc<StudyBot>]) -> Result<StudySettings, InputError> {
        let rules = RuleSet::usual_for(bots.iter().map(|bot| bot.entry.rules()));
        let physics = Physics { field: file.field, ..rules.physics() }.with(self.game.into())?;
        Ok(StudySettings { physics, rounds: self.rounds.unwrap_or(file.rounds), seed: self.seed })
    }

    pub fn contenders(&self, roster: &BotLoader, names: &[String]) -> Result<Vec<Arc<StudyBot>>, InputError> {
        contenders(roster, names, &self.set)
    }

    /// Loads `bots`, and builds a test bed of the `against` opponents to try each of them in.
    pub fn test_bed(
        &self,
        roster: &BotLoader,
        bots: &[String],
        against: &[String],
    ) -> Result<(Vec<Arc<StudyBot>>, TestBed), InputError> {
        let mut tried = self.contenders(roster, &[bots, against].concat())?;
        let settings = self.settings(&tried, 2)?;
        let others = settings.physics.sides().unwrap_or(2) - 1;
        let fields = tried.drain(bots.len()..).combinations(others.min(against.len())).take(MAX_BATTLES).collect();
        let test_bed = TestBed { settings, fields };
        test_bed.check(&tried)?;
        Ok((tried, test_bed))
    }

    pub fn start(&self, battles: usize) -> Result<RunnerWithProgress, InputError> {
        self.start_with(self.results.as_deref(), battles)
    }

    pub fn start_with(&self, results: Option<&Path>, battles: usize) -> Result<RunnerWithProgress, InputError> {
        check_battles(battles)?;
        let journal = results.map(ResultsFile::open).transpose()?;
        let style =
            ProgressStyle::with_template("{wide_bar} battle {pos}/{len}, {eta} left").expect("the template is valid");
        Ok(RunnerWithProgress {
            runner: LabThreadPool::new(self.threads.unwrap_or_else(LabThreadPool::cores), journal)?,
            progress: ProgressBar::new(battles as u64).with_style(style),
            recalled: AtomicUsize::new(0),
        })
    }
}

/// Loads bots under names that differ, and applies each `--set` to them.
pub fn contenders(roster: &BotLoader, names: &[String], set: &[String]) -> Result<Vec<Arc<StudyBot>>, InputError> {
    let mut setup =
        BattleSetup::new(names.iter().map(|name| roster.describe(name).map(|(entry, _)| entry)).try_collect()?);
    let mut settings = vec![Vec::new(); names.len()];
    for setting in set {
        let (entry, change) = apply_setting(&mut setup, setting)?;
        settings[entry].push(change);
    }
    let all = itertools::izip!(setup.line_up().sides, setup.entries, names, settings);
    Ok(all
        .map(|(side, entry, name, settings)| {
            StudyBot::new(BattleEntry { name: side.name, ..entry }, name.clone(), settings)
        })
        .collect())
}

/// A runner with a progress bar.
pub struct RunnerWithProgress {
    runner: LabThreadPool,
    progress: ProgressBar,
    recalled: AtomicUsize,
}

impl RunnerWithProgress {
    pub fn has_stored(&self, job: &BattleJob) -> bool {
        self.runner.has_stored(job)
    }

    pub fn expect_more(&self, battles: usize) {
        self.progress.inc_length(battles as u64);
    }

    pub fn record(&self, jobs: &[BattleJob], folder: &Path) -> Result<Vec<StoredBattleResult>, InputError> {
        self.progress.tick();
        self.runner.record(jobs, |job, duel| DataSet::save(folder, job, duel).inspect(|()| self.progress.inc(1)))
    }

    pub fn fight(&self, jobs: &[BattleJob]) -> Result<Vec<StoredBattleResult>, InputError> {
        self.progress.tick();
        self.runner.run(jobs, |_, _, fought| {
            self.progress.inc(1);
            if !fought {
                self.recalled.fetch_add(1, Ordering::Relaxed);
                self.progress.reset_eta();
            }
        })
    }
}

impl Drop for RunnerWithProgress {
    fn drop(&mut self) {
        self.progress.finish_and_clear();
        if let recalled @ 1.. = *self.recalled.get_mut() {
            note(format_args!("{recalled} of {} battles were in the results file already", self.progress.position()));
        }
    }
}

pub fn write_failures(out: Output, failures: &[BotErrorSummary]) -> io::Result<()> {
    failures.iter().try_for_each(|failure| {
        writeln!(out, " {}: {}\n To see it: {}\n", failure.summary(), failure.error, failure.command)
    })
}
