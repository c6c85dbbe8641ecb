//! X-rays every jar in a folder, and prints the figures of `docs/x-ray.md`.
//!
//! `cargo bench --no-default-features --bench xray -- FOLDER_OF_JARS [EVERY_NTH]`
//!
//! It needs Robocode and a JDK.

mod common;

use std::path::Path;
use std::time::Instant;
use std::{env, fs, io};

use itertools::Itertools;
use serde_json::Value;

use self::common::{json, number, row, table, wavetank};

/// `--console` watches a battle as `--audit` does, but has no X-ray.
fn fight(jar: &Path, option: &str, rounds: u32) -> (Value, f64) {
    let start = Instant::now();
    let results = json(
        wavetank(&format!("battle --rounds {rounds} --seed 1 --fresh --json {option}")).arg(jar).arg("guessfactor"),
    );
    let seconds_a_turn = start.elapsed().as_secs_f64() / number(&results, "/turns");
    (results, seconds_a_turn)
}

fn main() -> io::Result<()> {
    let arguments = env::args().skip(1).filter(|argument| argument != "--bench").collect_vec();
    let folder = fs::canonicalize(arguments.first().ok_or(io::Error::other("name a folder of jars"))?)?;
    let every = arguments.get(1).and_then(|every| every.parse().ok()).unwrap_or(1);
    let jars = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    let jars =
        jars.filter(|path| path.extension().is_some_and(|kind| kind == "jar")).sorted().skip(every / 2).step_by(every);
    let rows = jars.map(|jar| {
        let [(plain, without), (audited, with)] = ["--console", "--audit"].map(|option| fight(&jar, option, 10));
        let robot = &audited["bots"][0];
        let counts = ["matched", "missed", "phantom"].map(|count| robot["waves"][count].to_string());
        let facts = [robot["xray"]["aims"].is_string(), plain["hash"] == audited["hash"]].map(|fact| fact.to_string());
        row(
            robot["name"].as_str().unwrap_or_default(),
            counts.into_iter().chain(facts).chain([format!("{:.2}", with / without)]),
        )
    });
    table(
        "Ten rounds against guessfactor",
        &["Robot", "Matched", "Missed", "Phantom", "Gun waves", "Same hash", "Time ratio"],
        rows,
    )
}
