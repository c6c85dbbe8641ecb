//! A beam search for the cheapest route through several waves.

use itertools::Itertools;

use super::footing::Footing;
use super::hazard::DangerByAngle;
use super::legs::RouteLeg;
use super::route::{MOST_WAVES, Route, RouteStage};
use crate::rules::{HALF_TANK, MAX_VELOCITY, RAM_DAMAGE};
use crate::tactics::knowledge::TankAngularSpan;
use crate::tactics::predict::QuickTank;
use crate::tactics::prelude::*;

/// The search looks at least this many turns ahead, even if there are no waves.
const HORIZON: u32 = 20;
/// Of two routes that end this close, at much the same velocity, only the cheaper is extended.
const ALIKE: f64 = 14.0;
/// The cost of a turn in contact with the enemy: the ram damage, and being held still under its gun.
const CONTACT: f64 = 3.0 * RAM_DAMAGE;

/// Looks for the safest route through the waves that are in the air.
pub struct RouteSearch<'a> {
    pub know: &'a Knowledge,
    /// The danger on each wave, in order of arrival.
    pub hazards: &'a [DangerByAngle],
    pub width: u32,
    pub tries: u32,
    pub footing: Footing,
}

/// A partial route that the search is extending.
#[derive(Clone, Copy)]
struct Branch {
    route: Route,
    end: QuickTank,
    /// The angles that the tank has covered so far on each wave that is not yet past.
    crossing: [Option<TankAngularSpan>; MOST_WAVES],
    /// Where the enemy is at the end of the route, if it keeps closing in.
    enemy: Point,
    /// The speed at which the enemy is closing in.
    closing: f64,
}

impl Branch {
    /// Whether this branch costs no more than `other`, and ends in much the same state.
    fn dominates(&self, other: &Self) -> bool {
        let (a, b) = (&self.end.chassis, &other.end.chassis);
        self.route.cost <= other.route.cost
            && a.position.distance_squared(b.position) < ALIKE * ALIKE
            && (a.velocity - b.velocity).abs() < MAX_VELOCITY / 2.0
    }
}

impl RouteSearch<'_> {
    /// Whole routes, cheapest first. The route that the tank is on is always among those weighed.
    pub fn routes(&self, present: Option<&Route>, rng: &mut BattleRng) -> Vec<Route> {
        let (mut parents, mut branches, mut on_present) = (vec![self.root()], Vec::new(), true);
        for wave in self.hazards.iter().map(|hazard| Some(&hazard.wave)).chain([None]) {
            if wave.is_none() && parents[0].end.turn >= self.know.turn + HORIZON {
                break;
            }
            let mut stages = present.into_iter().flat_map(Route::stages);
            let known = stages.find(|stage| stage.wave == wave.map(|wave| wave.fired)).map(|stage| stage.leg);
            // The first leg gets twice the tries, since it is the one that the tank will drive and has only one parent.
            let tries = self.tries as usize * if branches.is_empty() { 2 } else { 1 };
            branches.clear();
            for parent in &parents {
                let legs = self.legs(parent, wave, known, rng).take(tries);
                branches.extend(legs.map(|leg| self.extend(parent, leg)));
            }
            on_present &= known.is_some();
            parents = self.most_promising(&branches, on_present);
        }
        cheapest_first(&branches).map(|branch| branch.route).collect()
    }

    fn root(&self) -> Branch {
        let know = self.know;
        let closing = know.target().map_or(0.0, |enemy| {
            let towards = (know.position() - enemy.position).normalize_or_zero();
            enemy.drift.dot(towards).min(enemy.motion().dot(towards))
        });
        Branch {
            route: Route::default(),
            end: QuickTank::new(know.me.chassis, know.turn),
            crossing: std::array::from_fn(|wave| self.hazards.get(wave).map(|hazard| hazard.covered)),
            enemy: know.focus(),
            closing,
        }
    }

    /// The legs to try: the previous plan's and two variations of it, then full speed each way, and then random ones.
    fn legs(
        &self,
        from: &Branch,
        wave: Option<&Wave>,
        known: Option<RouteLeg>,
        rng: &mut BattleRng,
    ) -> impl Iterator<Item = RouteLeg> {
        let (position, start) = (from.end.chassis.position, from.end.turn);
        let (centre, end) = match wave {
            Some(wave) => (wave.fan.origin, start + wave.turns_to(position, start) as u32 + 1),
            None => (from.enemy, self.know.turn + HORIZON),
        };
        let known = known.map(|leg| [leg, leg.nudged(rng), leg.nudged(rng)]);
        let orbits = [1.0, -1.0].map(|direction| RouteLeg::orbit(centre, direction));
        let any = std::iter::repeat_with(move || RouteLeg::random(centre, position, [start, end], rng));
        known.into_iter().flatten().chain(orbits).chain(any)
    }

    /// The cheapest branches that differ from each other. With `keep_first`, the first branch is kept as well.
    fn most_promising(&self, branches: &[Branch], keep_first: bool) -> Vec<Branch> {
        let mut chosen = branches[..usize::from(keep_first)].to_vec();
        for branch in cheapest_first(branches) {
            if chosen.len() < self.width as usize + usize::from(keep_first)
                && !chosen.iter().any(|other| other.dominates(branch))
            {
                chosen.push(*branch);
            }
        }
        chosen
    }

    /// Extends a branch by a leg, until the next wave is past or, if no wave is left, until the horizon.
    fn extend(&self, from: &Branch, leg: RouteLeg) -> Branch {
        let mut branch = *from;
        let (Branch { route, crossing, enemy, closing, .. }, mut end) = (&mut branch, from.end);
        let (physics, stage, bruises) = (&self.know.physics, route.stages().count(), end.wall_damage);
        let wave = self.hazards.get(stage).map(|hazard| hazard.wave.fired);
        while if wave.is_some() { crossing[stage].is_some() } else { end.turn < self.know.turn + HORIZON } {
            end.step(leg.course(end.chassis.position, end.turn, physics.field), physics);
            let position = end.chassis.position;
            for ((hazard, covered), span) in self.hazards.iter().zip(&mut *crossing).zip(&mut route.spans) {
                if let Some(covered) =
                    covered.take_if(|covered| !covered.sweep(&hazard.wave, position, end.turn, physics))
                {
                    *span = covered.span(&hazard.wave);
                    route.cost += span.map_or(0.0, |span| hazard.cost(span));
                }
            }
            if (position - *enemy).abs().max_element() < 2.0 * HALF_TANK + MAX_VELOCITY / 2.0 {
                route.cost += CONTACT;
            } else if *closing > 0.0 {
                *enemy = enemy.move_towards(position, *closing);
            }
        }
        route.cost += end.wall_damage - bruises + self.footing.cost(*enemy, end.chassis.position, physics);
        route.end = end.chassis.position;
        route.push(RouteStage { leg, wave, until: end.turn });
        branch.end = end;
        branch
    }
}

fn cheapest_first(branches: &[Branch]) -> impl Iterator<Item = &Branch> {
    branches.iter().sorted_by(|a, b| a.route.cost.total_cmp(&b.route.cost))
}
