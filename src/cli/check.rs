//! `wavetank check`

use std::process::ExitCode;

use clap::Args;

use super::{BAD_INPUT, FOUND_FAULT, Outcome, Output, note, within};
use crate::audit::AuditSummary;
use crate::battle::{Battle, BattleSetup};
use crate::bot::debug_info::ConsoleLineKind;
use crate::bot::{BattleRunOptions, SavedDataMode};
use crate::files::InputError;
use crate::frame::RoundAndTurn;
use crate::lab::{BattleJob, StudyBot, StudyKind, StudySettings};
use crate::roster::BotLoader;
use crate::rules::{RuleOverrides, RuleSet};

const MOST_ERRORS: usize = 5;

/// Load bots, play each for a few rounds, and report their errors
///
/// Exits 1 if any makes an error, and 2 if any cannot be loaded.
#[derive(Args)]
#[command(after_help = "\
Example:
  wavetank check my-bot")]
pub struct CheckArgs {
    /// Names or paths of bots
    #[arg(value_name = "BOT", required = true)]
    bots: Vec<String>,
    /// The opponent [default: linear, or jrobots/simple]
    #[arg(long, value_name = "BOT")]
    against: Option<String>,
    /// How many rounds to play
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = within(BattleSetup::ROUNDS))]
    rounds: u32,
    /// The same seed gives the same battle
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The game to play [default: the one that each bot is written for]
    #[arg(long, ignore_case = true)]
    rules: Option<RuleSet>,
}

impl CheckArgs {
    pub fn run(self, roster: &BotLoader, out: Output) -> Outcome {
        let mut code = 0;
        for bot in &self.bots {
            match self.setup(roster, bot) {
                Ok((setup, against)) => code = code.max(self.try_out(bot, against, setup, out)?),
                Err(error) => {
                    code = BAD_INPUT;
                    note(format_args!("error: {error}"));
                }
            }
        }
        Ok(ExitCode::from(code))
    }

    fn setup(&self, roster: &BotLoader, bot: &str) -> Result<(BattleSetup, &str), InputError> {
        let entry = roster.describe(bot)?.0;
        let against = self.against.as_deref().unwrap_or(entry.rules().game().easy_opponent);
        let mut setup = BattleSetup::new(vec![entry, roster.describe(against)?.0]);
        setup.override_with(
            Some(self.rounds),
            Some(self.seed),
            RuleOverrides { rules: self.rules, ..RuleOverrides::default() },
        )?;
        Ok((setup, against))
    }

    fn try_out(&self, bot: &str, against: &str, setup: BattleSetup, out: Output) -> std::io::Result<u8> {
        let line_up = setup.line_up();
        let run_options =
            BattleRunOptions { observed: true, data: SavedDataMode::Fresh, ..BattleRunOptions::default() };
        let (mut audit, mut battle) = (AuditSummary::new(&line_up), Battle::with_options(setup.clone(), run_options));
        let mut errors: Vec<(RoundAndTurn, String)> = Vec::new();
        loop {
            let frame = battle.frame();
            audit.add(&frame);
            let said = line_up.tanks_of(0).flat_map(|tank| &frame.tanks[tank].debug_info.log);
            for line in said.filter(|line| line.level == ConsoleLineKind::Error) {
                if errors.len() < MOST_ERRORS && errors.iter().all(|(_, text)| *text != line.text) {
                    errors.push((frame.moment, line.text.clone()));
                }
            }
            if !battle.advance() {
                break;
            }
        }

        if let Some((RoundAndTurn { round, turn }, _)) = errors.first() {
            errors.iter().try_for_each(|(moment, text)| writeln!(out, "{bot}: error in {moment}: {text}"))?;
            let BattleSetup { physics, rounds, seed, entries, .. } = setup;
            let bots = entries
                .into_iter()
                .zip([bot, against])
                .map(|(entry, name)| StudyBot::new(entry, name.into(), Vec::new()));
            let job = BattleJob {
                study: StudyKind::Compare,
                settings: StudySettings { physics, rounds, seed },
                bots: bots.collect(),
                league: None,
            };
            writeln!(out, "To see it: {} --at {round}:{turn}", job.command())?;
            return Ok(FOUND_FAULT);
        }
        let totals = line_up.by_side(battle.totals());
        let (share, tally) = (100.0 * totals[0].share_of(&totals), totals[0]);
        write!(
            out,
            "{bot}: ok. It took {share:.0} % of the score from {against}, and hit {} of {} shots",
            tally.hits, tally.shots
        )?;
        if let Some(waves) = audit.waves(line_up.tanks_of(0)) {
            write!(out, ". Its waves: {} matched, {} missed, {} phantom", waves.matched, waves.missed, waves.phantom)?;
        }
        writeln!(out, ".").map(|()| 0)
    }
}
