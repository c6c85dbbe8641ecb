//! The things that a surfer can do about a wave, and how dangerous each would be.

use std::cell::RefCell;

use bevy::reflect::TypePath;
use smallvec::SmallVec;

use super::styles::SurfStyle;
use super::{Surf, Walls};
use crate::bot::debug_info::GuessFactorAngles;
use crate::rules::{Chassis, Course, HALF_TANK, QuickChassis, bullet_damage};
use crate::tactics::knowledge::EnemyWave;
use crate::tactics::learning::Histogram;
use crate::tactics::predict::{PredictedTank, QuickTank, WaveCrossing};
use crate::tactics::prelude::*;
use crate::tactics::steering::{DriveOrders, Orbit, course_to, smooth};

/// The slowest wave takes no more turns than this from a corner of a tank that drives away to its centre.
const TURNS_ACROSS: u32 = 10;

/// One thing that a surfer could do about a wave, such as driving on or stopping.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SurfOption {
    /// Drive round the wave's origin: +1 is clockwise.
    Orbit(f64),
    /// Brake, while turning so as to be ready to orbit that way.
    Stop(f64),
    GoToSurfStyle(Point),
}

pub type SurfOptions = SmallVec<[SurfOption; 3]>;

impl SurfOption {
    /// Whether two plans would show as the same path.
    pub fn is_like(self, other: Self) -> bool {
        self == other || matches!((self, other), (Self::Stop(_), Self::Stop(_)))
    }
}

/// The wave crossings that were predicted on one turn, kept for reuse on the next.
#[derive(Clone, Default)]
pub struct CrossingCache {
    crossings: Vec<(CrossingKey, WaveCrossing)>,
    /// For the debugger: where the first wave meets the tank under each plan, and the safest plan's danger.
    goals: SmallVec<[(SurfOption, f64); 3]>,
    safest: Option<(SurfOption, f64)>,
}

/// All that a crossing depends on.
#[derive(Clone, Copy)]
struct CrossingKey {
    start: QuickTank,
    plan: SurfOption,
    wave: (GuessFactorAngles, u32, f64),
    style: (f64, Option<f64>, bool),
}

impl CrossingKey {
    fn is_like(&self, other: &Self) -> bool {
        (self.start.turn, self.plan) == (other.start.turn, other.plan)
            && self.start.chassis.is_like(&other.start.chassis)
            && (self.wave, self.style, self.start.wall_damage) == (other.wave, other.style, other.start.wall_damage)
    }
}

/// Weighs plans against the waves that are in the air on one turn.
pub struct SurfPlanner<'a> {
    know: &'a Knowledge,
    /// The waves and their danger, in order of arrival. It is never empty.
    waves: SmallVec<[(&'a EnemyWave, &'a Histogram); 4]>,
    distance: f64,
    keep_away: f64,
    second_wave: f64,
    /// The wall stick, unless paths are not to be smoothed.
    stick: Option<f64>,
    stop: bool,
    precise: bool,
    shadows: bool,
    now: QuickTank,
    /// The crossings predicted on the previous turn. `made` collects this turn's.
    recalled: &'a CrossingCache,
    made: RefCell<CrossingCache>,
}

impl<'a> SurfPlanner<'a> {
    /// `None` if there is no wave to surf.
    pub fn new<S: SurfStyle + TypePath>(surf: &'a Surf<S>, know: &'a Knowledge) -> Option<Self> {
        let rated = know.incoming.ahead().filter_map(|threat| Some((threat, surf.ratings.of(&threat.wave)?)));
        let waves: SmallVec<_> = rated.take(surf.waves as usize).collect();
        let &Surf { distance, keep_away, second_wave, stop, precise, shadows, .. } = surf;
        let stick = (surf.walls == Walls::Smooth).then_some(surf.wall_stick);
        (!waves.is_empty()).then(|| Self {
            know,
            waves,
            distance,
            keep_away,
            second_wave,
            stick,
            stop,
            precise,
            shadows,
            now: QuickTank::new(know.me.chassis, know.turn),
            recalled: &surf.forecasts,
            made: RefCell::default(),
        })
    }

    pub fn into_forecasts(self) -> CrossingCache {
        self.made.into_inner()
    }

    /// The plans to drive on, to stop if that is allowed, and to reverse.
    pub fn basic_plans(&self, direction: f64) -> SurfOptions {
        let stop = self.stop.then_some(SurfOption::Stop(direction));
        [Some(SurfOption::Orbit(direction)), stop, Some(SurfOption::Orbit(-direction))].into_iter().flatten().collect()
    }

    pub fn safest(&self, plans: &[SurfOption]) -> SurfOption {
        let safest = self.best(plans, 0, self.now);
        self.made.borrow_mut().safest.insert(safest).0
    }

    /// Roughly the chance of a hit by the first wave, plus the discounted danger of the best plans for later waves.
    pub fn danger(&self, plan: SurfOption) -> f64 {
        self.recalled.safest.filter(|(safest, _)| *safest == plan).unwrap_or_else(|| self.best(&[plan], 0, self.now)).1
    }

    /// This turn's orders under a plan.
    pub fn drive(&self, plan: SurfOption) -> DriveOrders {
        self.orders(plan, &self.know.me.chassis)
    }

    /// Where a plan puts the tank on each turn, from now until the first wave arrives.
    pub fn path(&self, plan: SurfOption) -> Vec<Point> {
        let now = PredictedTank::new(self.know.me.chassis, self.know.turn);
        now.path(&self.waves[0].0.wave, &self.know.physics, |chassis| self.orders(plan, chassis).orders())
    }

    /// The GuessFactor at which the first wave meets the tank under a plan.
    pub fn goal(&self, plan: SurfOption) -> f64 {
        let predict =
            || self.waves[0].0.wave.fan.guess_factor_at(self.crossing(plan, 0, self.now).arrival.chassis.position);
        self.recalled.goals.iter().find(|(known, _)| *known == plan).map_or_else(predict, |(_, goal)| *goal)
    }

    fn orders(&self, plan: SurfOption, chassis: &Chassis) -> DriveOrders {
        DriveOrders::following(chassis, self.course(plan, &self.waves[0].0.wave, &(*chassis).into()))
    }

    /// The safest of `plans` for wave number `depth`, and its danger with the later waves included.
    fn best(&self, plans: &[SurfOption], depth: usize, start: QuickTank) -> (SurfOption, f64) {
        let mut rated: SmallVec<[_; 3]> = plans.iter().map(|&plan| (plan, self.rate(plan, depth, start))).collect();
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
    fn rate(&self, plan: SurfOption, depth: usize, start: QuickTank) -> (f64, QuickTank) {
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
        (harm / bullet_damage(self.waves[0].0.wave.power) * raised(nearing, self.keep_away), arrival)
    }

    /// How a wave passes over the tank under a plan. A tank that keeps to its plan for the first wave meets that wave
    /// at the same place turn after turn, and goes on from there to the later ones, so crossings are remembered.
    fn crossing(&self, plan: SurfOption, depth: usize, start: QuickTank) -> WaveCrossing {
        let (wave, physics) = (&self.waves[depth].0.wave, &self.know.physics);
        let driver = |chassis: &QuickChassis| self.course(plan, wave, chassis);
        let predict =
            || if self.precise { start.cross(wave, physics, driver) } else { start.meet(wave, physics, driver) };
        let mut question = CrossingKey {
            start,
            plan,
            wave: (wave.fan, wave.fired, wave.speed),
            style: (self.distance, self.stick, self.precise),
        };
        let known = self.recalled.crossings.iter().find(|(asked, _)| asked.is_like(&question));
        let crossing = known.map_or_else(predict, |(_, crossing)| *crossing);
        // A precise span loses its first angles once the wave has begun to cross the tank.
        let margin = if self.precise { TURNS_ACROSS } else { 0 };
        if depth == 0 && crossing.arrival.turn > start.turn + margin {
            question.start.step(driver(&start.chassis), physics);
        }
        let made = &mut *self.made.borrow_mut();
        made.crossings.reserve(self.recalled.crossings.len().saturating_sub(made.crossings.len()));
        made.crossings.push((question, crossing));
        made.goals.extend((depth == 0 && !self.precise).then(|| (plan, crossing.span.middle())));
        crossing
    }

    #[inline(always)]
    fn course(&self, plan: SurfOption, wave: &Wave, chassis: &QuickChassis) -> Course {
        let (direction, go) = match plan {
            SurfOption::GoToSurfStyle(spot) => return course_to(chassis, spot),
            SurfOption::Orbit(direction) => (direction, true),
            SurfOption::Stop(direction) => (direction, false),
        };
        let (position, field) = (chassis.position, self.know.physics.field);
        let orbit = Orbit { centre: wave.fan.origin, direction, distance: self.distance };
        let course = orbit.course(position);
        let (direction, room) = match self.stick {
            Some(stick) => (smooth(course, position, direction, stick, field), f64::INFINITY),
            None => (course, field.inset(HALF_TANK + 2.0).room(position, course)),
        };
        Course { direction, distance: if go { room } else { 0.0 } }
    }
}

/// `libm::pow`, which is slow, but for the usual exponent.
fn raised(base: f64, exponent: f64) -> f64 {
    if exponent == 2.0 { base * base } else { libm::pow(base, exponent) }
}
