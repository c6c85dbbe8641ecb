//! A stored result is true, or it is not used.

use serde_json::Value;

use crate::home::Home;

const SHORT: &str = "--rounds 1 --seasons 2";

fn names(league: &Value) -> Vec<&str> {
    league["bots"].as_array().into_iter().flatten().filter_map(|bot| bot["name"].as_str()).collect()
}

/// How many of a league's battles were reused.
fn reused(home: &Home, bots: &str) -> usize {
    let said = home.json(&format!("league {bots} {SHORT} --results r.jsonl")).1;
    said.lines().find_map(|line| line.split_once(" of 2 battles were in")?.0.parse().ok()).unwrap_or(0)
}

#[test]
fn a_report_is_of_the_league_that_was_last_fought() {
    let home = Home::new();
    for league in [
        "walls spinner rammer --seasons 3",
        "walls spinner --seasons 3",
        "walls spinner --seasons 2",
        "walls spinner rammer --seasons 3",
    ] {
        let table = home.json(&format!("league {league} --rounds 1 --results r.jsonl")).0;
        assert_eq!(home.json("report r.jsonl").0, table, "{league}");
    }
}

#[test]
fn a_report_merges_seeds_and_shards_of_one_league_and_refuses_two() {
    let home = Home::new();
    for (file, league) in [("a", "walls spinner"), ("b", "duck rammer --shard 1/2"), ("c", "walls spinner --seed 2")] {
        home.json(&format!("league {league} {SHORT} --results {file}.jsonl"));
        // As version 0.1 wrote them.
        let lines = home.read(&format!("{file}.jsonl"));
        let lines = lines
            .lines()
            .map(|line| line.split_once(",\"league\":").map_or(line.into(), |(old, _)| format!("{old}}}")));
        home.write(&format!("old-{file}.jsonl"), lines.collect::<Vec<_>>().join("\n"));
    }
    home.refuses("report a.jsonl b.jsonl", "b.jsonl has 1 of 2 battles");
    home.refuses("report old-a.jsonl old-b.jsonl", "different leagues");
    let both = home.json("report a.jsonl c.jsonl").0;
    assert_eq!((&both["battles"], &both["planned"], names(&both).len()), (&4.into(), &4.into(), 2));
}

#[test]
#[ignore = "needs Python with robocode-tank-royale, and Landlock"]
fn a_bot_that_did_not_start_has_no_result_and_one_is_reused_only_while_all_that_it_read_is_the_same() {
    let top = "import json, sys; sys.path.append('../common'); import aim; power = json.load(open('weights.json'))";
    let home = Home::new()
        .with_python(top, "def run(self):\n    while self.running: self.set_fire(power); self.turn_left(aim.STEP)");
    home.write("Mine/weights.json", "1");
    home.refuses(&format!("league Mine rammer {SHORT} --results r.jsonl"), "No module named 'aim'");
    assert_eq!(home.read("r.jsonl"), "");

    for (file, text) in [("common/aim.py", "STEP = 5"), ("common/aim.py", "STEP = 7"), ("Mine/weights.json", "2")] {
        home.write(file, text);
        assert_eq!([(); 2].map(|()| reused(&home, "Mine rammer")), [0, 2], "{text}");
    }
    home.write("common/notes.txt", "never read");
    assert_eq!(reused(&home, "Mine rammer"), 2);

    // Half of the battles have seen the new module, and the other half say nothing of it.
    home.write("common/aim.py", "STEP = 9");
    home.json(&format!("league Mine rammer {SHORT} --results r.jsonl --shard 1/2"));
    assert_eq!(home.json("report r.jsonl").0["battles"], 1);
    // A trusted bot can read more than it did, and what that is is not known.
    assert_eq!([(); 2].map(|()| reused(&home, "Mine rammer --trust Mine")), [0, 0]);
}

#[test]
#[ignore = "needs Python with robocode-tank-royale, and Landlock"]
fn a_slow_bot_skips_no_turn_in_the_lab_and_the_printed_command_plays_the_same_battle() {
    let methods = "def run(self):
    while self.running:
        time.sleep(0.05 * (self.turn_number % 40 == 0))
        self.turn_rate, self.target_speed = played + 1, 5
        self.go()
def on_skipped_turn(self, _): raise ValueError('skipped')
def on_game_ended(self, _): time.sleep(0.5); open('played', 'a').write('x')";
    let home = Home::new()
        .with_python("import os, time\nplayed = os.path.exists('played') and os.path.getsize('played')", methods);
    let hash = || home.battle("Mine rammer --rounds 1").0["hash"].clone();
    assert_ne!(hash(), hash(), "it saves what it has played, slowly, and then plays otherwise");
    assert!(!home.path("Mine/played").exists());

    let league = home.json("league Mine rammer --rounds 2 --seasons 1 --results r.jsonl --turn-time 0.001").0;
    assert_eq!(league["failures"], serde_json::json!([]));
    let record: Value = serde_json::from_str(&home.read("r.jsonl")).unwrap();
    let again = record["command"].as_str().unwrap().replace("wavetank watch", "battle --console");
    assert_eq!([(); 2].map(|()| home.json(&again).0["hash"].clone()), [(); 2].map(|()| record["hash"].clone()));
}

#[test]
#[ignore = "needs Robocode, a JDK and Landlock"]
fn a_java_robot_s_new_shipped_data_is_played_with_in_the_lab_and_in_a_battle() {
    let body = r#"public void run() { out.println(getDataFile("table").length()); }"#;
    let home = Home::new().with_robot("Mine", "AdvancedRobot", body);
    for table in ["1", "22"] {
        home.write("t/Mine.data/table", table);
        assert_eq!([(); 2].map(|()| reused(&home, "t/Mine.java rammer")), [0, 2]);
        assert_eq!(home.said("t/Mine.java rammer --rounds 1"), [table.len().to_string()]);
    }
}

#[test]
#[ignore = "needs Robocode, a JDK and Landlock"]
fn an_exception_in_a_java_robot_s_handler_is_reported_beside_its_score() {
    let body = "public void onStatus(StatusEvent e) { throw new IllegalStateException(); }";
    let league = Home::new().with_robot("Mine", "Robot", body).json(&format!("league t/Mine.java rammer {SHORT}")).0;
    assert!(league["failures"][0]["error"].as_str().unwrap().contains("IllegalStateException"));
}
