//! `wavetank new`

use std::process::ExitCode;

use clap::Args;

use super::{Outcome, Output};
use crate::files::BadInput;
use crate::roster::{Roster, Template};
use crate::rules::RuleSet;

/// Write a working bot into `bots/`, to make your own
///
/// With no option it is a Luau script of ten lines.
#[derive(Args)]
#[command(after_help = "\
Examples:
  wavetank new my-bot
  wavetank new my-robot --rules jrobots")]
pub struct New {
    /// What to call it, such as my-bot
    name: String,
    /// Start from a script with a GuessFactor gun, which borrows the stock surfing
    #[arg(long, group = "template")]
    gun: bool,
    /// Start from a script that is a whole wave surfer
    #[arg(long, group = "template")]
    surfer: bool,
    /// Start from a RON file that composes built-in parts
    #[arg(long, group = "template")]
    ron: bool,
    /// The game that it is for. A Jrobots robot starts as jrobots/cadet
    #[arg(long, default_value = "classic", ignore_case = true)]
    rules: RuleSet,
}

impl New {
    pub fn run(self, roster: &Roster, out: Output) -> Outcome {
        let (template, opponent) = match self {
            Self { rules: RuleSet::Jrobots, gun: false, surfer: false, ron: false, .. } => {
                (Template::Cadet, "jrobots/simple")
            }
            Self { rules: RuleSet::Jrobots, .. } => {
                return Err(BadInput("--gun, --surfer and --ron are for classic Robocode, not Jrobots".into()).into());
            }
            Self { gun: true, .. } => (Template::Gun, "oscillator"),
            Self { surfer: true, .. } => (Template::Surfer, "linear"),
            Self { ron: true, .. } => (Template::Parts, "guessfactor"),
            _ => (Template::First, "spinner"),
        };
        let rules = if self.rules == RuleSet::Royale { " --rules royale" } else { "" };
        let (name, path) = roster.create(&self.name, template)?;
        writeln!(out, "Wrote {}. Watch it fight with:\n\n  wavetank watch {name} {opponent}{rules}\n", path.display())?;
        writeln!(out, "The window reloads the file whenever you save it.")?;
        Ok(ExitCode::SUCCESS)
    }
}
