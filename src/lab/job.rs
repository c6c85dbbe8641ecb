//! One battle of a study.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::league::Plan;
use super::record::{Outcome, Record};
use crate::battle::{Battle, Entry, Member, Setup};
use crate::bot::{Complaint, Severity, Value};
use crate::files::{BadInput, Format, Inputs, quoted};
use crate::frame::Tally;
use crate::rules::jrobots::Contest;
use crate::rules::{Physics, RuleSet};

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
    /// Changes with its own code, files and values. What else its programs read is noted as they play.
    pub(super) version: String,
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

    pub(super) fn has_programs(&self) -> bool {
        self.entry.members.iter().any(|member| member.recipe.runs_apart())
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
}

/// The seed for one meeting of some bots. Others joining the study do not change it.
pub fn seed_for(seed: u64, study: Study, meeting: usize, names: &[&str]) -> u64 {
    xxh3_64(format!("{seed} {study:?} {meeting} {}", names.join("\n")).as_bytes()) % SEEDS
}

#[derive(Clone)]
pub struct Job {
    pub study: Study,
    /// With this battle's own seed.
    pub terms: Terms,
    pub bots: Vec<Arc<Contender>>,
    /// Its league, and how many battles that has.
    pub league: Option<(Arc<Plan>, usize)>,
}

impl Job {
    pub fn setup(&self) -> Setup {
        let Terms { physics, rounds, seed } = self.terms;
        Setup { physics, rounds, seed, fresh: true, entries: self.bots.iter().map(|bot| bot.entry.clone()).collect() }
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

    pub(super) fn planned(&self) -> Option<usize> {
        self.league.as_ref().map(|(_, battles)| *battles)
    }

    /// The command that plays this very battle in the window.
    pub fn command(&self) -> String {
        let Terms { physics, rounds, seed } = self.terms;
        let mut words: Vec<_> = self.bots.iter().map(|bot| quoted(&bot.reference)).collect();
        words.push(format!("--rounds {rounds} --seed {seed}"));
        words.extend((physics.field != physics.rules.physics().field).then(|| format!("--field {}", physics.field)));
        words.extend((physics.rules == RuleSet::Royale).then(|| "--rules royale".into()));
        if let Some(Contest { mode, calls, start_distance }) = self.contest() {
            words.push(format!("--mode {}", mode.to_string().to_lowercase()));
            words.extend((calls != Contest::USUAL.calls).then(|| format!("--calls {calls}")));
            words.extend(start_distance.map(|distance| format!("--start-distance {distance}")));
        }
        for (number, bot) in (1..).zip(&self.bots) {
            words
                .extend(bot.settings.iter().map(|setting| format!("--set {}", quoted(&format!("{number}.{setting}")))));
        }
        words.extend(self.bots.iter().any(|bot| bot.has_programs()).then(|| "--fresh".into()));
        let members = self.bots.iter().flat_map(|bot| &bot.entry.members);
        let options = members.flat_map(|member| member.recipe.options()).unique();
        words.extend(options.map(|(option, value)| format!("{option} {}", quoted(&value))));
        format!("wavetank watch {}", words.join(" "))
    }

    /// Its record, and for each side that has programs, what they read if that is known.
    ///
    /// A battle in which a bot did not start has no result, and neither has one that was told to `stop`.
    pub(super) fn fight(&self, stop: &AtomicBool) -> Result<(Record, Vec<Option<Inputs>>), BadInput> {
        let setup = self.setup();
        let absent = |side: usize, why: &str| {
            let name = &self.bots[side].entry.name;
            BadInput(format!("{name} did not start, so it has no result: {why}\nTo see it: {}", self.command()))
        };
        setup.tanks().try_for_each(|(role, member)| {
            member.recipe.defect().map_or(Ok(()), |fault| Err(absent(role.side, &fault.0)))
        })?;
        let (line_up, mut battle) = (setup.line_up(), Battle::new(setup));
        let mut errors = vec![None; self.bots.len()];
        loop {
            for (tank, Complaint { text, severity }) in battle.complaints() {
                match severity {
                    Severity::Slight => {}
                    Severity::Grave => drop(errors[line_up.tanks[tank].side].get_or_insert(text)),
                    Severity::Absent => {
                        let others = battle.complaints().filter(|(same, other)| *same == tank && other.text != text);
                        let why = others.fold(text.clone(), |why, (_, other)| format!("{why}\n{}", other.text));
                        return Err(absent(line_up.tanks[tank].side, &why));
                    }
                }
            }
            for (tank, fault) in battle.faults() {
                errors[line_up.tanks[tank].side].get_or_insert_with(|| fault.to_string());
            }
            if stop.load(Ordering::Relaxed) {
                return Err(BadInput("stopped".into()));
            }
            if !battle.advance() {
                break;
            }
        }
        let inputs = self.bots.iter().enumerate().map(|(side, bot)| {
            let each = line_up.tanks_of(side).map(|tank| battle.inputs(tank)).collect::<Option<Vec<_>>>()?;
            bot.has_programs().then(|| each.into_iter().collect())
        });
        Ok((self.record(&battle, line_up.by_side(battle.totals()), errors), inputs.collect()))
    }

    fn record(&self, battle: &Battle, totals: Vec<Tally>, errors: Vec<Option<String>>) -> Record {
        let bots = self.bots.iter().zip(totals).zip(errors).map(|((bot, tally), error)| Outcome {
            name: bot.entry.name.clone(),
            version: bot.version.clone(),
            score: tally.score(),
            firsts: tally.firsts(),
            error,
            inputs: None,
        });
        Record {
            format: Format::CURRENT,
            id: self.id(),
            study: self.study,
            planned: self.planned(),
            rounds: self.terms.rounds,
            field: self.terms.physics.field,
            rules: self.terms.physics.rules,
            jrobots: self.contest(),
            seed: self.terms.seed,
            turns: battle.turns(),
            hash: format!("{:016x}", battle.hash()),
            command: self.command(),
            bots: bots.collect(),
            league: None,
        }
    }
}
