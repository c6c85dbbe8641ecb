//! `wavetank completions`

use std::process::ExitCode;

use clap::{Args, CommandFactory};
use clap_complete::{Generator, Shell};

use super::{Arguments, Outcome, Output};

/// Print a script with which a shell completes commands and options
#[derive(Args)]
#[command(after_help = "\
Examples:
  source <(wavetank completions bash)
  wavetank completions fish > ~/.config/fish/completions/wavetank.fish
  wavetank completions powershell | Out-String | Invoke-Expression")]
pub struct CompletionsArgs {
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl CompletionsArgs {
    pub fn run(self, out: Output) -> Outcome {
        let mut command = Arguments::command().bin_name("wavetank");
        command.build();
        // Generate into memory first, since not every shell's generator can report a closed pipe.
        let mut script = Vec::new();
        self.shell.generate(&command, &mut script);
        out.write_all(&script)?;
        Ok(ExitCode::SUCCESS)
    }
}
