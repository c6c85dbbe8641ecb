//! One battle of a study, and what is kept of it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::battle::{Battle, Entry, Member, Setup};
use crate::bot::Value;
use crate::files::Format;
use crate::rules::jrobots::Contest;
use crate::rules::{Field, Physics, RuleSet};

/// In one study.
pub const MAX_BATTLES: usize = 200_000;
/// A battle's seed is kept short enough to type.
const SEEDS: u64 = 1_000_000_000;

pub fn check_battles(battles: usize) -> Result<(), String> {
    (battles <= MAX_BATTLES).then_some(()).ok_or(format!("that is {battles} battles, and the limit is {MAX_BATTLES}"))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Study {
    League,
    Compare,
    Tune,
    Sweep,
}

/// What all the battles of a study share.
#[derive(Clone, Copy)]
pub struct Terms {
    pub physics: Physics,
    pub rounds: u32,
    /// Each battle's seed follows from this.
    pub seed: u64,
}

/// A bot or a team in a study.
pub struct Contender {
    /// Its name is unique in the study.
    pub entry: Entry,
    /// What a command line calls it, and each `PARAMETER=VALUE` that it would set.
    reference: String,
    settings: Vec<String>,
    /// Changes with anything that could change how it fights.
    version: String,
}

impl Contender {
    pub fn new(mut entry: Entry, reference: String, settings: Vec<String>) -> Arc<Self> {
        entry.members.iter_mut().for_each(|member| member.debug_port = None);
        let describe = |Member { recipe, droid, start, .. }: &Member| {
            let values: Vec<_> = recipe.parameters().into_iter().map(|one| (one.path, one.value)).collect();
            format!("{} {} {values:?} {droid} {start:?}", env!("CARGO_PKG_VERSION"), recipe.digest())
        };
        let version = fingerprint(&entry.members.iter().map(describe).collect::<String>());
        Arc::new(Self { entry, reference, settings, version })
    }

    /// A battle's entries, under the names that its line-up gives them.
    pub fn all_in(setup: &Setup) -> Vec<Arc<Self>> {
        let named = setup.entries.iter().zip(setup.line_up().sides);
        named
            .map(|(entry, side)| Self::new(Entry { name: side.name, ..entry.clone() }, entry.name.clone(), Vec::new()))
            .collect()
    }

    /// The same contender with other values.
    pub fn tuned(&self, values: &[(String, Value)]) -> Result<Arc<Self>, String> {
        let (mut entry, mut settings) = (self.entry.clone(), self.settings.clone());
        for (path, value) in values {
            entry.tune(path, value)?;
            settings.push(format!("{path}={value}"));
        }
        Ok(Self::new(entry, self.reference.clone(), settings))
    }
}

fn fingerprint(text: &str) -> String {
    format!("{:016x}", xxh3_64(text.as_bytes()))
}

impl Terms {
    /// Not random, so that a run can be resumed or split.
    pub const USUAL_SEED: u64 = 1;

    /// The seed for one meeting of some bots. Others joining the study do not change it.
    pub fn seed_for(&self, study: Study, meeting: usize, bots: &[Arc<Contender>]) -> u64 {
        let names: Vec<_> = bots.iter().map(|bot| &*bot.entry.name).collect();
        xxh3_64(format!("{} {study:?} {meeting} {}", self.seed, names.join("\n")).as_bytes()) % SEEDS
    }
}

#[derive(Clone)]
pub struct Job {
    pub study: Study,
    /// With this battle's own seed.
    pub terms: Terms,
    pub bots: Vec<Arc<Contender>>,
    /// How many battles its league has.
    pub planned: Option<usize>,
}

impl Job {
    pub fn setup(&self) -> Setup {
        let Terms { physics, rounds, seed } = self.terms;
        Setup { physics, rounds, seed, entries: self.bots.iter().map(|bot| bot.entry.clone()).collect() }
    }

    /// Equal only for jobs that have the same record.
    pub fn id(&self) -> String {
        let Terms { physics, rounds, seed } = self.terms;
        let bots: Vec<_> = self.bots.iter().map(|bot| (&bot.entry.name, &bot.version)).collect();
        fingerprint(&format!("{:?} {physics:?} {rounds} {seed} {bots:?}", self.study))
    }

    fn contest(&self) -> Option<Contest> {
        (self.terms.physics.rules == RuleSet::Jrobots).then_some(self.terms.physics.contest)
    }

    fn command(&self) -> String {
        let Terms { physics, rounds, seed } = self.terms;
        let quote = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
        let mut words: Vec<_> = self.bots.iter().map(|bot| quote(&bot.reference)).collect();
        words.push(format!("--rounds {rounds} --seed {seed}"));
        words.extend((physics.field != physics.rules.physics().field).then(|| format!("--field {}", physics.field)));
        words.extend((physics.rules == RuleSet::Royale).then(|| "--rules royale".into()));
        if let Some(Contest { mode, calls, start_distance }) = self.contest() {
            words.push(format!("--mode {}", mode.to_string().to_lowercase()));
            words.extend((calls != Contest::USUAL.calls).then(|| format!("--calls {calls}")));
            words.extend(start_distance.map(|distance| format!("--start-distance {distance}")));
        }
        for (number, bot) in (1..).zip(&self.bots) {
            words.extend(bot.settings.iter().map(|setting| format!("--set {}", quote(&format!("{number}.{setting}")))));
        }
        let members = self.bots.iter().flat_map(|bot| &bot.entry.members);
        let options = members.flat_map(|member| member.recipe.options()).unique_by(|(option, _)| *option);
        words.extend(options.map(|(option, value)| format!("{option} {}", quote(&value))));
        format!("wavetank watch {}", words.join(" "))
    }

    /// `None` if it was told to `stop`.
    pub fn fight(&self, stop: &AtomicBool) -> Option<Record> {
        let setup = self.setup();
        let (line_up, mut battle) = (setup.line_up(), Battle::new(setup));
        let mut errors = vec![None; self.bots.len()];
        loop {
            for (tank, fault) in battle.faults() {
                errors[line_up.tanks[tank].side].get_or_insert_with(|| fault.to_string());
            }
            for (tank, complaint) in battle.complaints().filter(|(_, complaint)| complaint.is_grave) {
                errors[line_up.tanks[tank].side].get_or_insert(complaint.text);
            }
            if stop.load(Ordering::Relaxed) {
                return None;
            }
            if !battle.advance() {
                break;
            }
        }
        let totals = line_up.by_side(battle.totals());
        let bots = self.bots.iter().zip(totals).zip(errors).map(|((bot, tally), error)| Outcome {
            name: bot.entry.name.clone(),
            version: bot.version.clone(),
            score: tally.score(),
            firsts: tally.firsts(),
            error,
        });
        Some(Record {
            format: Format::CURRENT,
            id: self.id(),
            study: self.study,
            planned: self.planned,
            rounds: self.terms.rounds,
            field: self.terms.physics.field,
            rules: self.terms.physics.rules,
            jrobots: self.contest(),
            seed: self.terms.seed,
            turns: battle.turns(),
            hash: format!("{:016x}", battle.hash()),
            command: self.command(),
            bots: bots.collect(),
        })
    }
}

/// A finished battle. It is a line of a results file, so its fields are promised for good.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(expecting = "a battle, as --results writes one")]
pub struct Record {
    format: Format<1>,
    pub id: String,
    pub study: Study,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub planned: Option<usize>,
    pub rounds: u32,
    pub field: Field,
    #[serde(default)]
    pub rules: RuleSet,
    /// Only a battle of Jrobots has this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub jrobots: Option<Contest>,
    pub seed: u64,
    pub turns: u64,
    pub hash: String,
    pub command: String,
    pub bots: Vec<Outcome>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub name: String,
    pub version: String,
    pub score: f64,
    pub firsts: u32,
    /// The first that disabled it, which costs it the battle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Outcome {
    /// Its part of the score that it and its `rivals` have between them.
    pub fn share<'a>(&self, rivals: impl IntoIterator<Item = &'a Self>) -> f64 {
        let rivals: Vec<_> = rivals.into_iter().collect();
        // Among bots that have all failed, the scores stand.
        let sound: Vec<_> = rivals.iter().copied().filter(|rival| rival.error.is_none()).collect();
        let counted = match (&self.error, sound.is_empty()) {
            (Some(_), false) => return 0.0,
            (Some(_), true) => rivals,
            (None, _) => sound,
        };
        let total = self.score + counted.iter().map(|rival| rival.score).sum::<f64>();
        if total > 0.0 { self.score / total } else { 1.0 / (1 + counted.len()) as f64 }
    }
}

impl Record {
    pub fn physics(&self) -> Physics {
        Physics { field: self.field, contest: self.jrobots.unwrap_or_default(), ..self.rules.physics() }
    }

    /// The first bot's.
    pub fn share(&self) -> f64 {
        self.bots[0].share(&self.bots[1..])
    }

    /// Each bot's part of everyone's score.
    pub fn shares(&self) -> impl Iterator<Item = f64> {
        let share =
            |(index, bot): (usize, &Outcome)| bot.share(self.bots[..index].iter().chain(&self.bots[index + 1..]));
        self.bots.iter().enumerate().map(share)
    }

    /// Whether a battle could have ended like this.
    pub fn is_possible(&self) -> bool {
        let possible = |bot: &Outcome| (0.0..1e15).contains(&bot.score) && bot.firsts <= self.rounds;
        (2..=Field::MAX_TANKS).contains(&self.bots.len()) && self.rounds > 0 && self.bots.iter().all(possible)
    }
}

/// A bot that lost battles to errors, with one of them.
#[derive(Clone, Serialize)]
pub struct Failure {
    pub name: String,
    pub battles: usize,
    pub error: String,
    pub command: String,
}

impl Failure {
    pub fn all_in<'a>(records: impl IntoIterator<Item = &'a Record>) -> Vec<Self> {
        let mut failures = BTreeMap::new();
        for record in records {
            for (name, error) in record.bots.iter().filter_map(|bot| Some((&bot.name, bot.error.as_ref()?))) {
                let first =
                    || Self { name: name.clone(), battles: 0, error: error.clone(), command: record.command.clone() };
                failures.entry(name).or_insert_with(first).battles += 1;
            }
        }
        failures.into_values().collect()
    }
}
