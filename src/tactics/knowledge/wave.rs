//! A bullet's wave, as a bot pictures it: its own or an enemy's.

use super::volley::PlaceInVolley;
use super::{Situation, TrackedScan};
use crate::bot::TankId;
use crate::bot::debug_info::{GuessFactorAngles, GuessFactorRange};
use crate::geometry::{Angle, Point};
use crate::rules::{Field, Physics, bullet_speed};

/// The power that is assumed for a shot when nothing is known of it.
pub const USUAL_POWER: f64 = 2.0;

/// A wave as a bot tracks it: where and when it left, how fast it grows, and the situation that it was fired in.
#[derive(Clone, Copy, Debug)]
pub struct Wave {
    pub shooter: TankId,
    pub fan: GuessFactorAngles,
    /// The turn on which its radius was zero: the one before the shot can be seen.
    pub fired: u32,
    pub power: f64,
    pub speed: f64,
    /// The scan of the target that the shot was aimed with.
    pub target: TrackedScan,
    pub place: PlaceInVolley,
    /// Where the shooter stood to aim.
    aimed_from: Point,
    field: Field,
}

/// Tells a wave from every other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaveId {
    fan: GuessFactorAngles,
    pub fired: u32,
}

impl Wave {
    pub fn new(
        shooter: TankId,
        origin: Point,
        fired: u32,
        power: f64,
        aimed_from: Point,
        target: &TrackedScan,
        physics: &Physics,
    ) -> Self {
        let fan = GuessFactorAngles::new(origin, target.position - aimed_from, target.course, power);
        Self {
            shooter,
            fan,
            fired,
            power,
            speed: bullet_speed(power),
            target: *target,
            place: PlaceInVolley::default(),
            aimed_from,
            field: physics.field,
        }
    }

    pub fn id(&self) -> WaveId {
        WaveId { fan: self.fan, fired: self.fired }
    }

    pub fn situation(&self) -> Situation {
        Situation::new(&self.fan, self.aimed_from, &self.target, self.power, self.place, self.field)
    }

    /// The distance to the target when the shot was aimed.
    pub fn distance(&self) -> f64 {
        self.aimed_from.distance(self.target.position)
    }

    pub fn radius(&self, turn: u32) -> f64 {
        (f64::from(turn) - f64::from(self.fired)) * self.speed
    }

    /// Whether the wave reaches the centre of a tank at `position` on `turn` before the tank can move again.
    pub fn reaches(&self, position: Point, turn: u32) -> bool {
        self.is_near(position, turn) && self.turns_to(position, turn) <= 1.0
    }

    /// Whether the wave is within about a turn of `position`, or past it. This is much quicker than [`Self::turns_to`].
    fn is_near(&self, position: Point, turn: u32) -> bool {
        let reach = self.radius(turn + 1) + 1.0;
        self.fan.origin.distance_squared(position) <= reach * reach
    }

    /// The turns until the wave reaches `position`; negative once the wave is past.
    pub fn turns_to(&self, position: Point, turn: u32) -> f64 {
        (self.fan.origin.distance(position) - self.radius(turn)) / self.speed
    }

    /// The target's path until the wave reaches it, if it drives these steps, each a velocity and a turn.
    pub fn forecast(&self, steps: impl Iterator<Item = (f64, Angle)>) -> Vec<Point> {
        let inside = self.field.drivable();
        let (mut position, mut heading) = (self.target.position, self.target.heading);
        let mut forecast = vec![position];
        for ((velocity, turn), then) in steps.zip(self.target.turn + 1..) {
            heading += turn;
            position = inside.nearest_to(position + heading.unit() * velocity);
            forecast.push(position);
            if self.reaches(position, then) {
                break;
            }
        }
        forecast
    }

    /// The GuessFactor of the heading from where the shooter aimed to a spot.
    pub fn pointing_at(&self, spot: Point) -> f64 {
        self.fan.guess_factor(Angle::between(self.aimed_from, spot))
    }

    /// The GuessFactors that a round tank at `position` would cover.
    pub fn span_of_disc(&self, position: Point) -> GuessFactorRange {
        let (centre, half) =
            (self.fan.guess_factor_at(position), self.fan.half_width(self.fan.origin.distance(position)));
        GuessFactorRange::between(centre - half, centre + half)
    }
}
