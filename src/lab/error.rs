use super::MAX_BATTLES;
use crate::battle::SetupError;
use crate::bot::ParameterError;
use crate::files::InputError;

/// Why a league, a comparison, a sweep or a tuning cannot be planned or finished.
#[derive(Clone, Debug, thiserror::Error)]
pub enum LabError {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Parameter(#[from] ParameterError),
    #[error("that is {0} battles, and the limit is {MAX_BATTLES}")]
    TooManyBattles(usize),
    #[error("{battles} battles are too few for {opponents} opponents")]
    TooFewBattles { battles: usize, opponents: usize },
    #[error("a league of battles of {size} needs at least {size} bots, not {bots}")]
    TooFewBots { size: usize, bots: usize },
    #[error("`{0}` is a team; tune one of its members")]
    TuningATeam(String),
    #[error("`{0}` is a choice, and has no slope; try its options with `compare`")]
    TuningAChoice(String),
    #[error("`{0}` has no number or switch to tune")]
    NothingToTune(String),
    #[error("{bot} did not start, so it has no result: {why}\nTo see it: {command}")]
    DidNotStart { bot: String, why: String, command: String },
    #[error("stopped")]
    Stopped,
}

impl From<LabError> for InputError {
    fn from(error: LabError) -> Self {
        Self::new(error)
    }
}
