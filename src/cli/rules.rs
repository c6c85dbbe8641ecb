//! The options that choose the game, for every command that fights.

use clap::Args;

use super::within;
use crate::roster::default_bots;
use crate::rules::jrobots::{Contest, Mode};
use crate::rules::{Choices, Field, RuleSet};

#[derive(Args, Clone, Copy, Default, PartialEq)]
pub struct RuleOptions {
    /// The game to play [default: the one that the bots are written for]
    #[arg(long, ignore_case = true)]
    rules: Option<RuleSet>,
    /// The field's size, each side from 100 to 10000 [default: 800x600, and 1000x1000 for a league's melees]
    #[arg(long, value_name = "WxH")]
    field: Option<Field>,
    /// The kind of match [default: team for four bots, and otherwise single]
    #[arg(long, ignore_case = true, help_heading = "Jrobots")]
    mode: Option<Mode>,
    /// How many calls a robot can make in a tick of 0.02 s [default: 50]
    #[arg(long, value_name = "N", value_parser = within(Contest::CALLS), help_heading = "Jrobots")]
    calls: Option<u32>,
    /// How far apart the robots of a Single start [default: anywhere]
    #[arg(long, value_name = "METRES", value_parser = within(Contest::START_DISTANCES), help_heading = "Jrobots")]
    start_distance: Option<u32>,
}

impl RuleOptions {
    /// Who fights under these when nobody is named.
    pub fn usual_bots(self) -> Vec<&'static str> {
        match self.mode {
            Some(Mode::Team) => vec!["jrobots/team"],
            mode => default_bots(self.rules.or(mode.map(|_| RuleSet::Jrobots)).unwrap_or_default()).into(),
        }
    }
}

impl From<RuleOptions> for Choices {
    fn from(RuleOptions { rules, field, mode, calls, start_distance }: RuleOptions) -> Self {
        Self { rules, field, mode, calls, start_distance }
    }
}
