use std::fs;
use std::io::Read;

use tempfile::TempDir;

use crate::{json, run, wavetank};

const TRACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/traces/duel-01.jsonl.gz");

#[test]
fn json_has_the_promised_fields_in_entry_order() {
    let out = run(&mut wavetank("battle duck rammer --rounds 3 --seed 5 --json")).1;
    let results: serde_json::Value = serde_json::from_str(&out).unwrap();
    let keys = |value: &serde_json::Value| value.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ");
    assert_eq!(
        keys(&results),
        "bots field fresh gun_cooling hash hide_names inactivity_time rounds rules seed sentry_border skip_turns turns wavetank"
    );
    assert_eq!(
        keys(&results["bots"][0]),
        "firsts hit_rate hits members name parts places reference score share shots time version"
    );
    assert_eq!((&results["seed"], &results["rounds"]), (&5.into(), &3.into()));
    let rammer = &results["bots"][1];
    assert_eq!((&rammer["name"], &rammer["firsts"], &rammer["share"]), (&"rammer".into(), &3.into(), &1.0.into()));
    let parts: f64 = rammer["parts"].as_object().unwrap().values().flat_map(|points| points.as_f64()).sum();
    assert!((parts - rammer["score"].as_f64().unwrap()).abs() < 1e-9);
    assert_eq!(rammer["time"]["slowest"].as_array().unwrap().len(), 5);
    assert_eq!(rammer["hit_rate"], rammer["hits"].as_f64().unwrap() / rammer["shots"].as_f64().unwrap());
}

#[test]
fn the_seed_that_is_shown_repeats_the_battle() {
    let first = json("battle linear spinner --rounds 2");
    assert_eq!(json(&format!("battle linear spinner --rounds 2 --seed {}", first["seed"])), first);
    assert!(run(&mut wavetank("battle linear spinner --rounds 1 --seed 42")).1.contains("seed 42"));
}

#[test]
fn set_takes_a_name_or_a_number_and_a_path_or_its_end() {
    let hash = |set: &str| json(&format!("battle spinner linear --rounds 1 --seed 1 {set}"))["hash"].clone();
    assert_ne!(hash("--set linear.movement.distance=300"), hash(""));
    assert_eq!(hash("--set linear.movement.distance=300"), hash("--set 2.distance=300.0"));
}

#[test]
fn the_audit_and_the_rounds_are_added_on_request() {
    let results = json("battle true-surfer walls --rounds 2 --seed 1 --audit --by-round");
    let [surfer, walls] = [0, 1].map(|bot| &results["bots"][bot]);
    assert!(surfer["waves"]["matched"].as_u64().unwrap() > 20 && walls.get("waves").is_none());
    let shots = surfer["by_round"].as_array().unwrap().iter().map(|round| round["shots"].as_u64().unwrap());
    assert_eq!(surfer["shots"], shots.sum::<u64>());
}

#[test]
fn bad_input_exits_2_with_the_cause_and_no_output() {
    for (arguments, phrase) in [
        ("battle true-surfr duck", "did you mean `true-surfer`?"),
        ("watch true-surfr duck", "did you mean `true-surfer`?"),
        ("battle duck", "at least two"),
        ("battle missing.ron duck", "missing.ron"),
        ("battle true-surfer duck --set 1.distanse=3", "`distance`"),
        ("battle true-surfer duck --set 1.distance=3", "from 100 to 1000"),
        ("battle true-surfer duck --set 1.waves=1.5", "whole number"),
        ("battle true-surfer duck --set 1.gun=Laser", "one of HeadOn"),
        ("battle true-surfer duck --set 3.distance=300", "from 1 to 2"),
        ("battle duck duck --set duck.gun=Knn", "entry number"),
        ("battle duck duck --field 99x600", "from 100 to 10000"),
        ("battle duck duck --rounds 0", "--rounds"),
        ("battle melee duck", "a battle, not a bot"),
        ("battle wolf-pack wolf-pack wolf-pack wolf-pack duck --field 400x400", "do not fit"),
        ("battle duck duck --save-learned 1=no/such/folder.json", "cannot be saved"),
        ("watch duck duck --rounds 2 --at 3:1", "only 2"),
        ("verify missing.jsonl", "missing.jsonl"),
        ("watch missing.replay", "missing.replay"),
        ("battle duck duck --record duck.ron", "is for bots, battles or results"),
        ("battle first-bot duck --save-learned 1=first.json", "built-in parts"),
        ("new ../up", "a letter, and then"),
        ("new Duck", "already a bot"),
    ] {
        let (code, out, err) = run(&mut wavetank(arguments));
        assert!(code == 2 && err.contains(phrase), "{arguments}: exit {code}, {err}");
        assert!(out.is_empty() || arguments.starts_with("verify"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_default_battle_plays_in_the_terminal() {
    let (code, out, err) = run(&mut wavetank(""));
    assert_eq!((code, err.lines().count()), (0, 1), "{err}");
    assert!(err.contains("terminal") && out.contains("true-surfer") && out.contains("35 rounds"));
}

#[test]
fn bots_lists_a_line_each_and_a_broken_file_among_them() {
    let home = TempDir::new().unwrap();
    fs::create_dir(home.path().join("bots")).unwrap();
    fs::write(home.path().join("bots/oops.ron"), "Bot(gun: Knn(").unwrap();
    let (code, out, err) = run(wavetank("bots --robocode nowhere").current_dir(&home));
    let files = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/bots")).into_iter().flatten();
    let shipped = files.filter(|file| file.path().is_file() && !file.path().to_string_lossy().ends_with(".d.luau"));
    assert_eq!((code, out.lines().count()), (0, shipped.count() + 1));
    assert!(err.contains("oops.ron:1:"), "{err}");
    assert!(run(&mut wavetank("bots true-surfer")).1.contains("movement.wall_stick"));
}

#[test]
fn verify_exits_1_and_names_the_turn_and_field() {
    assert_eq!(run(wavetank("verify").arg(TRACE)).0, 0);

    let mut text = String::new();
    flate2::read::GzDecoder::new(fs::File::open(TRACE).unwrap()).read_to_string(&mut text).unwrap();
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("spoilt.jsonl");
    fs::write(&path, text.replacen("\"gun_heat\":2.9}", "\"gun_heat\":2.900002}", 1)).unwrap();
    let (code, out, _) = run(wavetank("verify").arg(&path));
    assert!(code == 1 && out.contains("turn 1, tanks[0].gun_heat"), "{out}");

    fs::write(&path, &text[..text.len() / 2]).unwrap();
    let (code, _, err) = run(wavetank("verify").arg(&path));
    assert!(code == 2 && err.contains("cut short"), "{err}");
}

#[test]
fn learned_data_is_used_only_when_asked_for_and_then_repeats() {
    let home = TempDir::new().unwrap();
    let battle = |options: &str| {
        run(wavetank(&format!("battle knn oscillator --rounds 2 --seed 1 {options}")).current_dir(&home))
    };
    let fresh = battle("--save-learned knn=knn.json").1;
    assert_eq!(battle("").1, fresh);
    let (_, taught, note) = battle("--learned 1=knn.json");
    assert!(taught != fresh && note.contains("knn.json"));
    assert_eq!(battle("--learned 1=knn.json").1, taught);

    fs::write(home.path().join("knn.json"), "{\"format\": 3}").unwrap();
    let (code, _, err) = battle("--learned 1=knn.json");
    assert!(code == 2 && err.contains("knn.json") && err.contains("format 3"), "{err}");
}

#[test]
fn recording_changes_nothing_and_a_file_that_is_no_replay_is_refused() {
    let home = TempDir::new().unwrap();
    let at_home = |arguments: &str| run(wavetank(arguments).current_dir(&home));
    let battle = "battle true-surfer knn --rounds 1 --seed 1";
    assert_eq!(at_home(&format!("{battle} --record duel.replay")), at_home(battle));
    assert!(at_home("watch duel.replay --at 2:0").2.contains("has only 1"), "its header is read");

    let mut bytes = fs::read(home.path().join("duel.replay")).unwrap();
    bytes[5000] ^= 1;
    for (bytes, phrase) in [(&bytes[..], "corrupt"), (b"hello", "not a wavetank replay")] {
        fs::write(home.path().join("bad.replay"), bytes).unwrap();
        let (code, _, err) = at_home("watch bad.replay");
        assert!(code == 2 && err.contains("bad.replay") && err.contains(phrase), "{err}");
    }
}

#[test]
fn every_new_bot_passes_its_check_and_is_never_written_over() {
    let home = TempDir::new().unwrap();
    let at_home = |arguments: &str| run(wavetank(arguments).current_dir(&home));
    for (name, option) in [("a", ""), ("b", "--gun"), ("c", "--surfer"), ("d", "--ron")] {
        assert!(at_home(&format!("new {name} {option}")).1.contains(&format!("wavetank watch {name} ")));
        assert_eq!(at_home(&format!("new {name}")).0, 2);
    }
    let (code, out, err) = at_home("check a b c d --rounds 1");
    assert_eq!((code, out.matches(": ok.").count()), (0, 4), "{out}{err}");
    assert!(home.path().join("bots/wavetank.d.luau").exists());
}

#[test]
fn a_script_s_error_fails_its_check_but_not_its_battle() {
    let home = TempDir::new().unwrap();
    let at_home = |arguments: &str| run(wavetank(arguments).current_dir(&home));
    fs::write(home.path().join("late.luau"), "function run()\n\tahead(20)\n\tprint('so far')\n\toops()\nend\n")
        .unwrap();
    fs::write(home.path().join("torn.luau"), "function run()\n\tahead(20\nend\n").unwrap();

    let (code, out, _) = at_home("check late.luau");
    assert!(code == 1 && out.contains("late.luau:4:") && out.contains("wavetank watch late.luau linear"), "{out}");
    let (code, _, err) = at_home("check torn.luau");
    assert!(code == 2 && err.contains("torn.luau:3:"), "{err}");
    fs::write(home.path().join("zero.luau"), "function run() end\n\0function run() ahead(20) end\n").unwrap();
    let (code, _, err) = at_home("check zero.luau");
    assert!(code == 2 && err.contains("zero.luau:2:") && err.contains("NUL"), "{err}");
    let (code, out, err) = at_home("battle late.luau rammer --rounds 2 --json --console");
    assert!(code == 0 && out.contains("\"faults\": 2"), "{out}");
    assert_eq!((err.matches("late: so far").count(), err.matches("is disabled").count()), (2, 1), "{err}");
    assert!(!err.contains("rammer: "), "only what a bot prints is shown: {err}");

    fs::write(home.path().join("deaf.luau"), "function run() end\nfunction onScanedRobot() end\n").unwrap();
    let (code, _, err) = at_home("battle deaf.luau rammer --rounds 2");
    assert!(code == 0 && err.matches("did you mean `onScannedRobot`?").count() == 1, "{err}");
}

#[test]
fn every_command_s_help_has_an_example_and_is_completed() {
    let completions = run(&mut wavetank("completions bash")).1;
    let help = run(&mut wavetank("--help")).1;
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands = commands.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    let commands: Vec<_> = commands.filter(|&command| command != "help").collect();
    assert!(commands.len() > 10, "{help}");
    for command in commands {
        let help = run(&mut wavetank(&format!("{command} --help"))).1;
        assert!(help.split_once("\nExample").unwrap().1.contains(&format!("wavetank {command}")), "{help}");
        assert!(completions.contains(&format!("wavetank,{command})")), "{command}");
    }
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    for command in ["bots", "battle walls duck --rounds 1 --json", "completions fish", "league walls duck --seasons 1"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let (code, _, err) = run(wavetank(command).stdout(writer));
        assert!(code == 0 && !err.contains("pipe"), "{command}: {err}");
    }
}
