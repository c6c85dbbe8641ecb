//! Each of Jrobots' rules, with the figures that the original engine gives.

use super::{JrobotsEngine, place_robots};
use crate::bot::{JrobotsControls, TankId};
use crate::engine::TankSideAndKind;
use crate::frame::RoundWinner;
use crate::geometry::Point;
use crate::rng::RngStreamId;
use crate::rules::jrobots::{ARENA, JrobotsMotionAndCannon, JrobotsSettings, RELOAD};

const MIDDLE: (f64, f64) = (500.0, 500.0);
const FAR: (f64, f64) = (10.0, 990.0);

/// Each robot is a side of its own.
fn arena(starts: &[(f64, f64)]) -> JrobotsEngine {
    sides(&starts.iter().copied().enumerate().collect::<Vec<_>>())
}

fn sides(starts: &[(usize, (f64, f64))]) -> JrobotsEngine {
    let mut engine = JrobotsEngine::default();
    engine.start_round(starts.iter().enumerate().map(|(id, &(side, start))| {
        let leader = id == 0 || starts[id - 1].0 != side;
        (TankSideAndKind { side, leader, ..TankSideAndKind::default() }, start.into())
    }));
    engine
}

impl JrobotsEngine {
    fn act<T>(&mut self, who: TankId, calls: impl Fn(&mut JrobotsControls) -> T) -> T {
        let mut answer = None;
        self.operate(|tank, controls| {
            if tank == who {
                answer = Some(calls(controls));
            }
            true
        });
        answer.expect("it is alive")
    }

    fn drive(&mut self, who: TankId, degrees: i32, percent: i32) -> &mut Self {
        self.act(who, |controls| controls.robot.drive(degrees, percent));
        self
    }

    fn scan(&mut self, degrees: i32, width: i32) -> u16 {
        self.act(0, |controls| controls.scan(degrees, width))
    }

    fn fire(&mut self, degrees: i32, range: i32) -> bool {
        self.act(0, |controls| controls.cannon(degrees, range))
    }

    fn kill(&mut self, victims: &[TankId]) -> &mut Self {
        self.operate(|tank, _| !victims.contains(&tank));
        self
    }

    fn run(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.play_turn());
        self
    }

    fn robot(&self) -> JrobotsMotionAndCannon {
        self.state(0).0
    }

    fn damage(&self) -> Vec<u32> {
        (0..self.tank_order.len()).map(|tank| self.state(tank).1).collect()
    }
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}

#[test]
fn a_robot_at_rest_jumps_to_0_3_and_gains_5_a_second() {
    let mut engine = arena(&[MIDDLE, FAR]);
    assert_near(engine.drive(0, 0, 100).robot().speed, 0.3);
    let robot = engine.run(50).robot();
    assert_near(robot.speed, 5.3);
    assert_near(robot.position.x, 502.8);
    assert_eq!(robot.speed_in_percent(), 17);
}

#[test]
fn speed_is_clamped_with_no_reverse_and_90_degrees_is_down() {
    let mut engine = arena(&[(500.0, 100.0), FAR]);
    assert_eq!(engine.drive(0, 90, 250).run(400).robot().speed, 30.0);
    assert_near(engine.drive(0, 90, -100).run(50).robot().speed, 25.0);
    let robot = engine.run(400).robot();
    assert_eq!((robot.speed, robot.position.x), (0.0, 500.0));
    // 5.94 s to top speed, the rest of 8 s at it, and 6 s to stop.
    assert_near(robot.position.y, 100.0 + 15.15 * 5.94 + 30.0 * 2.06 + 90.0);
}

#[test]
fn distance_is_exact_when_the_target_speed_is_reached_within_a_step() {
    let mut robot = JrobotsMotionAndCannon::at(MIDDLE.into());
    robot.drive(0, 10);
    assert_near(robot.after(1.0).0.position.x, 500.0 + 1.65 * 0.54 + 3.0 * 0.46);
}

#[test]
fn a_robot_turns_at_15_and_above_that_drops_the_direction_but_takes_the_speed() {
    let mut engine = arena(&[(100.0, 500.0), FAR]);
    assert_eq!(engine.drive(0, 0, 50).run(200).drive(0, 181, 50).robot().heading, 181);
    assert_eq!(engine.drive(0, 0, 51).run(50).drive(0, 90, 20).robot().heading, 0);
    let robot = engine.run(200).robot();
    assert_eq!((robot.heading, robot.speed), (0, 6.0));
}

#[test]
fn a_wall_stops_a_robot_where_its_path_met_it_for_2_damage_at_any_speed() {
    for percent in [1, 100] {
        let mut engine = arena(&[(999.0, 500.0), FAR]);
        let robot = engine.drive(0, 45, percent).run(400).robot();
        assert!(robot.position.abs_diff_eq(Point::new(1000.0, 501.0), 1e-9), "{robot:?}");
        assert_eq!((robot.speed, engine.damage()), (0.0, vec![2, 0]));
    }
}

#[test]
fn ten_drives_into_a_wall_cost_20_and_driving_along_it_nothing() {
    let mut engine = arena(&[(0.0, 500.0), FAR]);
    for _ in 0..10 {
        engine.drive(0, 180, 100).run(1);
    }
    assert_eq!(engine.damage(), [20, 0]);
    assert_eq!(engine.drive(0, 270, 50).run(100).damage(), [20, 0]);
}

#[test]
fn robots_pass_through_each_other() {
    let mut engine = arena(&[(490.0, 500.0), MIDDLE]);
    assert!(engine.drive(0, 0, 100).run(200).robot().position.x > 520.0);
    assert_eq!(engine.damage(), [0, 0]);
}

#[test]
fn a_scan_s_width_is_full_clamped_and_strict() {
    let mut engine = arena(&[MIDDLE, (500.0, 700.0)]);
    for (degrees, width, range) in
        [(90, 1, 200), (90, 0, 200), (91, -5, 0), (91, 2, 0), (89, 2, 0), (91, 3, 200), (99, 20, 200), (100, 99, 0)]
    {
        assert_eq!(engine.scan(degrees, width), range, "{degrees}, {width}");
    }
}

#[test]
fn a_scan_gives_the_nearest_living_friend_or_foe_truncated_at_any_range() {
    let mut engine =
        sides(&[(0, (0.0, 0.0)), (0, (100.5, 100.5)), (1, (1000.0, 1000.0)), (1, (0.9, 0.0)), (1, (50.0, 0.0))]);
    assert_eq!((engine.scan(45, 1), engine.scan(0, 1)), (142, 0));
    assert_eq!(engine.kill(&[1]).run(1).scan(45, 1), 1414);
}

#[test]
fn every_angle_wraps() {
    let mut engine = arena(&[MIDDLE, (500.0, 700.0), (600.0, 499.0), (400.0, 500.0)]);
    let ranges = [450, -270, -350, 359, -1, 180, -180, i32::MIN].map(|degrees| engine.scan(degrees, 1));
    assert_eq!(ranges, [200, 200, 0, 100, 100, 100, 100, 0]);
    assert_eq!(engine.scan(0, 2), 100);
}

#[test]
fn the_first_shot_is_at_one_second_and_each_takes_one_to_reload() {
    let mut engine = arena(&[MIDDLE, FAR]);
    let fired: Vec<_> = (0..160).filter(|_| (engine.fire(0, 100) & !engine.fire(0, 100), engine.run(1)).0).collect();
    assert_eq!((fired, engine.tally(0).shots), (vec![50, 100, 150], 3));
}

#[test]
fn a_missile_flies_at_300_to_at_most_700_past_anyone_whatever_its_owner_s_speed() {
    let mut engine = arena(&[(100.0, 500.0), MIDDLE, (800.0, 500.0)]);
    engine.run(RELOAD).fire(0, -5000);
    assert_eq!(engine.drive(0, 90, 100).run(116).damage(), [0, 0, 0]);
    assert_eq!(engine.run(1).damage(), [0, 0, 10]);
    assert_eq!(engine.tally(0).hits, 1);
}

#[test]
fn a_blast_reaches_in_from_outside_and_outlives_its_owner() {
    let mut engine = arena(&[MIDDLE, (995.0, 500.0), FAR]);
    engine.run(RELOAD).fire(0, 520);
    assert_eq!(engine.run(1).kill(&[0]).run(100).damage(), [100, 3, 0]);
}

#[test]
fn the_bands_are_10_5_and_3_and_do_not_add_up() {
    let victims = [0.0, 4.9, 5.0, 19.9, 20.0, 39.9, 40.0].map(|off| (800.0 + off, 500.0));
    let mut engine = arena(&[&[MIDDLE][..], &victims].concat());
    engine.run(RELOAD).fire(0, 300);
    assert_eq!(engine.run(60).damage(), [0, 10, 10, 5, 5, 3, 3, 0]);
}

#[test]
fn the_shooter_and_its_friends_take_full_damage() {
    let mut engine = sides(&[(0, MIDDLE), (0, (510.0, 500.0)), (1, FAR)]);
    engine.run(RELOAD).fire(0, 0);
    assert_eq!((engine.run(1).damage(), engine.tally(0).hits), (vec![10, 5, 0], 0));
}

#[test]
fn a_blast_finds_a_robot_where_it_is_at_that_instant() {
    // After 1 + 301 / 300 s the victim has driven 10.63 m. A tick earlier or later, that is 10.6 or 10.8.
    for (start, damage) in [(29.35, 3), (29.38, 0)] {
        let mut engine = arena(&[MIDDLE, (801.0 + start, 500.0)]);
        engine.drive(1, 0, 100).run(RELOAD).fire(0, 301);
        assert_eq!(engine.run(60).damage(), [0, damage]);
    }
}

#[test]
fn a_robot_dies_at_100_and_a_side_wins_with_missiles_still_in_flight() {
    let mut engine = arena(&[MIDDLE, (800.0, 500.0)]);
    while engine.verdict().is_none() {
        engine.operate(|tank, controls| controls.cannon(180 * tank as i32, 300 + tank as i32) | true);
        engine.run(1);
    }
    assert_eq!(
        (engine.verdict(), engine.turn(), engine.damage()),
        (Some(RoundWinner::WonBy { side: 0 }), 550, vec![90, 100])
    );
    assert_eq!([0, 1].map(|tank| (engine.tally(tank).firsts(), engine.tally(tank).score())), [(1, 1.0), (0, 0.0)]);
}

#[test]
fn no_result_comes_before_a_quarter_of_a_second() {
    let mut engine = sides(&[(0, MIDDLE), (0, MIDDLE), (1, FAR), (1, FAR)]);
    assert_eq!(engine.kill(&[0, 2, 3]).run(12).verdict(), None);
    assert_eq!(engine.run(1).verdict(), Some(RoundWinner::WonBy { side: 0 }));
    assert_eq!([0, 1].map(|tank| engine.tally(tank).firsts()), [1, 0]);
}

#[test]
fn it_is_a_draw_at_180_seconds_whatever_the_damage_or_when_the_last_die_together() {
    let mut engine = arena(&[(0.0, 500.0), FAR]);
    assert_eq!(engine.drive(0, 180, 100).run(8999).verdict(), None);
    assert_eq!((engine.run(1).verdict(), engine.damage()), (Some(RoundWinner::Draw), vec![2, 0]));
    assert_eq!([0, 1].map(|tank| (engine.tally(tank).draws, engine.tally(tank).score())), [(1, 0.0); 2]);
    assert_eq!(arena(&[MIDDLE, FAR]).run(20).kill(&[0, 1]).run(1).verdict(), Some(RoundWinner::Draw));
}

#[test]
fn robots_start_at_whole_coordinates_or_at_a_fixed_distance() {
    let rng = &mut RngStreamId::Placement.of(1);
    let starts = place_robots(&[Default::default(); 2000], JrobotsSettings::USUAL, rng);
    assert!(starts.iter().all(|start| start.fract() == Point::ZERO && (0.0..=999.0).contains(&start.max_element())));
    for distance in [1, 300, 1000] {
        let starts = place_robots(
            &[Default::default(); 2],
            JrobotsSettings { start_distance: Some(distance), ..JrobotsSettings::USUAL },
            rng,
        );
        assert!(starts.iter().all(|&start| ARENA.contains(start)));
        assert_near(starts[0].distance(starts[1]), distance.into());
    }
}
