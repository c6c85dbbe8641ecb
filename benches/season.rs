//! Times seasons of published robots here and in RoboRunner's way, which is a warm Robocode on each core.
//!
//! `cargo bench --no-default-features --bench season -- FOLDER_OF_JARS [--no-league]`
//!
//! It needs Linux, Debian's `robocode` and a JDK. The jars must have their RoboRumble names, as in `abc.Shadow_3.83c.jar`.

#[path = "common/census.rs"]
mod census;
#[allow(dead_code, reason = "this benchmark reads no JSON")]
mod common;
#[path = "common/robocode.rs"]
mod robocode;

use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::Mutex;
use std::time::Instant;
use std::{env, fs, thread};

use itertools::Itertools;

use self::census::Census;
use self::common::{row, table, wavetank};
use self::robocode::Robocode;

const ROUNDS: u32 = 35;
/// Robocode's start and this first battle are not timed.
const WARM_UP: &str = "sample.Walls sample.SpinBot";
/// What a JVM's lasting threads do, by the starts of their names. The rest of its time is that of the robot's threads.
const JVM_WORK: [(&str, &[&str]); 3] =
    [("Compiling", &["C1 ", "C2 ", "Sweeper"]), ("Collecting garbage", &["VM Thread"]), ("Starting", &["java"])];

/// A Robocode that fights the duels that it is sent.
struct Worker(Child, #[expect(dead_code, reason = "its folder lasts as long as it does")] Robocode);

impl Worker {
    fn start() -> io::Result<Self> {
        let robocode = Robocode::new()?;
        let mut java = robocode.battles(1, ROUNDS, [""; 0]);
        let mut worker =
            Self(java.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?, robocode);
        worker.fight(WARM_UP).map(|()| worker)
    }

    fn fight(&mut self, duel: &str) -> io::Result<()> {
        let (input, output) = self.0.stdin.as_mut().zip(self.0.stdout.as_mut()).expect("it has pipes");
        let mut answer = String::new();
        writeln!(input, "{duel}").and_then(|()| BufReader::new(output).read_line(&mut answer))?;
        answer.starts_with('{').then_some(()).ok_or(io::Error::other(format!("Robocode did not fight {duel}")))
    }
}

fn robocode_seconds(duels: Vec<String>) -> io::Result<f64> {
    let mut workers: Vec<_> = (0..thread::available_parallelism()?.get()).map(|_| Worker::start()).try_collect()?;
    let (duels, start) = (Mutex::new(duels.into_iter()), Instant::now());
    let next = || duels.lock().ok()?.next();
    thread::scope(|scope| {
        let work = |worker: &mut Worker| std::iter::from_fn(next).try_for_each(|duel| worker.fight(&duel));
        let threads = workers.iter_mut().map(|worker| scope.spawn(move || work(worker))).collect_vec();
        threads.into_iter().try_for_each(|thread| thread.join().expect("it does not panic"))
    })?;
    let seconds = start.elapsed().as_secs_f64();
    workers.iter_mut().try_for_each(|worker| worker.0.kill().and_then(|()| worker.0.wait()).map(drop)).map(|()| seconds)
}

/// The parts of all the processor time, in per cent: the robots' own code, each of `JVM_WORK`, and the rest.
fn shares(census: &Census) -> Vec<String> {
    let all: f64 = census.processes.values().map(|process| process.user + process.system).sum();
    let is_jvm = |process: &String| census.processes[process].name == "java";
    let jvms: f64 = census.processes.iter().filter(|(id, _)| is_jvm(id)).map(|(_, process)| process.user).sum();
    let work = JVM_WORK.map(|(_, names)| {
        let threads = census.threads.iter().filter(|((process, _), _)| is_jvm(process)).map(|(_, thread)| thread);
        threads.filter(|thread| names.iter().any(|name| thread.name.starts_with(name))).map(|it| it.user).sum::<f64>()
    });
    let parts = [jvms - work.iter().sum::<f64>()].into_iter().chain(work).chain([all - jvms]);
    parts.map(|part| format!("{:.0} %", 100.0 * part / all)).collect()
}

fn main() -> io::Result<()> {
    let folder = env::args().skip(1).map(PathBuf::from).find(|path| path.is_dir());
    let jars = fs::read_dir(folder.ok_or(io::Error::other("name a folder of jars"))?.canonicalize()?)?;
    let jars = jars.flatten().map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|it| it == "jar"));
    let jars = jars.sorted().collect_vec();
    let class = |jar: &PathBuf| Some(jar.file_name()?.to_str()?.split_once('_')?.0.to_owned());
    let classes = jars.iter().filter_map(class).collect_vec();

    let home = tempfile::tempdir()?;
    let (bed, lines) = (home.path().join("season.rrc"), jars[1..].iter().map(|jar| jar.display()).join("\n"));
    fs::write(&bed, format!("Season\nPERCENT_SCORE\n{ROUNDS} rounds\n\n{lines}\n"))?;
    let [mut challenge, mut league] = [(); 2].map(|()| wavetank("league --seasons 1 --json"));
    challenge.arg(&bed).arg(&jars[0]).env("XDG_DATA_HOME", home.path());
    league.args(&jars);
    let seasons = [
        (
            "The first against each of the others",
            challenge,
            classes[1..].iter().map(|it| (&classes[0], it)).collect_vec(),
        ),
        ("Each against each", league, classes.iter().tuple_combinations().collect()),
    ];
    let mut rows = Vec::new();
    for (name, mut ours, duels) in
        seasons.into_iter().take(if env::args().any(|it| it == "--no-league") { 1 } else { 2 })
    {
        let census = Census::of(&mut ours, |_| false)?;
        let theirs = robocode_seconds(duels.iter().map(|(a, b)| format!("{a} {b}")).collect())?;
        let speed = format!("{theirs:.0} / {:.0} = {:.2}", census.seconds, theirs / census.seconds);
        let cells = [duels.len().to_string(), speed, format!("{:.0}", census.megabytes)];
        rows.push(row(name, cells.into_iter().chain(shares(&census))));
    }
    let header = ["Season", "Battles", "Seconds, Robocode's / ours", "Peak MB", "The robots' own code"];
    let header = header.into_iter().chain(JVM_WORK.map(|(name, _)| name)).chain(["The kernel and wavetank"]);
    table("Seasons of published robots", &header.collect_vec(), rows)?;

    let memory = |seasons: u32| {
        let mut league = wavetank(&format!("league sample.Walls sample.Crazy --rounds 3 --seasons {seasons} --json"));
        Census::of(&mut league, |_| false).map(|census| format!("{:.0}", census.megabytes))
    };
    table(
        "A league of sample robots",
        &["Measure", "100 battles", "1,000"],
        [row("Peak MB, with the JVMs", [memory(100)?, memory(1000)?])],
    )
}
