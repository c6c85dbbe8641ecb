//! The faults that other engines have shipped, the rules that no trace covers, and the invariants.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::components::Bullet;
use crate::bot::{Event, Orders, TeamMessage};
use crate::engine::{RobocodeEngine, StartPosition, TankSideAndKind, place_tanks};
use crate::frame::{RoundWinner, TurnEvent};
use crate::geometry::{Angle, Point};
use crate::rng::{BattleRng, RngStreamId};
use crate::rules::{Chassis, Field, Physics, TankKind, classic};

/// Each tank is its own side, at (x, y) and a heading in degrees.
fn engine_with(physics: Physics, shuffle: Option<BattleRng>, tanks: &[(f64, f64, f64)]) -> RobocodeEngine {
    let mut engine = RobocodeEngine::new(physics, shuffle);
    engine.start_round(tanks.iter().enumerate().map(|(side, &(x, y, heading))| {
        (
            TankSideAndKind { side, ..TankSideAndKind::default() },
            StartPosition { position: Point::new(x, y), heading: Angle::from_degrees(heading) },
        )
    }));
    engine
}

/// One tank to test, and a bystander far away.
fn lone_tank(x: f64, y: f64, heading: f64) -> RobocodeEngine {
    engine_with(Physics::default(), None, &[(x, y, heading), (700.0, 300.0, 0.0)])
}

/// Guns that are cool again after every turn.
fn quick_guns() -> Physics {
    Physics { gun_cooling: 3.0, ..Physics::default() }
}

fn ahead(distance: f64) -> Orders {
    Orders { ahead: Some(distance), ..Orders::default() }
}

fn fire(power: f64) -> Orders {
    Orders { fire: Some(power), ..Orders::default() }
}

impl RobocodeEngine {
    fn body(&self) -> Chassis {
        self.senses(0).me.chassis
    }

    /// Gives the first tank its orders, and returns its velocity after each of some turns.
    fn drive(&mut self, orders: Orders, turns: usize) -> Vec<f64> {
        self.order(0, orders);
        let velocities = (0..turns).map(|_| {
            self.play_turn();
            self.body().velocity
        });
        velocities.collect()
    }

    fn incidents_over(&mut self, turns: usize) -> Vec<TurnEvent> {
        let incidents = (0..turns).flat_map(|_| {
            self.play_turn();
            self.incidents().to_vec()
        });
        incidents.collect()
    }
}

#[test]
fn the_tank_listed_first_wins_no_more_often() {
    // Two tanks drive head-on into each other. Whoever moves second on the last turn is the one that dies.
    let first_wins = |shuffle| {
        let mut engine = engine_with(Physics::default(), shuffle, &[(380.0, 300.0, 90.0), (420.0, 300.0, 270.0)]);
        while engine.verdict().is_none() {
            (0..2).for_each(|tank| engine.order(tank, ahead(100.0)));
            engine.play_turn();
        }
        engine.verdict() == Some(RoundWinner::WonBy { side: 0 })
    };
    let wins = (0..400).filter(|&seed| first_wins(Some(RngStreamId::Shuffle.of(seed)))).count();
    assert!((170..=230).contains(&wins), "the first tank won {wins} of 400");
}

#[test]
fn a_tank_s_own_bullets_pass_through_each_other() {
    // A bullet goes north, and a second is put across its path.
    let crossings = |second_shooter: usize| {
        let mut engine = engine_with(quick_guns(), None, &[(100.0, 100.0, 0.0), (700.0, 300.0, 0.0)]);
        engine.play_turn();
        engine.drive(fire(3.0), 5);
        let mut bullets = engine.world.query::<&Bullet>();
        let first = *bullets.single(&engine.world).unwrap();
        let from = first.path.to + Point::new(-5.0, 5.0);
        let path = crate::geometry::LineSegment { from, to: from };
        engine.world.spawn(Bullet { id: 1, owner: second_shooter, path, stride: Point::new(11.0, 0.0), ..first });
        engine.play_turn();
        engine.frame(1).bullets.len()
    };
    assert_eq!(crossings(0), 2);
    assert_eq!(crossings(1), 0, "the same paths collide when the owners differ");
}

#[test]
fn both_of_two_colliding_bullets_end() {
    for seed in 0..20 {
        let mut engine = engine_with(
            quick_guns(),
            Some(RngStreamId::Shuffle.of(seed)),
            &[(100.0, 100.0, 45.0), (500.0, 100.0, 315.0)],
        );
        engine.play_turn();
        (0..2).for_each(|tank| engine.order(tank, fire(2.0)));
        while !engine.incidents().iter().any(|incident| matches!(incident, TurnEvent::BulletsCollided { .. })) {
            assert!(engine.turn() < 30, "the bullets never met");
            engine.play_turn();
        }
        assert!(engine.frame(1).bullets.is_empty());
        for tank in 0..2 {
            assert!(
                matches!(engine.senses(tank).events, [Event::BulletHitBullet { bullet, .. }] if bullet.owner == tank)
            );
        }
    }
}

#[test]
fn a_tank_drives_along_each_wall_unhurt() {
    let along_walls = [(18.0, 300.0, 0.0), (782.0, 300.0, 0.0), (400.0, 18.0, 90.0), (400.0, 582.0, 90.0)];
    for (x, y, heading) in along_walls {
        for (turned, distance) in [(0.0, 200.0), (0.0, -200.0), (180.0, 200.0), (180.0, -200.0)] {
            let mut engine = engine_with(Physics::default(), None, &[(x, y, heading + turned), (300.0, 300.0, 0.0)]);
            engine.order(0, ahead(distance));
            assert_eq!(engine.incidents_over(40), []);
            assert_eq!(engine.senses(0).me.energy, 100.0);
            assert!((engine.body().position.distance(Point::new(x, y)) - 200.0).abs() < 1e-9);
        }
    }
}

#[test]
fn a_huge_distance_accelerates_and_brakes_as_any_other() {
    for distance in [1e3, 1e17, 1e300, f64::MAX, f64::INFINITY] {
        for sign in [1.0, -1.0] {
            let mut engine = lone_tank(100.0, 300.0, 0.0);
            assert_eq!(
                engine.drive(ahead(sign * distance), 9),
                [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 8.0].map(|speed| sign * speed)
            );
            assert_eq!(engine.drive(ahead(0.0), 6), [6.0, 4.0, 2.0, 0.0, 0.0, 0.0].map(|speed| sign * speed));
        }
    }
}

#[test]
fn a_lower_speed_limit_slows_a_tank_by_two_a_turn() {
    for sign in [1.0, -1.0] {
        let mut engine = lone_tank(100.0, 300.0, 0.0);
        engine.drive(ahead(sign * 1000.0), 10);
        let limited = Orders { max_velocity: Some(1.0), ..Orders::default() };
        assert_eq!(engine.drive(limited, 5), [6.0, 4.0, 2.0, 1.0, 1.0].map(|speed| sign * speed));
    }
}

#[test]
fn the_turn_limit_is_the_same_in_reverse() {
    for distance in [1000.0, -1000.0] {
        let mut engine = lone_tank(100.0, 300.0, 0.0);
        engine.drive(ahead(distance), 10);
        engine.drive(Orders { turn: Some(Angle::QUARTER), ..Orders::default() }, 1);
        assert!((engine.body().heading.radians().to_degrees() - 4.0).abs() < 1e-9);
    }
}

#[test]
fn one_order_fires_one_bullet() {
    let shots = |engine: &mut RobocodeEngine| {
        engine.incidents_over(20).iter().filter(|incident| matches!(incident, TurnEvent::Fired(_))).count()
    };
    let mut engine = engine_with(quick_guns(), None, &[(100.0, 100.0, 0.0), (700.0, 300.0, 0.0)]);
    engine.order(0, fire(1.0));
    assert_eq!(shots(&mut engine), 0, "an order to a hot gun is not kept for later");
    engine.order(0, fire(1.0));
    assert_eq!(shots(&mut engine), 1);
}

#[test]
fn orders_given_before_the_first_turn_act_on_it() {
    let mut engine = lone_tank(100.0, 300.0, 0.0);
    let turn = Some(Angle::from_degrees(5.0));
    engine.drive(Orders { turn, turn_gun: turn, turn_radar: turn, ..ahead(50.0) }, 1);
    let me = engine.senses(0).me;
    assert_eq!(me.chassis.velocity, 1.0);
    assert_eq!(
        [me.chassis.heading, me.gun_heading, me.radar_heading].map(|angle| angle.radians().to_degrees().round()),
        [5.0, 10.0, 15.0]
    );
}

#[test]
fn a_nan_order_is_ignored_and_reported() {
    let mut engine = lone_tank(100.0, 300.0, 0.0);
    engine.drive(ahead(100.0), 2);
    let orders = Orders { turn_gun: Some(Angle::from_radians(f64::NAN)), ..ahead(f64::NAN) };
    assert_eq!(engine.drive(orders, 1), [3.0], "the earlier order still holds");
    assert_eq!(engine.incidents(), ["ahead", "turn_gun"].map(|order| TurnEvent::BadOrder { tank: 0, order }));
}

#[test]
fn tanks_that_die_together_share_first_place() {
    let mut engine = engine_with(
        Physics { inactivity_time: 0, ..Physics::default() },
        None,
        &[(100.0, 100.0, 0.0), (700.0, 300.0, 0.0)],
    );
    while engine.verdict().is_none() {
        engine.play_turn();
    }
    assert_eq!(engine.verdict(), Some(RoundWinner::Draw));
    assert_eq!([0, 1].map(|tank| (engine.tally(tank).places, engine.tally(tank).score())), [([1, 0, 0], 0.0); 2]);
}

#[test]
fn places_go_by_the_order_of_deaths() {
    let mut engine = engine_with(
        quick_guns(),
        None,
        &[(100.0, 100.0, 0.0), (100.0, 200.0, 0.0), (100.0, 300.0, 0.0), (100.0, 400.0, 0.0)],
    );
    while engine.verdict().is_none() {
        engine.drive(fire(3.0), 1);
    }
    assert_eq!([0, 1, 2, 3].map(|tank| engine.tally(tank).places), [[1, 0, 0], [0, 0, 0], [0, 0, 1], [0, 1, 0]]);
}

#[test]
fn a_message_reaches_teammates_and_nobody_else() {
    let mut engine = RobocodeEngine::new(Physics::default(), None);
    let start = |x| StartPosition { position: Point::new(x, 100.0), heading: Angle::ZERO };
    engine.start_round(
        [(0, 100.0), (0, 200.0), (1, 300.0)]
            .map(|(side, x)| (TankSideAndKind { side, ..TankSideAndKind::default() }, start(x))),
    );
    engine.drive(Orders { messages: vec![TeamMessage::Target(2)], ..Orders::default() }, 1);
    assert_eq!(engine.senses(1).events, [Event::Heard { from: 0, message: TeamMessage::Target(2) }]);
    assert!(engine.senses(0).events.is_empty() && engine.senses(2).events.is_empty());
}

#[test]
fn a_full_field_places_every_tank_apart() {
    let physics = Physics { field: Field::try_from((400, 400)).unwrap(), ..Physics::default() };
    for seed in 0..50 {
        let starts = place_tanks(
            &vec![Default::default(); physics.field.capacity()],
            &physics,
            &mut RngStreamId::Placement.of(seed),
        );
        for (index, start) in starts.iter().enumerate() {
            assert!(physics.field.start_area().contains(start.position));
            assert!(
                !starts[..index]
                    .iter()
                    .any(|other| physics.hit_box(other.position).overlaps(physics.hit_box(start.position)))
            );
        }
    }
}

/// Orders of every kind, the absurd ones included.
pub fn wild_orders(rng: &mut BattleRng) -> Orders {
    let mut number = |scale: f64| match rng.random_range(0..20) {
        0 => [0.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX, -1e300, 1e-300].choose(rng).copied(),
        1..=3 => Some(rng.random_range(-scale..scale)),
        _ => None,
    };
    Orders {
        rates: None,
        assist: None,
        bullet_colour: None,
        fire_along: None,
        ahead: number(400.0),
        turn: number(3.0).map(Angle::from_radians),
        turn_gun: number(3.0).map(Angle::from_radians),
        turn_radar: number(7.0).map(Angle::from_radians),
        fire: number(5.0),
        max_velocity: number(20.0),
        max_turn_rate: number(0.4).map(Angle::from_radians),
        scan: rng.random(),
        adjust_gun_for_body: rng.random_bool(0.1).then(|| rng.random()),
        adjust_radar_for_gun: rng.random_bool(0.1).then(|| rng.random()),
        adjust_radar_for_body: rng.random_bool(0.1).then(|| rng.random()),
        messages: Vec::new(),
    }
}

#[test]
fn whatever_the_orders_tanks_stay_inside_the_field_within_their_limits_and_finite() {
    const SLACK: f64 = 1e-9;
    let physics = Physics { field: Field::try_from((400, 400)).unwrap(), inactivity_time: 50, ..Physics::default() };
    for seed in 0..25 {
        let mut rng = RngStreamId::Tank(0).of(seed);
        let mut engine = RobocodeEngine::new(physics, Some(RngStreamId::Shuffle.of(seed)));
        let roles = (0..6).map(|tank| TankSideAndKind {
            side: tank / 2,
            leader: tank % 2 == 0,
            build: TankKind { droid: tank == 1, sentry: tank == 5, basic_robot: tank == 3 },
        });
        let requests: Vec<_> = roles.clone().map(|role| (Default::default(), role.build.sentry)).collect();
        engine.start_round(roles.zip(place_tanks(&requests, &physics, &mut rng)));
        while engine.verdict().is_none() {
            assert!(engine.turn() < 20_000, "seed {seed}: the round never ends");
            let before = engine.frame(1);
            (0..6).for_each(|tank| engine.order(tank, wild_orders(&mut rng)));
            engine.play_turn();
            let after = engine.frame(1);
            for (before, after) in before.tanks.iter().zip(&after.tanks) {
                let (was, is) = (before.status, after.status);
                let turned = |from: Angle, to: Angle| from.turn_to(to).radians().abs().to_degrees();
                let body_turn = turned(was.chassis.heading, is.chassis.heading);
                let crashed = is.chassis.velocity == 0.0;
                // Each comparison is false for a NaN.
                let holds = [
                    physics.field.inset(18.0 - SLACK).contains(is.chassis.position),
                    is.chassis.position.distance(was.chassis.position) <= 8.0 + SLACK,
                    is.chassis.velocity.abs() <= 8.0,
                    is.chassis.velocity.abs() <= was.chassis.velocity.abs() + 1.0 + SLACK,
                    crashed || (is.chassis.velocity - was.chassis.velocity).abs() <= 2.0 + SLACK,
                    body_turn <= classic::body_turn_limit(was.chassis.velocity).radians().to_degrees() + 1e-3,
                    turned(was.gun_heading, is.gun_heading) <= body_turn + 20.0 + 1e-3,
                    turned(was.radar_heading, is.radar_heading) <= body_turn + 65.0 + 1e-3,
                    (0.0..=3.0).contains(&is.gun_heat),
                    (0.0..1000.0).contains(&is.energy),
                    after.tally.score().is_finite() && after.tally.score() >= before.tally.score(),
                ];
                assert_eq!(holds, [true; 11], "seed {seed}, turn {}: {was:?} became {is:?}", engine.turn());
            }
            assert!(after.bullets.iter().all(|bullet| physics.field.inset(3.0).contains(bullet.shot.position)));
        }
    }
}

#[test]
fn a_new_round_leaves_nothing_of_the_last() {
    let mut engine = engine_with(quick_guns(), None, &[(100.0, 100.0, 0.0), (700.0, 300.0, 0.0)]);
    engine.play_turn();
    engine.drive(fire(1.0), 2);
    assert_eq!((engine.frame(1).bullets.len(), engine.frame(1).waves.len()), (1, 1));
    engine.start_round([(
        TankSideAndKind::default(),
        StartPosition { position: Point::splat(50.0), heading: Angle::ZERO },
    )]);
    let frame = engine.frame(2);
    assert_eq!((frame.moment.turn, frame.tanks.len(), frame.bullets.len(), frame.waves.len()), (0, 1, 0, 0));
}

const USUAL: TankKind = TankKind { droid: false, sentry: false, basic_robot: false };
const BEGINNER: TankKind = TankKind { basic_robot: true, ..USUAL };
const SENTRY: TankKind = TankKind { sentry: true, ..USUAL };

/// Each tank is its own side, and faces east.
fn engine_of(tanks: &[(TankKind, f64, f64)]) -> RobocodeEngine {
    let mut engine = RobocodeEngine::new(quick_guns(), None);
    engine.start_round(tanks.iter().enumerate().map(|(side, &(build, x, y))| {
        (
            TankSideAndKind { side, leader: false, build },
            StartPosition { position: Point::new(x, y), heading: Angle::QUARTER },
        )
    }));
    engine.play_turn();
    engine
}

fn play(engine: &mut RobocodeEngine, orders: Orders, turns: u32) {
    engine.order(0, orders);
    (0..turns).for_each(|_| engine.play_turn());
}

#[test]
fn only_a_beginner_is_spared_by_walls() {
    for (build, energy) in [(BEGINNER, 100.0), (USUAL, 97.0)] {
        let mut engine = engine_of(&[(build, 700.0, 100.0), (USUAL, 100.0, 500.0)]);
        play(&mut engine, ahead(500.0), 30);
        assert_eq!((engine.body().position.x, engine.senses(0).me.energy), (782.0, energy));
    }
}

#[test]
fn aim_is_assisted_only_for_a_beginner_whose_radar_is_in_line_with_its_gun() {
    for (build, radar_turn, heading) in [(BEGINNER, 0.0, 100.0), (BEGINNER, 5.0, 90.0), (USUAL, 0.0, 90.0)] {
        let mut engine = engine_of(&[(build, 400.0, 100.0), (USUAL, 100.0, 500.0)]);
        play(&mut engine, Orders { turn_radar: Some(Angle::from_degrees(radar_turn)), ..Orders::default() }, 1);
        play(&mut engine, Orders { fire_along: Some(Angle::from_degrees(100.0)), ..fire(1.0) }, 1);
        assert_eq!(engine.frame(1).bullets[0].shot.heading, Angle::from_degrees(heading));
    }
}

#[test]
fn a_sentry_keeps_to_its_border_and_harms_only_those_who_enter_it() {
    for (victim_x, energy) in [(400.0, 100.0), (760.0, 84.0)] {
        let mut engine = engine_of(&[(SENTRY, 30.0, 300.0), (USUAL, victim_x, 300.0), (USUAL, 400.0, 450.0)]);
        play(&mut engine, Orders { ahead: Some(300.0), ..fire(3.0) }, 80);
        assert_eq!((engine.body().position.x, engine.senses(1).me.energy), (82.0, energy));
        assert!(engine.senses(0).me.energy > 490.0 && engine.tally(0).score() == 0.0);
    }
}

#[test]
fn a_sentry_does_not_keep_a_round_going() {
    let mut engine = engine_of(&[(USUAL, 300.0, 300.0), (USUAL, 400.0, 300.0), (SENTRY, 30.0, 30.0)]);
    while engine.verdict().is_none() {
        play(&mut engine, fire(3.0), 10);
    }
    assert_eq!((engine.verdict(), engine.is_alive(2)), (Some(RoundWinner::WonBy { side: 0 }), true));
}

#[test]
fn sentries_start_in_the_border_and_everyone_else_inside_it() {
    for seed in 0..20 {
        let tanks = [false, true, false].map(|sentry| (Default::default(), sentry));
        let starts = place_tanks(&tanks, &Physics::USUAL, &mut RngStreamId::Placement.of(seed));
        let safe: Vec<_> = starts.iter().map(|start| Physics::USUAL.is_in_safe_zone(start.position)).collect();
        assert_eq!(safe, [true, false, true]);
    }
}
