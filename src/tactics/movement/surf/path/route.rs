//! A way through the waves: a leg for each, and what it costs.

use super::legs::RouteLeg;
use crate::bot::debug_info::GuessFactorRange;
use crate::geometry::Point;
use crate::rules::Physics;
use crate::tactics::predict::PredictedTank;

pub const MOST_WAVES: usize = 4;

/// A predicted drive through several waves, turn by turn, with its danger.
#[derive(Clone, Copy, Default)]
pub struct Route {
    /// One stage for each wave, and one more to reach the search's horizon if the waves pass before it.
    stages: [Option<RouteStage>; MOST_WAVES + 1],
    /// Roughly the energy that the tank can expect to lose on this route, plus what the enemy gains.
    pub cost: f64,
    pub end: Point,
    /// The GuessFactors that the tank covers on each wave.
    pub spans: [Option<GuessFactorRange>; MOST_WAVES],
}

/// The part of a route that takes the tank through one wave.
#[derive(Clone, Copy)]
pub struct RouteStage {
    pub leg: RouteLeg,
    /// The firing turn of the wave that this stage dodges, if it dodges one.
    pub wave: Option<u32>,
    /// The turn on which the next stage takes over.
    pub until: u32,
}

impl Route {
    pub fn stages(&self) -> impl Iterator<Item = &RouteStage> {
        self.stages.iter().flatten()
    }

    pub fn push(&mut self, stage: RouteStage) {
        self.stages[self.stages().count()] = Some(stage);
    }

    pub fn leg_on(&self, turn: u32) -> Option<&RouteLeg> {
        self.stages().find(|stage| turn < stage.until).map(|stage| &stage.leg)
    }

    /// The predicted state of the tank on each turn after `start`.
    pub fn drive(&self, start: PredictedTank, physics: &Physics) -> impl Iterator<Item = PredictedTank> {
        let step = |&(mut future): &PredictedTank| {
            let drive = self.leg_on(future.turn)?.drive(&future.chassis, future.turn, physics.field);
            future.step(&drive.orders(), physics);
            Some(future)
        };
        std::iter::successors(Some(start), step).skip(1)
    }
}
