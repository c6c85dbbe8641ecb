//! Which game is played, and what a file or a command line can choose about it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::jrobots::{Contest, Mode};
use super::{Field, Physics};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum RuleSet {
    /// Robocode
    #[default]
    Classic,
    /// Tank Royale, Robocode's successor
    Royale,
    /// Points that scan for distances and fire missiles to a range
    Jrobots,
}

impl RuleSet {
    pub const ALL: [Self; 3] = [Self::Classic, Self::Royale, Self::Jrobots];
    /// Those that have tanks, radars and waves.
    pub const ROBOCODES: [Self; 2] = [Self::Classic, Self::Royale];

    pub const fn physics(self) -> Physics {
        match self {
            Self::Classic | Self::Royale => Physics { rules: self, ..Physics::USUAL },
            Self::Jrobots => Physics { rules: self, field: Field::MELEE, ..Physics::USUAL },
        }
    }

    /// The rules that some bots play by unless they are told: the first one's, or Tank Royale's if any needs that.
    pub fn usual_for(bots: impl IntoIterator<Item = Self>) -> Self {
        bots.into_iter().reduce(|rules, next| if next.admits(rules) { next } else { rules }).unwrap_or_default()
    }

    /// Whether a bot that is written for `its` rules can play by these.
    pub fn admits(self, its: Self) -> bool {
        self == its || (self, its) == (Self::Royale, Self::Classic)
    }

    /// Says why such a bot cannot play, if it cannot.
    pub fn admit(self, bot: &str, its: Self) -> Result<(), String> {
        let ways = |rules| match rules {
            Self::Classic => "a tank turns a gun and a radar, and its bullets hit what they meet",
            Self::Royale => "a round tank is told how fast to drive and turn, and not how far",
            Self::Jrobots => "a robot is a point that scans for distances, and its missiles explode at a range",
        };
        if self.admits(its) {
            return Ok(());
        }
        let hint = match (self, its) {
            (Self::Jrobots, _) | (_, Self::Jrobots) => {
                ". A script is for Jrobots if it has a global `main` and no `run`"
            }
            _ => "",
        };
        Err(format!(
            "`{bot}` is written for {its}, where {}. This battle is {self}, where {}{hint}",
            ways(its),
            ways(self)
        ))
    }
}

impl fmt::Display for RuleSet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Classic => "classic Robocode",
            Self::Royale => "Tank Royale",
            Self::Jrobots => "Jrobots",
        })
    }
}

/// Whatever is left out stays as it was.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Choices {
    pub rules: Option<RuleSet>,
    pub field: Option<Field>,
    pub mode: Option<Mode>,
    pub calls: Option<u32>,
    pub start_distance: Option<u32>,
}

impl Physics {
    /// Refuses a choice that means nothing under the rules.
    pub fn with(self, choices: Choices) -> Result<Self, String> {
        let Choices { rules, field, mode, calls, start_distance } = choices;
        let rules = rules.unwrap_or(self.rules);
        let base =
            if rules.admits(self.rules) || self.rules.admits(rules) { Self { rules, ..self } } else { rules.physics() };
        let contest = Contest {
            mode: mode.unwrap_or(base.contest.mode),
            calls: calls.unwrap_or(base.contest.calls),
            start_distance: start_distance.or(base.contest.start_distance),
        };
        let physics = Self { field: field.unwrap_or(base.field), contest, ..base };
        match base.rules {
            RuleSet::Classic | RuleSet::Royale if mode.is_some() || contest != base.contest => {
                Err("a mode, a number of calls and a start distance are for Jrobots, and this battle is not".into())
            }
            RuleSet::Jrobots if physics != Self { contest, ..RuleSet::Jrobots.physics() } => {
                Err(format!("Jrobots is always played on {}, with no gun cooling or inactivity time", Field::MELEE))
            }
            RuleSet::Jrobots if contest.start_distance.is_some() && contest.mode != Mode::Single => {
                Err(format!("only a Single has a start distance, and this is a {} match", contest.mode))
            }
            _ => Ok(physics),
        }
    }

    /// How many tanks each bot of an entry drives.
    pub fn copies(&self) -> usize {
        match self.rules {
            RuleSet::Classic | RuleSet::Royale => 1,
            RuleSet::Jrobots => self.contest.mode.robots_a_side(),
        }
    }

    /// How many entries a battle must have, if that is fixed.
    pub fn sides(&self) -> Option<usize> {
        (self.rules == RuleSet::Jrobots).then(|| self.contest.mode.sides())
    }
}

/// Where a battle is played, in a few words.
impl fmt::Display for Physics {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.rules {
            RuleSet::Classic => write!(formatter, "on {}", self.field),
            RuleSet::Royale => write!(formatter, "of Tank Royale on {}", self.field),
            RuleSet::Jrobots => write!(formatter, "of Jrobots {}", self.contest.mode),
        }
    }
}
