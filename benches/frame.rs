//! Compares the processor time of a frame of a ten-tank melee with that of another build of wavetank.
//!
//! `cargo bench --bench frame -- OTHER_WAVETANK`, with both built in the same profile.
//!
//! It needs Linux, a display and Mesa's Vulkan overlay layer, which counts the frames.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;
use std::{env, fs};

use itertools::Itertools;

const RUNS: usize = 3;
/// The first round is timed from when the shooting has begun.
const SETTLING: Duration = Duration::from_secs(5);
const TIMED: Duration = Duration::from_secs(12);

/// Each thread's processor time in milliseconds, and whether it is the window's.
///
/// The others are the battle's, and with software rendering those that do a graphics card's work.
fn threads(process: u32) -> io::Result<BTreeMap<String, (f64, bool)>> {
    let read = |thread: io::Result<fs::DirEntry>| {
        let (id, folder) = thread.map(|thread| (thread.file_name().to_string_lossy().into_owned(), thread.path()))?;
        let nanoseconds =
            fs::read_to_string(folder.join("schedstat"))?.split(' ').next().and_then(|it| it.parse().ok());
        let is_the_windows = id == process.to_string() || fs::read_to_string(folder.join("comm"))?.contains("Task");
        Ok((id, (nanoseconds.unwrap_or(0.0) / 1e6, is_the_windows)))
    };
    fs::read_dir(format!("/proc/{process}/task"))?.map(read).collect()
}

/// Milliseconds for a frame, in the window's threads and in all.
fn frame_times(program: &str, options: &[&str]) -> io::Result<[f64; 2]> {
    let home = tempfile::tempdir()?;
    let log = home.path().join("frames.csv");
    let mut window = Command::new(program)
        .args(["watch", "melee", "--seed", "3"])
        .args(options)
        .env("XDG_CONFIG_HOME", home.path())
        .env("VK_INSTANCE_LAYERS", "VK_LAYER_MESA_overlay")
        .env("VK_LAYER_MESA_OVERLAY_CONFIG", format!("no_display,fps_sampling_period=0,output_file={}", log.display()))
        .stderr(Stdio::null())
        .spawn()?;
    let after = |pause| {
        sleep(pause);
        Ok::<_, io::Error>((fs::read_to_string(&log)?.lines().count(), threads(window.id())?))
    };
    let samples = after(SETTLING).and_then(|first| Ok((first, after(TIMED)?)));
    window.kill().and_then(|()| window.wait())?;
    let ((frames_before, before), (frames, now)) = samples?;
    let spent = |is_counted: fn(bool) -> bool| {
        let counted = now.iter().filter(|(_, (_, is_the_windows))| is_counted(*is_the_windows));
        counted.map(|(id, (time, _))| time - before.get(id).map_or(0.0, |(time, _)| *time)).sum::<f64>()
    };
    Ok([spent(|is_the_windows| is_the_windows), spent(|_| true)].map(|time| time / (frames - frames_before) as f64))
}

fn main() -> io::Result<()> {
    let peer =
        env::args().skip(1).find(|word| !word.starts_with('-')).ok_or(io::Error::other("name another wavetank"))?;
    let ours = env!("CARGO_BIN_EXE_wavetank");
    let cases: [(&str, &str, &[&str]); 3] = [
        ("The other build", &peer, &[]),
        ("Watch", ours, &["--view", "watch"]),
        ("Surfing", ours, &["--view", "surfing"]),
    ];
    // The cases take turns, so that a change in the machine's speed falls on them all.
    let runs: Vec<Vec<_>> = (0..RUNS)
        .map(|_| cases.iter().map(|(_, program, options)| frame_times(program, options)).collect())
        .try_collect()?;
    let median = |case: usize, figure: usize| {
        runs.iter().map(|run| run[case][figure]).sorted_by(f64::total_cmp).nth(RUNS / 2).unwrap_or(f64::NAN)
    };
    writeln!(io::stdout(), "| | The window's threads | The whole process |\n|---|---|---|")?;
    for (case, (name, ..)) in cases.iter().enumerate() {
        let [own, all] = [0, 1]
            .map(|figure| format!("{:.1} ms, {:.2} ×", median(case, figure), median(case, figure) / median(0, figure)));
        writeln!(io::stdout(), "| {name} | {own} | {all} |")?;
    }
    Ok(())
}
