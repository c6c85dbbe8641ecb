//! Tries the lab on questions whose answers are known, and prints the tables of `docs/lab.md`.
//!
//! `cargo bench --no-default-features --bench lab`

mod common;

use std::io;
use std::time::Instant;

use self::common::{json, number, row, table, wavetank};

const COMPARISONS: u32 = 1000;
const CLOSE_COMPARISONS: u32 = 20;
const CLOSE: &str = "true-surfer true-surfer --set 2.flattener=0 --against guessfactor";
const OPPONENTS: &str = "--against circular guessfactor --rounds 10 --json";

fn main() -> io::Result<()> {
    let equals = "dice.luau dice.luau --set 1.stream=1 --against spinner --rounds 1 --json";
    let verdicts: Vec<_> =
        (1..=COMPARISONS).map(|seed| json(&mut wavetank(&format!("compare {equals} --seed {seed}")))).collect();
    assert!(verdicts.iter().all(|comparison| comparison["identical"] == false), "the streams differ");
    let counts = ["better", "worse", "cannot_tell"]
        .map(|verdict| verdicts.iter().filter(|comparison| comparison["verdict"] == verdict).count().to_string());
    let header = ["Comparisons", "Better", "Worse", "Cannot tell"];
    table("Two equal bots on different random streams", &header, [row(&COMPARISONS.to_string(), counts)])?;

    let timed = (1..=CLOSE_COMPARISONS).map(|seed| {
        let start = Instant::now();
        (json(&mut wavetank(&format!("compare {CLOSE} --json --seed {seed}"))), start.elapsed().as_secs_f64())
    });
    let (close, seconds): (Vec<_>, Vec<_>) = timed.unzip();
    let battles: f64 = close.iter().map(|one| number(one, "/battles")).sum();
    let points = close.iter().map(|one| number(one, "/difference/mean") * number(one, "/battles")).sum::<f64>();
    let cells = [
        format!("{:.1}", 100.0 * points / battles),
        close.iter().filter(|comparison| comparison["verdict"] == "better").count().to_string(),
        format!("{:.1}", seconds.iter().sum::<f64>() / seconds.len() as f64),
        seconds.iter().filter(|&&seconds| seconds <= 10.0).count().to_string(),
    ];
    let header = ["Comparisons", "Points apart", "Better", "Mean seconds", "Within 10 s"];
    table("Two surfers that are close", &header, [row(&CLOSE_COMPARISONS.to_string(), cells)])?;

    let folder = tempfile::TempDir::new()?;
    let repaired = folder.path().join("repaired.ron");
    let parameters = "movement.distance movement.keep_away movement.danger.smoothing power.usual";
    let tuning = json(
        wavetank(&format!("tune detuned.ron {OPPONENTS} --battles 600 --parameter {parameters} --out")).arg(&repaired),
    );
    let changes = tuning["changes"].as_array().into_iter().flatten().map(|change| {
        row(
            &format!("`{}`", change["path"].as_str().unwrap_or_default()),
            ["from", "to"].map(|end| change[end].to_string()),
        )
    });
    table("What the tuner changed in a detuned surfer", &["Parameter", "Detuned", "Repaired"], changes)?;

    let stock = json(wavetank("compare").arg(&repaired).args(format!("true-surfer {OPPONENTS} --seed 2").split(' ')));
    let rows = [("Detuned", &tuning["confirmation"]), ("`true-surfer`", &stock)].map(|(name, comparison)| {
        let [ours, theirs, mean, low, high] =
            ["/share_a", "/share_b", "/difference/mean", "/difference/low", "/difference/high"]
                .map(|pointer| 100.0 * number(comparison, pointer));
        row(name, [format!("{theirs:.1}"), format!("{ours:.1}"), format!("{mean:+.1} ({low:+.1} to {high:+.1})")])
    });
    table("The repaired bot on fresh seeds", &["Compared with", "Its share", "Repaired", "Difference"], rows)
}
