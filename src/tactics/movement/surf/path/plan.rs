//! The result of a search: the route to take, and the runners-up, which a new shadow may make safer.

use super::hazard::DangerByAngle;
use super::legs::RouteLeg;
use super::route::Route;
use crate::bot::debug_info::{CandidatePath, GuessFactorRange};
use crate::rules::{HALF_TANK, energy_swing};
use crate::tactics::knowledge::FriendlyBullet;
use crate::tactics::movement::COVER_TURNS;
use crate::tactics::predict::{PredictedTank, QuickTank};
use crate::tactics::prelude::*;

/// The surfer plans again after this many turns, even if nothing has changed.
const MAX_PLAN_AGE: u32 = 8;
/// Closer than this to the enemy, the surfer plans on every turn, since the enemy's own moves matter.
const CLOSE: f64 = 220.0;
const KEPT_ROUTES: usize = 40;
const SHOWN_RUNNERS_UP: usize = 2;

/// The route that a path surfer is following, and what it was planned for.
#[derive(Clone)]
pub struct RoutePlan {
    start: PredictedTank,
    hazards: Vec<DangerByAngle>,
    /// Cheapest first, and never empty.
    routes: Vec<Route>,
    /// The tank's positions along the cheapest route, from the turn after `start`.
    points: Vec<Point>,
}

impl RoutePlan {
    pub fn new(hazards: Vec<DangerByAngle>, mut routes: Vec<Route>, know: &Knowledge) -> Self {
        routes.truncate(KEPT_ROUTES);
        let start = PredictedTank::new(know.me.chassis, know.turn);
        let points = routes[0].drive(start, &know.physics).map(|future| future.chassis.position).collect();
        Self { start, hazards, routes, points }
    }

    pub fn best(&self) -> &Route {
        &self.routes[0]
    }

    /// The tank's position on each coming turn.
    pub fn ahead(&self, know: &Knowledge) -> &[Point] {
        self.points.get(know.turn.saturating_sub(self.start.turn) as usize..).unwrap_or_default()
    }

    pub fn waves_in_the_air(&self) -> usize {
        self.hazards.iter().filter(|hazard| hazard.wave.fired <= self.start.turn).count()
    }

    pub fn still_holds(&self, know: &Knowledge) -> bool {
        let age = know.turn.saturating_sub(self.start.turn);
        (1..MAX_PLAN_AGE).contains(&age)
            && self.points.get(age as usize - 1) == Some(&know.position())
            && know.shot.is_none()
            // The gun is about to rate its shots' shadows against the routes, so those must be fresh.
            && know.turns_to_cool() != COVER_TURNS
            && know.position().distance(know.focus()) > CLOSE
    }

    /// By how much a bullet's shadows would lower the cost of the cheapest route.
    pub fn saving(&self, bullet: &FriendlyBullet, know: &Knowledge) -> f64 {
        let mut costs: Vec<_> = self.routes.iter().map(|route| route.cost).collect();
        for (index, hazard) in self.hazards.iter().enumerate() {
            for cast in bullet.shadows_on(&hazard.wave, know.turn, &know.physics) {
                for (cost, route) in costs.iter_mut().zip(&self.routes) {
                    let shaded = route.spans[index].and_then(|span| span.overlap(cast.shadow.span));
                    *cost -= shaded.map_or(0.0, |span| cast.shadow.safety * hazard.cost(span));
                }
            }
        }
        self.best().cost - costs.into_iter().fold(f64::INFINITY, f64::min)
    }

    pub fn explain(&self, know: &Knowledge, detail: Detail, debug_info: &mut BotDebugInfo) {
        let (now, physics) = (QuickTank::new(know.me.chassis, know.turn), &know.physics);
        let waves = debug_info.waves.iter_mut().flatten().zip(know.incoming.iter().map(|threat| &threat.wave));
        for (belief, wave) in waves.filter(|(belief, _)| !belief.passed) {
            let [onwards, back] = [1.0, -1.0].map(|direction| {
                let leg = RouteLeg::orbit(wave.fan.origin, direction);
                now.meet(wave, physics, |chassis| leg.course(chassis.position, know.turn, physics.field)).span.middle()
            });
            let arrival = self.ahead(know).iter().zip(know.turn + 1..).find(|&(&spot, turn)| wave.reaches(spot, turn));
            belief.goal = arrival.map(|(&spot, _)| wave.fan.guess_factor_at(spot));
            belief.reach = belief
                .goal
                .map(|goal| GuessFactorRange::between(onwards, back).join(GuessFactorRange::between(goal, goal)));
        }

        debug_info.paths = match detail {
            Detail::Whole => self.paths(know),
            Detail::Outline => vec![CandidatePath::first_step(know.position(), self.ahead(know).first().copied())],
        };
    }

    /// The paths to show: the runners-up that end furthest from the best route and each other, and then the best.
    fn paths(&self, know: &Knowledge) -> Vec<CandidatePath> {
        let mut shown = vec![self.best()];
        for _ in 0..SHOWN_RUNNERS_UP {
            let apart =
                |route: &Route| shown.iter().map(|other| other.end.distance(route.end)).fold(f64::MAX, f64::min);
            let furthest = self.routes.iter().max_by(|a, b| apart(a).total_cmp(&apart(b)));
            shown.extend(furthest.filter(|route| apart(route) > 2.0 * HALF_TANK));
        }
        let stake = self.hazards.first().map_or(1.0, |hazard| energy_swing(hazard.wave.power));
        let path = |(rank, route): (usize, &Route)| {
            let futures = std::iter::once(self.start).chain(route.drive(self.start, &know.physics));
            let points = futures.filter(|future| future.turn >= know.turn).map(|future| future.chassis.position);
            CandidatePath { points: points.collect(), danger: route.cost / stake, chosen: rank == 0 }
        };
        shown.into_iter().enumerate().rev().map(path).collect()
    }
}
