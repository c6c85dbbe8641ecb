//! Times battles that the window plays flat out, beside the same battles with no window.
//!
//! `cargo bench --bench watched`
//!
//! It needs Linux and a display. It counts the processor time of the battle's own thread, since drawing is a graphics
//! card's work.

#[allow(dead_code, reason = "this benchmark reads only threads' times")]
#[path = "common/census.rs"]
mod census;
#[allow(dead_code, reason = "this benchmark reads no JSON")]
mod common;

use std::io;

use itertools::Itertools;

use self::census::Census;
use self::common::{row, table, wavetank};

const RUNS: usize = 3;
/// The battle has come to its last round once its thread has been idle for this many of the census's looks.
const IDLE_LOOKS: usize = 5;

fn seconds(census: &Census, thread: &str) -> f64 {
    census.threads.values().filter(|task| task.name == thread).map(|task| task.user + task.system).sum()
}

/// The times of the battle with no window, and in the window.
fn times(bots: &str, rounds: u32) -> io::Result<[f64; 2]> {
    let headless = Census::of(&mut wavetank(&format!("battle {bots} --seed 1 --rounds {}", rounds - 1)), |_| false)?;
    let (home, mut looks) = (tempfile::tempdir()?, Vec::new());
    let mut watch = wavetank(&format!("watch {bots} --seed 1 --rounds {rounds} --at {rounds}:0"));
    let watched = Census::of(watch.env("XDG_CONFIG_HOME", home.path()), |census| {
        looks.extend(Some(seconds(census, "battle")).filter(|&seconds| seconds > 0.1));
        looks.len() > IDLE_LOOKS && looks.iter().rev().take(IDLE_LOOKS).all_equal()
    })?;
    // The census misses half of its interval at the end of a process, on average.
    Ok([seconds(&headless, "wavetank") + 0.05, seconds(&watched, "battle")])
}

fn main() -> io::Result<()> {
    let mut rows = Vec::new();
    let battles = [
        ("true-surfer guessfactor", 200),
        ("champion guessfactor", 50),
        ("script-surfer guessfactor", 100),
        ("melee", 60),
    ];
    for (bots, rounds) in battles {
        let runs: Vec<_> = (0..RUNS).map(|_| times(bots, rounds)).try_collect()?;
        let [headless, watched] =
            [0, 1].map(|way| runs.iter().map(|run| run[way]).sorted_by(f64::total_cmp).collect_vec()[RUNS / 2]);
        rows.push(row(&format!("`{bots}`"), [format!("{watched:.2} / {headless:.2} = {:.2}", watched / headless)]));
    }
    table("Flat out in the window", &["Battle", "Seconds, watched / with no window"], rows)
}
