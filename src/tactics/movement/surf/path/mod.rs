//! Path surfing: plans a route through the waves in the air, and tells the gun which shots' shadows would protect it.

mod footing;
mod hazard;
mod legs;
mod plan;
mod route;
mod search;

use self::footing::Footing;
use self::hazard::DangerByAngle;
use self::plan::RoutePlan;
use self::route::{MOST_WAVES, Route};
use self::search::RouteSearch;
use super::explain_danger;
use crate::rules::{RADAR_RANGE, energy_swing};
use crate::tactics::knowledge::{FriendlyBullet, WantedUnfiredWaves, WaveDetectionMode};
use crate::tactics::movement::Movement;
use crate::tactics::movement::danger::{AnyDangerModel, DangerModel, LearnFrom, WaveDangerCache};
use crate::tactics::movement::minimum_risk::MinimumRisk;
use crate::tactics::prelude::*;
use crate::tactics::steering::{DriveOrders, OrbitDirection, WALL_STICK};

/// After this many turns unseen, the enemy is taken to be out of radar range, and the tank circles its last position.
const LOST: u32 = 10;
const SEARCH_RADIUS: f64 = 0.8 * RADAR_RANGE;

/// Path surfing: searches whole routes through several waves, with any stops, turns and angles on the way.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct PathSurf {
    /// How many waves it looks ahead, first to arrive first.
    #[default(3)]
    #[reflect(@ParameterRange(1.0, MOST_WAVES as f64, "waves"))]
    waves: u32,
    /// What each wave counts for, beside the one before it.
    #[default(0.8)]
    #[reflect(@ParameterRange(0.0, 1.0, ""))]
    later_waves: f64,
    /// How many routes through one wave it follows up through the next.
    #[default(6)]
    #[reflect(@ParameterRange(1.0, 30.0, "routes"))]
    routes: u32,
    /// How many ways on it tries for each of them.
    #[default(14)]
    #[reflect(@ParameterRange(6.0, 60.0, "ways"))]
    tries: u32,
    /// What it gives for distance and room, beside safety from the waves that it knows of.
    #[default(1.0)]
    #[reflect(@ParameterRange(0.0, 8.0, ""))]
    keep_away: f64,
    /// How far walls that would cut its escape short count against a spot.
    #[default(0.5)]
    #[reflect(@ParameterRange(0.0, 1.0, ""))]
    cornering: f64,
    /// How far it counts that a tank is narrower along the field's axes than from a diagonal.
    #[default(1.0)]
    #[reflect(@ParameterRange(0.0, 4.0, ""))]
    square_on: f64,
    /// Counts the parts of a wave that its own bullets sweep as safe.
    #[default(true)]
    shadows: bool,
    /// What a shot's shadow on its route counts for with the gun, beside the chance of a hit.
    #[default(3.0)]
    #[reflect(@ParameterRange(0.0, 30.0, ""))]
    cover: f64,
    /// Surfs a wave two turns before it can be seen, going by the heat of the enemy's gun.
    #[default(true)]
    gun_heat_waves: bool,
    /// How it turns what it has learned into danger along a wave.
    #[default(AnyDangerModel::Ensemble(<_>::default()))]
    danger: AnyDangerModel,
    /// How it drives while there are several enemies.
    melee: MinimumRisk,
    #[reflect(ignore)]
    #[serde(skip)]
    ratings: WaveDangerCache,
    #[reflect(ignore)]
    #[serde(skip)]
    plan: Option<Box<RoutePlan>>,
    #[reflect(ignore)]
    #[serde(skip)]
    searching: OrbitDirection,
    /// Whether `melee` gave the latest orders.
    #[reflect(ignore)]
    #[serde(skip)]
    is_in_melee: bool,
}

impl Movement for PathSurf {
    fn label(&self) -> &'static str {
        "path surfing"
    }

    fn waves(&self) -> Option<WaveDetectionMode> {
        self.melee.waves().filter(|_| self.is_in_melee).or(Some(WaveDetectionMode::Exact))
    }

    fn unfired_waves(&self) -> WantedUnfiredWaves {
        // With two waves to dodge, a third is too far off for two turns of warning to matter.
        let idle = self.plan.as_ref().is_some_and(|plan| plan.waves_in_the_air() < 2);
        WantedUnfiredWaves { virtual_waves: self.danger.virtual_waves(), gun_heat_waves: self.gun_heat_waves && idle }
    }

    fn danger(&self) -> Option<(&AnyDangerModel, LearnFrom)> {
        Some((&self.danger, LearnFrom::Hits))
    }

    fn drive(&mut self, know: &Knowledge, rng: &mut BattleRng) -> DriveOrders {
        self.is_in_melee = know.only_enemy().is_none() && know.target().is_some();
        if self.is_in_melee {
            self.plan = None;
            return self.melee.drive(know, rng);
        }
        let unseen_for = know.target().map_or(know.turn, |target| know.age(target));
        if unseen_for > LOST && know.incoming.is_empty() {
            self.plan = None;
            let course = self.searching.course(know, SEARCH_RADIUS, WALL_STICK);
            return DriveOrders::along(&know.me.chassis, course, f64::INFINITY);
        }
        let relearned =
            self.ratings.update(know, |history| &history.incoming, &mut self.danger, LearnFrom::Hits, 0.0, 0.0);
        let old = self.plan.take().filter(|_| !know.is_first_turn());
        let plan = match old {
            Some(plan) if !relearned && plan.still_holds(know) => plan,
            _ => Box::new(self.search(old.as_deref().map(RoutePlan::best), know, rng)),
        };
        let leg = self.plan.insert(plan).best().leg_on(know.turn);
        leg.map_or(DriveOrders::STOP, |leg| leg.drive(&know.me.chassis, know.turn, know.physics.field))
    }

    fn route(&self, know: &Knowledge) -> &[Point] {
        self.plan.as_ref().map_or(&[], |plan| plan.ahead(know))
    }

    fn cover(&self, wave: &Wave, guess_factor: f64, know: &Knowledge) -> Option<f64> {
        let weight = if self.shadows { self.cover } else { 0.0 };
        Some(weight * self.plan.as_ref()?.saving(&FriendlyBullet::planned(wave, guess_factor), know))
    }

    fn explain(&self, know: &Knowledge, detail: Detail, debug_info: &mut BotDebugInfo) {
        if self.is_in_melee {
            self.melee.explain(know, detail, debug_info);
        }
        let Some(plan) = &self.plan else { return };
        explain_danger(&self.danger, &self.ratings, self.shadows, know, detail, debug_info);
        plan.explain(know, detail, debug_info);
    }
}

impl PathSurf {
    fn search(&self, present: Option<&Route>, know: &Knowledge, rng: &mut BattleRng) -> RoutePlan {
        let threats = know.incoming.iter().chain(&know.incoming.expected).filter(|threat| !threat.cleared);
        let worths = std::iter::successors(Some(1.0), |worth| Some(worth * self.later_waves));
        let hazards = threats.zip(worths).filter_map(|(threat, worth)| {
            Some(DangerByAngle::new(
                threat,
                self.ratings.of(&threat.wave)?,
                self.shadows,
                worth * energy_swing(threat.wave.power),
            ))
        });
        let hazards: Vec<_> = hazards.take(self.waves as usize).collect();
        let &Self { routes: width, tries, keep_away, cornering, square_on, .. } = self;
        let footing = Footing::new(know, keep_away, cornering, square_on);
        let routes = RouteSearch { know, hazards: &hazards, width, tries, footing }.routes(present, rng);
        RoutePlan::new(hazards, routes, know)
    }
}
