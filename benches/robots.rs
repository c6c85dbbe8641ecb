//! Plays real robots here and in Robocode itself, and prints the tables of `docs/robocode.md`.
//!
//! `cargo bench --no-default-features --bench robots -- FOLDER_OF_ROBOTS`
//!
//! It needs Debian's `robocode` and a JDK.

mod common;
#[path = "common/robocode.rs"]
mod robocode;

use std::io;

use serde_json::Value;
use statrs::statistics::Statistics;

use self::common::{json, number, row, table, wavetank};
use self::robocode::Robocode;

const ROUNDS: u32 = 35;
/// Each with its number of battles: more where they are closer or quicker.
const PAIRINGS: [([&str; 2], u32); 10] = [
    (["sample.Walls", "sample.SpinBot"], 20),
    (["sample.Tracker", "sample.Crazy"], 30),
    (["sample.RamFire", "sample.Corners"], 30),
    (["sample.MyFirstJuniorRobot", "sample.Fire"], 30),
    (["sample.VelociRobot", "sample.TrackFire"], 30),
    (["wiki.BasicGFSurfer", "jam.micro.RaikoMicro"], 40),
    (["voidious.mini.Komarious", "jam.mini.Raiko"], 30),
    (["pez.rumble.CassiusClay", "wiki.BasicGFSurfer"], 16),
    (["abc.Shadow", "jam.micro.RaikoMicro"], 16),
    (["voidious.Diamond", "jam.micro.RaikoMicro"], 12),
];

/// The mean, and the square of its standard error.
fn summary(shares: &[f64]) -> (f64, f64) {
    (100.0 * shares.mean(), 1e4 * shares.variance() / shares.len() as f64)
}

fn main() -> io::Result<()> {
    let robocode = Robocode::new()?;
    let rows = PAIRINGS.into_iter().filter_map(|(robots @ [first, second], battles)| {
        let there = || json(&mut robocode.battles(battles, ROUNDS, robots));
        let share = |seed| {
            let mut battle = wavetank(&format!("battle {first} {second} --rounds {ROUNDS} --seed {seed} --json"));
            battle.arg("--robocode").arg(robocode.folder()).env("XDG_DATA_HOME", robocode.folder());
            number(&json(&mut battle), "/bots/0/share")
        };
        let (there, here) = rayon::join(there, || (1..=battles).map(share).collect::<Vec<_>>());
        let there: Vec<_> = there["shares"].as_array()?.iter().filter_map(Value::as_f64).collect();
        let [(ours, our_doubt), (theirs, their_doubt)] = [summary(&here), summary(&there)];
        let difference = format!("{:+.1} ± {:.1}", ours - theirs, 2.0 * (our_doubt + their_doubt).sqrt());
        Some(row(
            &format!("{first}, {second}"),
            [battles.to_string(), format!("{ours:.1}"), format!("{theirs:.1}"), difference],
        ))
    });
    table("The first robot's share, in %", &["Pairing", "Battles", "wavetank", "Robocode", "Difference"], rows)
}
