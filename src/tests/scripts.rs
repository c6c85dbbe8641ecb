//! The script API, the shipped scripts, and the manual's examples.

use std::collections::BTreeSet;

use super::{audit, console, fight, script, scripted, setup, tallies, watch};
use crate::battle::{Battle, BattleEdit, BattleSetup};
use crate::bot::debug_info::{ConsoleLineKind, ShapeGeometry};
use crate::bot::{BattleRunOptions, ParameterValue};
use crate::engine::RequestedStartPose;
use crate::geometry::{Angle, Point};

const GUIDE: &str = include_str!("../../docs/guides/write-a-bot.md");
const REFERENCE: &str = include_str!("../../docs/script-api.md");
const DEFINITIONS: &str = include_str!("../../bots/wavetank.d.luau");

#[track_caller]
fn prints(setup: &BattleSetup) -> Vec<String> {
    assert_eq!(console(setup, ConsoleLineKind::Error), []);
    console(setup, ConsoleLineKind::Remark).into_iter().map(|(_, text)| text).collect()
}

#[test]
fn a_blocking_call_returns_when_it_is_done_and_set_calls_run_together() {
    let code = "function run()
        turnRight(normalRelativeAngle(headingTo(me, { x = 400, y = 300 }) - me.heading))
        local start, turn, gun = table.clone(me), battle.turn, me.gunHeading
        ahead(100)
        print(math.round(distanceTo(start, me)), me.distanceRemaining)
        turn = battle.turn
        setTurnGunLeft(100) setTurnRight(20)
        waitFor(function() return me.gunTurnRemaining == 0 end)
        print(battle.turn - turn, math.round(normalRelativeAngle(me.gunHeading - gun)))
    end";
    assert_eq!(prints(&scripted(code, "duck", 1)), ["100 0", "5 -80"]);
}

#[test]
fn every_handler_is_called() {
    let handlers = "onTurn onScannedRobot onBulletFired onBulletHit onBulletMissed onHitByBullet onHitWall onHitRobot \
                    onDeath onWin onRobotDeath onBulletHitBullet";
    let code = format!(
        "for name in string.gmatch('{handlers}', '%w+') do
            _G[name] = function() if not memory[name] then memory[name] = true print(name) end end
        end
        local noted = onScannedRobot
        function onScannedRobot(enemy)
            noted()
            setTurnGunRight(normalRelativeAngle(enemy.absoluteBearing - me.gunHeading))
            setFire(3)
        end
        function run() setTurnRadarRight(math.huge) ahead(1000) end"
    );
    let heard: BTreeSet<_> =
        ["rammer", "duck", "walls"].into_iter().flat_map(|enemy| prints(&scripted(&code, enemy, 5))).collect();
    assert_eq!(heard, handlers.split_whitespace().map(String::from).collect());
}

#[test]
fn memory_lasts_the_battle_and_round_memory_and_globals_do_not() {
    let code = "memory.n = (memory.n or 0) + 1 roundMemory.n = (roundMemory.n or 0) + 1 n = (n or 0) + 1
        function run() print(battle.round, memory.n, roundMemory.n, n) end";
    assert_eq!(prints(&scripted(code, "rammer", 3)), ["1 1 1 1", "2 2 1 1", "3 3 1 1"]);
}

#[test]
fn randomness_follows_the_seed() {
    let setup = scripted("function run() print(math.random(), math.random(1e9)) end", "rammer", 2);
    let rolls = prints(&setup);
    assert!(rolls == prints(&setup) && rolls[0] != rolls[1] && rolls != prints(&BattleSetup { seed: 2, ..setup }));
}

#[test]
fn a_script_that_borrows_every_part_is_the_bot_that_it_borrows_from() {
    let borrower = scripted("borrow('true-surfer', 'movement', 'gun', 'radar')", "guessfactor", 2);
    assert_eq!(fight(&borrower).hash(), fight(&setup(&["true-surfer", "guessfactor"], 2, 1)).hash());
}

#[test]
fn the_predictor_is_exact_even_into_walls() {
    let code = "local worst, walls, expected = 0, 0, nil
    function onTurn()
        if expected then
            worst = math.max(worst, distanceTo(expected, me), math.abs(expected.velocity - me.velocity))
            walls += if expected.hitWall then 1 else 0
        end
        if math.random(12) == 1 then
            setAhead(math.random(-400, 400)) setTurnRight(math.random(-40, 40)) setMaxVelocity(math.random(4, 8))
        end
        expected = predict(me)
        if battle.turn == 1000 then print(worst < 1e-9, walls > 0) end
    end";
    let mut setup = scripted(code, "duck", 1);
    setup.physics.field = (5000, 400).try_into().unwrap();
    assert_eq!(prints(&setup), ["true true"]);
}

#[test]
fn a_scanned_tank_is_predicted_to_hold_its_speed() {
    let code = "function run()
        for _, velocity in { 8, -3, 0 } do
            local later = predict(predict({ x = 400, y = 300, heading = 0, velocity = velocity }))
            print(later.y, math.abs(later.velocity))
        end
    end";
    assert_eq!(prints(&scripted(code, "rammer", 1)), ["316 8", "294 3", "300 0"]);
}

#[test]
fn neighbours_come_nearest_first_with_their_values() {
    let code = "local points = neighbours()
    for x = 1, 100 do points:add({ x, 0 }, `at {x}`) end
    function run() for _, found in points:nearest({ 40.25, 0 }, 3) do print(found.value, found.distance) end end";
    assert_eq!(prints(&scripted(code, "rammer", 1)), ["at 40 0.25", "at 41 0.75", "at 39 1.25"]);
}

#[test]
fn a_message_reaches_teammates_a_turn_later_as_a_copy() {
    let code = "function run() broadcast({ from = me.id, list = { 'a', true } }) end
    function onMessageReceived(e) print(e.turn, e.sender, e.message.from, e.message.list[1], e.message.list[2]) end";
    let mut setup = scripted(code, "rammer", 1);
    let mate = setup.entries[0].members[0].clone();
    setup.entries[0].members.push(mate);
    assert_eq!(prints(&setup), ["1 2 2 a true"]);
}

#[test]
fn a_parameter_can_be_set_before_the_battle_and_during_it_and_survives_a_new_round() {
    let code = "parameter('n', 1, { min = 0, max = 9 }) parameter('mode', 'a', { choices = { 'a', 'b' } })
    function onTurn() print(params.n, params.mode) end";
    let mut setup = scripted(code, "rammer", 2);
    setup.apply("mine.mode=b").unwrap();
    let mut battle = Battle::new(setup);
    let said = |battle: &Battle| battle.frame().tanks[0].debug_info.log[0].text.clone();
    assert_eq!(said(&battle), "1 b");
    battle.edit(&BattleEdit::Set { tank: 0, path: "n".into(), value: ParameterValue::Number(2.5) });
    battle.advance();
    assert_eq!(said(&battle), "2.5 b");
    while battle.moment().round == 1 {
        battle.advance();
    }
    assert_eq!(said(&battle), "2.5 b");
}

#[test]
fn a_reload_keeps_both_memories_and_starts_the_new_code_on_the_next_turn() {
    let mut battle = Battle::new(scripted("memory.a, roundMemory.b, c = 1, 2, 3", "walls", 1));
    battle.advance();
    let recipe = script("function run() print(memory.a, roundMemory.b, c) end").members.remove(0).recipe;
    battle.edit(&BattleEdit::Reload { tank: 0, recipe, why: String::new() });
    battle.advance();
    assert_eq!(battle.frame().tanks[0].debug_info.log[0].text, "1 2 nil");
}

#[test]
fn the_script_surfer_is_short_passes_the_audit_and_dodges_a_head_on_gun() {
    assert!(include_str!("../../bots/script-surfer.luau").lines().count() < 200);
    assert!(tallies(&setup(&["script-surfer", "head-on"], 10, 1))[1].hit_rate() <= 0.03);
    let report = audit(&setup(&["script-surfer", "guessfactor"], 5, 1)).reports.swap_remove(0);
    let waves = report.waves;
    assert!(waves.matched > 200 && (waves.missed + waves.phantom) * 200 <= waves.matched, "{waves:?}");
    assert!(report.mean_error().origin < 0.01 && report.mean_error().turns == 0.0);
}

#[test]
fn the_script_gun_learns_an_oscillator() {
    assert!(tallies(&setup(&["script-gun", "oscillator"], 8, 1))[0].hit_rate() > 0.3);
}

#[test]
fn watching_a_script_changes_nothing() {
    let setup = setup(&["script-surfer", "script-gun"], 1, 1);
    assert_eq!(watch(&setup, |_| {}).hash(), fight(&setup).hash());
}

#[test]
fn every_example_in_the_guide_is_a_bot_that_plays_without_an_error() {
    let examples: Vec<_> = GUIDE.split("```lua").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(examples.len() >= 4);
    for example in &examples {
        assert_eq!(console(&scripted(example, "linear", 2), ConsoleLineKind::Error), [], "{example}");
    }
}

#[test]
fn all_that_the_definitions_declare_exists_and_is_in_the_manual() {
    let declared = DEFINITIONS.lines().filter_map(|line| line.strip_prefix("declare "));
    let names: Vec<_> =
        declared.map(|rest| rest.trim_start_matches("function ").split(['(', '<', ':']).next().unwrap()).collect();
    assert!(names.len() > 40);
    for name in &names {
        assert!(REFERENCE.contains(&format!("`{name}")), "{name} is not in the manual");
    }
    let code: String = names.iter().map(|name| format!("assert({name} ~= nil, '{name}')\n")).collect();
    assert_eq!(prints(&scripted(&(code + "function run() print('all there') end"), "rammer", 1)), ["all there"]);
}

#[test]
fn mistakes_that_would_be_silent_are_named() {
    for (code, words) in [
        ("function run() end function onScanedRobot() end", "did you mean `onScannedRobot`?"),
        ("local function run() end", "this bot does nothing"),
        ("function run() end\nlocal function onScannedRobot() end", "`onScannedRobot` is local"),
        ("function run() end function onPaint() end", "use `onTurn`"),
        ("function run() print(getX()) end", "use `me.x`"),
        ("function run() turnGunLeftRadians(1) end", "use `turnGunLeft(math.deg(…))`"),
        ("function run() print(rules.getBulletSpeed(2)) end", "did you mean `bulletSpeed`?"),
        ("function onHitRobot(event) print(event:getBearing()) end", "did you mean `bearing`?"),
    ] {
        let errors = console(&scripted(code, "rammer", 1), ConsoleLineKind::Error);
        assert!(errors[0].1.contains(words), "{errors:?}");
    }
}

#[test]
fn every_call_of_the_first_release_is_still_there() {
    let classic = (include_str!("../../tests/fixtures/format-1/calls.luau"), "rammer");
    let jrobots = (include_str!("../../tests/fixtures/format-1/jrobots-calls.luau"), "jrobots/simple");
    for (text, enemy) in [classic, jrobots] {
        let entries = vec![script(text), setup(&[enemy], 1, 1).entries.remove(0)];
        let setup = BattleSetup { rounds: 1, seed: 1, ..BattleSetup::new(entries) };
        assert_eq!(
            console(&setup, ConsoleLineKind::Remark).first().map(|(_, line)| &**line),
            Some("all there"),
            "{enemy}"
        );
    }
}

#[test]
fn a_handler_is_called_again_after_its_error_was_caught() {
    let code = "function onScannedRobot() memory.n = (memory.n or 0) + 1 assert(memory.n > 1) end
        function run() for _ = 1, 4 do pcall(turnRadarRight, 360) end print(memory.n > 2) end";
    assert_eq!(prints(&scripted(code, "duck", 1)), ["true"]);
}

#[test]
fn a_nan_replaces_no_order() {
    let code = "function run() setTurnRight(25) setTurnRight(0 / 0) print(me.turnRemaining)
        execute() print(me.turnRemaining < 25 and me.turnRemaining > 0) end";
    let lines = console(&scripted(code, "duck", 1), ConsoleLineKind::Remark);
    assert_eq!([&lines[0].1, &lines[1].1], ["25", "true"]);
}

#[test]
fn predict_foretells_each_wall_hit_in_tank_royale() {
    let code = "function onHitWall() memory.hit = battle.turn end
        function run()
            local hits = 0
            for _ = 1, 200 do
                setAhead(100)
                local foretold = predict(me).hitWall
                execute()
                assert(foretold == (memory.hit == battle.turn))
                hits += if foretold then 1 else 0
            end
            print(hits > 10)
        end";
    let mut setup = scripted(code, "duck", 1);
    setup.physics.rules = crate::rules::RuleSet::Royale;
    assert_eq!(prints(&setup), ["true"]);
}

#[test]
fn a_bot_that_an_error_disabled_gains_nothing_when_its_bullet_hits() {
    let code = "function run() waitFor(function() return me.gunHeat == 0 end) fire(3) error('on purpose') end";
    let mut setup = scripted(code, "duck", 1);
    for (member, x) in setup.members_mut().zip([100.0, 500.0]) {
        member.start = RequestedStartPose { x: Some(x), y: Some(300.0), heading: Some(Angle::from_degrees(90.0)) };
    }
    let mut energies = Vec::new();
    watch(&setup, |frame| {
        energies.extend((frame.moment.turn < 100).then(|| [0, 1].map(|at| frame.tanks[at].status.energy)))
    });
    energies.dedup();
    assert_eq!(energies, [[100.0, 100.0], [0.0, 100.0], [0.0, 84.0]]);
}

#[test]
fn the_radar_s_flag_for_the_gun_sets_its_flag_for_the_body_until_that_is_set() {
    let swing = |first: &str| {
        let code = format!(
            "function run() {first} setAdjustRadarForGunTurn(true)
                local before = me.radarHeading turnRight(30)
                print(math.round(math.abs(normalRelativeAngle(me.radarHeading - before)))) end"
        );
        prints(&scripted(&code, "duck", 1))
    };
    assert_eq!([swing(""), swing("setAdjustRadarForRobotTurn(false)")], [["0"], ["30"]]);
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn a_java_robot_s_arcs_start_from_north_and_its_transform_lasts_one_turn() {
    let source = "package t; public class Mine extends robocode.Robot {
        public void onPaint(java.awt.Graphics2D g) { g.translate(300, 300); g.drawArc(-100, -100, 200, 200, 40, 10); }
    }";
    let home = tempfile::TempDir::new().unwrap();
    let file = home.path().join("t/Mine.java");
    crate::files::save_own(&file, source.as_bytes()).unwrap();
    let mut ends = Vec::new();
    let watched = BattleRunOptions { observed: true, ..BattleRunOptions::default() };
    let mut battle = Battle::with_options(setup(&[file.to_str().unwrap(), "rammer"], 1, 1), watched);
    while battle.advance() {
        for paint in &battle.frame().tanks[0].debug_info.paint {
            let ShapeGeometry::Line(points) = &paint.figure else { panic!("an arc is a line") };
            let heading = |point: &Point| (libm::atan2(point.x - 300.0, point.y - 300.0).to_degrees()).round();
            ends.push([&points[0], &points[points.len() - 1]].map(heading));
        }
    }
    assert!(ends.len() > 10 && ends.iter().all(|ends| *ends == [40.0, 50.0]), "{ends:?}");
}

#[test]
fn a_script_that_sleeps_through_quiet_turns_plays_as_one_that_hears_of_every_turn() {
    let text = "function run() for _ = 1, 6 do ahead(150) turnGunRight(200) turnRight(me.x % 50 + battle.turn % 7) \
        turnRadarLeft(90) end end\nfunction onScannedRobot() fire(1) end\nfunction onHitByBullet() back(30) end\n";
    let hash = |text: &str| fight(&scripted(text, "spinner", 5)).hash();
    assert_eq!(hash(text), hash(&format!("{text}function onTurn() end")));
}
