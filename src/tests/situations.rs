//! Tapes, what-ifs and situation files, in whole battles.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{damaged, fight, recorded, scripted, setup};
use crate::audit::AuditFinding;
use crate::battle::{Battle, BattleSetup, Expectation, Situation, TapeRecorder};
use crate::bot::SavedDataMode;
use crate::engine::{ForcedShot, TankChange};
use crate::frame::{RoundAndTurn, TurnEvent};
use crate::lab::TryResult;
use crate::replay::TimelineNote;
use crate::roster::{BotLoader, save_situation};
use crate::rules::RuleSet;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1/what-if.situation");

/// The same battle as a situation at a moment, with its past recorded.
fn paused_at(setup: &BattleSetup, round: u32, turn: u32, situation: Situation) -> BattleSetup {
    let tape = TapeRecorder::new(setup);
    let mut battle = Battle::taped(setup.clone(), Default::default(), Some(tape.clone()));
    while !battle.has_reached(RoundAndTurn { round, turn }) {
        battle.advance();
    }
    let past = Some(Arc::new(tape.until(tape.frames(), battle.moment())));
    BattleSetup { situation: Some(Arc::new(Situation { past, ..situation })), ..setup.clone() }
}

fn saved_and_opened(setup: &BattleSetup) -> BattleSetup {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.situation");
    save_situation(setup, &path).unwrap();
    BotLoader::new(None).setup(&[path.to_string_lossy()]).unwrap()
}

fn opened(text: impl AsRef<[u8]>) -> Result<BattleSetup, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.situation");
    std::fs::write(&path, text).unwrap();
    BotLoader::new(None).setup(&[path.to_string_lossy()]).map_err(|error| error.to_string())
}

fn failures(setup: &BattleSetup) -> Vec<String> {
    TryResult::play(setup.clone(), SavedDataMode::Fresh, &AtomicBool::new(false)).unwrap().failures
}

fn one_of_each_game() -> [BattleSetup; 5] {
    let mut royale = setup(&["true-surfer", "oscillator"], 2, 7);
    royale.physics.rules = RuleSet::Royale;
    let [duel, melee, teams, jrobots] =
        [&["true-surfer", "guessfactor"][..], &["melee"], &["teams"], &["jrobots/double"]]
            .map(|bots| setup(bots, 2, 7));
    [duel, royale, melee, teams, jrobots]
}

#[test]
fn a_saved_situation_with_no_change_is_the_battle_itself_in_every_game() {
    for setup in one_of_each_game() {
        let situation = saved_and_opened(&paused_at(&setup, 2, 150, Situation::default()));
        assert_eq!(fight(&situation).hash(), fight(&setup).hash(), "{}", setup.entries[0].name);
    }
}

#[test]
fn the_past_leads_to_the_same_moment_whatever_the_bots_and_their_seed() {
    for (bots, others) in [
        (["true-surfer", "guessfactor"], ["walls", "knn"]),
        (["jrobots/tango", "jrobots/phalanx"], ["jrobots/simple"; 2]),
    ] {
        let (first, moment) = (setup(&bots, 2, 7), RoundAndTurn { round: 2, turn: 150 });
        let situation = paused_at(&first, 2, 150, Situation::default()).situation;
        let [then, now] = [first, BattleSetup { situation, ..setup(&others, 2, 99) }].map(|setup| recorded(&setup));
        let number = then.number_of(moment).unwrap();
        let is_same = |number| then.frame(number).unwrap().repeats(&now.frame(number).unwrap());
        assert!(is_same(number) && !is_same(number + 60), "{bots:?}");
    }
}

#[test]
fn a_change_takes_effect_on_the_next_turn_in_every_game() {
    for setup in one_of_each_game() {
        let fire = Some(ForcedShot { angle: Some(90.0), power: *setup.physics.shot_strength().1.end() });
        let change = TankChange {
            x: Some(333.0),
            y: Some(244.0),
            speed: Some(0.0),
            energy: Some(40.0),
            fire,
            ..TankChange::none(1)
        };
        let situation = paused_at(&setup, 1, 20, Situation { changes: vec![change], ..Situation::default() });
        let (timeline, physics) = (recorded(&saved_and_opened(&situation)), setup.physics);
        let status = timeline.frame(21).unwrap().tanks[1].status;
        let moved = physics.convert_position(status.chassis.position).distance([333.0, 244.0].into());
        assert!(moved < 1.01 && status.energy == 40.0, "{}: {status:?}", setup.entries[0].name);
        let fired = timeline.frame(if physics.game().has_waves() { 23 } else { 21 }).unwrap();
        assert!(fired.incidents.iter().any(|event| event.firer() == Some(1)), "its gun was still hot");
        assert!(fired.bullets.iter().all(|bullet| (bullet.shot.heading.degrees() - 90.0).abs() < 1e-3));
    }
}

#[test]
fn a_surfer_sees_the_wave_of_a_forced_shot_exactly_even_from_a_tank_that_was_moved() {
    for (turn, x) in [(100, None), (105, None), (110, Some(400.0)), (115, Some(100.0))] {
        let change = TankChange { x, fire: Some(ForcedShot { angle: Some(10.0), power: 2.5 }), ..TankChange::none(1) };
        let situation = Situation { changes: vec![change], ..Situation::default() };
        let timeline = recorded(&paused_at(&setup(&["true-surfer", "duck"], 1, 7), 1, turn, situation));
        let report = timeline.round(1).unwrap().report(0, turn + 30);
        assert_eq!((report.waves.matched, report.waves.missed, report.waves.phantom), (1, 0, 0), "{turn}");
        assert!(report.mean_error().origin < 0.01, "{turn}");
    }
}

#[test]
fn a_test_made_from_a_hit_fails_for_the_bot_that_was_hit_and_passes_for_one_that_dodges() {
    let battle = setup(&["duck", "head-on"], 1, 7);
    let round = recorded(&battle).round(1).unwrap();
    let hits = round.notes.iter().filter_map(|(_, note)| match note {
        TimelineNote::Finding(0, AuditFinding::Struck(hit)) => Some(*hit),
        _ => None,
    });
    // An earlier bullet hits while this one is in the air, and must not count.
    let hit = hits.into_iter().nth(1).unwrap();
    let expectations =
        vec![Expectation::NotHit { tank: 0, turns: hit.hit_on - hit.wave.fired, bullet: Some(hit.wave.bullet) }];
    let test = saved_and_opened(&paused_at(
        &battle,
        1,
        hit.wave.fired + 1,
        Situation { expectations, ..Situation::default() },
    ));
    assert_eq!(failures(&test), [format!("duck was hit by head-on on turn {}", hit.hit_on)]);
    assert_eq!(failures(&BattleSetup { entries: setup(&["true-surfer", "head-on"], 1, 7).entries, ..test }), [""; 0]);
}

#[test]
fn each_kind_of_expectation_can_pass_and_can_fail() {
    let placed = "changes: [(tank: 1, x: 200, y: 300), (tank: 2, x: 700, y: 300, fire: (angle: 270, power: 2))]";
    for (bots, expect, failure) in [
        (["true-surfer", "duck"], "NotHit(turns: 60)", ""),
        (["duck", "duck"], "NotHit(turns: 30)", ""),
        (["duck", "duck"], "NotHit(turns: 60)", "was hit by duck (2) on turn 66"),
        (["linear", "duck"], "Hits(at_least: 6, of: 10)", ""),
        (["head-on", "true-surfer"], "Hits(at_least: 6, of: 10)", "hit with 0 of 10 shots"),
        (["duck", "linear"], "Hits(at_least: 2, of: 10)", "before the round ended"),
        (["duck", "duck"], "NotHit(turns: 9, bullet: 5)", "no bullet 5"),
        (["linear", "duck"], "Wins()", ""),
        (["linear", "duck"], "Wins(tank: 2)", "duck did not win"),
    ] {
        let setup = opened(format!("Situation(bots: {bots:?}, {placed}, expect: [{expect}])")).unwrap();
        let failures = failures(&setup).concat();
        assert!(
            failures.contains(failure) && failures.is_empty() == failure.is_empty(),
            "{bots:?} {expect}: {failures}"
        );
    }
    for (bots, passes) in [(["jrobots/tango", "jrobots/simple"], true), (["jrobots/simple", "jrobots/tango"], false)] {
        let setup = opened(format!("Situation(bots: {bots:?}, expect: [Hits(at_least: 6, of: 10), Wins()])")).unwrap();
        assert_eq!(failures(&setup).is_empty(), passes, "{:?}", failures(&setup));
    }
}

#[test]
fn tanks_stand_where_a_written_situation_puts_them_until_it_begins() {
    let text = r#"Situation(bots: ["walls", "linear"], changes: [(tank: 1, x: 100, y: 200, heading: 90, energy: 30, speed: 8)])"#;
    let timeline = recorded(&opened(text).unwrap());
    let [before, after] = [31, 32].map(|turn| timeline.frame(turn).unwrap());
    let status = before.tanks[0].status;
    assert_eq!(
        (status.chassis.position, status.chassis.heading.degrees().round(), status.energy),
        ([100.0, 200.0].into(), 90.0, 30.0)
    );
    assert!(before.bullets.is_empty() && after.tanks[0].status.chassis.velocity >= 6.0);
}

#[test]
fn a_bad_situation_is_refused_with_its_line_and_its_cause() {
    for (line, cause) in [
        ("changes: [(tank: 3, x: 50)]", "the tanks are 1 to 2"),
        ("changes: [(tank: 0, x: 50)]", "numbered from 1"),
        ("changes: [(tank: 1, x: 5)]", "`x` must be from 18 to 782, not 5"),
        ("changes: [(tank: 1, speed: NaN)]", "`speed` must be from -8 to 8"),
        ("changes: [(tank: 1, fire: (power: 4))]", "`power` must be from 0.1 to 3"),
        ("changes: [(tank: 1, enrgy: 4)]", "did you mean `energy`"),
        ("changes: [(tank: 1, x: 50), (tank: 1, y: 50)]", "listed twice"),
        ("changes: [(tank: 1, x: 50, y: 50), (tank: 2, x: 60, y: 50)]", "on top of"),
        ("expect: [NotHit(turns: 0)]", "at least 1"),
        ("expect: [Hits(at_least: 11, of: 10)]", "from 1 to `of`"),
        ("expect: [Wins(tank: 9)]", "the tanks are 1 to 2"),
        ("expect: [Dodges()]", "NotHit, Hits, Wins"),
        ("tries: 0", "from 1 to 10000"),
        ("passes: 2", "from 1 to 1"),
        ("past: \"AAAA\"", "damaged"),
    ] {
        let error = opened(format!("Situation(\n bots: [\"duck\", \"duck\"],\n {line},\n)")).err().expect(line);
        assert!(error.contains("a.situation:3:") && error.contains(cause), "{error}");
    }
    let error = opened(std::fs::read_to_string(FIXTURE).unwrap().replace("(800, 600)", "(900, 600)")).err().unwrap();
    assert!(error.contains("other rules, field or tanks"), "{error}");
    let error = opened(r#"Battle(bots: ["duck", "duck"], expect: [Wins()])"#).err().unwrap();
    assert!(error.contains("belongs in a `Situation"), "{error}");
}

#[test]
fn a_situation_of_format_1_still_leads_to_its_moment_however_its_lines_end() {
    let text = std::fs::read_to_string(FIXTURE).unwrap();
    for text in [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let timeline = recorded(&opened(text).unwrap());
        let frame = timeline.frame(120).unwrap();
        assert_eq!(
            frame.tanks.iter().map(|tank| tank.status.chassis.position.round().to_array()).collect::<Vec<_>>(),
            [[297.0, 483.0], [479.0, 43.0]]
        );
        assert!(
            timeline
                .frame(123)
                .unwrap()
                .incidents
                .iter()
                .any(|event| matches!(event, TurnEvent::Fired(shot) if shot.power == 2.0))
        );
    }
}

#[test]
fn a_damaged_situation_plays_or_names_its_file() {
    for bytes in damaged(&std::fs::read(FIXTURE).unwrap(), 100) {
        match opened(bytes) {
            Ok(setup) => assert!(fight(&BattleSetup { rounds: 1, ..setup }).turns() > 0),
            Err(error) => assert!(error.contains("a.situation"), "{error}"),
        }
    }
}

#[test]
fn what_a_bot_orders_only_once_takes_effect_when_it_takes_over() {
    let speed = |setup: &BattleSetup| {
        let timeline = recorded(setup);
        (32..45).map(|turn| -timeline.frame(turn).unwrap().tanks[0].status.chassis.velocity).fold(0.0, f64::max)
    };
    let bot = |orders: &str| scripted(&format!("function run() {orders} while true do execute() end end"), "duck", 1);
    let (slow, fast) = (bot("setMaxVelocity(2) setAhead(-300)"), bot("setAhead(-299)"));
    let [of_slow, of_still] = [&slow, &bot("")].map(|old| paused_at(old, 1, 31, Situation::default()).situation);
    assert_eq!(speed(&BattleSetup { situation: of_still, ..slow.clone() }), 2.0);
    assert_eq!(speed(&BattleSetup { situation: of_slow, ..fast }), 8.0, "the old code's limit is lifted");

    let warmed_up = BattleSetup { situation: Some(Arc::default()), ..slow };
    assert_eq!(speed(&warmed_up), 2.0);
    assert_eq!(fight(&paused_at(&warmed_up, 1, 31, Situation::default())).hash(), fight(&warmed_up).hash());
}

#[test]
fn a_shot_that_is_still_waiting_when_its_round_ends_is_not_fired_in_the_next() {
    let battle = setup(&["linear", "duck"], 2, 7);
    let last = recorded(&battle).round(1).unwrap().last_turn();
    let change =
        TankChange { energy: Some(0.5), fire: Some(ForcedShot { angle: None, power: 0.1 }), ..TankChange::none(1) };
    let situation = paused_at(&battle, 1, last - 1, Situation { changes: vec![change], ..Situation::default() });
    assert_eq!(fight(&situation).totals().map(|tally| tally.shots > 0).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn a_try_fails_if_the_round_ends_before_the_situation_begins() {
    let text = r#"Situation(bots: ["duck", "duck"], gun_cooling: 0.01, inactivity_time: 10, rounds: 3,
        changes: [(tank: 1, energy: 5)], expect: [NotHit(turns: 5)])"#;
    assert!(failures(&opened(text).unwrap()).concat().contains("never came to round 1, turn 301"));
}
