//! The state that decides how a tank moves.

use serde::{Deserialize, Serialize};

use super::{MAX_BODY_TURN, MAX_VELOCITY};
use crate::geometry::{Angle, Point, compact};

/// A tank's body, and the orders that it has not yet finished. Replays leave the orders out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chassis {
    #[serde(with = "compact::point")]
    pub position: Point,
    pub heading: Angle,
    /// Units a turn; negative in reverse.
    pub velocity: f64,
    #[serde(skip)]
    pub distance_remaining: f64,
    #[serde(skip)]
    pub turn_remaining: Angle,
    #[serde(skip)]
    pub max_velocity: f64,
    #[serde(skip)]
    pub max_turn_rate: Angle,
    /// The tank cannot stop within its remaining distance, and will not drive back for it.
    #[serde(skip)]
    pub overshooting: bool,
    /// The tank rammed another on its last move, which in classic Robocode costs it this turn's steering.
    #[serde(skip)]
    pub rammed: bool,
    /// The tank hit a wall on its last move, so Tank Royale will not count a wall hit on the next.
    #[serde(skip)]
    pub hit_wall: bool,
}

impl Chassis {
    /// A tank at rest, with no orders.
    pub fn new(position: Point, heading: Angle) -> Self {
        Self {
            position,
            heading,
            velocity: 0.0,
            distance_remaining: 0.0,
            turn_remaining: Angle::ZERO,
            max_velocity: MAX_VELOCITY,
            max_turn_rate: MAX_BODY_TURN,
            overshooting: false,
            rammed: false,
            hit_wall: false,
        }
    }

    /// Stops dead, as against a wall or another tank.
    pub fn crash(&mut self) {
        self.velocity = 0.0;
        self.distance_remaining = 0.0;
    }

    /// Drops the move and the turn, as a tank does when its energy runs out.
    pub fn cancel_orders(&mut self) {
        self.distance_remaining = 0.0;
        self.turn_remaining = Angle::ZERO;
    }
}

/// A tank's collision with a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallHit {
    /// Where the wall is, relative to the body.
    pub bearing: Angle,
    pub damage: f64,
}
