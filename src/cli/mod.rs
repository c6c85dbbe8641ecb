//! The command line: a file for each subcommand.

mod audit;
mod battle;
mod bots;
mod challenge;
mod check;
mod compare;
mod completions;
mod conditions;
mod doctor;
#[cfg(feature = "gui")]
mod export;
mod fit;
mod guests;
mod lab;
mod league;
mod models;
mod new;
mod options;
mod record;
mod report;
mod results;
mod rules;
mod score;
mod test;
mod trust;
mod tune;
mod verify;
mod watch;
mod window;

use std::ffi::OsString;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::builder::RangedI64ValueParser;
use clap::{Parser, Subcommand};
use comfy_table::CellAlignment;
use itertools::Itertools;

use crate::files::{self, InputError};
use crate::hosts::java::RobocodeInstallation;
use crate::roster::BotLoader;

const PROGRAMS: &str = "Java robots and Tank Royale bots";
const EXAMPLES: &str = "\
Examples:
  wavetank watch champion true-surfer
  wavetank battle true-surfer knn --seed 7
  wavetank new my-bot
  wavetank league true-surfer knn pattern walls

Each command's --help has more.";

/// Programmed tanks fight on Robocode's physics, with their waves and thinking on show.
///
/// With no command, opens the window on the last battle, or at first on the default one.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Robocode's folder, for Java robots [default: where it is usually installed]
    #[arg(long, global = true, value_name = "DIR", env = RobocodeInstallation::VARIABLE, help_heading = PROGRAMS)]
    robocode: Option<OsString>,
    /// A jar, or a folder of classes, that Java robots can use. Repeat it for more
    #[arg(long, global = true, value_name = "JAR", help_heading = PROGRAMS)]
    library: Vec<PathBuf>,
    /// Run this bot, or all in this folder, unconfined for once. `wavetank trust` does so for good
    #[arg(long, global = true, value_name = "BOT", help_heading = PROGRAMS)]
    trust: Vec<String>,
    /// How long a turn may take before a Java robot loses the round [default: 10]. If it is given, a Tank Royale bot
    /// skips a turn that takes longer, as it does after 0.03 on the official server. The lab only lengthens it
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds, help_heading = PROGRAMS)]
    turn_time: Option<Duration>,
    /// How long a Tank Royale bot is given to connect [default: 30]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds, help_heading = PROGRAMS)]
    boot_time: Option<Duration>,
}

/// Reads a whole number within limits.
fn within(range: RangeInclusive<u32>) -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(i64::from(*range.start())..=i64::from(*range.end()))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds, from 0.001 to 86400")
}

#[derive(Subcommand)]
enum Command {
    Watch(watch::WatchArgs),
    Battle(battle::BattleArgs),
    #[cfg(feature = "gui")]
    Export(export::ExportArgs),
    Bots(bots::BotsArgs),
    New(new::NewArgs),
    Check(check::CheckArgs),
    Test(test::TestArgs),
    League(league::LeagueArgs),
    Compare(compare::CompareArgs),
    Tune(tune::TuneArgs),
    Record(record::RecordArgs),
    Score(score::ScoreArgs),
    Fit(fit::FitArgs),
    Report(report::LeagueReportArgs),
    Trust(trust::TrustArgs),
    Doctor(doctor::DoctorArgs),
    Verify(verify::VerifyTracesArgs),
    Completions(completions::CompletionsArgs),
}

/// Why a command could not do its work.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    /// This one is also shown in a window of its own, since there may be no terminal.
    #[error("{0}")]
    NoGraphics(String),
}

type Outcome = Result<ExitCode, Failure>;

/// Where a command's results go. Progress and warnings go to standard error.
type Output<'a> = &'a mut dyn Write;

/// The exit code when a check ran, and what it checked is wrong.
const FOUND_FAULT: u8 = 1;
const BAD_INPUT: u8 = 2;

pub fn run(roster: BotLoader) -> ExitCode {
    let words = crate::system::arguments();
    let paths: Vec<_> = words.iter().skip(1).map(PathBuf::from).collect();
    // No command is an absolute path.
    let outcome = if !paths.is_empty() && paths.iter().all(|path| path.is_absolute()) {
        window::restart_if_wayland_is_gone();
        watch::dropped_files(&roster, &paths)
    } else {
        Arguments::parse_from(words).run(roster, &mut io::stdout())
    };
    match outcome {
        Ok(code) => code,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            note(format_args!("error: {failure}"));
            if let Failure::NoGraphics(why) = failure {
                window::alert(&why);
            }
            ExitCode::from(BAD_INPUT)
        }
    }
}

impl Arguments {
    fn run(self, mut roster: BotLoader, out: Output) -> Outcome {
        let Self { command, robocode, library: libraries, trust, turn_time, boot_time } = self;
        if matches!(command, None | Some(Command::Watch(_) | Command::Doctor(_))) {
            window::restart_if_wayland_is_gone();
        }
        if let Some(missing) = libraries.iter().find(|library| !library.exists()) {
            return Err(InputError::in_file(missing, "there is no such library").into());
        }
        let folder = robocode.filter(|folder| !folder.is_empty()).map(Into::into);
        roster.robocode =
            RobocodeInstallation { folder, turn_time: turn_time.unwrap_or(roster.robocode.turn_time), libraries };
        roster.timeouts = turn_time.map_or(roster.timeouts, |time| roster.timeouts.skipping_after(time));
        roster.timeouts.boot = boot_time.unwrap_or(roster.timeouts.boot);
        roster.trust.paths = trust.iter().map(|bot| roster.path_of_program(bot)).collect::<Result<_, _>>()?;
        let roster = &roster;
        match command {
            None => watch::default_battle(roster, out),
            Some(Command::Watch(command)) => command.run(roster),
            Some(Command::Battle(command)) => command.run(roster, out),
            #[cfg(feature = "gui")]
            Some(Command::Export(command)) => command.run(roster, out),
            Some(Command::Bots(command)) => command.run(roster, out),
            Some(Command::New(command)) => command.run(roster, out),
            Some(Command::Check(command)) => command.run(roster, out),
            Some(Command::Test(command)) => command.run(roster, out),
            Some(Command::League(command)) => command.run(roster, out),
            Some(Command::Compare(command)) => command.run(roster, out),
            Some(Command::Tune(command)) => command.run(roster, out),
            Some(Command::Record(command)) => command.run(roster, out),
            Some(Command::Score(command)) => command.run(roster, out),
            Some(Command::Fit(command)) => command.run(roster, out),
            Some(Command::Report(command)) => command.run(out),
            Some(Command::Trust(command)) => command.run(roster, out),
            Some(Command::Doctor(command)) => command.run(roster, out),
            Some(Command::Verify(command)) => command.run(out),
            Some(Command::Completions(command)) => command.run(out),
        }
    }
}

/// Writes a line to standard error. A failure is ignored, since there is nowhere left to report it.
fn note(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Fails if two of the paths name the same file, so that an output cannot replace another output or an input.
fn check_distinct_paths<'a>(files: impl IntoIterator<Item = &'a Path>) -> Result<(), InputError> {
    let twice = files.into_iter().duplicates_by(|file| files::place(file)).next();
    twice.map_or(Ok(()), |file| {
        Err(InputError::in_file(file, "this is named for two things; choose another name for one"))
    })
}

fn write_json(out: Output, value: &impl serde::Serialize) -> io::Result<()> {
    writeln!(out, "{}", serde_json::to_string_pretty(value)?)
}

/// A table whose first column is aligned left, for names, and whose other columns are aligned right, for figures.
fn figure_table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = plain_table();
    table.add_rows(rows).column_iter_mut().skip(1).for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table.trim_fmt()
}

/// A table with no lines, only aligned columns.
fn plain_table() -> comfy_table::Table {
    let mut table = comfy_table::Table::new();
    table.load_preset(comfy_table::presets::NOTHING);
    table
}
