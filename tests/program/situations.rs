//! `wavetank test`, and situations on the command line.

use crate::home::Home;

/// A head-on shot at a bot that stands still, from across the field.
fn shot_at(bot: &str, more: &str) -> String {
    let changes = "(tank: 1, x: 200, y: 300), (tank: 2, x: 700, y: 300, fire: (angle: 270, power: 2))";
    format!("Situation(\n bots: [{bot:?}, \"duck\"],\n changes: [{changes}],\n {more}\n)")
}

#[test]
fn the_exit_code_says_whether_tests_passed_failed_or_could_not_be_played() {
    let home = Home::new();
    let test = |arguments: &str| {
        let (code, out, err) = home.run(&format!("test {arguments}"));
        (code, out + &err)
    };
    home.write("tests/draft.situation", shot_at("duck", ""));
    assert!(matches!(test(""), (2, said) if said.contains("no `.situation` file with an `expect`")));

    home.write("tests/deep/dodges.situation", shot_at("true-surfer", "expect: [NotHit(turns: 60)], tries: 5"));
    home.write("tests/a-bot.ron", "Bot()");
    assert!(
        matches!(test("tests"), (0, said) if said.contains("in 5 of 5 tries") && said.contains("1 passed, 0 failed, 1 skipped"))
    );

    home.write("tests/sits.ron", shot_at("duck", "expect: [NotHit(turns: 60)]"));
    let command = format!("To see it: wavetank watch tests{}sits.ron --seed 1", std::path::MAIN_SEPARATOR);
    assert!(matches!(test(""), (1, said) if said.contains(&command)));

    home.write("tests/broken.situation", shot_at("duck", "expect: [NotHit(turns: -1)]"));
    assert!(
        matches!(test(""), (2, said) if said.contains("broken.situation:4:") && said.contains("1 passed, 1 failed"))
    );
    let reports: serde_json::Value = serde_json::from_str(&home.run("test --json").1).unwrap();
    let statuses: Vec<_> =
        reports.as_array().unwrap().iter().map(|report| report["status"].as_str().unwrap()).collect();
    assert_eq!(statuses, ["error", "passed", "skipped", "failed"]);
    assert_eq!(test("nowhere").0, 2);
}

#[test]
fn an_enemy_that_has_an_error_does_not_let_a_test_pass() {
    let home = Home::new();
    home.write("bots/faulty.luau", "function run() error('on purpose') end");
    home.write("tests/a.situation", r#"Situation(bots: ["duck", "faulty"], expect: [NotHit(turns: 60)])"#);
    let (code, out, _) = home.run("test");
    assert!(code == 1 && out.contains("faulty had an error") && out.contains("on purpose"), "{out}");
}

#[test]
fn battle_plays_a_situation_the_same_way_each_time() {
    let home = Home::new();
    home.write("a.situation", shot_at("guessfactor", ""));
    let hash = |options: &str| home.json(&format!("battle a.situation {options}")).0["hash"].clone();
    assert!(hash("") == hash("--seed 1") && hash("") != hash("--seed 2"));
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn a_java_robot_can_be_made_to_fire_and_hears_of_the_hit() {
    let body =
        r#"public void onBulletHit(BulletHitEvent hit) { out.println("hit with " + hit.getBullet().getPower()); }"#;
    let home = Home::new().with_robot("Mine", "AdvancedRobot", body);
    home.write("a.situation", shot_at("duck", "").replace("\"duck\"]", "\"t/Mine.java\"]"));
    assert_eq!(home.said("a.situation"), ["hit with 2.0"]);
}

#[test]
fn the_guide_s_own_test_passes() {
    let guide = include_str!("../../docs/guides/test-a-bot.md");
    let text = guide.split("```ron").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let (code, out, err) = Home::new().with("tests/corner.situation", text).run("test");
    assert!(code == 0 && out.contains("1 passed"), "{out}{err}");
}

#[test]
#[ignore = "needs Robocode and a JDK"]
fn a_java_robot_s_one_move_waits_for_the_end_of_the_warm_up() {
    let home = Home::new().with_robot("Mine", "AdvancedRobot", "public void run() { setAhead(250); }");
    home.write(
        "a.situation",
        shot_at("t/Mine.java", "expect: [NotHit(turns: 60)]").replace("x: 200", "heading: 0, x: 200"),
    );
    let (code, out, err) = home.run("test a.situation");
    assert_eq!(code, 0, "{out}{err}");
}
