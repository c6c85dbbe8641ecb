//! Plays the champion against real robots and without each of its parts, and prints the tables of `docs/champion.md`.
//!
//! `cargo bench --no-default-features --bench champion -- FOLDER_OF_ROBOTS [robots] [others] [melee] [parts]`
//!
//! It needs Debian's `robocode` and a JDK. With none of the four words it prints every table.

mod common;
#[path = "common/robocode.rs"]
mod robocode;

use std::collections::HashMap;
use std::{io, iter};

use itertools::{Itertools, iproduct};
use rayon::prelude::*;
use serde_json::Value;
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

use self::common::{json, number, row, table, wavetank};
use self::robocode::Robocode;

const SAMPLES: &str = "Corners Crazy Fire MyFirstJuniorRobot MyFirstRobot PaintingRobot RamFire SittingDuck SpinBot \
    Target TrackFire Tracker VelociRobot Walls";
const RIVALS: [&str; 7] = [
    "wiki.BasicGFSurfer",
    "jam.micro.RaikoMicro",
    "abc.Shadow",
    "voidious.Diamond",
    "jk.mega.DrussGT",
    "aaa.r.ScalarR",
    "kc.mega.BeepBoop",
];
/// The best duellists, each with its version, in order of rank. Ranks 2, 5, 8… are held out of all fitting and tuning.
const BEST_50: &str = include_str!("best-50.txt");
/// The battles against each rival, and against each of the best 50.
const RIVAL_BATTLES: u32 = 10;
const FIELD_BATTLES: u32 = 2;
const OTHERS_BATTLES: u32 = 3;
/// Each with its number of battles.
const MELEES: [(&str, u32); 2] = [
    ("champion predator true-surfer goto-surfer guessfactor knn pattern virtual-guns anti-surfer random", 6),
    (
        "champion aaa.r.ScalarR jk.melee.Neuromancer cb.fire.Firestarter voidious.Diamond justin.DemonicRage \
        abc.Shadow rz.Aleph ags.Glacier positive.Portia",
        10,
    ),
];

/// Opponents, and the battles against each.
type Field = (&'static [&'static str], u32);
const LEARNERS: Field = (&["guessfactor", "pattern", "anti-surfer", "virtual-guns", "goto-surfer"], 3);
const PARTS: [(Field, &[(&str, &str)]); 6] = [
    (
        LEARNERS,
        &[
            ("Path surfing, replaced by True surfing with bins", "movement=TrueSurf"),
            ("The ensemble of danger, replaced by one `Knn`", "movement.danger=Knn"),
            (
                "Its six views of waves, the flatteners",
                "danger.views.2.trust=0 danger.views.3.trust=0 danger.views.4.trust=0 danger.views.6.trust=0 \
                danger.views.7.trust=0 danger.views.8.trust=0",
            ),
            (
                "Adjusting the members' trust",
                "danger.open_mind=0 danger.restlessness=0 gun.open_mind=0 gun.restlessness=0",
            ),
            ("The waves after the first", "movement.waves=1"),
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
        &[
            ("Aiming for shadows", "movement.cover=0"),
            ("The ensemble gun, replaced by one `Knn`", "gun=Knn"),
            ("`Odds`, replaced by `Adaptive` power", "power=Adaptive"),
        ],
    ),
    ((&["kc.mega.BeepBoop"], 4), &[("Holding its fire", "power.hold_below=0")]),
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
        assert!(results.pointer("/bots/0/faults").is_none(), "{bot} lost rounds to an error: {results}");
        results
    };
    iproduct!(opponents, 1..=battles).collect::<Vec<_>>().into_par_iter().with_max_len(1).map(battle).collect()
}

/// Whether an opponent lost a round to an error of its own, which flatters the first bot.
fn has_faults(battle: &Value) -> bool {
    battle["bots"].as_array().into_iter().flatten().any(|bot| bot.get("faults").is_some())
}

/// Prints a bot's table against the samples and the rivals, and returns its battles against each rival.
fn rivals(bot: &str, battles: u32, robocode: &Robocode) -> io::Result<Vec<Value>> {
    let samples: Vec<_> = SAMPLES.split_whitespace().map(|name| format!("sample.{name}")).collect();
    let samples = play(bot, &samples.iter().map(String::as_str).collect_vec(), 1, robocode);
    let fought = play(bot, &RIVALS, battles, robocode);
    let groups = iter::once(("The sample robots", &*samples)).chain(iter::zip(RIVALS, fought.chunks(battles as usize)));
    let rows = groups.map(|(name, battles)| {
        let counts = [battles.len(), battles.iter().filter(|battle| has_faults(battle)).count()];
        let figures =
            ["/bots/0/share", "/bots/0/hit_rate", "/bots/1/hit_rate"].map(|at| interval(&column(battles, at)));
        row(name, counts.iter().map(usize::to_string).chain(figures))
    });
    table(&format!("`{bot}`, in %"), &["Opponent", "Battles", "With errors", "Share", "It hits", "It is hit"], rows)?;
    Ok(fought)
}

fn robots(robocode: &Robocode) -> io::Result<()> {
    let fought = rivals("champion", RIVAL_BATTLES, robocode)?;
    let names = BEST_50.lines().filter_map(|line| line.split_whitespace().next()).collect_vec();
    let others = names.iter().copied().filter(|name| !RIVALS.contains(name)).collect_vec();
    let more = play("champion", &others, FIELD_BATTLES, robocode);
    let by_name: HashMap<_, _> = iter::zip(RIVALS, fought.chunks(RIVAL_BATTLES as usize))
        .chain(iter::zip(others, more.chunks(FIELD_BATTLES as usize)))
        .map(|(name, battles)| (name, &battles[..FIELD_BATTLES as usize]))
        .collect();

    let share = |name: &str| column(by_name[name], "/bots/0/share").mean();
    let is_sound = |name: &str| !by_name[name].iter().any(has_faults);
    let groups: [(_, &dyn Fn(usize, &str) -> bool); 4] = [
        ("All", &|_, _| true),
        ("Held out", &|rank, _| rank % 3 == 2),
        ("The others", &|rank, _| rank % 3 != 2),
        ("Those with no errors", &|_, name| is_sound(name)),
    ];
    let rows = groups.map(|(group, has)| {
        let members = (1..).zip(&names).filter(|&(rank, name)| has(rank, name));
        let shares = members.map(|(_, name)| share(name)).collect_vec();
        row(group, [shares.len().to_string(), interval(&shares)])
    });
    table("The best 50", &["Robots", "Count", "Mean share, in %"], rows)?;
    let rows = names.iter().map(|name| row(name, [format!("{:.1}", 100.0 * share(name)), is_sound(name).to_string()]));
    table("Each of them", &["Robot", "Share, in %", "No errors"], rows)
}

fn others(robocode: &Robocode) -> io::Result<()> {
    ["true-surfer", "guessfactor"].into_iter().try_for_each(|bot| rivals(bot, OTHERS_BATTLES, robocode).map(drop))
}

fn melee(robocode: &Robocode) -> io::Result<()> {
    MELEES.into_iter().try_for_each(|(bots, battles)| {
        let battles = play(bots, &["--field 1000x1000"], battles, robocode);
        let rows = bots.split_whitespace().enumerate().map(|(place, bot)| {
            let [share, firsts] =
                ["share", "firsts"].map(|figure| column(&battles, &format!("/bots/{place}/{figure}")));
            let faulty = battles.iter().filter(|battle| battle["bots"][place].get("faults").is_some()).count();
            row(&format!("`{bot}`"), [interval(&share), format!("{:.1}", firsts.mean()), faulty.to_string()])
        });
        table("A melee", &["Bot", "Share, in %", "Rounds won, of 35", "Battles with errors"], rows)
    })
}

fn parts(robocode: &Robocode) -> io::Result<()> {
    let rows = PARTS.into_iter().flat_map(|((opponents, battles), parts)| {
        let shares = move |changes: &str| {
            let changes = changes.split_whitespace().map(|change| format!(" --set 1.{change}"));
            let bot: String = iter::once("champion".into()).chain(changes).collect();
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
    let tables: [(&str, fn(&Robocode) -> io::Result<()>); 4] =
        [("robots", robots), ("others", others), ("melee", melee), ("parts", parts)];
    let named = |name: &str| std::env::args().any(|argument| argument == name);
    let all = !tables.iter().any(|(name, _)| named(name));
    tables.iter().filter(|(name, _)| all || named(name)).try_for_each(|(_, print)| print(&robocode))
}
