//! `wavetank league`

use std::str::FromStr;

use clap::Args;

use super::challenge::ChallengeRun;
use super::lab::{LabOptions, count};
use super::report::LeagueOutputOptions;
use super::{Outcome, Output, note};
use crate::files::InputError;
use crate::lab::{League, MAX_BATTLES};
use crate::roster::{BotLoader, TestBedFile};
use crate::rules::Field;

/// Have every bot fight every other, or one bot fight a test bed, and give the figures with error bars
#[derive(Args)]
#[command(after_help = "\
Examples:
  wavetank league true-surfer knn pattern walls --html league.html
  wavetank league predator knn pattern walls spinner --size 4 --results melee.jsonl
  wavetank league bed.rrc \"me.Mine 1.2\" --more 40 --html bed.html
  wavetank league targeting-challenge.rrc yardstick/gunner")]
pub struct LeagueArgs {
    /// Names or paths of bots and teams; or one of RoboRunner's .rrc files, a challenger, and any peers to compare it with
    #[arg(value_name = "BOT", required = true)]
    bots: Vec<String>,
    /// How many of them are in each battle [default: 2, and 4 for Jrobots' Team]
    #[arg(long, value_name = "N", value_parser = count(2, Field::MAX_TANKS))]
    size: Option<usize>,
    /// How many times each grouping fights
    #[arg(long, value_name = "N", default_value_t = League::USUAL_SEASONS, value_parser = count(1, MAX_BATTLES))]
    seasons: usize,
    /// Fight a test bed this many further battles, each against the line that narrows the total's interval most
    #[arg(long, value_name = "N", value_parser = count(1, MAX_BATTLES))]
    more: Option<usize>,
    /// Fight only the Kth of N parts, counted from 1. `wavetank report` merges their results files
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    publication: LeagueOutputOptions,
    #[command(flatten)]
    options: LabOptions,
}

#[derive(Clone, Copy)]
struct Shard {
    number: usize,
    of: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(number, of): (&str, &str)| Some(Self { number: number.parse().ok()?, of: of.parse().ok()? });
        let shard = text.split_once('/').and_then(parse).filter(|shard| (1..=shard.of).contains(&shard.number));
        shard.ok_or("expected K/N with K from 1 to N, such as 2/8")
    }
}

impl LeagueArgs {
    pub fn run(self, roster: &BotLoader, out: Output) -> Outcome {
        self.publication.check(self.options.results.as_slice())?;
        match TestBedFile::open(&self.bots[0]).transpose()? {
            Some(_) if self.size.is_some() || self.shard.is_some() => {
                Err(InputError::new("--size and --shard are for a league of bots, not for a test bed").into())
            }
            Some(file) => {
                let Self { bots, seasons, more, options, publication, .. } = &self;
                let (bots, seasons, more) = (&bots[1..], *seasons, more.unwrap_or(0));
                ChallengeRun { file, bots, seasons, more, options, publication }.run(roster, out)
            }
            None if self.more.is_some() => {
                Err(InputError::new("--more is for a test bed; add --seasons to a league").into())
            }
            None => self.run_league(roster, out),
        }
    }

    fn run_league(self, roster: &BotLoader, out: Output) -> Outcome {
        let bots = self.options.contenders(roster, &self.bots)?;
        let settings = self.options.settings(&bots, self.size.unwrap_or(2))?;
        let size = self.size.or(settings.physics.sides()).unwrap_or(2);
        let League { jobs, sampled_from } =
            League::new(bots, size, self.seasons, settings).map_err(InputError::from)?;
        let sample = sampled_from
            .map(|all| format!(" Each season is a sample of {} of the {all:.0} groupings.", jobs.len() / self.seasons));
        if self.shard.is_some() && self.options.results.is_none() {
            note("warning: without --results, this shard's battles cannot be merged with the others'");
        }
        let Shard { number, of } = self.shard.unwrap_or(Shard { number: 1, of: 1 });
        let jobs: Vec<_> = jobs.into_iter().skip(number - 1).step_by(of).collect();
        let records = self.options.start(jobs.len())?.fight(&jobs)?;
        let remarks = format!(" Seed {}.{}", self.options.seed, sample.unwrap_or_default());
        self.publication.publish(&records, Some(self.options.seed), &remarks, self.options.json, out)
    }
}
