use super::jrobots::JrobotsMode;
use super::{Field, RuleSet};
use crate::files::InputError;

/// A bot, a field or a setting that a game's rules do not allow.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RulesError {
    #[error(
        "`{bot}` is written for {its}, where {}. This battle is {battle}, where {}{}",
        its.game().how_it_plays,
        battle.game().how_it_plays,
        if its.game().family == battle.game().family { "" } else { TELLING_SCRIPTS_APART }
    )]
    WrongGame { bot: String, its: RuleSet, battle: RuleSet },
    #[error("a mode, a number of calls and a start distance are for Jrobots, and this battle is not")]
    OnlyForJrobots,
    #[error("Jrobots is always played on {}, with no gun cooling or inactivity time", Field::MELEE)]
    NotForJrobots,
    #[error("only a Single has a start distance, and this is a {0} match")]
    StartDistance(JrobotsMode),
    #[error("a field's sides must be from {} to {}, not {width}x{height}", Field::SIDES.start(), Field::SIDES.end())]
    FieldSize { width: u32, height: u32 },
    #[error(
        "expected WIDTHxHEIGHT, such as 800x600, with sides from {} to {}",
        Field::SIDES.start(),
        Field::SIDES.end()
    )]
    FieldSyntax,
}

const TELLING_SCRIPTS_APART: &str = ". A script is for Jrobots if it has a global `main` and no `run`";

impl From<RulesError> for InputError {
    fn from(error: RulesError) -> Self {
        Self::new(error)
    }
}
