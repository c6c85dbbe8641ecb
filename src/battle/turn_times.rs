//! A bot's turn times over a whole battle. Its JSON is a public format, and must not change.

use std::time::Duration;

use serde::Serialize;

use crate::bot::TurnTime;
use crate::frame::RoundAndTurn;

const SLOWEST_KEPT: usize = 5;

/// How long a bot or a team has taken over its turns.
#[derive(Clone, Default, Serialize)]
pub struct TurnTimeSummary {
    pub mean_ms: f64,
    /// Slowest first. A round's turn 0, in which a bot sets itself up, is listed only if it would cost turns.
    pub slowest: Vec<SlowTurn>,
    /// What Robocode allows for a turn on this machine, and the turns that it would have skipped. Java robots have them.
    pub allowed_ms: Option<f64>,
    pub skipped: Option<u64>,
    #[serde(skip)]
    turns: u64,
}

/// One of a bot's slowest turns.
#[derive(Clone, Serialize)]
pub struct SlowTurn {
    #[serde(flatten)]
    pub moment: RoundAndTurn,
    pub ms: f64,
}

impl TurnTimeSummary {
    pub fn add(&mut self, moment: RoundAndTurn, TurnTime { spent, allowed, skips }: TurnTime) {
        let in_ms = |time: Duration| time.as_nanos() as u64 as f64 / 1e6;
        let ms = in_ms(spent);
        self.turns += 1;
        self.mean_ms += (ms - self.mean_ms) / self.turns as f64;
        if let Some(allowed) = allowed {
            self.allowed_ms = Some(in_ms(allowed));
            *self.skipped.get_or_insert(0) += u64::from(skips);
        }
        let rank = self.slowest.partition_point(|slow| slow.ms >= ms);
        if rank < SLOWEST_KEPT && (moment.turn > 0 || skips > 0) {
            self.slowest.insert(rank, SlowTurn { moment, ms });
            self.slowest.truncate(SLOWEST_KEPT);
        }
    }
}
