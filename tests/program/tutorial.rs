//! The tutorial, followed as a reader follows it.

use crate::home::Home;

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");
const SCRIPT: &str = "bots/my-bot.luau";

/// Writes each piece of the script and runs each command, in order. `watch` is given the commands that open the window.
///
/// `.ci/run` runs the command that installs wavetank.
pub fn follow(mut watch: impl FnMut(&Home, &str)) -> Home {
    let (home, mut script) = (Home::new(), String::new());
    for (language, text) in TUTORIAL.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        if language == "lua" {
            script += text;
            home.write(SCRIPT, &script);
            let (code, out, err) = home.run("check my-bot");
            assert!(code == 0 && err.is_empty(), "{text}\n{out}{err}");
            continue;
        }
        for arguments in text.lines().filter_map(|line| line.strip_prefix("wavetank ")) {
            if arguments.starts_with("watch ") {
                watch(&home, arguments);
            } else {
                let (code, _, err) = home.run(arguments);
                assert_eq!(code, 0, "{arguments}: {err}");
            }
        }
    }
    home
}

#[test]
fn the_tutorial_ends_with_a_bot_that_finds_its_enemy_s_waves_and_dodges_them() {
    let home = follow(|_, _| {});
    for enemy in ["linear", "head-on"] {
        let results = home.json(&format!("battle my-bot {enemy} --seed 1 --audit")).0;
        let [matched, missed] = ["matched", "missed"].map(|count| results["bots"][0]["waves"][count].as_f64().unwrap());
        assert!(matched > 9.0 * missed && results["bots"][1]["hit_rate"].as_f64() < Some(0.1), "{results}");
    }
}
