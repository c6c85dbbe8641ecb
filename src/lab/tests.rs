use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::*;
use crate::battle::{Battle, BattleSetup};
use crate::bot::ParameterValue;
use crate::rules::{Physics, RuleSet};
use crate::tests::{fight, script, setup};

const TERMS: StudySettings = StudySettings { physics: Physics::USUAL, rounds: 2, seed: 1 };

fn contenders(bots: &[&str]) -> Vec<Arc<StudyBot>> {
    StudyBot::all_in(&setup(bots, 1, 1))
}

fn run(jobs: &[BattleJob], threads: usize) -> Vec<StoredBattleResult> {
    LabThreadPool::new(threads, None).unwrap().run(jobs, |_, _, _| {}).unwrap()
}

fn test_bed(opponents: &[&str]) -> TestBed {
    TestBed { settings: TERMS, fields: contenders(opponents).into_iter().map(|opponent| vec![opponent]).collect() }
}

#[test]
fn a_league_is_the_same_on_any_number_of_threads_and_in_any_order() {
    let table = |bots: &[&str], threads| {
        let jobs = League::new(contenders(bots), 2, 3, TERMS).unwrap().jobs;
        serde_json::to_string(&LeagueTable::of(&run(&jobs, threads))).unwrap()
    };
    assert_eq!(table(&["walls", "rammer", "spinner"], 1), table(&["spinner", "walls", "rammer"], 5));
}

#[test]
fn the_ranking_is_the_mean_share_against_each_opponent() {
    let jobs = League::new(contenders(&["duck", "linear", "walls"]), 2, 2, TERMS).unwrap().jobs;
    let standings = LeagueTable::of(&run(&jobs, 2));
    assert_eq!(
        standings.bots.iter().map(|bot| (&*bot.name, bot.wins.mean)).collect_vec(),
        [("linear", 1.0), ("walls", 0.5), ("duck", 0.0)]
    );

    let shares = jobs.iter().filter_map(|job| {
        let totals = fight(&job.setup()).totals().collect_vec();
        Some(totals[job.bots.iter().position(|bot| bot.entry.name == "walls")?].share_of(&totals))
    });
    assert!((standings.bots[1].aps.mean - shares.sum::<f64>() / 4.0).abs() < 1e-12);
}

#[test]
fn melees_play_every_grouping_or_else_an_even_sample() {
    let league = |bots: usize, size| League::new(contenders(&vec!["duck"; bots]), size, 1, TERMS).unwrap();
    assert_eq!((league(6, 3).jobs.len(), league(6, 3).sampled_from), (20, None));

    let League { jobs, sampled_from } = league(20, 10);
    let groups: BTreeSet<_> = jobs.iter().map(|job| job.bots.iter().map(|bot| &bot.entry.name).collect_vec()).collect();
    let plays: BTreeMap<_, _> = groups.iter().flatten().counts().into_iter().collect();
    assert_eq!((groups.len(), sampled_from), (200, Some(184_756.0)));
    assert!(plays.len() == 20 && plays.values().all(|count| (98..=102).contains(count)), "{plays:?}");
}

#[test]
fn a_battle_has_one_score_and_a_fault_is_reported_beside_it() {
    let mut entries = setup(&["duck"], 1, 1).entries;
    entries.push(script("borrow('linear', 'movement', 'gun', 'radar') function onWin() assert(battle.round < 2) end"));
    let jobs = League::new(StudyBot::all_in(&BattleSetup::new(entries)), 2, 1, TERMS).unwrap().jobs;
    let LeagueTable { bots, failures, .. } = LeagueTable::of(&run(&jobs, 1));
    let mut battle = Battle::new(jobs[0].setup());
    while battle.advance() {}
    let totals = battle.totals().collect_vec();
    assert_eq!((&*bots[0].name, bots[0].aps.mean, bots[0].survival.mean), ("mine", totals[1].share_of(&totals), 1.0));
    assert!(failures[0].name == "mine" && failures[0].battles == 1 && failures[0].error.contains("mine.luau:1"));
}

#[test]
fn a_comparison_tells_better_from_worse_from_the_same() {
    let compare = |bots: &[&str]| {
        let records = run(&test_bed(&["walls", "spinner"]).jobs(StudyKind::Compare, &contenders(bots), 8), 2);
        Comparison::of(records.iter().tuples()).unwrap()
    };
    let clear = compare(&["circular", "head-on"]);
    assert_eq!(
        (clear.overall.verdict, clear.overall.battles, clear.opponents.len()),
        (ComparisonVerdict::Better, 16, 2)
    );
    assert_eq!(compare(&["head-on", "circular"]).overall.verdict, ComparisonVerdict::Worse);
    let same = compare(&["linear", "linear"]);
    assert!(same.identical && !clear.identical && same.overall.verdict == ComparisonVerdict::CannotTell);
}

#[test]
fn the_tuner_repairs_a_bot_and_confirms_it_on_seeds_that_the_search_never_saw() {
    let bot = contenders(&["circular power=Fixed always=0.1"]).remove(0);
    let tuner = Tuner::new(bot, test_bed(&["spinner"]), &["always".into()], 160).unwrap();
    let mut batches = Vec::new();
    let tuned = tuner
        .run(|jobs| {
            batches.push(jobs.iter().map(|job| job.settings.seed).collect_vec());
            Ok(run(jobs, 2))
        })
        .unwrap();
    assert!(matches!(tuned.changes[0].1, ParameterValue::Number(power) if power > 0.6), "{:?}", tuned.changes);
    assert_eq!(tuned.confirmation.overall.verdict, ComparisonVerdict::Better);
    let (confirming, searched) = (batches.pop().unwrap(), batches.concat());
    assert!(confirming.len() + searched.len() == 160 && confirming.iter().all(|seed| !searched.contains(seed)));
}

#[test]
fn jrobots_ranks_by_wins_over_decided_matches() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1/jrobots.jsonl");
    let standings = LeagueTable::of(&latest_league(&[path]).unwrap().records);
    // b won 1 of 1 against a, with nine draws, and 2 of 10 against c. It has the best mean share, but ranks last.
    let table = standings.bots.iter().map(|bot| (&*bot.name, bot.won.unwrap().mean)).collect_vec();
    assert_eq!(table, [("a", 7.0 / 11.0), ("c", 11.0 / 20.0), ("b", 3.0 / 11.0)]);
    assert_eq!(standings.bots[2].aps.mean, 0.6);
}

#[test]
fn results_of_format_1_still_open() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1/results.jsonl");
    let LatestLeague { records, left_out, .. } = latest_league(&[path]).unwrap();
    let standings = LeagueTable::of(&records);
    assert_eq!((records.len(), left_out, &*standings.bots[0].name, standings.failures.len()), (6, 0, "linear", 1));
}

fn jrobots_league(scripts: [&str; 2]) -> Vec<BattleJob> {
    let settings = StudySettings { physics: RuleSet::Jrobots.physics(), rounds: 1, ..TERMS };
    League::new(StudyBot::all_in(&BattleSetup::new(scripts.map(script).into())), 2, 2, settings).unwrap().jobs
}

#[test]
fn a_script_that_cannot_start_has_no_result() {
    let jobs = jrobots_league(["function main() end", "function main() end error('oops')"]);
    let why =
        LabThreadPool::new(1, None).unwrap().run(&jobs, |_, _, _| panic!("it has a result")).unwrap_err().to_string();
    assert!(why.contains("mine (2) did not start") && why.contains("oops"), "{why}");
}

#[test]
fn a_league_of_draws_reads_the_same_in_its_table_and_its_pairs() {
    let standings = LeagueTable::of(&run(&jrobots_league(["function main() while true do time() end end"; 2]), 2));
    let figures = standings.bots.iter().map(|bot| (bot.rating().mean, bot.against.values().next().unwrap().mean));
    assert_eq!(figures.collect_vec(), [(0.5, 0.5); 2]);
}

#[test]
fn a_league_refuses_a_start_that_a_battle_would() {
    let mut setup = setup(&["duck", "walls", "spinner"], 1, 1);
    setup.entries[2].members[0].start.x = Some(1100.0);
    assert!(
        League::new(StudyBot::all_in(&setup), 2, 1, TERMS)
            .err()
            .unwrap()
            .to_string()
            .contains("x must be from 18 to 782")
    );
}
