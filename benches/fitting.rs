//! Times the scoring of a model against the playing of the same duel, and prints the table of `docs/fitting.md`.
//!
//! `cargo bench --no-default-features --bench fitting -- FOLDER_OF_ROBOTS`
//!
//! It needs Debian's `robocode` and a JDK.

mod common;
#[path = "common/robocode.rs"]
mod robocode;

use std::io;
use std::process::Command;
use std::time::Instant;

use self::common::{json, number, row, table, wavetank};
use self::robocode::Robocode;

const DUELS: [(&str, &str); 4] = [
    ("champion", "voidious.Diamond"),
    ("champion", "abc.Shadow"),
    ("true-surfer", "abc.Shadow"),
    ("true-surfer", "guessfactor"),
];

/// The seconds that a command takes for the one duel that it counts in `field`.
fn seconds(command: &mut Command, field: &str) -> f64 {
    let start = Instant::now();
    assert_eq!(number(&json(command), field), 1.0);
    start.elapsed().as_secs_f64()
}

fn main() -> io::Result<()> {
    let robocode = Robocode::new()?;
    let rows = DUELS.map(|(bot, opponent)| {
        let waves = tempfile::tempdir().expect("there is a temporary folder");
        let mut record = wavetank(&format!("record {bot} --against {opponent} --battles 1 --json --out"));
        let played = seconds(record.arg(waves.path()).arg("--robocode").arg(robocode.folder()), "/recorded");
        let ratios = ["gun", "danger"].map(|model| {
            let scored =
                seconds(wavetank(&format!("score {bot} --model {model} --json --on")).arg(waves.path()), "/duels");
            format!("{:.0}", played / scored)
        });
        row(&format!("`{bot}` against {opponent}"), ratios)
    });
    table("Times as fast as playing", &["Duel", "Gun", "Danger model"], rows)
}
