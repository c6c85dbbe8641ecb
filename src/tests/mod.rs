//! Whole battles between the shipped bots.

mod debugging;
mod determinism;
mod orderings;
mod surfing;
mod teams;

use crate::audit::Summary;
use crate::battle::{Battle, Setup};
use crate::bot::Value;
use crate::frame::{Frame, Tally};
use crate::roster::Roster;

/// Each bot is a name, and then any settings: `"true-surfer distance=400 stop=false"`.
pub fn setup(bots: &[&str], rounds: u32, seed: u64) -> Setup {
    let names: Vec<_> = bots.iter().map(|bot| bot.split(' ').next().unwrap()).collect();
    let mut setup = Setup { rounds, seed, ..Roster::new(None).setup(&names).unwrap() };
    for (entry, bot) in setup.entries.iter_mut().zip(bots) {
        for (path, value) in bot.split(' ').skip(1).map(|setting| setting.split_once('=').unwrap()) {
            entry.tune(path, &Value::parse(value)).unwrap();
        }
    }
    setup
}

pub fn fight(setup: &Setup) -> Battle {
    let mut battle = Battle::new(setup.clone());
    while battle.advance() {}
    battle
}

/// Each side's totals.
fn tallies(setup: &Setup) -> Vec<Tally> {
    setup.line_up().by_side(fight(setup).totals())
}

fn watch(setup: &Setup, mut see: impl FnMut(&Frame)) -> Battle {
    let mut battle = Battle::new(setup.clone());
    see(&battle.frame());
    while battle.advance() {
        see(&battle.frame());
    }
    battle
}

fn audit(setup: &Setup) -> Summary {
    let mut audit = Summary::new(&setup.line_up());
    watch(setup, |frame| audit.add(frame));
    audit
}
