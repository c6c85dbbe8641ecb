//! Whole battles between the shipped bots.

mod champion;
mod debugging;
mod determinism;
mod jrobots;
mod melee;
mod orderings;
mod readers;
mod royale;
mod rust_brains;
mod sandbox;
mod scripts;
mod shield;
mod situations;
mod surfing;
mod teams;

use rand::RngExt;

use crate::audit::AuditSummary;
use crate::battle::{Battle, BattleEntry, BattleSetup};
use crate::bot::ParameterValue;
use crate::bot::debug_info::ConsoleLineKind;
use crate::frame::{Frame, RoundAndTurn, ScoreTally};
use crate::rng::RngStreamId;
use crate::roster::BotLoader;

/// Each bot is a name, and then any settings: `"true-surfer distance=400 stop=false"`.
pub fn setup(bots: &[&str], rounds: u32, seed: u64) -> BattleSetup {
    let names: Vec<_> = bots.iter().map(|bot| bot.split(' ').next().unwrap()).collect();
    let mut setup = BattleSetup { rounds, seed, ..BotLoader::new(None).setup(&names).unwrap() };
    for (entry, bot) in setup.entries.iter_mut().zip(bots) {
        for (path, value) in bot.split(' ').skip(1).map(|setting| setting.split_once('=').unwrap()) {
            entry.tune(path, &ParameterValue::parse(value)).unwrap();
        }
    }
    setup
}

/// Has a loader trust the tests' temporary folders, without which only Linux would load a program from them.
pub fn trusting(mut loader: BotLoader) -> BotLoader {
    loader.trust.paths.insert(crate::files::place(&std::env::temp_dir()));
    loader
}

/// A script, loaded as a user's `mine.luau` is.
pub fn script(text: &str) -> BattleEntry {
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("mine.luau");
    std::fs::write(&path, text).unwrap();
    BotLoader::new(None).describe(path.to_str().unwrap()).unwrap_or_else(|error| panic!("{error}")).0
}

/// A script against one other bot.
pub fn scripted(text: &str, enemy: &str, rounds: u32) -> BattleSetup {
    let mut setup = setup(&["duck", enemy], rounds, 1);
    setup.entries[0] = script(text);
    setup
}

/// Plays a battle in which no brain may fail.
pub fn fight(setup: &BattleSetup) -> Battle {
    let mut battle = Battle::new(setup.clone());
    while battle.advance() {
        assert_eq!(battle.faults().next(), None);
    }
    battle
}

/// All that the first tank says at a level, and when.
fn console(setup: &BattleSetup, level: ConsoleLineKind) -> Vec<(RoundAndTurn, String)> {
    let mut lines = Vec::new();
    watch(setup, |frame| {
        let said = frame.tanks[0].debug_info.log.iter().filter(|line| line.level == level);
        lines.extend(said.map(|line| (frame.moment, line.text.clone())));
    });
    lines
}

/// Each side's totals.
fn tallies(setup: &BattleSetup) -> Vec<ScoreTally> {
    setup.line_up().by_side(fight(setup).totals())
}

pub fn watch(setup: &BattleSetup, mut see: impl FnMut(&Frame)) -> Battle {
    let mut battle = Battle::new(setup.clone());
    see(&battle.frame());
    while battle.advance() {
        see(&battle.frame());
    }
    battle
}

fn audit(setup: &BattleSetup) -> AuditSummary {
    let mut audit = AuditSummary::new(&setup.line_up());
    watch(setup, |frame| audit.add(frame));
    audit
}

/// The timeline of a whole battle.
pub fn recorded(setup: &BattleSetup) -> crate::replay::Timeline {
    let mut recorder = crate::replay::Recorder::new(setup.into());
    watch(setup, |frame| recorder.record(frame.clone()).unwrap());
    recorder.timeline().clone()
}

/// Copies of a file that are cut short, scrambled or stuffed in a few places, the same on every run.
pub fn damaged(file: &[u8], copies: usize) -> impl Iterator<Item = Vec<u8>> {
    const STUFFING: [&str; 9] = ["0", "-", "99999999999", "1e999", "(", "[", "\"", "\r\n", "é世"];
    let mut rng = RngStreamId::Shuffle.of(1);
    let copy = move || {
        let mut bytes = file.to_vec();
        for _ in 0..rng.random_range(1..4) {
            let at = rng.random_range(0..bytes.len());
            let stuffing = STUFFING[rng.random_range(0..STUFFING.len())];
            match rng.random_range(0..7) {
                0 => bytes.truncate(at + 1),
                1 | 2 => bytes[at] = rng.random(),
                3 => drop(bytes.splice(at..at, stuffing.repeat(5000).into_bytes())),
                _ => drop(bytes.splice(at..at, stuffing.bytes())),
            }
        }
        bytes
    };
    std::iter::repeat_with(copy).take(copies)
}
