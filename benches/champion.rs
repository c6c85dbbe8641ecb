//! Plays the champion against real robots and without each of its parts, and prints the tables of `docs/champion.md`.
//!
//! `cargo bench --no-default-features --bench champion -- FOLDER_OF_ROBOTS [robots] [melee] [parts]`
//!
//! It needs Debian's `robocode` and a JDK. With none of the three words it prints every table.

mod common;
#[path = "common/robocode.rs"]
mod robocode;

use std::io;

use itertools::iproduct;
use rayon::prelude::*;
use serde_json::Value;
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

use self::common::{json, number, row, table, wavetank};
use self::robocode::Robocode;

const SAMPLES: &str = "Corners Crazy Fire MyFirstJuniorRobot MyFirstRobot PaintingRobot RamFire SittingDuck SpinBot \
    Target TrackFire Tracker VelociRobot Walls";
/// Each with the champion's number of battles, which is lower for those that think slowly.
const RIVALS: [(&str, u32); 6] = [
    ("wiki.BasicGFSurfer", 8),
    ("jam.micro.RaikoMicro", 8),
    ("abc.Shadow", 6),
    ("voidious.Diamond", 5),
    ("jk.mega.DrussGT", 4),
    ("kc.mega.BeepBoop", 3),
];
const OTHERS_BATTLES: u32 = 3;
/// Each with its number of battles.
const MELEES: [(&str, u32); 2] = [
    ("champion predator true-surfer goto-surfer guessfactor knn pattern virtual-guns anti-surfer random", 6),
    (
        "champion aaa.r.ScalarR jk.melee.Neuromancer cb.fire.Firestarter voidious.Diamond justin.DemonicRage \
        abc.Shadow rz.Aleph ags.Glacier positive.Portia",
        4,
    ),
];

/// Opponents, and the battles against each.
type Field = (&'static [&'static str], u32);
const LEARNERS: Field = (&["guessfactor", "pattern", "anti-surfer", "virtual-guns", "goto-surfer"], 3);
const PARTS: [(Field, &[(&str, &str)]); 5] = [
    (
        LEARNERS,
        &[
            ("Path surfing, replaced by True surfing with bins", "movement=TrueSurf"),
            ("The ensemble of danger, replaced by one `Knn`", "movement.danger=Knn"),
            (
                "Its three views of waves, the flatteners",
                "danger.views.2.trust=0 danger.views.3.trust=0 danger.views.4.trust=0",
            ),
            (
                "Adjusting the members' trust",
                "danger.open_mind=0 danger.restlessness=0 gun.open_mind=0 gun.restlessness=0",
            ),
            ("The second and third waves", "movement.waves=1"),
            ("Shadows, and aiming for them", "movement.shadows=false"),
            ("Aiming for shadows", "movement.cover=0"),
            ("The ensemble gun, replaced by one `Knn`", "gun=Knn"),
            ("`Odds`, replaced by `Adaptive` power", "power=Adaptive"),
        ],
    ),
    ((&["linear", "circular", "stop-and-go"], 3), &[("The simple guns in its danger", "danger.simple_guns=0")]),
    ((&["rammer", "close.ron"], 16), &[("Gun-heat waves", "movement.gun_heat_waves=false")]),
    ((&["mirror.luau"], 4), &[("Aiming at its own mirror image", "gun.mirror=0")]),
    (
        (&["wiki.BasicGFSurfer", "jam.micro.RaikoMicro", "abc.Shadow"], 6),
        &[("Aiming for shadows", "movement.cover=0"), ("The ensemble gun, replaced by one `Knn`", "gun=Knn")],
    ),
];

/// The mean and its 95 % interval, in percent.
fn interval(values: &[f64]) -> String {
    let count = values.len() as f64;
    let t = StudentsT::new(0.0, 1.0, count - 1.0).expect("there are several battles").inverse_cdf(0.975);
    format!("{:.1} ± {:.1}", 100.0 * values.mean(), 100.0 * t * values.std_dev() / count.sqrt())
}

fn column(battles: &[Value], pointer: &str) -> Vec<f64> {
    battles.iter().map(|battle| number(battle, pointer)).collect()
}

/// Plays a bot, with its options, against each opponent on seeds from 1, which no tuning used.
fn play(bot: &str, opponents: &[&str], battles: u32, robocode: &Robocode) -> Vec<Value> {
    let battle = |(opponent, seed)| {
        let data = tempfile::tempdir().expect("there is a temporary folder");
        let mut command = wavetank(&format!("battle {bot} {opponent} --seed {seed} --json"));
        let results = json(command.arg("--robocode").arg(robocode.folder()).env("XDG_DATA_HOME", data.path()));
        assert!(results.pointer("/bots/1/faults").is_none(), "{opponent} lost rounds to an error: {results}");
        results
    };
    iproduct!(opponents, 1..=battles).collect::<Vec<_>>().into_par_iter().with_max_len(1).map(battle).collect()
}

fn robots(robocode: &Robocode) -> io::Result<()> {
    let samples: Vec<_> = SAMPLES.split_whitespace().map(|name| format!("sample.{name}")).collect();
    let samples: Vec<_> = samples.iter().map(String::as_str).collect();
    for bot in ["champion", "true-surfer", "guessfactor"] {
        let line = |name: &str, opponents: &[&str], battles| {
            let battles = play(bot, opponents, battles, robocode);
            let figures =
                ["/bots/0/share", "/bots/0/hit_rate", "/bots/1/hit_rate"].map(|at| interval(&column(&battles, at)));
            row(name, std::iter::once(battles.len().to_string()).chain(figures))
        };
        let rivals = RIVALS
            .iter()
            .map(|&(rival, battles)| line(rival, &[rival], if bot == "champion" { battles } else { OTHERS_BATTLES }));
        let rows = std::iter::once(line("The sample robots", &samples, 1)).chain(rivals);
        table(&format!("`{bot}`, in %"), &["Opponent", "Battles", "Share", "It hits", "It is hit"], rows)?;
    }
    Ok(())
}

fn melee(robocode: &Robocode) -> io::Result<()> {
    MELEES.into_iter().try_for_each(|(bots, battles)| {
        let battles = play(bots, &["--field 1000x1000"], battles, robocode);
        let rows = bots.split_whitespace().enumerate().map(|(place, bot)| {
            let [share, firsts] =
                ["share", "firsts"].map(|figure| column(&battles, &format!("/bots/{place}/{figure}")));
            row(&format!("`{bot}`"), [interval(&share), format!("{:.1}", firsts.mean())])
        });
        table("A melee", &["Bot", "Share, in %", "Rounds won, of 35"], rows)
    })
}

fn parts(robocode: &Robocode) -> io::Result<()> {
    let rows = PARTS.into_iter().flat_map(|((opponents, battles), parts)| {
        let shares = move |changes: &str| {
            let changes = changes.split_whitespace().map(|change| format!(" --set 1.{change}"));
            let bot: String = std::iter::once("champion".into()).chain(changes).collect();
            column(&play(&bot, opponents, battles, robocode), "/bots/0/share")
        };
        let whole = shares("");
        parts.iter().map(move |(part, changes)| {
            let losses: Vec<_> = whole.iter().zip(shares(changes)).map(|(whole, without)| whole - without).collect();
            row(part, [opponents.join(", "), losses.len().to_string(), interval(&losses)])
        })
    });
    table("What each part is worth", &["Part", "Against", "Battles", "Points of share"], rows)
}

fn main() -> io::Result<()> {
    let robocode = Robocode::new()?;
    let tables: [(&str, fn(&Robocode) -> io::Result<()>); 3] = [("robots", robots), ("melee", melee), ("parts", parts)];
    let named = |name: &str| std::env::args().any(|argument| argument == name);
    let all = !tables.iter().any(|(name, _)| named(name));
    tables.iter().filter(|(name, _)| all || named(name)).try_for_each(|(_, print)| print(&robocode))
}
