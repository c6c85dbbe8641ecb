//! The things that a surfer can do about a wave, and how dangerous each would be.

use std::cell::RefCell;

use bevy::reflect::TypePath;

use super::styles::SurfStyle;
use super::{Surf, Walls};
use crate::bot::debug_info::GuessFactorAngles;
use crate::rules::{Chassis, HALF_TANK, bullet_damage};
use crate::tactics::knowledge::EnemyWave;
use crate::tactics::learning::Histogram;
use crate::tactics::predict::{PredictedTank, WaveCrossing};
use crate::tactics::prelude::*;
use crate::tactics::steering::{DriveOrders, Orbit};

/// One thing that a surfer could do about a wave, such as driving on or stopping.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SurfOption {
    /// Drive round the wave's origin: +1 is clockwise.
    Orbit(f64),
    /// Brake, while turning so as to be ready to orbit that way.
    Stop(f64),
    GoToSurfStyle(Point),
}

impl SurfOption {
    /// Whether two plans would show as the same path.
    pub fn is_like(self, other: Self) -> bool {
        self == other || matches!((self, other), (Self::Stop(_), Self::Stop(_)))
    }
}

/// The wave crossings that were predicted on one turn, kept for reuse on the next.
#[derive(Clone, Default)]
pub struct CrossingCache(Vec<(CrossingKey, WaveCrossing)>);

/// All that a crossing depends on.
#[derive(Clone, Copy, PartialEq)]
struct CrossingKey {
    start: PredictedTank,
    plan: SurfOption,
    wave: (GuessFactorAngles, u32, f64),
    style: (f64, Option<f64>, bool),
}

/// Weighs plans against the waves that are in the air on one turn.
pub struct SurfPlanner<'a> {
    know: &'a Knowledge,
    /// The waves and their danger, in order of arrival. It is never empty.
    waves: Vec<(&'a EnemyWave, &'a Histogram)>,
    distance: f64,
    keep_away: f64,
    second_wave: f64,
    /// The wall stick, unless paths are not to be smoothed.
    stick: Option<f64>,
    stop: bool,
    precise: bool,
    shadows: bool,
    /// The crossings predicted on the previous turn. `made` collects this turn's.
    recalled: &'a CrossingCache,
    made: RefCell<CrossingCache>,
}

impl<'a> SurfPlanner<'a> {
    /// `None` if there is no wave to surf.
    pub fn new<S: SurfStyle + TypePath>(surf: &'a Surf<S>, know: &'a Knowledge) -> Option<Self> {
        let rated = know.incoming.ahead().filter_map(|threat| Some((threat, surf.ratings.of(&threat.wave)?)));
        let waves: Vec<_> = rated.take(surf.waves as usize).collect();
        let &Surf { distance, keep_away, second_wave, stop, precise, shadows, .. } = surf;
        let stick = (surf.walls == Walls::Smooth).then_some(surf.wall_stick);
        (!waves.is_empty()).then_some(Self {
            know,
            waves,
            distance,
            keep_away,
            second_wave,
            stick,
            stop,
            precise,
            shadows,
            recalled: &surf.forecasts,
            made: RefCell::default(),
        })
    }

    pub fn into_forecasts(self) -> CrossingCache {
        self.made.into_inner()
    }

    /// The plans to drive on, to stop if that is allowed, and to reverse.
    pub fn basic_plans(&self, direction: f64) -> Vec<SurfOption> {
        let stop = self.stop.then_some(SurfOption::Stop(direction));
        [Some(SurfOption::Orbit(direction)), stop, Some(SurfOption::Orbit(-direction))].into_iter().flatten().collect()
    }

    pub fn safest(&self, plans: &[SurfOption]) -> SurfOption {
        self.best(plans, 0, self.now()).0
    }

    /// Roughly the chance of a hit by the first wave, plus the discounted danger of the best plans for later waves.
    pub fn danger(&self, plan: SurfOption) -> f64 {
        self.best(&[plan], 0, self.now()).1
    }

    /// This turn's orders under a plan.
    pub fn drive(&self, plan: SurfOption) -> DriveOrders {
        self.driver(plan, &self.waves[0].0.wave)(&self.know.me.chassis)
    }

    /// Where a plan puts the tank on each turn, from now until the first wave arrives.
    pub fn path(&self, plan: SurfOption) -> Vec<Point> {
        let wave = &self.waves[0].0.wave;
        let mut driver = self.driver(plan, wave);
        self.now().path(wave, &self.know.physics, |chassis| driver(chassis).orders())
    }

    fn now(&self) -> PredictedTank {
        PredictedTank::new(self.know.me.chassis, self.know.turn)
    }

    /// The safest of `plans` for wave number `depth`, and its danger with the later waves included.
    fn best(&self, plans: &[SurfOption], depth: usize, start: PredictedTank) -> (SurfOption, f64) {
        let mut rated: Vec<_> = plans.iter().map(|&plan| (plan, self.rate(plan, depth, start))).collect();
        rated.sort_by(|(_, a), (_, b)| a.0.total_cmp(&b.0));
        let mut best = (rated[0].0, f64::INFINITY);
        // Later waves only add danger, so a plan that is already the worse needs no closer look.
        for (plan, (mut danger, arrival)) in rated {
            if danger >= best.1 {
                break;
            }
            if depth + 1 < self.waves.len() {
                let direction =
                    if let SurfOption::Orbit(direction) | SurfOption::Stop(direction) = plan { direction } else { 1.0 };
                danger += self.second_wave * self.best(&self.basic_plans(direction), depth + 1, arrival).1;
            }
            if danger < best.1 {
                best = (plan, danger);
            }
        }
        best
    }

    /// The danger of one wave under a plan, and the tank's predicted state when that wave arrives.
    fn rate(&self, plan: SurfOption, depth: usize, start: PredictedTank) -> (f64, PredictedTank) {
        let (threat, histogram) = self.waves[depth];
        let (wave, WaveCrossing { span, arrival }) = (&threat.wave, self.crossing(plan, depth, start));

        let shaded = threat
            .shadows()
            .filter(|_| self.shadows)
            .filter_map(|shadow| Some(shadow.safety * histogram.weight_in(shadow.span.overlap(span)?)));
        let chance = (histogram.weight_in(span) - shaded.sum::<f64>()).max(0.0);
        let harm = chance * bullet_damage(wave.power) + arrival.wall_damage - start.wall_damage;

        let enemy = self.know.focus();
        let nearing = self.know.position().distance(enemy) / arrival.chassis.position.distance(enemy).max(HALF_TANK);
        (harm / bullet_damage(self.waves[0].0.wave.power) * libm::pow(nearing, self.keep_away), arrival)
    }

    /// How a wave passes over the tank under a plan. While the tank keeps to its plan for the first wave, it
    /// meets the later ones from the same place turn after turn, so those are remembered.
    fn crossing(&self, plan: SurfOption, depth: usize, start: PredictedTank) -> WaveCrossing {
        let (wave, physics) = (&self.waves[depth].0.wave, &self.know.physics);
        let predict = || {
            let mut driver = self.driver(plan, wave);
            let driver = |chassis: &Chassis| driver(chassis).orders();
            if self.precise { start.cross(wave, physics, driver) } else { start.meet(wave, physics, driver) }
        };
        if depth == 0 {
            return predict();
        }
        let question = CrossingKey {
            start,
            plan,
            wave: (wave.fan, wave.fired, wave.speed),
            style: (self.distance, self.stick, self.precise),
        };
        let known = self.recalled.0.iter().find(|(asked, _)| *asked == question);
        let crossing = known.map_or_else(predict, |(_, crossing)| *crossing);
        self.made.borrow_mut().0.push((question, crossing));
        crossing
    }

    fn driver(&self, plan: SurfOption, wave: &Wave) -> impl FnMut(&Chassis) -> DriveOrders {
        // The last course is cached, since a tank that stands still would get the same one on every turn.
        let mut last = (Point::NAN, Angle::ZERO, 0.0);
        move |chassis| {
            let (direction, go) = match plan {
                SurfOption::GoToSurfStyle(spot) => return DriveOrders::to(chassis, spot),
                SurfOption::Orbit(direction) => (direction, true),
                SurfOption::Stop(direction) => (direction, false),
            };
            let (position, field) = (chassis.position, self.know.physics.field);
            if position != last.0 {
                let orbit = Orbit { centre: wave.fan.origin, direction, distance: self.distance };
                let (course, room) = match self.stick {
                    Some(stick) => (orbit.smoothed(position, stick, field), f64::INFINITY),
                    None => {
                        (orbit.course(position), field.inset(HALF_TANK + 2.0).room(position, orbit.course(position)))
                    }
                };
                last = (position, Angle::of(course), room);
            }
            DriveOrders::on_heading(chassis, last.1, if go { last.2 } else { 0.0 })
        }
    }
}
