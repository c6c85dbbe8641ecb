//! Times wavetank beside Robocode, and prints the tables of `docs/performance.md`.
//!
//! `cargo bench --no-default-features --bench speed [-- FOLDER_OF_ROBOTS]`
//!
//! It needs Debian's `robocode`, a JDK, GNU `time` and `taskset`.

mod common;
#[path = "common/robocode.rs"]
mod robocode;

use std::io;
use std::process::Command;
use std::time::Instant;

use itertools::Itertools;

use self::common::{BENCHES, json, number, row, table, wavetank};
use self::robocode::Robocode;

const SAMPLES: [&str; 2] = ["sample.Walls", "sample.SpinBot"];
const SURFERS: [&str; 2] = ["wiki.BasicGFSurfer", "jam.micro.RaikoMicro"];
const CHAMPIONS: [&str; 2] = ["voidious.Diamond", "jam.micro.RaikoMicro"];
/// Each of our timings is the median of so many runs.
const RUNS: usize = 5;

fn seconds(command: &mut Command) -> f64 {
    let time = |_| {
        let start = Instant::now();
        json(command);
        start.elapsed().as_secs_f64()
    };
    (0..RUNS).map(time).sorted_by(f64::total_cmp).nth(RUNS / 2).expect("there are runs")
}

fn battle(bots: &str, rounds: u32) -> Command {
    wavetank(&format!("battle {bots} --rounds {rounds} --seed 1 --json"))
}

/// Robocode hands each turn from thread to thread, which can be much faster when they share a core.
fn on_one_core(command: &Command) -> Command {
    let mut pinned = Command::new("taskset");
    pinned.args(["-c", "0"]).arg(command.get_program()).args(command.get_args()).current_dir(BENCHES);
    pinned
}

/// The rate on every core, and on one.
fn both_ways(mut command: Command, rate: impl Fn(&mut Command) -> Option<f64>) -> Option<[f64; 2]> {
    Some([rate(&mut command)?, rate(&mut on_one_core(&command))?])
}

/// The whole command counts, start-up and all.
fn our_rates(bots: &str, rounds: u32) -> Option<[f64; 2]> {
    both_ways(battle(bots, rounds), |battle| Some(number(&json(battle), "/turns") / seconds(battle)))
}

/// Those of its faster rounds: the upper quartile, once a first battle has warmed the JVM up.
fn their_rates(robocode: &Robocode, robots: [&str; 2], rounds: u32) -> Option<[f64; 2]> {
    both_ways(robocode.battles(2, rounds, robots), |battles| {
        let played = json(battles);
        let rates = played["rates"].as_array()?.iter().skip(rounds as usize).filter_map(serde_json::Value::as_f64);
        rates.sorted_by(f64::total_cmp).nth(rounds as usize * 3 / 4)
    })
}

/// The most memory that a command held at once.
fn megabytes(command: &Command) -> io::Result<f64> {
    let mut timed = Command::new("time");
    let output = timed.args(["-f", "%M"]).arg(command.get_program()).args(command.get_args()).output()?;
    let kibibytes = String::from_utf8_lossy(&output.stderr).lines().last().and_then(|line| line.parse::<f64>().ok());
    kibibytes.map(|kibibytes| kibibytes * 1024.0 / 1e6).ok_or(io::Error::other("`time` is not GNU's"))
}

fn main() -> io::Result<()> {
    let robocode = Robocode::new()?;
    let (samples, surfers) = (their_rates(&robocode, SAMPLES, 200), their_rates(&robocode, SURFERS, 35));
    let duels = [
        ("walls spinner", 1000, SAMPLES, samples),
        ("first-bot circler.luau", 300, SAMPLES, samples),
        ("sample.Walls sample.SpinBot", 200, SAMPLES, samples),
        ("sample.Walls sample.SpinBot", 1000, SAMPLES, samples),
        ("true-surfer guessfactor", 35, SURFERS, surfers),
        ("champion guessfactor", 35, CHAMPIONS, their_rates(&robocode, CHAMPIONS, 20)),
    ];
    let rows = duels.map(|(bots, rounds, robots, theirs)| {
        let rates = our_rates(bots, rounds).zip(theirs);
        let cells = [0, 1].map(|way| {
            rates.map_or("not found".into(), |(ours, theirs)| {
                format!("{:.0} / {:.0} = {:.1}", ours[way], theirs[way], ours[way] / theirs[way])
            })
        });
        row(&format!("`{bots}`"), [rounds.to_string(), robots.join(", ")].into_iter().chain(cells))
    });
    table(
        "Turns a second, ours / Robocode's",
        &["Duel", "Rounds", "Robocode's duel", "On any core", "Pinned to one"],
        rows,
    )?;

    let replay = robocode.folder().join("timed.replay");
    let recorded = ["walls spinner", "true-surfer guessfactor", "champion guessfactor"].map(|bots| {
        let (mut plain, mut recording) = (battle(bots, 35), battle(bots, 35));
        let slowdown = seconds(recording.arg("--record").arg(&replay)) / seconds(&mut plain);
        let bytes = replay.metadata().map_or(f64::NAN, |file| file.len() as f64) / number(&json(&mut plain), "/turns");
        row(&format!("`{bots}`"), [format!("{bytes:.0}"), format!("{slowdown:.1}")])
    });
    table("Replays", &["Duel", "Bytes a turn", "The time of `--record`, to that without"], recorded)?;

    let start_up =
        [&mut battle("walls spinner", 1), &mut robocode.battles(1, 1, SAMPLES)].map(|one| 1e3 * seconds(one));
    let memory = [megabytes(&battle("true-surfer guessfactor", 35))?, megabytes(&robocode.battles(1, 35, SAMPLES))?];
    let rows = [("A one-round battle, in ms", start_up), ("Peak memory of a 35-round duel, in MB", memory)]
        .map(|(name, [ours, theirs])| row(name, [format!("{ours:.0}"), format!("{theirs:.0}")]));
    table("From the command to its result", &["Measure", "wavetank", "Robocode"], rows)?;

    let league = |threads: u32| {
        seconds(&mut wavetank(&format!("league walls spinner linear circular --seasons 20 --json --threads {threads}")))
    };
    let bins = |rounds| seconds(&mut battle("true-surfer guessfactor --set 1.gun=GuessFactor", rounds));
    let knn = |rounds| battle("true-surfer guessfactor", rounds);
    let melee = |tanks| battle(&format!("{} --field 1000x1000", "linear ".repeat(tanks)), 35);
    let tank_turn = |tanks| seconds(&mut melee(tanks)) / number(&json(&mut melee(tanks)), "/turns") / tanks as f64;
    let seasons = |seasons| wavetank(&format!("league walls spinner rammer --seasons {seasons} --rounds 10 --json"));
    let ratios = [
        ("A league's speed on two cores, to that on one", league(1) / league(2)),
        ("The time of 350 rounds between bots with bins, to that of 35", bins(350) / bins(35)),
        ("The time of a tank's turn among 20 tanks, to that among 2", tank_turn(20) / tank_turn(2)),
        ("The time of a league of 300 battles, to that of 30", seconds(&mut seasons(100)) / seconds(&mut seasons(10))),
        ("Memory for ten times the rounds", megabytes(&knn(350))? / megabytes(&knn(35))?),
        ("Memory for ten times the tanks", megabytes(&melee(20))? / megabytes(&melee(2))?),
        ("Memory for ten times the league", megabytes(&seasons(100))? / megabytes(&seasons(10))?),
    ];
    table("Scaling", &["Measure", "Ratio"], ratios.map(|(name, ratio)| row(name, [format!("{ratio:.2}")])))
}
