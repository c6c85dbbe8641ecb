//! The second game, from the command line.

use std::fs;

use tempfile::TempDir;

use crate::{json, run, wavetank};

#[test]
fn a_match_is_a_round_and_a_share_is_of_the_decided_ones() {
    let results = json("battle jrobots/simple jrobots/simple --rules jrobots --mode double --rounds 8 --seed 1");
    let [first, second] = [0, 1].map(|side| results["bots"][side]["firsts"].as_f64().unwrap());
    assert_eq!(first + second + results["draws"].as_f64().unwrap(), 8.0);
    assert_eq!(
        (&results["bots"][0]["share"], &results["bots"][0]["score"]),
        (&(first / (first + second)).into(), &first.into())
    );
}

#[test]
fn a_league_s_command_plays_its_battle_again() {
    let folder = TempDir::new().unwrap();
    let league = "league jrobots/cadet jrobots/simple --mode double --calls 20 --seasons 1 --rounds 1 --results r";
    let (_, table, _) = run(wavetank(league).current_dir(&folder));
    assert!(table.contains(" won ") && table.contains("of Jrobots Double"), "{table}");
    let record: serde_json::Value = serde_json::from_slice(&fs::read(folder.path().join("r")).unwrap()).unwrap();
    let again = json(&record["command"].as_str().unwrap().replace("wavetank watch", "battle"));
    assert_eq!(again["hash"], record["hash"]);
}

#[test]
fn new_writes_a_cadet_that_passes_its_check() {
    let folder = TempDir::new().unwrap();
    let code = |arguments| run(wavetank(arguments).current_dir(&folder)).0;
    assert_eq!([code("new mine --rules jrobots"), code("check mine --rounds 1")], [0, 0]);
    let written = fs::read_to_string(folder.path().join("bots/mine.luau")).unwrap();
    assert!(
        written == include_str!("../../bots/jrobots/cadet.luau") && folder.path().join("bots/jrobots.d.luau").exists()
    );
}

#[test]
fn what_does_not_belong_to_the_game_is_refused_with_the_reason() {
    for (arguments, phrase) in [
        ("battle duck jrobots/cadet", "`jrobots/cadet` is written for Jrobots, where a robot is a point"),
        ("battle duck walls --rules jrobots", "`duck` is written for classic Robocode"),
        ("battle jrobots/single --rules classic", "This battle is classic Robocode"),
        ("league jrobots/cadet jrobots/simple wolf-pack", "`wolf-pack` is written for classic"),
        ("compare jrobots/cadet jrobots/simple --against duck", "`duck` is written for classic"),
        ("league jrobots/cadet jrobots/simple jrobots/tango --size 3", "this is a Single match of 3"),
        ("battle duck walls --mode double", "are for Jrobots"),
        ("battle jrobots/single --field 800x600", "always played on 1000x1000"),
        ("battle jrobots/single --mode team", "Team 4; this is a Team match of 2"),
        ("battle jrobots/double --start-distance 100", "only a Single"),
        ("battle jrobots/single --calls 0", "1..=1000"),
        ("battle jrobots/single --audit", "which Jrobots does not have"),
        ("battle jrobots/tangle jrobots/cadet", "did you mean `jrobots/tango`?"),
        ("battle tango cadet", "did you mean `jrobots/tango`?"),
        ("new mine --rules jrobots --gun", "not Jrobots"),
    ] {
        let (code, out, err) = run(&mut wavetank(arguments));
        assert!(code == 2 && out.is_empty() && err.contains(phrase), "{arguments}: exit {code}, {err}");
    }
}
