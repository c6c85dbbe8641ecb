//! What a file or a command line can choose about a battle's rules.

use std::fmt;

use super::jrobots::{JrobotsMode, JrobotsSettings};
use super::{Field, GameDescription, GameFamily, Physics, RuleSet, RulesError};

/// Rules that a file or a command line has chosen. Whatever is left out stays as it was.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RuleOverrides {
    pub rules: Option<RuleSet>,
    pub field: Option<Field>,
    pub mode: Option<JrobotsMode>,
    pub calls: Option<u32>,
    pub start_distance: Option<u32>,
}

impl Physics {
    /// These physics with the overrides applied. An override that means nothing in the game is an error.
    pub fn with(self, choices: RuleOverrides) -> Result<Self, RulesError> {
        let RuleOverrides { rules, field, mode, calls, start_distance } = choices;
        let rules = rules.unwrap_or(self.rules);
        let base = if rules.game().family == self.game().family { Self { rules, ..self } } else { rules.physics() };
        let jrobots = JrobotsSettings {
            mode: mode.unwrap_or(base.jrobots.mode),
            calls: calls.unwrap_or(base.jrobots.calls),
            start_distance: start_distance.or(base.jrobots.start_distance),
        };
        let physics = Self { field: field.unwrap_or(base.field), jrobots, ..base };
        match rules.game().family {
            GameFamily::Robocode if mode.is_some() || jrobots != base.jrobots => Err(RulesError::OnlyForJrobots),
            GameFamily::Jrobots if physics != Self { jrobots, ..rules.physics() } => Err(RulesError::NotForJrobots),
            GameFamily::Jrobots if jrobots.start_distance.is_some() && jrobots.mode != JrobotsMode::Single => {
                Err(RulesError::StartDistance(jrobots.mode))
            }
            GameFamily::Robocode | GameFamily::Jrobots => Ok(physics),
        }
    }

    pub fn game(&self) -> &'static GameDescription {
        self.rules.game()
    }

    /// The settings of a Jrobots match, if this is one.
    pub fn jrobots(&self) -> Option<JrobotsSettings> {
        match self.game().family {
            GameFamily::Robocode => None,
            GameFamily::Jrobots => Some(self.jrobots),
        }
    }

    /// How many tanks each bot of an entry drives.
    pub fn tanks_per_bot(&self) -> usize {
        self.jrobots().map_or(1, |jrobots| jrobots.mode.robots_a_side())
    }

    /// How many entries a battle must have, if that is fixed.
    pub fn sides(&self) -> Option<usize> {
        self.jrobots().map(|jrobots| jrobots.mode.sides())
    }
}

/// Describes the game and its field or mode in a few words, such as "on 800x600".
impl fmt::Display for Physics {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.rules {
            RuleSet::Classic => write!(formatter, "on {}", self.field),
            RuleSet::Royale => write!(formatter, "of Tank Royale on {}", self.field),
            RuleSet::Jrobots => write!(formatter, "of Jrobots {}", self.jrobots.mode),
        }
    }
}
