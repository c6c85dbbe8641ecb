//! `record`, `score` and `fit`.

use std::fs;

use crate::home::Home;

/// A gun that looks at nothing but the distance, which says little about these opponents.
const PURBLIND: &str = "Bot(movement: Orbit(), gun: Knn(weights: (distance: 10, lateral_velocity: 0.1, \
    advancing_velocity: 0, acceleration: 0.1, wall_distance: 0.1, wall_behind: 0, since_reversal: 0.1, \
    since_braking: 0.1, travelled: 0.1)))";
const RECORD: &str = "record mine.ron --against oscillator stop-and-go spinner --rounds 4 --battles 1 --out waves";

fn recorded() -> Home {
    let home = Home::new().with("mine.ron", PURBLIND);
    assert_eq!(home.json(RECORD).0["recorded"], 3);
    home
}

#[test]
fn a_fit_lowers_the_held_out_loss_and_writes_a_bot_that_has_that_loss_and_fights() {
    let home = recorded();
    let (fit, shown) = home.json("fit mine.ron --on waves --out fitted.ron --hold-out oscillator");
    let passes = fit["models"][0]["passes"].as_array().unwrap();
    assert!(passes.len() == 13 && shown.contains("held out") && fit["held_out"][0] == "oscillator", "{shown}");

    let (scores, _) = home.json("score mine.ron fitted.ron --on waves");
    for (model, pass) in [(0, 0), (1, 12)] {
        assert_eq!(scores["models"][model]["opponents"][0]["loss"], passes[pass]["held_out"]);
    }
    assert!(passes[12]["held_out"].as_f64().unwrap() < passes[0]["held_out"].as_f64().unwrap() - 0.2);
    assert_eq!(home.battle("fitted.ron duck --rounds 2").0["bots"][0]["firsts"], 2);
}

#[test]
fn a_fit_is_the_same_on_any_number_of_threads_and_whatever_is_held_out_of_it() {
    let home = recorded();
    let fitted = |threads: &str, name: &str| {
        let fit = format!("fit mine.ron --on waves --passes 3 --hold-out oscillator --out {name}");
        assert_eq!(crate::run(home.command(&fit).env("RAYON_NUM_THREADS", threads)).0, 0);
        home.read(name)
    };
    let first = fitted("1", "a.ron");
    home.json("record mine.ron --against oscillator --rounds 2 --seed 5 --out waves");
    assert!(first.contains("Knn(") && first == fitted("3", "b.ron"));
}

#[test]
fn a_data_set_grows_by_only_the_duels_that_it_lacks() {
    let home = recorded();
    let (again, _) = home.json(&RECORD.replace("--battles 1", "--battles 2"));
    assert!(again["recorded"] == 3 && again["there_already"] == 3, "{again}");
    home.write("waves/._spinner.waves", "left by macOS");
    assert_eq!(home.json("score knn --on waves ./waves").0["duels"], 6);
}

#[test]
fn bad_input_is_refused_with_its_cause_and_nothing_is_lost() {
    let home = recorded().with("notes.ron", "Bot()").with("bad/cut.waves", "wavetank waves\n\x02\0\0\0");
    fs::create_dir(home.path("empty")).unwrap();
    for (command, cause) in [
        ("record knn --against twins --out waves", "is a team"),
        ("record knn --against duck --rounds 201 --out waves", "at most 200 rounds"),
        ("record jrobots/tango --against jrobots/simple --out waves", "have waves"),
        ("score knn --on empty", "no `.waves` file"),
        ("score knn --on bad", "format 2"),
        ("score knn --on mine.ron", "not a file of waves"),
        ("score script-surfer --on waves", "built-in parts"),
        ("score knn --model danger --on waves", "no danger model"),
        ("fit linear --on waves --out new.ron", "`Knn` or an `Ensemble`"),
        ("fit knn --on waves --hold-out spiner --out new.ron", "`spinner`"),
        ("fit knn --on waves --hold-out oscillator stop-and-go spinner --out new.ron", "an opponent to learn from"),
        ("fit mine.ron --on waves --out mine.ron", "choose another name"),
        ("fit knn --on waves --out notes.ron", "notes.ron"),
    ] {
        home.refuses(command, cause);
    }
    assert!(home.read("mine.ron") == PURBLIND && home.read("notes.ron") == "Bot()" && !home.path("new.ron").exists());
}
