//! `wavetank trust`

use std::process::ExitCode;

use clap::Args;

use super::{Outcome, Output, note};
use crate::files::InputError;
use crate::hosts::launcher::{self, TrustedPaths};
use crate::roster::BotLoader;

/// Let Java robots or Tank Royale bots run unconfined, with all your rights
///
/// With no BOT, lists what you trust.
#[derive(Args)]
#[command(after_help = "\
Examples:
  wavetank trust src/me/Chart.java
  wavetank trust ~/my-bots                  everything in a folder
  wavetank trust --revoke ~/my-bots")]
pub struct TrustArgs {
    /// Names or paths of bots, or folders of them
    #[arg(value_name = "BOT")]
    bots: Vec<String>,
    /// Confine them again
    #[arg(long, requires = "bots")]
    revoke: bool,
}

impl TrustArgs {
    pub fn run(self, roster: &BotLoader, out: Output) -> Outcome {
        let mut trust = TrustedPaths::stored()?;
        let untrusted = if launcher::check_can_confine().is_ok() { "is confined" } else { "is kept from running" };
        if self.bots.is_empty() {
            trust.paths.iter().try_for_each(|path| writeln!(out, "{}", path.display()))?;
            trust.paths.is_empty().then(|| note(format!("You trust no bot, so each {untrusted}.")));
            return Ok(ExitCode::SUCCESS);
        }
        let mut news = Vec::new();
        for bot in &self.bots {
            // Look in the trusted list first, so that a bot whose file has been deleted can still be revoked.
            let listed = trust.paths.get(&crate::files::place(bot.as_ref())).cloned();
            let path = listed.map_or_else(|| roster.path_of_program(bot), Ok)?;
            if !self.revoke {
                news.push(format!("{} runs with all your rights from now on.", path.display()));
                trust.paths.insert(path);
                continue;
            }
            trust.paths.retain(|trusted| !trusted.starts_with(&path));
            if let Some(folder) = trust.covering(&path) {
                return Err(InputError::in_file(
                    &path,
                    format!("it is trusted as part of {}; revoke that", folder.display()),
                )
                .into());
            }
            news.push(format!("{} {untrusted}.", path.display()));
        }
        trust.store()?;
        writeln!(out, "{}", news.join("\n"))?;
        Ok(ExitCode::SUCCESS)
    }
}
