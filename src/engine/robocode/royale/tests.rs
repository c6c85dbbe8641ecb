//! Each way in which Tank Royale's rules differ from classic Robocode's.

use itertools::Itertools;

use crate::bot::{Event, Orders, TankId};
use crate::engine::components::TankVitals;
use crate::engine::robocode::components::GunState;
use crate::engine::{RequestedStartPose, RobocodeEngine, StartPosition, TankSideAndKind, place_tanks};
use crate::frame::RoundWinner;
use crate::geometry::{Angle, Point};
use crate::rng::RngStreamId;
use crate::rules::royale::{RoyaleTargetRates, next_speed};
use crate::rules::{RuleSet, TankKind};

const EAST: f64 = 90.0;
const WEST: f64 = 270.0;
const AWAY: (f64, f64, f64) = (700.0, 550.0, 0.0);

/// Each tank is its own side, at (x, y) and a heading in our degrees.
fn arena(tanks: &[(f64, f64, f64)]) -> RobocodeEngine {
    sides(&(0..tanks.len()).collect_vec(), tanks)
}

fn sides(sides: &[usize], tanks: &[(f64, f64, f64)]) -> RobocodeEngine {
    let mut engine = RobocodeEngine::new(RuleSet::Royale.physics(), None);
    engine.start_round(sides.iter().zip(tanks).map(|(&side, &(x, y, heading))| {
        (
            TankSideAndKind { side, ..TankSideAndKind::default() },
            StartPosition { position: Point::new(x, y), heading: Angle::from_degrees(heading) },
        )
    }));
    engine
}

fn rates(speed: f64, [body, gun, radar]: [f64; 3]) -> Orders {
    let [body, gun, radar] = [body, gun, radar].map(Angle::from_degrees);
    Orders { rates: Some(RoyaleTargetRates { speed, body, gun, radar }), ..Orders::default() }
}

fn speed(speed: f64) -> Orders {
    rates(speed, [0.0; 3])
}

fn fire(power: f64) -> Orders {
    Orders { fire: Some(power), ..Orders::default() }
}

impl RobocodeEngine {
    /// Gives the first tanks these orders on every turn, and returns all that the first of them hears.
    fn repeat(&mut self, turns: u32, orders: &[Orders]) -> Vec<Event> {
        let mut turn = |_| {
            orders.iter().enumerate().for_each(|(tank, orders)| self.order(tank, orders.clone()));
            self.play_turn();
            self.senses(0).events.to_vec()
        };
        (0..turns).flat_map(&mut turn).collect()
    }

    fn loaded(mut self) -> Self {
        (0..self.tank_order.len()).for_each(|tank| self.part_mut::<GunState>(tank).heat = 0.0);
        self
    }

    fn with_energy(mut self, tank: TankId, energy: f64) -> Self {
        self.part_mut::<TankVitals>(tank).energy = energy;
        self
    }

    /// The first tanks each fire once, and then some more turns pass.
    fn volley(&mut self, powers: &[f64], turns: u32) -> Vec<Event> {
        [self.repeat(1, &powers.iter().copied().map(fire).collect_vec()), self.repeat(turns, &[])].concat()
    }

    fn energies(&self) -> Vec<f64> {
        (0..self.tank_order.len()).map(|tank| (self.senses(tank).me.energy * 1e6).round() / 1e6).collect()
    }

    fn place(&self, tank: TankId) -> Point {
        (self.senses(tank).me.chassis.position * 1e6).round() / 1e6
    }
}

fn scans(events: &[Event]) -> Vec<TankId> {
    events.iter().filter_map(|event| if let Event::Scanned(seen) = event { Some(seen.tank) } else { None }).collect()
}

#[test]
fn a_tank_is_a_circle_to_bullets_tanks_and_scans() {
    // Each of these would touch a box.
    let grazed = 100.0 + 18.1 * std::f64::consts::SQRT_2;
    for (x, energy, seen) in [(grazed, 100.0, 0), (grazed - 0.3, 96.0, 1)] {
        let mut engine = arena(&[(100.0, 100.0, 45.0), (x + 200.0, 300.0, 0.0)]).loaded();
        assert_eq!(scans(&engine.repeat(1, &[Orders { scan: true, assist: Some(false), ..fire(1.0) }])).len(), seen);
        engine.repeat(30, &[]);
        assert_eq!(engine.energies()[1], energy);
    }
    let mut engine = arena(&[(100.0, 100.0, 0.0), (130.0, 130.0, 0.0)]);
    assert_eq!(engine.repeat(3, &[]), []);
}

#[test]
fn speed_has_the_server_s_shortcuts() {
    let reversal = std::iter::successors(Some(8.0), |&now| Some(next_speed(now, -8.0)));
    assert_eq!(reversal.take(5).collect_vec(), [8.0, 3.0, 0.5, -0.75, -1.75]);
    let steps = [(8.0, 0.0), (-8.0, 0.0), (8.0, 1.0), (7.5, 99.0), (0.0, -5.0), (0.0, 0.3)];
    assert_eq!(steps.map(|(now, target)| next_speed(now, target)), [0.0, 0.0, 6.0, 8.0, -1.0, 0.3]);
}

#[test]
fn an_order_to_drive_a_distance_takes_only_legal_steps_and_ends_there() {
    let mut engine = arena(&[(100.0, 100.0, 0.0), AWAY]);
    engine.repeat(1, &[Orders { ahead: Some(100.0), ..Orders::default() }]);
    let speeds = (0..25).map(|_| (engine.repeat(1, &[]), engine.senses(0).me.chassis.velocity).1).collect_vec();
    assert!(speeds.iter().tuple_windows().all(|(before, after)| (-2.0..=1.0).contains(&(after - before))));
    assert_eq!(engine.place(0), Point::new(100.0, 200.0));
}

#[test]
fn a_tank_moves_along_its_old_heading_and_then_turns_by_what_its_new_speed_allows() {
    let mut engine = arena(&[(100.0, 100.0, 0.0), AWAY]);
    engine.repeat(1, &[rates(8.0, [90.0, 0.0, 0.0])]);
    assert_eq!(engine.place(0), Point::new(100.0, 101.0));
    assert!((engine.senses(0).me.chassis.heading.degrees() - 9.25).abs() < 1e-9);
}

#[test]
fn gun_and_radar_are_coupled_as_the_flags_say() {
    for ([gun_for_body, radar_for_gun, radar_for_body], expected) in [
        ([false, false, false], [30.0, 75.0]),
        ([true, false, false], [20.0, 65.0]),
        ([false, true, false], [30.0, 55.0]),
        ([true, true, false], [20.0, 55.0]),
        ([false, false, true], [30.0, 65.0]),
        ([true, false, true], [20.0, 55.0]),
        ([true, true, true], [20.0, 45.0]),
    ] {
        let mut engine = arena(&[(100.0, 100.0, 0.0), AWAY]);
        let orders = Orders {
            adjust_gun_for_body: Some(gun_for_body),
            adjust_radar_for_gun: Some(radar_for_gun),
            adjust_radar_for_body: Some(radar_for_body),
            ..rates(0.0, [99.0; 3])
        };
        engine.repeat(1, &[orders]);
        let me = engine.senses(0).me;
        assert_eq!([me.gun_heading, me.radar_heading].map(|heading| heading.degrees().round()), expected);
    }
}

#[test]
fn a_shot_needs_0_1_and_more_energy_than_it_asks_for_and_costs_all_of_that() {
    for (energy, request, left, power) in
        [(100.0, 0.09, 100.0, None), (2.0, 2.0, 2.0, None), (6.0, 7.0, 6.0, None), (100.0, 7.0, 93.0, Some(3.0))]
    {
        let mut engine = arena(&[(100.0, 100.0, 0.0), AWAY]).loaded().with_energy(0, energy);
        engine.repeat(1, &[Orders { fire: Some(request), ..rates(8.0, [0.0, 20.0, 0.0]) }]);
        let bullet = engine.frame(1).bullets.pop();
        assert_eq!((engine.energies()[0], bullet.map(|bullet| bullet.shot.power)), (left, power));
        assert!(bullet.is_none_or(|bullet| bullet.shot.position == Point::new(100.0, 111.0)));
    }
}

#[test]
fn the_first_shot_is_on_turn_31_and_a_gun_does_not_cool_as_it_fires() {
    for (power, expected) in [(3.0, [31, 48, 65]), (1.0, [31, 45, 59])] {
        let mut engine = arena(&[(100.0, 100.0, 0.0), AWAY]);
        let fired =
            (1..=65).filter(|_| engine.repeat(1, &[fire(power)]).iter().any(|event| matches!(event, Event::Fired(_))));
        assert_eq!(fired.collect_vec(), expected);
    }
}

#[test]
fn fire_assist_aims_at_the_last_turn_s_scan_unless_it_is_off_or_the_radar_is_free() {
    let off = Orders { assist: Some(false), ..fire(1.0) };
    let free = Orders { adjust_radar_for_gun: Some(true), ..fire(1.0) };
    for (sweep, orders, heading) in [
        ([0.0, 20.0, 0.0], fire(1.0), 90.0),
        ([0.0, 20.0, 0.0], off, 100.0),
        ([0.0, 20.0, 0.0], free, 100.0),
        ([0.0, 0.0, 20.0], fire(1.0), 80.0),
    ] {
        let mut engine = arena(&[(100.0, 100.0, 80.0), (500.0, 100.0, 0.0)]).loaded();
        assert_eq!(scans(&engine.repeat(1, &[rates(0.0, sweep)])), [1]);
        engine.repeat(1, &[orders]);
        assert_eq!(engine.frame(1).bullets[0].shot.heading.degrees().round(), heading);
    }
}

#[test]
fn a_bullet_hits_one_step_ahead_of_where_it_is_and_ends_at_the_very_edge() {
    let mut engine = arena(&[(100.0, 100.0, EAST), (203.0, 100.0, 0.0)]).loaded();
    assert_eq!(engine.volley(&[1.0], 2).len(), 1);
    let [Event::BulletHit { bullet, .. }] = engine.repeat(1, &[])[..] else { panic!("it has not hit") };
    assert_eq!(bullet.position.x, 168.0);

    for (y, turns) in [(35.0, 3), (34.0, 2)] {
        let mut engine = arena(&[(100.0, y, 180.0), AWAY]).loaded();
        let missed = |events: Vec<Event>| matches!(events.last(), Some(Event::BulletMissed(_)));
        assert!(!missed(engine.volley(&[1.0], turns - 2)) && missed(engine.repeat(1, &[])));
    }
}

#[test]
fn one_bullet_can_hit_two_tanks_and_teammates_bullets_meet() {
    let mut engine = arena(&[(100.0, 100.0, EAST), (296.5, 117.5, 0.0), (283.0, 82.5, 0.0)]).loaded();
    engine.volley(&[0.1], 20);
    assert_eq!((engine.energies(), engine.tally(0).hits), (vec![100.5, 99.6, 99.6], 1));

    let mut engine = sides(&[0, 0, 1], &[(100.0, 300.0, EAST), (300.0, 100.0, 0.0), AWAY]).loaded();
    assert!(matches!(engine.volley(&[1.0, 1.0], 20)[..], [Event::Fired(_), Event::BulletHitBullet { .. }]));
    assert!(engine.frame(1).bullets.is_empty());
}

#[test]
fn a_wall_backs_a_tank_along_its_path_and_counts_only_every_other_turn() {
    let mut engine = arena(&[(48.0, 300.0, 225.0), AWAY]);
    let hits = |events: Vec<Event>| events.iter().filter(|event| matches!(event, Event::HitWall { .. })).count();
    assert_eq!(hits(engine.repeat(9, &[speed(8.0)])), 1);
    assert_eq!((engine.place(0), engine.energies()[0]), (Point::new(18.0, 270.0), 97.0));
    assert_eq!([(); 4].map(|()| hits(engine.repeat(1, &[speed(8.0)]))), [0, 1, 0, 1]);
}

#[test]
fn in_a_collision_both_go_back_and_pay_once_but_only_a_rammer_stops_and_scores() {
    for (heading, speeds, scores) in [(WEST, [0.0, 0.0], [1.2, 1.2]), (EAST, [0.0, 0.5], [1.2, 0.0])] {
        let mut engine = arena(&[(100.0, 100.0, EAST), (136.4, 100.0, heading)]);
        engine.repeat(1, &[speed(8.0), speed(0.5)]);
        assert_eq!(([0, 1].map(|tank| engine.place(tank).x), engine.energies()), ([100.0, 136.4], vec![99.4; 2]));
        assert_eq!([0, 1].map(|tank| engine.senses(tank).me.chassis.velocity), speeds);
        assert_eq!([0, 1].map(|tank| engine.tally(tank).score()), scores);
    }
}

#[test]
fn a_scan_needs_a_move_or_a_request_and_shows_energy_from_before_that_turn_s_hits() {
    let mut engine = arena(&[(100.0, 100.0, EAST), (160.0, 100.0, 0.0)]).loaded();
    assert_eq!(scans(&engine.repeat(2, &[])), [0; 0]);
    let events = engine.repeat(2, &[Orders { scan: true, ..fire(1.0) }]);
    let [.., Event::Scanned(seen), Event::BulletHit { energy, .. }] = events[..] else { panic!("{events:?}") };
    assert_eq!((seen.energy, energy), (100.0, 96.0));
}

#[test]
fn a_tank_with_no_energy_lives_disabled_and_its_own_hit_revives_it() {
    let mut engine = arena(&[(100.0, 100.0, EAST), (300.0, 100.0, 0.0)]).loaded().with_energy(1, 4.0);
    engine.volley(&[1.0], 15);
    assert_eq!((engine.energies()[1], engine.is_alive(1), engine.verdict()), (0.0, true, None));
    engine.volley(&[0.1], 9);
    assert_eq!(engine.verdict(), Some(RoundWinner::WonBy { side: 0 }));

    let mut engine = arena(&[(100.0, 100.0, EAST), (300.0, 100.0, 0.0)]).loaded().with_energy(0, 1.0 + 1e-7);
    engine.volley(&[1.0], 0);
    engine.repeat(5, &[speed(8.0)]);
    assert_eq!((engine.energies()[0], engine.place(0).x), (0.0, 100.0));
    engine.repeat(10, &[speed(8.0)]);
    assert!(engine.energies()[0] == 3.0 && engine.place(0).x > 100.0);
}

#[test]
fn the_drain_starts_on_turn_452_and_any_hit_puts_it_off() {
    let mut engine = arena(&[(100.0, 100.0, EAST), (160.0, 100.0, 0.0)]);
    engine.repeat(451, &[]);
    assert_eq!(engine.energies(), [100.0; 2]);
    engine.repeat(1, &[]);
    assert_eq!(engine.energies(), [99.9; 2]);
    engine.volley(&[0.1], 400);
    assert_eq!(engine.energies(), [100.0, 99.4]);
}

#[test]
fn a_round_ends_with_bullets_in_flight_or_when_none_flies_and_every_side_has_a_disabled_tank() {
    let mut engine = arena(&[(100.0, 100.0, EAST), (160.0, 100.0, 0.0)]).loaded().with_energy(1, 3.0);
    engine.volley(&[1.0, 1.0], 1);
    assert_eq!((engine.verdict(), engine.frame(1).bullets.len()), (Some(RoundWinner::WonBy { side: 0 }), 1));

    let engine = sides(&[0, 0, 1], &[(100.0, 100.0, 180.0), (300.0, 100.0, 0.0), AWAY]);
    let mut engine = engine.loaded().with_energy(1, 0.0).with_energy(2, 0.0);
    engine.volley(&[1.0], 4);
    assert_eq!(engine.verdict(), None);
    engine.repeat(1, &[]);
    assert_eq!(engine.verdict(), Some(RoundWinner::Draw));
}

#[test]
fn each_tank_starts_inside_a_cell_of_its_own() {
    let starts = place_tanks(
        &[(RequestedStartPose::default(), false); 74],
        &RuleSet::Royale.physics(),
        &mut RngStreamId::Placement.of(1),
    );
    assert!(starts.iter().map(|start| (start.position / 50.0).as_ivec2()).all_unique());
    assert!(starts.iter().all(|start| ((start.position % 50.0) - 25.0).abs().max_element() <= 7.0));
}

#[test]
fn a_team_has_no_leader_a_droid_has_120_and_no_scans_and_friendly_fire_scores() {
    let mut engine = RobocodeEngine::new(RuleSet::Royale.physics(), None);
    let droid = TankKind { droid: true, ..TankKind::default() };
    let roles = [
        TankSideAndKind { build: droid, ..TankSideAndKind::default() },
        TankSideAndKind { leader: true, ..TankSideAndKind::default() },
        TankSideAndKind { side: 1, ..TankSideAndKind::default() },
    ];
    engine.start_round(
        roles
            .into_iter()
            .zip([100.0, 200.0, 500.0].map(|y| StartPosition { position: Point::new(100.0, y), heading: Angle::ZERO })),
    );
    let mut engine = engine.loaded();
    assert_eq!(scans(&engine.repeat(10, &[Orders { scan: true, ..fire(1.0) }])), [0; 0]);
    assert_eq!((engine.energies(), engine.tally(0).score(), engine.tally(0).hits), (vec![122.0, 96.0, 100.0], 4.0, 0));
}

#[test]
fn a_kill_pays_the_killer_s_own_damage_survival_once_and_a_last_survivor_only_if_alone() {
    let tanks = [(100.0, 100.0, EAST), (500.0, 100.0, WEST), (200.0, 100.0, 0.0)];
    let mut engine = sides(&[0, 0, 1], &tanks).loaded().with_energy(2, 7.0);
    while engine.verdict().is_none() {
        engine.volley(if engine.turn() == 0 { &[1.0, 1.0] } else { &[] }, 0);
    }
    let points = |tank| engine.tally(tank);
    assert_eq!(
        [0, 1].map(|tank| (points(tank).bullet_damage, points(tank).survival, points(tank).last_survivor)),
        [(4.0, 50.0, 0.0), (3.0, 50.0, 0.0)]
    );
    assert!((points(1).bullet_bonus - 0.6).abs() < 1e-9);

    let mut engine = arena(&[(100.0, 100.0, 0.0), (300.0, 100.0, 0.0), AWAY]).with_energy(1, -1.0).with_energy(2, -1.0);
    engine.repeat(1, &[]);
    assert_eq!((engine.tally(0).survival, engine.tally(0).last_survivor), (50.0, 20.0));
    let mut engine = arena(&[(100.0, 100.0, 0.0), AWAY]).with_energy(0, -1.0).with_energy(1, -1.0);
    engine.repeat(1, &[]);
    assert_eq!([0, 1].map(|tank| (engine.tally(tank).score(), engine.tally(tank).firsts())), [(20.0, 1); 2]);
}

#[test]
fn places_follow_the_round_s_score_and_not_survival() {
    let mut engine = arena(&[(100.0, 100.0, EAST), (160.0, 100.0, 0.0)]).loaded();
    engine.repeat(80, &[fire(3.0)]);
    let mut engine = engine.with_energy(0, -1.0);
    assert_eq!(engine.repeat(1, &[]), [Event::ScoredMost]);
    assert_eq!(engine.verdict(), Some(RoundWinner::WonBy { side: 1 }));
    assert_eq!([0, 1].map(|tank| engine.tally(tank).places), [[1, 0, 0], [0, 1, 0]]);
}
