//! Measures every part against the others, and prints the tables of `docs/tactics.md`.
//!
//! `cargo bench --no-default-features --bench tactics [-- FIRST_SEED]`

mod common;

use std::io;

use rayon::prelude::*;
use serde_json::Value;

use self::common::{json, number, row, table, wavetank};

const BATTLES: u64 = 10;
/// No default was tuned on these seeds.
const FIRST_SEED: u64 = 1;

const GUNS: [&str; 9] =
    ["head-on", "linear", "circular", "random-gun", "pattern", "guessfactor", "knn", "anti-surfer", "virtual-guns"];
const MOVEMENTS: [&str; 10] = [
    "walls",
    "spinner",
    "rammer",
    "oscillator",
    "stop-and-go",
    "random",
    "guessfactor",
    "book-surfer",
    "goto-surfer",
    "true-surfer",
];

/// Changes to `true-surfer`, to show what each of its habits is worth.
const VARIANTS: [&str; 13] = [
    "",
    "distance=300",
    "keep_away=0",
    "waves=1",
    "stop=false",
    "precise=true",
    "shadows=false",
    "walls=SmoothWhenSafe",
    "learn_from=Passes",
    "learn_from=Both",
    "flattener=0",
    "danger=Knn",
    "by.lateral_velocity=1 by.distance=1 by.wall_distance=1 by.acceleration=1",
];

/// The results of one set-up on each seed.
struct Series(Vec<Value>);

impl Series {
    fn play(arguments: &str, first_seed: u64) -> Self {
        let battle = |seed| json(&mut wavetank(&format!("battle {arguments} --json --seed {seed}")));
        Self((first_seed..first_seed + BATTLES).into_par_iter().map(battle).collect())
    }

    /// The mean of the number at a JSON pointer under `bots`.
    fn mean(&self, pointer: &str) -> f64 {
        self.0.iter().map(|results| number(&results["bots"], pointer)).sum::<f64>() / self.0.len() as f64
    }

    fn percent(&self, pointer: &str) -> String {
        format!("{:.1}", 100.0 * self.mean(pointer))
    }
}

fn main() -> io::Result<()> {
    let first_seed = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(FIRST_SEED);
    let play = |arguments: &str| Series::play(arguments, first_seed);

    let matrix = MOVEMENTS.iter().map(|movement| {
        row(&format!("`{movement}`"), GUNS.map(|gun| play(&format!("{movement} {gun}")).percent("/1/hit_rate")))
    });
    table("Hit rate of each gun, in %", &[&["Target"], &GUNS[..]].concat(), matrix)?;

    let shares = ["true-surfer", "goto-surfer", "book-surfer"].into_iter().map(|surfer| {
        let series = play(&format!("{surfer} guessfactor --audit"));
        let [matched, missed, phantom] =
            ["matched", "missed", "phantom"].map(|count| series.mean(&format!("/0/waves/{count}")));
        let waves = [matched / (matched + missed), phantom / (matched + phantom)]
            .map(|fraction| format!("{:.2}", 100.0 * fraction));
        row(&format!("`{surfer}`"), [series.percent("/0/share")].into_iter().chain(waves))
    });
    table("Against guessfactor, in %", &["Surfer", "Share", "Waves found", "Phantom"], shares)?;

    let spans = [(0, 1), (1, 2), (2, 5), (5, 10), (10, 20), (20, 35)];
    let by_round = ["linear", "circular", "guessfactor", "knn", "anti-surfer"].into_iter().map(|gun| {
        let series = play(&format!("true-surfer {gun} --by-round"));
        let total = |(from, to), field| {
            (from..to).map(|round| series.mean(&format!("/1/by_round/{round}/{field}"))).sum::<f64>()
        };
        row(&format!("`{gun}`"), spans.map(|span| format!("{:.1}", 100.0 * total(span, "hits") / total(span, "shots"))))
    });
    table("Hit rate on true-surfer by round, in %", &["Gun", "1", "2", "3–5", "6–10", "11–20", "21–35"], by_round)?;

    let variants = VARIANTS.into_iter().map(|variant| {
        let sets: String = variant.split_whitespace().map(|setting| format!(" --set 1.{setting}")).collect();
        let name = if variant.is_empty() { "none".into() } else { format!("`{variant}`") };
        row(&name, ["circular", "knn"].map(|gun| play(&format!("true-surfer {gun}{sets}")).percent("/1/hit_rate")))
    });
    table("Hit rate on true-surfer with one change, in %", &["Change", "circular", "knn"], variants)?;

    let radars = ["Spin", "Sweep", "Sweep --set 1.margin=FromDistance", "OldestFirst"].into_iter().map(|radar| {
        let age = play(&format!("corner.ron --audit --set 1.radar={radar}")).mean("/0/scan_age");
        row(&format!("`{}`", radar.replace("--set 1.", "")), [format!("{age:.2}")])
    });
    table("From a corner of a melee", &["Radar", "Mean age of a scan, in turns"], radars)?;

    let melee = play("melee");
    let share = |results: &Value, bot: usize| results["bots"][bot]["share"].as_f64();
    let rows = (0..10).map(|bot| {
        let won =
            melee.0.iter().filter(|results| (0..10).all(|other| share(results, other) <= share(results, bot))).count();
        row(
            &format!("`{}`", melee.0[0]["bots"][bot]["name"].as_str().unwrap_or_default()),
            [melee.percent(&format!("/{bot}/share")), won.to_string()],
        )
    });
    table("The melee preset", &["Bot", "Share, in %", "Battles won"], rows)?;

    let teams = ["", "share_scans=false", "share_target=true", "spare_mates=false"].into_iter().map(|variant| {
        let (name, set) = if variant.is_empty() {
            ("none".into(), String::new())
        } else {
            (format!("`{variant}`"), format!("--set 1.{variant}"))
        };
        row(&name, [play(&format!("wolf-pack wolf-pack --field 1200x1200 {set}")).percent("/0/share")])
    });
    table("wolf-pack with one change, against itself", &["Change", "Share, in %"], teams)
}
