//! How long a bot thinks.

use std::time::Duration;

/// The time that a bot took over one turn.
#[derive(Clone, Copy, Debug, Default)]
pub struct TurnTime {
    pub spent: Duration,
    /// What Robocode allows for a turn on this machine. Only a Java robot has this.
    pub allowed: Option<Duration>,
    /// How many turns Robocode would have skipped while it waited.
    pub skips: u32,
}

impl From<Duration> for TurnTime {
    fn from(spent: Duration) -> Self {
        Self { spent, ..Self::default() }
    }
}
