//! Data sets of recorded duels, and the scoring and fitting of bots' models on them.
//!
//! Duels are scored in parallel and summed in the data set's order, so no result depends on the number of threads.

mod data_set;
mod descent;
mod fit;
mod scores;
#[cfg(test)]
mod tests;

pub use self::data_set::{DataSet, MAX_ROUNDS};
pub use self::fit::{FitPlan, PassLosses};
pub use self::scores::ScoresByOpponent;
