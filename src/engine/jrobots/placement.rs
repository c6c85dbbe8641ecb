//! Where robots start a match.

use rand::RngExt;

use crate::engine::RequestedStartPose;
use crate::geometry::Point;
use crate::rng::BattleRng;
use crate::rules::jrobots::{ARENA, JrobotsSettings, SIZE, direction};

/// Puts each robot at random whole coordinates, unless its start is fixed or a Single has a start distance.
pub fn place_robots(requests: &[RequestedStartPose], jrobots: JrobotsSettings, rng: &mut BattleRng) -> Vec<Point> {
    let anywhere = |rng: &mut BattleRng| Point::from([(); 2].map(|()| rng.random_range(0..SIZE as u32).into()));
    let Some(distance) = jrobots.start_distance else {
        let place = |request: &RequestedStartPose| request.position().unwrap_or_else(|| request.or(anywhere(rng)));
        return requests.iter().map(place).collect();
    };
    loop {
        let first = anywhere(rng);
        let second = first + direction(rng.random_range(0..360)) * f64::from(distance);
        if ARENA.contains(second) {
            return vec![first, second];
        }
    }
}
