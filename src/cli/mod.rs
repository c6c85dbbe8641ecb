//! The command line: a file for each subcommand.

mod battle;
mod bots;
mod check;
mod compare;
mod completions;
mod guests;
mod lab;
mod league;
mod new;
mod options;
mod report;
mod results;
mod rules;
mod tune;
mod verify;
mod watch;
mod window;

use std::ffi::OsString;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::process::ExitCode;
use std::time::Duration;

use clap::builder::RangedI64ValueParser;
use clap::{Parser, Subcommand};
use comfy_table::CellAlignment;

use crate::files::BadInput;
use crate::hosts::java::Installation;
use crate::hosts::royale::Patience;
use crate::roster::Roster;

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
    /// Robocode's folder, for Java robots [default: Debian's package]
    #[arg(long, global = true, value_name = "DIR", env = Installation::VARIABLE, help_heading = PROGRAMS)]
    robocode: Option<OsString>,
    /// How long one turn may take before a Java robot loses the round, or a Tank Royale bot skips it [default: 10, and 0.03]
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
    Watch(watch::Watch),
    Battle(battle::Fight),
    Bots(bots::Bots),
    New(new::New),
    Check(check::Check),
    League(league::Rank),
    Compare(compare::Compare),
    Tune(tune::Tune),
    Report(report::Report),
    Verify(verify::Verify),
    Completions(completions::Completions),
}

/// Why a command could not do its work.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Input(#[from] BadInput),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

type Outcome = Result<ExitCode, Failure>;

/// Where a command's results go. Progress and warnings go to standard error.
type Output<'a> = &'a mut dyn Write;

/// A check ran, and what it checked is wrong.
const FOUND_FAULT: u8 = 1;
const BAD_INPUT: u8 = 2;

pub fn run(mut roster: Roster) -> ExitCode {
    let Arguments { command, robocode, turn_time, boot_time } = Arguments::parse();
    let folder = robocode.filter(|folder| !folder.is_empty()).map(Into::into);
    roster.robocode = Installation { folder, turn_time: turn_time.unwrap_or(roster.robocode.turn_time) };
    roster.patience =
        Patience { boot: boot_time.unwrap_or(roster.patience.boot), turn: turn_time.unwrap_or(roster.patience.turn) };
    let (roster, out) = (&roster, &mut io::stdout());
    let outcome = match command {
        None => watch::default_battle(roster, out),
        Some(Command::Watch(command)) => command.run(roster),
        Some(Command::Battle(command)) => command.run(roster, out),
        Some(Command::Bots(command)) => command.run(roster, out),
        Some(Command::New(command)) => command.run(roster, out),
        Some(Command::Check(command)) => command.run(roster, out),
        Some(Command::League(command)) => command.run(roster, out),
        Some(Command::Compare(command)) => command.run(roster, out),
        Some(Command::Tune(command)) => command.run(roster, out),
        Some(Command::Report(command)) => command.run(out),
        Some(Command::Verify(command)) => command.run(out),
        Some(Command::Completions(command)) => command.run(out),
    };
    match outcome {
        Ok(code) => code,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            note(format_args!("error: {failure}"));
            ExitCode::from(BAD_INPUT)
        }
    }
}

/// A line on standard error. If even that is closed, there is nobody left to tell.
fn note(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

fn write_json(out: Output, value: &impl serde::Serialize) -> io::Result<()> {
    writeln!(out, "{}", serde_json::to_string_pretty(value)?)
}

/// Names on the left, and figures against the right of their columns.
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
