use super::BattleSetup;
use crate::bot::ParameterError;
use crate::files::InputError;
use crate::rules::jrobots::JrobotsMode;
use crate::rules::{Field, RulesError};

/// Why a battle cannot be fought as it is set up. A `start` is a place such as `(40, ?)`.
#[derive(Clone, Debug, thiserror::Error)]
pub enum SetupError {
    #[error(transparent)]
    Rules(#[from] RulesError),
    #[error(transparent)]
    Parameter(#[from] ParameterError),
    #[error("a battle needs at least two bots; name one twice to have it fight itself")]
    TooFewBots,
    #[error("a battle has from 1 to {} rounds, not {rounds}", BattleSetup::ROUNDS.end())]
    Rounds { rounds: u32 },
    #[error("{0} has no sentries")]
    Sentry(&'static str),
    #[error("{tanks} tanks do not fit: a field of {field} takes at most {}", field.capacity())]
    Crowded { tanks: usize, field: Field },
    #[error(
        "`{bot}` starts at {start}, but on a field of {field} x must be from {} to {} and y from {} to {}",
        field.drivable().min.x,
        field.drivable().max.x,
        field.drivable().min.y,
        field.drivable().max.y
    )]
    StartOutside { bot: String, start: String, field: Field },
    #[error("`{bot}` starts at {start}, on top of `{other}`; tanks are 36 wide")]
    StartsOverlap { bot: String, start: String, other: String },
    #[error("Single and Double take 2 bots, and Team 4; this is a {mode} match of {sides}")]
    JrobotsSides { mode: JrobotsMode, sides: usize },
    #[error("`{0}`: a side in Jrobots is copies of one robot, with no team file and no droid")]
    JrobotsTeam(String),
    #[error("`{0}`: a start's x and y are from 0 to 1000, and rule out a start distance")]
    JrobotsStart(String),
    /// `place` is the path of the value in a situation file, as in `changes.2.x`.
    #[error("{cause}")]
    Situation { place: String, cause: String },
    #[error("expected BOT.PARAMETER=VALUE, such as 1.distance=400")]
    SettingSyntax,
    #[error("there is no entry {number}: they are numbered from 1 to {entries}")]
    NoSuchNumber { number: usize, entries: usize },
    #[error("`{name}` is entered more than once; give its entry number, such as {first} or {second}")]
    AmbiguousName { name: String, first: usize, second: usize },
    #[error("`{name}` is not in this battle{hint}")]
    NoSuchName { name: String, hint: String },
}

impl From<SetupError> for InputError {
    fn from(error: SetupError) -> Self {
        Self::new(error)
    }
}
