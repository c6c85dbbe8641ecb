//! Plays the Jrobots robots, and prints the tables of `docs/jrobots.md`.
//!
//! `cargo bench --no-default-features --bench jrobots`

mod common;

use std::io;
use std::time::Instant;

use itertools::Itertools;
use serde_json::Value;

use self::common::{json, number, row, table, wavetank};

const ROBOTS: [&str; 6] = ["tango", "phalanx", "cadet", "stinger", "platoon", "simple"];
/// Those that do nothing without a partner are tried in Double, and the rest in Single.
const PARTNERS_HABITS: [&str; 5] = ["flock", "shelter", "share_sightings", "share_target", "spare_friends"];
/// These are off in the shipped robot, or act only with one that is. They are tried with that on.
const DISTANCE_HABITS: [&str; 3] = ["hold_distance", "temper", "shelter"];
const TICK: f64 = 0.02;

fn league(arguments: &str) -> Vec<Value> {
    json(&mut wavetank(&format!("league {arguments} --json")))["bots"].as_array().cloned().unwrap_or_default()
}

fn percent(estimate: &Value) -> String {
    let [mean, low, high] = ["/mean", "/low", "/high"].map(|part| 100.0 * number(estimate, part));
    format!("{mean:.0} ({low:.0} to {high:.0})")
}

fn name(bot: &Value) -> &str {
    bot["name"].as_str().unwrap_or_default()
}

fn main() -> io::Result<()> {
    let all = ROBOTS.map(|robot| format!("jrobots/{robot}"));
    for mode in ["Single", "Double"] {
        let bots = league(&format!("{} --mode {mode} --seasons 20 --rounds 10", all.join(" ")));
        let rows = bots.iter().map(|bot| {
            let share =
                |rival: &String| bot["against"][rival]["mean"].as_f64().map(|share| format!("{:.0}", 100.0 * share));
            let shares = all.iter().map(|rival| share(rival).unwrap_or_default());
            row(&name(bot).replace("jrobots/", ""), std::iter::once(percent(&bot["won"])).chain(shares))
        });
        table(&format!("{mode}: decided matches won, in %"), &[&["Robot", "In all"][..], &ROBOTS].concat(), rows)?;
    }

    let bots = league(&format!("{} --mode team --seasons 3 --rounds 2", all.join(" ")));
    let rows = bots.iter().map(|bot| row(&name(bot).replace("jrobots/", ""), [percent(&bot["won"])]));
    table("Team: decided matches won, in %", &["Robot", "In all"], rows)?;

    let start = Instant::now();
    let ticks = number(&json(&mut wavetank("battle jrobots/team --seed 1 --json")), "/turns");
    let speed = format!("{:.0}", ticks * TICK / start.elapsed().as_secs_f64());
    table("Speed on one core", &["Match", "Times real time"], [row("Team, 32 robots", [speed])])?;

    let reference = String::from_utf8_lossy(&wavetank("bots jrobots/tango").output()?.stdout).into_owned();
    let habits = reference
        .lines()
        .filter(|line| line.contains("true or false"))
        .filter_map(|line| line.split_whitespace().next());
    let rows = habits.map(|habit| {
        let mode = if PARTNERS_HABITS.contains(&habit) { "Double" } else { "Single" };
        let holds = DISTANCE_HABITS.contains(&habit);
        let both = format!("--set 1.hold_distance={holds} --set 2.hold_distance={holds}");
        let bots = league(&format!(
            "jrobots/tango jrobots/tango {both} --set 2.{habit}=false --mode {mode} --seasons 20 --rounds 10"
        ));
        let whole = bots.iter().find_or_first(|bot| name(bot).ends_with("(1)")).map(|bot| percent(&bot["won"]));
        row(&format!("`{habit}`"), [mode.into(), whole.unwrap_or_default()])
    });
    table("Tango against itself without a habit", &["Habit", "Mode", "The one with it wins, in %"], rows)
}
