//! Jrobots' calls, as a script makes them, and its shipped robots.

use super::{console, fight, script, setup, tallies, watch};
use crate::battle::{Battle, BattleEdit, BattleSetup};
use crate::bot::ParameterValue;
use crate::bot::debug_info::ConsoleLineKind;
use crate::engine::RequestedStartPose;
use crate::frame::{ESTIMATE_ERROR, RoundWinner, TurnEvent};
use crate::geometry::Point;
use crate::rules::RuleSet;
use crate::rules::jrobots::JrobotsMode;

/// It dies after two seconds, and so ends the match.
const MAYFLY: &str = "function main() wait(2) end";

fn in_mode(mode: JrobotsMode, mut setup: BattleSetup) -> BattleSetup {
    setup.physics.jrobots.mode = mode;
    setup.check().unwrap();
    setup
}

/// A script at (100.5, 200.5), and a mayfly 300 m east and 400 m south of it.
fn staged(text: &str, rounds: u32) -> BattleSetup {
    let mut setup = BattleSetup { rounds, seed: 1, ..BattleSetup::new(vec![script(text), script(MAYFLY)]) };
    for (member, (x, y)) in setup.members_mut().zip([(100.5, 200.5), (400.5, 600.5)]) {
        member.start = RequestedStartPose { x: Some(x), y: Some(y), heading: None };
    }
    setup
}

fn prints(body: &str) -> Vec<String> {
    said(&staged(&format!("function main()\n{body}\nwait(1e9)\nend"), 1), ConsoleLineKind::Remark)
}

fn said(setup: &BattleSetup, level: ConsoleLineKind) -> Vec<String> {
    console(setup, level).into_iter().map(|(_, text)| text).collect()
}

#[test]
fn a_robot_reads_its_own_state_and_its_calls_act_at_once() {
    let lines = prints(
        "print(loc_x(), loc_y(), d_loc_x(), d_loc_y(), damage(), speed(), heading(), time(), id(), getFriendsCount())
        print(scan(53.9, 1), scan(54, 1), cannon(0, 100))
        drive(90, 100)
        print(actual_speed(), speed(), rad2deg(heading()))
        wait(1)
        print(time(), round(10 * velocity().y), velocity().t, round(10 * location().y), location().t)
        print(cannon(0, 0), cannon(0, 0)); wait(); print(damage())",
    );
    assert_eq!(lines, ["100 200 100.5 200.5 0 0 0 0 0 1", "500 0 0", "0.3 1 90", "1 53 1 2033 1", "1 0", "10"]);
}

#[test]
fn the_clock_moves_on_when_a_tick_s_calls_are_spent() {
    let text = "function main() local n = 0 while time() < 0.1 do n += 1 end print(n) wait(1e9) end";
    let mut setup = staged(text, 1);
    assert_eq!(said(&setup, ConsoleLineKind::Remark), ["250"]);
    setup.physics.jrobots.calls = 1;
    assert_eq!(said(&setup, ConsoleLineKind::Remark), ["5"]);
}

#[test]
fn the_original_s_mathematics_is_whole_numbered() {
    let lines = prints(
        "print(sin(90), sin(-45), cos(60.9), tan(45) // 10, atan(100000), atan(-57000), sqrt(-99))
        print(i_rnd(-2.5), d_rnd(2.5), round(math.deg(deg2rad(181))), round(math.deg(deg2rad(180))))
        print(rad2deg(-math.pi / 2), rad2deg(-1e-20), rand(1), rand(0))
        local seen = {}
        for _ = 1, 100 do seen[rand(3) + 1] = true end
        print(#seen, seen[0])",
    );
    assert_eq!(lines, ["100000 -70710 50000 9999 45 -29 9", "-2 3 -179 180", "270 0 0 0", "3 nil"]);
}

#[test]
fn vectors_carry_a_time_and_can_be_scanned_fired_and_driven() {
    let lines = prints(
        "local a, b = JJVector(3, 4, 2), JJVector(1, 0)
        print(a:plus(b), a:minus(b), a:mult(2), a:velocity(), a:unit().t, a:rotate(90).t)
        print(a:mag(), a:speed(), a:dot(b), a:dist(JJVector()), JJVector(0, -1):angle(), round(a:rotate(90).x))
        print(a:plus(a, b) == b, b, JJVector(b):set(7, 8))
        local seen = vscan(55, 10)
        print(round(seen:r()), round(seen:a()), seen.t, vscan(0, 20))
        drive(JJVector(0, -12, 2)); wait(1.5)
        print(speed(), rad2deg(heading()), cannon(JJVector(0.4, 0)))",
    );
    let expected = [
        "(4, 4, 3) (2, 4, 1) (6, 8, 4) (1.5, 2, 1) 0.4 2",
        "5 2.5 3 5 -90 -4",
        "true (6, 8, 4) (7, 8, 4)",
        "500 55 1 nil",
        "20 270 1",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn a_side_shares_one_table_for_the_match_and_one_for_the_battle_but_no_globals() {
    let text = "function main()
        mine, shared.count, memory.count = (mine or 0) + 1, (shared.count or 0) + 1, (memory.count or 0) + 1
        wait()
        print(mine, shared.count, memory.count, getFriendsCount())
        wait(1e9)
    end";
    let mut setup = in_mode(JrobotsMode::Double, staged(text, 2));
    assert_eq!(said(&setup, ConsoleLineKind::Remark), ["1 2 2 2", "1 2 4 2"]);
    setup.entries[1] = script(&text.replace("1e9", "1"));
    assert_eq!(said(&setup, ConsoleLineKind::Remark), ["1 2 2 2", "1 2 4 2"]);
}

#[test]
fn a_robot_that_throws_returns_or_never_waits_dies_and_is_told_why() {
    for (body, phrase) in [
        ("error('oops')", "mine.luau:2: oops"),
        ("", "`main` has returned"),
        ("while true do end", "missing `wait()`"),
        ("scan(1)", "mine.luau:2: `scan` takes a number, not nil"),
        ("coroutine.wrap(time)()", "belongs under `main`"),
        ("table.sort({ 1, 2 }, function() return damage() < 0 end)", "belongs under `main`"),
        ("parameter('late', true)", "top of the file"),
        ("local hoard = {} while true do table.insert(hoard, buffer.create(2 ^ 20)) end", "out of memory"),
    ] {
        let setup = staged(&format!("function main()\n{body}\nend"), 2);
        let errors = said(&setup, ConsoleLineKind::Error);
        assert!(errors.len() == 2 && errors.iter().all(|error| error.contains(phrase)), "{body}: {errors:?}");
        let battle = watch(&setup, |_| {});
        assert_eq!((battle.totals().nth(1).unwrap().firsts(), battle.fault_count(0), battle.turns()), (2, 2, 26));
    }
}

#[test]
fn a_robot_that_fails_to_load_makes_the_match_a_draw() {
    let mut verdicts = Vec::new();
    watch(&staged("local x = loc_x()\nfunction main() end", 2), |frame| verdicts.extend(frame.verdict));
    assert_eq!(verdicts, [RoundWinner::Draw; 2]);
}

#[test]
fn a_script_is_a_robot_if_it_defines_a_global_main_and_no_run() {
    for (text, rules) in [
        ("--[[\nfunction run()\n]] local at = JJVector(); function main() end", RuleSet::Jrobots),
        ("main = function() end", RuleSet::Jrobots),
        ("local function main() end", RuleSet::Classic),
        ("function main() end run = main", RuleSet::Classic),
        ("borrow('duck', 'gun') -- the main thing", RuleSet::Classic),
    ] {
        assert_eq!(script(text).rules(), rules, "{text}");
    }
}

#[test]
fn a_frame_has_y_upwards_and_measures_an_estimate_against_the_enemy() {
    let text = "function main() estimate({ x = 403.5, y = 604.5 }) wait() paint.circle(location(), 5) wait(1e9) end";
    let mut battle = Battle::new(staged(text, 1));
    battle.advance();
    let mut tank = battle.frame().tanks.swap_remove(0);
    assert_eq!(tank.status.chassis.position, Point::new(100.5, 799.5));
    assert_eq!(tank.debug_info.paint[0].figure.points_mut(), [Point::new(100.5, 799.5)]);
    assert_eq!(tank.debug_info.watched, [(ESTIMATE_ERROR.into(), 5.0)]);
}

#[test]
fn an_edit_reaches_every_robot_of_the_side_and_no_other() {
    let text =
        "parameter('n', 1, { min = 0, max = 9 })\nfunction main() while true do watch('n', params.n) wait() end end";
    let mut setup = in_mode(JrobotsMode::Double, staged(text, 1));
    setup.entries[1] = setup.entries[0].clone();
    let mut battle = Battle::new(setup);
    let after = |battle: &mut Battle, edit: BattleEdit| {
        battle.edit(&edit);
        battle.advance();
        battle.frame().tanks.iter().map(|tank| tank.debug_info.watched[0].1).collect::<Vec<_>>()
    };
    assert_eq!(
        after(&mut battle, BattleEdit::Set { tank: 1, path: "n".into(), value: ParameterValue::Number(4.0) }),
        [4.0, 4.0, 1.0, 1.0]
    );
    let recipe = script(&text.replace("params.n", "7")).members[0].recipe.clone();
    assert_eq!(after(&mut battle, BattleEdit::Reload { tank: 2, recipe, why: String::new() }), [4.0, 4.0, 7.0, 7.0]);
}

#[test]
fn cadet_s_intercept_has_the_known_values() {
    let cadet = include_str!("../../bots/jrobots/cadet.luau").replace("function main", "local function unused");
    let body = "for _, v in { JJVector(-18, 24), JJVector(30, 0) } do print(interceptTime(JJVector(400, 300), v)) end";
    let times = said(&staged(&format!("{cadet}\nfunction main()\n{body}\nwait(1e9)\nend"), 1), ConsoleLineKind::Remark);
    let times: Vec<f64> = times.iter().map(|time| time.parse().unwrap()).collect();
    assert!((times[0] - 1.67506302543202).abs() < 1e-12 && (times[1] - 1.8151487829586235).abs() < 1e-12, "{times:?}");
}

#[test]
fn the_robots_rank_as_they_should() {
    for (mode, winner, loser) in [
        (JrobotsMode::Single, "phalanx", "platoon"),
        (JrobotsMode::Double, "phalanx", "platoon"),
        (JrobotsMode::Single, "stinger", "platoon"),
        (JrobotsMode::Single, "tango", "phalanx"),
        (JrobotsMode::Double, "tango", "stinger"),
    ] {
        let [winner, loser] = [winner, loser].map(|name| format!("jrobots/{name}"));
        let tallies = tallies(&in_mode(mode, setup(&[&winner, &loser], 5, 1)));
        assert!(tallies[0].firsts() > tallies[1].firsts(), "{winner} against {loser} in {mode}: {tallies:?}");
    }
}

#[test]
fn in_a_team_match_tango_keeps_moving_meets_no_wall_and_hurts_no_friend() {
    let mut hurts = 0;
    let battle = watch(&setup(&["jrobots/team"], 1, 1), |frame| {
        for incident in &frame.incidents {
            match *incident {
                TurnEvent::Hurt { victim, owner: owner @ ..8, .. } => {
                    assert!(victim >= 8 || victim == owner, "{}", frame.moment);
                    hurts += 1;
                }
                TurnEvent::WallHit { tank, .. } => assert!(tank >= 8, "{}", frame.moment),
                _ => {}
            }
        }
        let is_slow = |tank: usize| frame.tanks[tank].alive && frame.tanks[tank].status.chassis.velocity < 0.299;
        assert!(frame.moment.turn < 150 || !(0..8).any(is_slow), "{}", frame.moment);
    });
    assert!(hurts > 50 && battle.totals().count() == 32);
}

/// These change only with the rules or with a robot's behaviour, and then on purpose.
#[test]
fn a_seed_gives_the_same_match_everywhere() {
    let hash = |bots: &[&str]| format!("{:016x}", fight(&setup(bots, 2, 7)).hash());
    assert_eq!(
        [hash(&["jrobots/cadet", "jrobots/platoon"]), hash(&["jrobots/double"])],
        ["ac797972122be237", "5056be7cc8e2a7a4"],
        "`left` is what the matches give now"
    );
}
