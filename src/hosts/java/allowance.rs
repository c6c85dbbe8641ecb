//! Robocode's rules for a robot that thinks too long.

use std::time::Duration;

use crate::bot::TurnTime;

/// Judges a turn's time, when Robocode allows `allowed` for an ordinary turn. It gives more for a round's first two.
pub fn judge(spent: Duration, turn: u32, allowed: Duration) -> TurnTime {
    let first_wait = match turn {
        0 => allowed.saturating_mul(300).min(Duration::from_secs(10)),
        1 => allowed.saturating_mul(10),
        _ => allowed,
    };
    let skips = spent.saturating_sub(first_wait).div_duration_f64(allowed).ceil() as u32;
    TurnTime { spent, allowed: Some(allowed), skips }
}

/// A robot that skips more turns than this in a row is out of the round.
pub fn most_skips(has_used_files: bool) -> u32 {
    if has_used_files { 240 } else { 30 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_is_skipped_for_each_allowance_that_is_overrun() {
        let skips = |millis, turn| judge(Duration::from_millis(millis), turn, Duration::from_millis(4)).skips;
        assert_eq!([4, 5, 8, 9].map(|millis| skips(millis, 2)), [0, 1, 1, 2]);
        assert_eq!([skips(40, 1), skips(41, 1), skips(1200, 0), skips(1210, 0)], [0, 1, 0, 3]);
    }
}
