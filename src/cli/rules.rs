//! The options that choose the game, for every command that fights.

use clap::Args;

use super::within;
use crate::rules::jrobots::{JrobotsMode, JrobotsSettings};
use crate::rules::{Field, RuleOverrides, RuleSet};

/// The options that choose the game, and the kind of Jrobots match.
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
    mode: Option<JrobotsMode>,
    /// How many calls a robot can make in a tick of 0.02 s [default: 50]
    #[arg(long, value_name = "N", value_parser = within(JrobotsSettings::CALLS), help_heading = "Jrobots")]
    calls: Option<u32>,
    /// How far apart the robots of a Single start [default: anywhere]
    #[arg(long, value_name = "METRES", value_parser = within(JrobotsSettings::START_DISTANCES), help_heading = "Jrobots")]
    start_distance: Option<u32>,
}

impl RuleOptions {
    /// The default bots for these options, for when the command line names none.
    pub fn usual_bots(self) -> Vec<&'static str> {
        match self.mode {
            Some(JrobotsMode::Team) => vec!["jrobots/team"],
            mode => self.rules.or(mode.map(|_| RuleSet::Jrobots)).unwrap_or_default().game().usual_bots.into(),
        }
    }
}

impl From<RuleOptions> for RuleOverrides {
    fn from(RuleOptions { rules, field, mode, calls, start_distance }: RuleOptions) -> Self {
        Self { rules, field, mode, calls, start_distance }
    }
}
