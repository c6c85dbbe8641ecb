//! The lab's commands.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::{json, run, wavetank};

const LEAGUE: &str = "league walls spinner rammer --rounds 2 --seasons 2";

fn at(home: &TempDir, arguments: &str) -> (i32, String, String) {
    run(wavetank(arguments).current_dir(home))
}

fn lines(path: &Path) -> usize {
    fs::read_to_string(path).unwrap_or_default().lines().count()
}

#[test]
fn a_killed_league_resumes_with_nothing_lost_or_counted_twice() {
    let home = TempDir::new().unwrap();
    let league = "league walls spinner rammer --rounds 3 --seasons 20 --json";
    let (resumable, results) = (format!("{league} --results r.jsonl"), home.path().join("r.jsonl"));
    let mut first = wavetank(&resumable).current_dir(&home).stdout(Stdio::null()).spawn().unwrap();
    while lines(&results) < 5 {
        std::thread::yield_now();
    }
    first.kill().unwrap();
    first.wait().unwrap();
    let kept = lines(&results);
    fs::File::options().append(true).open(&results).unwrap().write_all(b"{\"format\":1,\"id\":\"12").unwrap();

    let (code, out, err) = at(&home, &resumable);
    assert!(code == 0 && err.contains(&format!("{kept} of 60 battles were in the results file")), "{err}");
    assert_eq!((out, lines(&results)), (at(&home, league).1, 61));
}

#[test]
fn only_the_battles_of_a_changed_bot_are_fought_again() {
    let home = TempDir::new().unwrap();
    let league = "league mine.ron walls duck --rounds 1 --seasons 2 --json --results r.jsonl";
    fs::write(home.path().join("mine.ron"), "Bot(gun: HeadOn())").unwrap();
    let before = at(&home, league).1;
    fs::write(home.path().join("mine.ron"), "Bot(gun: Linear())").unwrap();
    let (_, after, err) = at(&home, league);
    assert!(after != before && err.contains("2 of 6 battles were in"), "{err}");
    assert_eq!(at(&home, "report r.jsonl --json").1, after);
}

#[test]
fn a_battle_s_command_repeats_it() {
    let home = TempDir::new().unwrap();
    at(
        &home,
        "league spinner linear --set linear.distance=300 --field 500x500 --rounds 2 --seasons 1 --results r.jsonl",
    );
    let record: Value = serde_json::from_str(&fs::read_to_string(home.path().join("r.jsonl")).unwrap()).unwrap();
    let words = shlex::split(record["command"].as_str().unwrap()).unwrap();
    assert_eq!(json(&format!("battle {}", words[2..].join(" ")))["hash"], record["hash"]);
}

#[test]
fn a_tuned_bot_is_written_and_can_fight() {
    let home = TempDir::new().unwrap();
    let tune = "tune spinner --against duck --parameter always --battles 40 --rounds 1 --json --out";
    let (code, out, err) = at(&home, &format!("{tune} mine.ron --threads 1"));
    assert!(code == 0 && out.contains("\"confirmation\""), "{err}");
    assert_eq!(at(&home, &format!("{tune} mine.ron --threads 3")).1, out);
    assert_eq!(at(&home, "battle mine.ron duck --rounds 1").0, 0);

    fs::write(home.path().join("precious.ron"), "Bot()").unwrap();
    assert!(at(&home, &format!("{tune} precious.ron")).2.contains("is not a tuned bot"));
}

#[test]
fn bad_input_exits_2_before_any_battle() {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join("notes.txt"), "my notes\n").unwrap();
    for (arguments, phrase) in [
        ("league walls", "at least 2"),
        ("league walls duck --shard 3/2", "K from 1 to N"),
        ("league walls duck spinner --seasons 100000", "the limit is"),
        ("league walls duck --results notes.txt", "notes.txt:1"),
        ("league walls duck --html no/such/page.html", "no such folder"),
        ("compare walls duk --against spinner", "`duck`"),
        ("tune true-surfer --against duck --parameter gun --out x.ron", "is a choice"),
        ("report notes.txt", "notes.txt:1"),
    ] {
        let (code, out, err) = at(&home, arguments);
        assert!(code == 2 && out.is_empty() && err.contains(phrase), "{arguments}: exit {code}, {err}");
    }
    assert_eq!(fs::read_to_string(home.path().join("notes.txt")).unwrap(), "my notes\n");
}

#[test]
#[ignore = "needs GNU parallel"]
fn shards_under_gnu_parallel_merge_into_the_whole_league() {
    let home = TempDir::new().unwrap();
    let job = format!("{LEAGUE} --threads 1 --shard {{}}/4 --results shard-{{}}.jsonl ::: 1 2 3 4");
    let mut parallel = Command::new("parallel");
    assert_eq!(run(parallel.args(["-q", env!("CARGO_BIN_EXE_wavetank")]).args(job.split(' ')).current_dir(&home)).0, 0);
    let merged = at(&home, "report shard-4.jsonl shard-1.jsonl shard-2.jsonl shard-3.jsonl shard-1.jsonl --json").1;
    assert_eq!(serde_json::from_str::<Value>(&merged).unwrap(), json(LEAGUE));
    assert!(at(&home, "report shard-1.jsonl").1.contains("2 of the league's 6 battles"));
}

#[test]
#[cfg(unix)]
#[ignore = "needs Chromium"]
fn in_a_browser_names_stay_text_and_headings_sort() {
    use std::os::unix::fs::MetadataExt;

    const NAME: &str = "<img src=x onerror=document.title=1>\"'&amp;";
    // Added to the page: it clicks the heading "Bot" twice, and shows what the browser then has.
    const PROBE: &str = "<script>
        const heading = document.querySelector('#ranking th.text button');
        heading.click(); heading.click();
        const names = [...document.querySelectorAll('#ranking tbody .text')].map(cell => cell.textContent);
        const found = JSON.stringify([names, document.images.length, document.querySelectorAll('circle').length]);
        document.body.textContent = 'FOUND ' + [...found].map(letter => letter.charCodeAt(0)).join(' ') + ' ';
    </script>";
    let home = TempDir::new().unwrap();
    fs::write(home.path().join(format!("{NAME}.luau")), "function run() error('</pre><img src=x>') end").unwrap();
    run(wavetank("league duck rammer --rounds 1 --html page.html").arg(format!("{NAME}.luau")).current_dir(&home));
    let page = home.path().join("page.html");
    fs::write(&page, fs::read_to_string(&page).unwrap() + PROBE).unwrap();

    let mut browser = Command::new("chromium");
    browser.args(["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--dump-dom"]);
    browser.args(["--disable-component-update", "--disable-sync", "--disable-quic"]);
    // Chromium will not start as root with its sandbox on.
    browser.args((page.metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    let (_, shown, err) =
        run(browser.arg(format!("--user-data-dir={}", home.path().join("profile").display())).arg(&page));
    let (_, codes) = shown.split_once("<body>FOUND ").unwrap_or_else(|| panic!("{shown}{err}"));
    let found: Vec<u8> = codes.split(' ').map_while(|code| code.parse().ok()).collect();
    assert_eq!(serde_json::from_slice::<Value>(&found).unwrap(), serde_json::json!([["rammer", "duck", NAME], 0, 6]));
}
