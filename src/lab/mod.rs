//! Runs studies of many battles (leagues, test beds, comparisons, tunings and sweeps), and computes their statistics.
//!
//! A study lists [`BattleJob`]s, the [`LabThreadPool`] makes a [`StoredBattleResult`] of each, and the study sums those up.
//! No step depends on the order in which battles finish, so neither does the result.

mod challenge;
mod comparison;
mod error;
mod estimate;
mod identity;
mod job;
mod journal;
mod league;
mod merging;
mod page;
mod proofs;
mod queue;
mod record;
mod runner;
mod standings;
mod stopping;
mod sweep;
mod test_bed;
#[cfg(test)]
mod tests;
mod trial;
mod tuner;

pub use self::challenge::{Challenge, ChallengeReport};
pub use self::comparison::{Comparison, ComparisonVerdict, ShareDifference};
pub use self::error::LabError;
pub use self::estimate::MeanWithInterval;
pub use self::identity::version_of;
pub use self::job::{BattleJob, MAX_BATTLES, StudyBot, StudyKind, StudySettings, check_battles};
pub use self::journal::ResultsFile;
pub use self::league::League;
pub use self::merging::{LatestLeague, latest_league};
pub use self::page::{PAGE, challenge_page, page};
pub use self::record::{BotErrorSummary, StoredBattleResult, StoredBotResult};
pub use self::runner::LabThreadPool;
pub use self::standings::LeagueTable;
pub use self::sweep::ParameterSweep;
pub use self::test_bed::TestBed;
pub use self::trial::TryResult;
pub use self::tuner::Tuner;
