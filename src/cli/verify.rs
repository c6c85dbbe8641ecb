//! `wavetank verify`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use itertools::Itertools;

use super::{BAD_INPUT, FOUND_FAULT, Outcome, Output, note};
use crate::files::{InputError, name_of};
use crate::recording::Recording;
use crate::trace::{RobocodeTrace, verify, verify_recording};

/// Check the engine against battles recorded from Robocode or Tank Royale
///
/// Exits 1 if any trace differs by more than 1e-6, naming the turn and field, and 2 if any cannot be read.
#[derive(Args)]
#[command(after_help = "\
Example:
  wavetank verify tests/traces/*.gz")]
pub struct VerifyTracesArgs {
    /// Robocode's traces, as .jsonl or .jsonl.gz, or Tank Royale's recordings, as .battle.gz
    #[arg(value_name = "TRACE", required = true)]
    traces: Vec<PathBuf>,
}

impl VerifyTracesArgs {
    pub fn run(self, out: Output) -> Outcome {
        let (mut matched, mut code) = (0, 0);
        for path in &self.traces {
            match check(path) {
                Ok(Ok(turns)) => {
                    matched += 1;
                    writeln!(out, "{}: matches for all {turns} turns", path.display())?;
                }
                Ok(Err(mismatch)) => {
                    code = code.max(FOUND_FAULT);
                    writeln!(out, "{}: differs at {mismatch}", path.display())?;
                }
                Err(error) => {
                    code = BAD_INPUT;
                    note(format_args!("error: {error}"));
                }
            }
        }
        writeln!(out, "{matched} of {} traces match", self.traces.len())?;
        Ok(ExitCode::from(code))
    }
}

/// How many turns match, or else where the file differs.
fn check(path: &Path) -> Result<Result<usize, String>, InputError> {
    if !name_of(path).to_lowercase().ends_with(".battle") {
        let trace = RobocodeTrace::read(path)?;
        return Ok(verify(&trace).map(|()| trace.turns.len()).map_err(|mismatch| mismatch.to_string()));
    }
    let recording = Recording::read(path)?;
    if recording.joined_late {
        return Err(InputError::in_file(path, "it was begun after its battle, so the battle cannot be played again"));
    }
    let (turns, mismatches) = verify_recording(recording);
    let mut places = mismatches.iter().map(|(round, mismatch)| format!("round {round}, {mismatch}"));
    Ok(if mismatches.is_empty() { Ok(turns) } else { Err(places.join("\n  and at ")) })
}
