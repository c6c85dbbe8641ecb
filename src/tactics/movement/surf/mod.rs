//! Wave surfing: learn at which GuessFactors the enemy shoots, and be elsewhere when its waves arrive.

mod book;
mod path;
mod plans;
mod styles;

use bevy::reflect::TypePath;

pub use self::book::TextbookSurf;
pub use self::path::PathSurf;
use self::plans::{CrossingCache, SurfOption, SurfPlanner};
use self::styles::SurfStyle;
use super::danger::{AnyDangerModel, DangerModel, LearnFrom, WaveDangerCache};
use super::{DriveOrders, Movement, WantedUnfiredWaves, WaveDetectionMode};
use crate::bot::debug_info::{CandidatePath, GuessFactorRange, PaintedShape, ShapeGeometry};
use crate::tactics::predict::PredictedTank;
use crate::tactics::prelude::*;
use crate::tactics::steering::{OrbitDirection, WALL_STICK};

/// The movement that chooses between driving on, stopping and turning back, on every turn.
pub type TrueSurf = Surf<styles::TrueSurfStyle>;
/// The movement that picks a safe spot on the wave, and drives there.
pub type GoToSurf = Surf<styles::GoToSurfStyle>;

/// A surfer. Its [`SurfStyle`] says which plans it weighs, and how often.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct Surf<S: SurfStyle + TypePath> {
    /// The distance that it tries to keep from the enemy.
    #[default(650.0)]
    #[reflect(@ParameterRange(100.0, 1000.0, "units"))]
    distance: f64,
    /// How it turns what it has learned into danger along a wave.
    danger: AnyDangerModel,
    /// How strongly it shuns paths that end nearer the enemy.
    #[default(2.0)]
    #[reflect(@ParameterRange(0.0, 8.0, ""))]
    keep_away: f64,
    /// How many waves it looks ahead, first to arrive first.
    #[default(2)]
    #[reflect(@ParameterRange(1.0, 4.0, "waves"))]
    waves: u32,
    /// What each wave counts for, beside the one before it.
    #[default(0.5)]
    #[reflect(@ParameterRange(0.0, 1.0, ""))]
    second_wave: f64,
    /// When it bends its path along walls.
    walls: Walls,
    /// How far ahead it feels for walls.
    #[default(WALL_STICK)]
    #[reflect(@ParameterRange(30.0, 250.0, "units"))]
    wall_stick: f64,
    /// Weighs braking to a halt, as well as driving either way.
    #[default(true)]
    stop: bool,
    /// Rates the exact angles that its box covers while the wave crosses it, not a disc at one moment.
    precise: bool,
    /// Counts the parts of a wave that its own bullets sweep as safe.
    #[default(true)]
    shadows: bool,
    /// What teaches it where danger lies. An `Ensemble` goes by its views instead.
    learn_from: LearnFrom,
    /// The part of the danger that comes from where it has often been, which flattens its profile. An `Ensemble`
    /// has flatteners of its own instead.
    #[reflect(@ParameterRange(0.0, 1.0, ""))]
    flattener: f64,
    /// The flattener is on only while the enemy's hit rate is at least this.
    #[default(0.06)]
    #[reflect(@ParameterRange(0.0, 0.3, ""))]
    flatten_above: f64,
    #[reflect(ignore)]
    #[serde(skip)]
    ratings: WaveDangerCache,
    #[reflect(ignore)]
    #[serde(skip)]
    circling: OrbitDirection,
    #[reflect(ignore)]
    #[serde(skip)]
    forecasts: CrossingCache,
    /// The surfer's plan for the first wave, if there is a wave.
    #[reflect(ignore)]
    #[serde(skip)]
    plan: Option<SurfOption>,
    /// This turn's orders under that plan.
    #[reflect(ignore)]
    #[serde(skip)]
    orders: DriveOrders,
    #[reflect(ignore)]
    #[serde(skip)]
    style: S,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Reflect, Deserialize)]
#[serde(rename = "walls")]
enum Walls {
    /// Always: paths are rated as wall smoothing bends them.
    #[default]
    Smooth,
    /// Only while no wave threatens: under fire it keeps to its orbit, and brakes at the wall.
    SmoothWhenSafe,
}

impl<S: SurfStyle + TypePath> Movement for Surf<S> {
    fn label(&self) -> &'static str {
        S::LABEL
    }

    fn waves(&self) -> Option<WaveDetectionMode> {
        Some(WaveDetectionMode::Exact)
    }

    fn unfired_waves(&self) -> WantedUnfiredWaves {
        WantedUnfiredWaves { virtual_waves: self.danger.virtual_waves(), gun_heat_waves: false }
    }

    fn danger(&self) -> Option<(&AnyDangerModel, LearnFrom)> {
        Some((&self.danger, self.learn_from))
    }

    fn drive(&mut self, know: &Knowledge, _: &mut BattleRng) -> DriveOrders {
        let relearned = self.ratings.update(
            know,
            |history| &history.incoming,
            &mut self.danger,
            self.learn_from,
            self.flattener,
            self.flatten_above,
        );
        let reconsider = self.style.should_replan(know) || relearned;
        let Some(planner) = SurfPlanner::new(self, know) else {
            self.plan = None;
            return DriveOrders::along(
                &know.me.chassis,
                self.circling.course(know, self.distance, self.wall_stick),
                f64::INFINITY,
            );
        };
        let plan = self
            .plan
            .filter(|_| !reconsider)
            .unwrap_or_else(|| planner.safest(&S::plans(&planner, self.circling.direction)));
        let drive = planner.drive(plan);
        self.forecasts = planner.into_forecasts();
        if let SurfOption::Orbit(direction) = plan {
            self.circling.direction = direction;
        }
        (self.plan, self.orders) = (Some(plan), drive);
        drive
    }

    fn explain(&self, know: &Knowledge, detail: Detail, debug_info: &mut BotDebugInfo) {
        explain_danger(&self.danger, &self.ratings, self.shadows, know, detail, debug_info);
        if detail == Detail::Whole {
            debug_info.paint.push(ShapeGeometry::Circle { centre: know.focus(), radius: self.distance as f32 }.into());
        }
        let Some((planner, chosen)) = SurfPlanner::new(self, know).zip(self.plan) else { return };
        let Some(belief) = debug_info.waves.iter_mut().flatten().find(|belief| !belief.passed) else { return };
        let mut plans = planner.basic_plans(self.circling.direction);
        plans.retain(|plan| !plan.is_like(chosen));
        plans.push(chosen);
        for &plan in &plans {
            let end = planner.goal(plan);
            let spot = GuessFactorRange::between(end, end);
            (belief.reach, belief.goal) = (Some(belief.reach.map_or(spot, |reach| reach.join(spot))), Some(end));
        }
        debug_info.watched.push(("danger".into(), planner.danger(chosen) as f32));

        let (from, drive) = (know.position(), self.orders);
        if detail == Detail::Outline {
            let mut next = PredictedTank::new(know.me.chassis, know.turn);
            next.step(&drive.orders(), &know.physics);
            return debug_info.paths.push(CandidatePath::first_step(from, Some(next.chassis.position)));
        }
        let path =
            |plan| CandidatePath { points: planner.path(plan), danger: planner.danger(plan), chosen: plan == chosen };
        debug_info.paths.extend(plans.into_iter().map(path));
        let to = from + (know.me.chassis.heading + drive.turn).unit() * self.wall_stick.copysign(drive.ahead);
        debug_info.paint.extend(
            [ShapeGeometry::Line(vec![from, to]), ShapeGeometry::Text { at: to, text: "wall stick".into() }]
                .map(PaintedShape::from),
        );
    }
}

/// Shows the statistics, and the danger and the shadows along each wave.
fn explain_danger(
    model: &AnyDangerModel,
    ratings: &WaveDangerCache,
    shadows: bool,
    know: &Knowledge,
    detail: Detail,
    debug_info: &mut BotDebugInfo,
) {
    let first = know.incoming.ahead().next().map(|threat| &threat.wave);
    if let Some(enemy) = first.map(|wave| wave.shooter).or(know.target().map(|target| target.tank)) {
        if detail == Detail::Whole {
            debug_info.segments = model.segmentation(enemy);
            debug_info.current_segment = first.and_then(|wave| model.segment(wave));
        }
        debug_info.watched.extend(model.watched(enemy).into_iter().map(|(name, value)| (name.into(), value as f32)));
    }
    for (belief, threat) in debug_info.waves.iter_mut().flatten().zip(know.incoming.iter()) {
        belief.danger = ratings.of(&threat.wave).map(|danger| danger.0.clone()).unwrap_or_default();
        belief.shadows = threat.shadows().take_while(|_| shadows && detail == Detail::Whole).collect();
    }
}
