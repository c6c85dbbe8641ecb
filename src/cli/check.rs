//! `wavetank check`

use std::process::ExitCode;

use clap::Args;

use super::{BAD_INPUT, FOUND_FAULT, Outcome, Output, note, within};
use crate::audit::Summary;
use crate::battle::{Battle, Setup};
use crate::bot::insight::Level;
use crate::bot::{DataUse, Occasion};
use crate::files::BadInput;
use crate::frame::Moment;
use crate::lab::{Contender, Job, Study, Terms};
use crate::roster::Roster;
use crate::rules::{Choices, RuleSet};

const MOST_ERRORS: usize = 5;

/// Load bots, play each for a few rounds, and report their errors
///
/// Exits 1 if any makes an error, and 2 if any cannot be loaded.
#[derive(Args)]
#[command(after_help = "\
Example:
  wavetank check my-bot")]
pub struct Check {
    /// Names or paths of bots
    #[arg(value_name = "BOT", required = true)]
    bots: Vec<String>,
    /// The opponent [default: linear, or jrobots/simple]
    #[arg(long, value_name = "BOT")]
    against: Option<String>,
    /// How many rounds to play
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = within(Setup::ROUNDS))]
    rounds: u32,
    /// The same seed gives the same battle
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The game to play [default: the one that each bot is written for]
    #[arg(long, ignore_case = true)]
    rules: Option<RuleSet>,
}

impl Check {
    pub fn run(self, roster: &Roster, out: Output) -> Outcome {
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

    fn setup(&self, roster: &Roster, bot: &str) -> Result<(Setup, &str), BadInput> {
        let entry = roster.describe(bot)?.0;
        let against = self.against.as_deref().unwrap_or(match entry.rules() {
            RuleSet::Classic | RuleSet::Royale => "linear",
            RuleSet::Jrobots => "jrobots/simple",
        });
        let mut setup = Setup::new(vec![entry, roster.describe(against)?.0]);
        setup.overrule(Some(self.rounds), Some(self.seed), Choices { rules: self.rules, ..Choices::default() })?;
        Ok((setup, against))
    }

    fn try_out(&self, bot: &str, against: &str, setup: Setup, out: Output) -> std::io::Result<u8> {
        let line_up = setup.line_up();
        let occasion = Occasion { observed: true, data: DataUse::Fresh };
        let (mut audit, mut battle) = (Summary::new(&line_up), Battle::for_occasion(setup.clone(), occasion));
        let mut errors: Vec<(Moment, String)> = Vec::new();
        loop {
            let frame = battle.frame();
            audit.add(&frame);
            let said = line_up.tanks_of(0).flat_map(|tank| &frame.tanks[tank].insight.log);
            for line in said.filter(|line| line.level == Level::Error) {
                if errors.len() < MOST_ERRORS && errors.iter().all(|(_, text)| *text != line.text) {
                    errors.push((frame.moment, line.text.clone()));
                }
            }
            if !battle.advance() {
                break;
            }
        }

        if let Some((Moment { round, turn }, _)) = errors.first() {
            errors.iter().try_for_each(|(moment, text)| writeln!(out, "{bot}: error in {moment}: {text}"))?;
            let Setup { physics, rounds, seed, entries, .. } = setup;
            let bots = entries
                .into_iter()
                .zip([bot, against])
                .map(|(entry, name)| Contender::new(entry, name.into(), Vec::new()));
            let job = Job {
                study: Study::Compare,
                terms: Terms { physics, rounds, seed },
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
