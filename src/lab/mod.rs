//! Many battles, and what can honestly be said of them.
//!
//! A study lists [`Job`]s, the [`Runner`] turns each into a [`Record`], and the study folds those into its answer.
//! No step depends on the order in which battles finish, so neither does the answer.

mod comparison;
mod estimate;
mod gauntlet;
mod job;
mod journal;
mod league;
mod merging;
mod page;
mod proofs;
mod record;
mod runner;
mod standings;
mod sweep;
#[cfg(test)]
mod tests;
mod tuner;

pub use self::comparison::{Comparison, Difference, Judgement};
pub use self::estimate::Estimate;
pub use self::gauntlet::Gauntlet;
pub use self::job::{Contender, Job, MAX_BATTLES, Study, Terms, check_battles};
pub use self::journal::Journal;
pub use self::league::League;
pub use self::merging::latest_league;
pub use self::page::{PAGE, page};
pub use self::record::{Failure, Record};
pub use self::runner::Runner;
pub use self::standings::Standings;
pub use self::sweep::Sweep;
pub use self::tuner::Tuner;
