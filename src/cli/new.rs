//! `wavetank new`

use std::process::ExitCode;

use clap::Args;

use super::{Outcome, Output};
use crate::files::InputError;
use crate::roster::{BotLoader, BotTemplate};
use crate::rules::RuleSet;

/// Write a working bot into `bots/`, to make your own
///
/// With no option it is a Luau script of ten lines.
#[derive(Args)]
#[command(after_help = "\
Examples:
  wavetank new my-bot
  wavetank new my-robot --rules jrobots")]
pub struct NewArgs {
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

impl NewArgs {
    pub fn run(self, roster: &BotLoader, out: Output) -> Outcome {
        let game = self.rules.game();
        let (template, opponent) = match self {
            Self { gun: false, surfer: false, ron: false, .. } if !game.has_waves() => {
                (BotTemplate::Cadet, game.easy_opponent)
            }
            _ if !game.has_waves() => {
                return Err(InputError::new("--gun, --surfer and --ron are for classic Robocode, not Jrobots").into());
            }
            Self { gun: true, .. } => (BotTemplate::Gun, "oscillator"),
            Self { surfer: true, .. } => (BotTemplate::Surfer, "linear"),
            Self { ron: true, .. } => (BotTemplate::Parts, "guessfactor"),
            _ => (BotTemplate::First, "spinner"),
        };
        let rules = game.option.map(|option| format!(" {option}")).unwrap_or_default();
        let (name, path) = roster.create(&self.name, template)?;
        writeln!(out, "Wrote {}. Watch it fight with:\n\n  wavetank watch {name} {opponent}{rules}\n", path.display())?;
        writeln!(out, "The window reloads the file whenever you save it.")?;
        Ok(ExitCode::SUCCESS)
    }
}
