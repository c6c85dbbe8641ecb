//! RoboRunner's test beds.

use serde_json::{Value, json};

use crate::home::Home;

const BED: &str =
    "Mine\r\nPERCENT_SCORE\r\n2 rounds\r\nEasy {\r\n duck\r\n}\r\nHard {\r\n walls\r\n spinner, rammer\r\n}\r\n";

fn mean(estimate: &Value) -> f64 {
    estimate["mean"].as_f64().expect("it is an estimate")
}

fn battles(report: &Value) -> Vec<u64> {
    report["lines"].as_array().expect("it has lines").iter().filter_map(|line| line["battles"].as_u64()).collect()
}

#[test]
fn the_total_is_the_mean_of_the_groups_and_a_worst_battle_can_be_played_again() {
    let home = Home::new().with("bed.rrc", BED);
    let report = home.json("league bed.rrc linear --seasons 3 --html page.html").0;
    let [duck, walls, melee] = [0, 1, 2].map(|line| mean(&report["lines"][line]["score"]));
    assert!((mean(&report["score"]) - (duck + (walls + melee) / 2.0) / 2.0).abs() < 1e-9, "{report}");

    let worst = &report["lines"][1]["worst"];
    let again = home.json(&worst["command"].as_str().unwrap().replace("wavetank watch", "battle")).0;
    assert!((again["bots"][0]["share"].as_f64().unwrap() - worst["score"].as_f64().unwrap()).abs() < 1e-9);
    assert!(home.read("page.html").contains(worst["command"].as_str().unwrap()));
}

#[test]
fn results_are_kept_for_each_version_and_further_battles_do_not_depend_on_threads() {
    let version = |gun: &str| format!("Bot(radar: Lock(), movement: Orbit(), gun: {gun}())");
    let home = Home::new().with("bed.rrc", BED).with("mine.ron", version("Linear"));
    let first = home.json("league bed.rrc mine.ron --seasons 6 --more 9 --threads 1").0;
    assert_eq!((battles(&first).iter().sum::<u64>(), &first["previous"]), (27, &Value::Null));
    let elsewhere = home.json("league bed.rrc mine.ron --seasons 6 --more 9 --threads 3 --results other.jsonl").0;
    assert_eq!(first, elsewhere);

    home.write("mine.ron", version("Unarmed"));
    let second = home.json("league bed.rrc mine.ron circular --seasons 4").0;
    assert_eq!((&second["previous"], &second["peers"][0]["name"]), (&first["challenger"], &json!("circular")));
    assert!(second["change"]["high"].as_f64().unwrap() < 0.0, "{}", second["change"]);
    let indices = second["lines"].as_array().unwrap().iter().map(|line| line["pbi"].as_f64().unwrap());
    assert!(indices.sum::<f64>().abs() < 1e-9);

    home.write("mine.ron", version("Linear"));
    let (third, said) = home.json("league bed.rrc mine.ron --seasons 1");
    assert_eq!((battles(&third), &third["score"]), (battles(&first), &first["score"]));
    assert!(said.contains("27 of 27 battles were in the results file"), "{said}");
}

#[test]
fn the_shipped_challenges_run_and_a_missing_jar_names_its_line() {
    let home = Home::new().with("bed.rrc", "Mine\nPERCENT_SCORE\n1\nduck\nno.Such 1.0\n");
    let figure = |run: &str| mean(&home.json(&format!("league {run} --rounds 1 --seasons 1")).0["score"]);
    assert!(figure("targeting-challenge.rrc yardstick/gunner") > figure("targeting-challenge.rrc yardstick/head-on"));
    assert!(figure("movement-challenge.rrc yardstick/champion") > figure("movement-challenge.rrc duck") + 0.3);
    home.refuses("league bed.rrc walls", "bed.rrc:5: there is no `bots/no.Such_1.0.jar`");
    home.refuses("league bed.rrc", "name the challenger");
    home.refuses("battle bed.rrc walls", "this is a test bed");
}

#[test]
fn stored_results_of_format_2_still_open() {
    let stored = include_str!("../fixtures/format-2/test-bed.jsonl");
    let home = Home::new().with("r.jsonl", stored).with("bed.rrc", BED);
    let (report, said) = home.json("league bed.rrc linear --set linear.usual=3 --seasons 1 --results r.jsonl");
    assert!(home.read("r.jsonl").starts_with(stored), "{said}");
    assert_eq!((report["battles"].as_u64(), report["results"][0]["bots"][0]["parts"].is_object()), (Some(3), true));
}

#[test]
#[ignore = "needs Java and Robocode"]
fn jars_are_found_in_the_bots_folder_by_class_and_version() {
    let home = Home::new().with("beds/bed.rrc", "Mine\nBULLET_DAMAGE\n1\nt.Target 1.0\n");
    let home = home.with_robot("Target", "Robot", "").with_robot("Mine", "Robot", "public void run() { fire(1); }");
    home.tool("javac -cp /usr/share/java/robocode.jar t/Target.java t/Mine.java");
    home.write("bots/.keep", "");
    for (name, version) in [("Target", "1.0"), ("Mine", "1.1"), ("Mine", "1.2")] {
        home.write(&format!("t/{name}.properties"), format!("robot.classname=t.{name}\nrobot.version={version}"));
        home.tool(&format!("jar cf bots/t.{name}_{version}.jar t/{name}.class t/{name}.properties"));
    }
    let run = |version: &str| {
        let (_, out, err) =
            crate::run(home.command("league beds/bed.rrc --seasons 1 --json").arg(format!("t.Mine {version}")));
        serde_json::from_str::<Value>(&out).expect(&err)
    };
    assert_eq!(run("1.1")["lines"][0]["opponents"], json!(["t.Target 1.0"]));
    assert_eq!(run("1.2")["previous"]["name"], "t.Mine 1.1");
}
