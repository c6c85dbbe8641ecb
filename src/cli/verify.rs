//! `wavetank verify`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::{BAD_INPUT, FOUND_FAULT, Outcome, Output, note};
use crate::trace::{RobocodeTrace, verify};

/// Check the engine against battles recorded from Robocode
///
/// Exits 1 if any trace differs by more than 1e-6, naming the turn and field, and 2 if any cannot be read.
#[derive(Args)]
#[command(after_help = "\
Example:
  wavetank verify tests/traces/*.gz")]
pub struct VerifyTracesArgs {
    /// Recordings, as .jsonl or .jsonl.gz
    #[arg(value_name = "TRACE", required = true)]
    traces: Vec<PathBuf>,
}

impl VerifyTracesArgs {
    pub fn run(self, out: Output) -> Outcome {
        let (mut matched, mut code) = (0, 0);
        for path in &self.traces {
            match RobocodeTrace::read(path).map(|trace| verify(&trace).map(|()| trace.turns.len())) {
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
