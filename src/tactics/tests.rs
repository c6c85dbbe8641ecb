//! The predictor against the engine and the traces, and shot detection in staged scenes.

use rand::RngExt;

use super::knowledge::{Knowledge, KnowledgeNeeds, TrackedScan, Wave, WaveDetectionMode};
use super::predict::{PredictedTank, QuickTank};
use super::steering::DriveOrders;
use crate::bot::{BattleInfo, BulletInfo, Event, Orders, ScannedTank, Senses, TankStatus};
use crate::engine::tests::wild_orders;
use crate::engine::{RobocodeEngine, StartPosition, TankSideAndKind};
use crate::frame::TurnEvent;
use crate::geometry::{Angle, LineSegment, Point};
use crate::rng::RngStreamId;
use crate::rules::{Chassis, Course, Field, Physics, RuleSet};

#[test]
fn the_predictor_equals_the_engine_over_random_orders_and_near_walls() {
    let mut wall_hits = 0;
    for (rules, seed) in itertools::iproduct!([RuleSet::Classic, RuleSet::Royale], 0..60) {
        let physics =
            Physics { field: Field::try_from((400, 5000)).unwrap(), inactivity_time: 1000, ..rules.physics() };
        let mut rng = RngStreamId::Tank(0).of(seed);
        let start = StartPosition {
            position: Point::new(rng.random_range(18.0..60.0), rng.random_range(18.0..60.0)),
            heading: Angle::FULL * rng.random(),
        };
        let far_away = StartPosition { position: Point::new(200.0, 4900.0), ..start };
        let mut engine = RobocodeEngine::new(physics, None);
        engine.start_round([
            (TankSideAndKind::default(), start),
            (TankSideAndKind { side: 1, ..TankSideAndKind::default() }, far_away),
        ]);

        let mut future = PredictedTank::new(engine.senses(0).me.chassis, 0);
        while engine.turn() < 300 && engine.senses(0).me.energy > 10.0 {
            let mut orders = Orders { fire: None, ..wild_orders(&mut rng) };
            orders.drop_nan(|_| {});
            future.step(&orders, &physics);
            engine.order(0, orders);
            engine.play_turn();
            let me = engine.senses(0).me;
            assert_eq!(future.chassis, me.chassis, "seed {seed}, turn {}", engine.turn());
            assert!((100.0 - future.wall_damage - me.energy).abs() < 1e-9);
            wall_hits +=
                engine.incidents().iter().filter(|incident| matches!(incident, TurnEvent::WallHit { .. })).count();
        }
    }
    assert!(wall_hits > 600);
}

#[test]
fn the_predictor_follows_each_recorded_tank_until_it_rams_or_runs_out_of_energy() {
    let mut checked = 0;
    for trace in crate::trace::recorded() {
        for (tank, (_, start)) in trace.tanks.iter().enumerate() {
            let mut future = PredictedTank::new(Chassis::new(start.position, start.heading), 0);
            for turn in &trace.turns {
                let state = &turn.tanks[tank];
                let rammed = turn.events[tank]
                    .as_array()
                    .is_some_and(|events| events.iter().any(|event| event["my_fault"] == true));
                if rammed || state["energy"].as_f64().is_none_or(|energy| energy < 3.5) {
                    break;
                }
                future.step(&(&turn.orders[tank]).into(), &trace.physics);
                let recorded = Point::new(state["x"].as_f64().unwrap(), state["y"].as_f64().unwrap());
                assert!(future.chassis.position.distance(recorded) < 1e-6, "turn {}", future.turn);
                checked += 1;
            }
        }
    }
    assert!(checked > 10_000, "{checked}");
}

#[test]
fn a_quick_prediction_keeps_to_the_exact_one_through_turns_stops_and_walls() {
    let mut damage = 0.0;
    for (rules, seed) in itertools::iproduct!([RuleSet::Classic, RuleSet::Royale], 0..200) {
        let (physics, mut rng) =
            (Physics { field: Field::try_from((300, 300)).unwrap(), ..rules.physics() }, RngStreamId::Tank(0).of(seed));
        let start = Chassis::new(Point::new(rng.random_range(18.0..282.0), 150.0), Angle::FULL * rng.random());
        let chassis = Chassis { velocity: rng.random_range(-8.0..8.0), rammed: rng.random(), ..start };
        let (mut exact, mut quick) = (PredictedTank::new(chassis, 0), QuickTank::new(chassis, 0));
        for _ in 0..10 {
            let distance = [0.0, rng.random_range(0.0..25.0), f64::INFINITY][rng.random_range(0..3)];
            let course = Course { direction: (Angle::FULL * rng.random()).unit(), distance };
            for _ in 0..rng.random_range(1..25) {
                exact.step(&DriveOrders::following(&exact.chassis, course).orders(), &physics);
                quick.step(course, &physics);
                assert!(quick.chassis.is_like(&exact.chassis.into()), "{rules}, seed {seed}: {quick:?} {exact:?}");
                assert!((quick.wall_damage - exact.wall_damage).abs() < 1e-9);
            }
        }
        damage += exact.wall_damage;
    }
    assert!(damage > 500.0, "{damage}");
}

#[test]
fn the_precise_span_is_exactly_the_bullets_that_would_hit() {
    let physics = Physics::default();
    for seed in 0..200 {
        let mut rng = RngStreamId::Tank(0).of(seed);
        let mut chassis = Chassis::new(
            Point::new(rng.random_range(300.0..780.0), rng.random_range(20.0..580.0)),
            Angle::FULL * rng.random(),
        );
        chassis.velocity = rng.random_range(-8.0..8.0);
        let origin = Point::new(50.0, rng.random_range(20.0..580.0));
        let target = TrackedScan::first(ScannedTank {
            position: chassis.position,
            heading: chassis.heading,
            velocity: chassis.velocity,
            ..ScannedTank::default()
        });
        let wave = Wave::new(1, origin, 0, rng.random_range(0.1..3.0), origin, &target, &physics);
        let course = Course { direction: (Angle::FULL * rng.random()).unit(), distance: rng.random_range(0.0..30.0) };

        let hits = |guess_factor: f64| {
            let mut future = PredictedTank::new(chassis, 0);
            (0..150).any(|turn| {
                let [from, to] = [turn, turn + 1].map(|turn| wave.fan.point(guess_factor, wave.radius(turn)));
                let touches = LineSegment { from, to }.touches(physics.hit_box(future.chassis.position));
                future.step(&DriveOrders::following(&future.chassis, course).orders(), &physics);
                touches
            })
        };
        let span = QuickTank::new(chassis, 0).cross(&wave, &physics, |_| course).span;
        let probes = [span.low - 1e-6, span.low + 1e-6, span.high - 1e-6, span.high + 1e-6];
        assert_eq!(probes.map(hits), [false, true, true, false], "seed {seed}");
    }
}

/// A bot that is shown whatever a test likes. It is tank 0, and scans tank 1 on every turn.
pub struct Scene {
    pub know: Knowledge,
    pub me: Chassis,
    pub enemy: ScannedTank,
    energy: f64,
    timing: WaveDetectionMode,
    next_turn: u32,
    /// For the next turn only.
    events: Vec<Event>,
}

impl Scene {
    pub fn new(timing: WaveDetectionMode, me: Point, enemy: Point) -> Self {
        let mut know = Knowledge::new(BattleInfo::duel(), None);
        know.start_round();
        let enemy = ScannedTank { tank: 1, position: enemy, energy: 100.0, ..ScannedTank::default() };
        Self { know, me: Chassis::new(me, Angle::ZERO), enemy, energy: 100.0, timing, next_turn: 0, events: Vec::new() }
    }

    pub fn run_to(&mut self, last: u32) {
        for turn in self.next_turn..=last {
            self.events.push(Event::Scanned(ScannedTank { turn, ..self.enemy }));
            let me = TankStatus { chassis: self.me, energy: self.energy, ..self.know.me };
            let needs = KnowledgeNeeds { enemy_waves: Some(self.timing), ..KnowledgeNeeds::default() };
            self.know.observe(&Senses { turn, me, events: &std::mem::take(&mut self.events) }, needs);
        }
        self.next_turn = last + 1;
    }
}

/// The power of the shot that a bot sees on `turn`, when the enemy loses `drop` and `stage` does the rest.
fn shot_seen(turn: u32, drop: f64, stage: impl FnOnce(&mut Scene)) -> Option<f64> {
    let mut scene = Scene::new(WaveDetectionMode::Exact, Point::new(600.0, 300.0), Point::new(22.0, 300.0));
    scene.enemy.velocity = 8.0;
    scene.run_to(turn - 1);
    scene.enemy.energy -= drop;
    stage(&mut scene);
    scene.run_to(turn);
    scene.know.incoming.first().map(|threat| (threat.wave.power * 1e6).round() / 1e6)
}

fn bullet(owner: usize, power: f64) -> BulletInfo {
    BulletInfo { id: 0, owner, position: Point::ZERO, heading: Angle::ZERO, power, colour: None }
}

#[test]
fn the_weakest_and_strongest_shots_survive_rounding() {
    assert_eq!([0.09, 0.1, 3.0, 3.01].map(|drop| shot_seen(40, drop, |_| {})), [None, Some(0.1), Some(3.0), None]);
}

#[test]
fn a_gun_that_must_still_be_hot_has_not_fired_unless_nothing_else_could_explain_the_drop() {
    assert_eq!([30, 31].map(|turn| shot_seen(turn, 0.1, |_| {})), [None, Some(0.1)], "it could be the drain");
    assert_eq!(shot_seen(30, 2.0, |_| {}), Some(2.0), "in a duel, only a what-if does this");
}

#[test]
fn our_own_hit_is_no_shot_and_hides_none() {
    let hit =
        |scene: &mut Scene| scene.events.push(Event::BulletHit { bullet: bullet(0, 0.5), victim: 1, energy: 0.0 });
    assert_eq!([2.0, 3.5].map(|drop| shot_seen(40, drop, hit)), [None, Some(1.5)]);
}

#[test]
fn a_shot_is_found_behind_a_refund() {
    let refund = |scene: &mut Scene| {
        scene.events.push(Event::HitByBullet { energy: 100.0, bullet: bullet(1, 2.0), bearing: Angle::ZERO })
    };
    assert_eq!([-6.0, -4.5].map(|drop| shot_seen(40, drop, refund)), [None, Some(1.5)]);
}

#[test]
fn a_ram_is_no_shot() {
    let ram = |scene: &mut Scene| {
        scene.events.push(Event::HitTank {
            position: Point::ZERO,
            other: 1,
            bearing: Angle::ZERO,
            energy: 0.0,
            my_fault: false,
        })
    };
    assert_eq!([0.6, 1.6].map(|drop| shot_seen(40, drop, ram)), [None, Some(1.0)]);
}

#[test]
fn a_wall_hit_is_no_shot() {
    let crash = |scene: &mut Scene| (scene.enemy.position.x, scene.enemy.velocity) = (18.0, 0.0);
    assert_eq!([3.0, 2.0, 4.9].map(|drop| shot_seen(40, drop, crash)), [None, None, Some(1.9)]);
}

#[test]
fn the_inactivity_drain_is_no_shot_and_hides_none() {
    let drain = |scene: &mut Scene| scene.energy -= 0.1;
    assert_eq!([0.1, 0.2].map(|drop| shot_seen(500, drop, drain)), [None, Some(0.1)]);
}

#[test]
fn a_dead_enemy_s_waves_fly_on() {
    let mut scene = Scene::new(WaveDetectionMode::Exact, Point::new(600.0, 300.0), Point::new(100.0, 300.0));
    scene.run_to(39);
    scene.enemy.energy -= 2.0;
    scene.run_to(40);
    scene.events.push(Event::TankDied(1));
    scene.run_to(60);
    assert_eq!(scene.know.incoming.ahead().count(), 1);
}
