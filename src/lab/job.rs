//! One battle of a study, which is a league, a comparison, a tuning or a sweep.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::league::LeaguePlan;
use super::record::{StoredBattleResult, StoredBotResult};
use super::{LabError, identity};
use crate::battle::{Battle, BattleEntry, BattleSetup};
use crate::bot::{BattleRunOptions, BotWarning, ParameterValue, WarmProcesses, WarningSeverity};
use crate::files::{FormatVersion, InputFingerprints, quoted};
use crate::frame::ScoreTally;
use crate::rules::Physics;
use crate::rules::jrobots::JrobotsSettings;

/// The most battles that one study can have.
pub const MAX_BATTLES: usize = 200_000;

pub fn check_battles(battles: usize) -> Result<(), LabError> {
    (battles <= MAX_BATTLES).then_some(()).ok_or(LabError::TooManyBattles(battles))
}

/// What a battle of the lab is fought for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StudyKind {
    League,
    Compare,
    Tune,
    Sweep,
    Challenge,
    Record,
}

/// What all the battles of a study share.
#[derive(Clone, Copy)]
pub struct StudySettings {
    pub physics: Physics,
    pub rounds: u32,
    /// Each battle's seed follows from this.
    pub seed: u64,
}

/// A bot or a team in a study.
pub struct StudyBot {
    /// The bot's entry, whose name is unique in the study.
    pub entry: BattleEntry,
    /// The bot's name or path on a command line, and each `PARAMETER=VALUE` that `--set` must give it.
    reference: String,
    settings: Vec<String>,
    /// A hash of the bot's code, files and values. Other files that its processes read are noted as they play.
    pub(super) version: String,
}

impl StudyBot {
    pub fn new(mut entry: BattleEntry, reference: String, settings: Vec<String>) -> Arc<Self> {
        entry.members.iter_mut().for_each(|member| member.debug_port = None);
        let version = identity::version_of(&entry);
        Arc::new(Self { entry, reference, settings, version })
    }

    /// A battle's entries, under the names that its line-up gives them.
    pub fn all_in(setup: &BattleSetup) -> Vec<Arc<Self>> {
        let named = setup.entries.iter().zip(setup.line_up().sides);
        named
            .map(|(entry, side)| {
                Self::new(BattleEntry { name: side.name, ..entry.clone() }, entry.name.clone(), Vec::new())
            })
            .collect()
    }

    pub(super) fn named(&self, name: String) -> Arc<Self> {
        Self::new(BattleEntry { name, ..self.entry.clone() }, self.reference.clone(), self.settings.clone())
    }

    pub(super) fn has_programs(&self) -> bool {
        self.entry.members.iter().any(|member| member.recipe.as_process().is_some())
    }

    /// The same bot with some parameters changed.
    pub fn tuned(&self, values: &[(String, ParameterValue)]) -> Result<Arc<Self>, LabError> {
        let (mut entry, mut settings) = (self.entry.clone(), self.settings.clone());
        for (path, value) in values {
            entry.tune(path, value)?;
            settings.push(format!("{path}={value}"));
        }
        Ok(Self::new(entry, self.reference.clone(), settings))
    }
}

impl StudySettings {
    /// Not random, so that a run can be resumed or split.
    pub const USUAL_SEED: u64 = 1;
}

/// One battle that the lab is to fight.
#[derive(Clone)]
pub struct BattleJob {
    pub study: StudyKind,
    /// The study's settings, but with this battle's own seed.
    pub settings: StudySettings,
    pub bots: Vec<Arc<StudyBot>>,
    /// The league that the battle belongs to, if any, and how many battles that league has.
    pub league: Option<(Arc<LeaguePlan>, usize)>,
}

impl BattleJob {
    pub fn setup(&self) -> BattleSetup {
        let StudySettings { physics, rounds, seed } = self.settings;
        BattleSetup {
            physics,
            rounds,
            seed,
            fresh: true,
            skips_turns: false,
            situation: None,
            entries: self.bots.iter().map(|bot| bot.entry.clone()).collect(),
        }
    }

    /// The battle's id in a results file: a hash of the study's kind, the settings and the bots' names and versions.
    pub fn id(&self) -> String {
        let bots: Vec<_> = self.bots.iter().map(|bot| (&*bot.entry.name, &*bot.version)).collect();
        identity::battle_id(self.study, self.settings, &bots)
    }

    pub(super) fn planned(&self) -> Option<usize> {
        self.league.as_ref().map(|(_, battles)| *battles)
    }

    /// The command that plays this very battle in the window.
    pub fn command(&self) -> String {
        let StudySettings { physics, rounds, seed } = self.settings;
        let mut words: Vec<_> = self.bots.iter().map(|bot| quoted(&bot.reference)).collect();
        words.push(format!("--rounds {rounds} --seed {seed}"));
        words.extend((physics.field != physics.rules.physics().field).then(|| format!("--field {}", physics.field)));
        words.extend(physics.game().option.map(Into::into));
        if let Some(JrobotsSettings { mode, calls, start_distance }) = self.settings.physics.jrobots() {
            words.push(format!("--mode {}", mode.to_string().to_lowercase()));
            words.extend((calls != JrobotsSettings::USUAL.calls).then(|| format!("--calls {calls}")));
            words.extend(start_distance.map(|distance| format!("--start-distance {distance}")));
        }
        for (number, bot) in (1..).zip(&self.bots) {
            words
                .extend(bot.settings.iter().map(|setting| format!("--set {}", quoted(&format!("{number}.{setting}")))));
        }
        words.extend(self.bots.iter().any(|bot| bot.has_programs()).then(|| "--fresh".into()));
        let members = self.bots.iter().flat_map(|bot| &bot.entry.members);
        let options =
            members.filter_map(|member| member.recipe.as_process()).flat_map(|process| process.options()).unique();
        words.extend(options.map(|(option, value)| format!("{option} {}", quoted(&value))));
        format!("wavetank watch {}", words.join(" "))
    }

    /// Fights the battle. Returns its record, and the files that each side's processes read, where that is known.
    ///
    /// A battle in which a bot did not start has no result, and neither has one that was told to `stop`.
    pub(super) fn fight(
        &self,
        warm: &WarmProcesses,
        stop: &AtomicBool,
        mut each_turn: impl FnMut(&Battle),
    ) -> Result<(StoredBattleResult, Vec<Option<InputFingerprints>>), LabError> {
        let setup = self.setup();
        let absent = |side: usize, why: &str| LabError::DidNotStart {
            bot: self.bots[side].entry.name.clone(),
            why: why.into(),
            command: self.command(),
        };
        setup.tanks().try_for_each(|(role, member)| {
            member.recipe.facts().load_error.map_or(Ok(()), |fault| Err(absent(role.side, &fault.0)))
        })?;
        let run_options = BattleRunOptions { warm: Some(warm.clone()), ..BattleRunOptions::default() };
        let (line_up, mut battle) = (setup.line_up(), Battle::with_options(setup, run_options));
        let mut errors = vec![None; self.bots.len()];
        loop {
            for (tank, BotWarning { text, severity }) in battle.warnings() {
                match severity {
                    WarningSeverity::Minor => {}
                    WarningSeverity::Serious => drop(errors[line_up.tanks[tank].side].get_or_insert(text)),
                    WarningSeverity::Absent => {
                        let others = battle.warnings().filter(|(same, other)| *same == tank && other.text != text);
                        let why = others.fold(text.clone(), |why, (_, other)| format!("{why}\n{}", other.text));
                        return Err(absent(line_up.tanks[tank].side, &why));
                    }
                }
            }
            for (tank, fault) in battle.faults() {
                errors[line_up.tanks[tank].side].get_or_insert_with(|| fault.to_string());
            }
            each_turn(&battle);
            if stop.load(Ordering::Relaxed) {
                return Err(LabError::Stopped);
            }
            if !battle.advance() {
                break;
            }
        }
        let inputs = self.bots.iter().enumerate().map(|(side, bot)| {
            let each = line_up.tanks_of(side).map(|tank| battle.inputs(tank)).collect::<Option<Vec<_>>>()?;
            bot.has_programs().then(|| each.into_iter().collect())
        });
        let inputs = inputs.collect();
        Ok((self.record(&battle, line_up.by_side(battle.totals()), errors), inputs))
    }

    fn record(&self, battle: &Battle, totals: Vec<ScoreTally>, errors: Vec<Option<String>>) -> StoredBattleResult {
        let bots = self.bots.iter().zip(totals).zip(errors).map(|((bot, tally), error)| StoredBotResult {
            name: bot.entry.name.clone(),
            version: bot.version.clone(),
            score: tally.score(),
            parts: Some(tally.into()),
            firsts: tally.firsts(),
            error,
            inputs: None,
        });
        StoredBattleResult {
            format: FormatVersion::CURRENT,
            id: self.id(),
            study: self.study,
            planned: self.planned(),
            rounds: self.settings.rounds,
            field: self.settings.physics.field,
            rules: self.settings.physics.rules,
            jrobots: self.settings.physics.jrobots(),
            seed: self.settings.seed,
            turns: battle.turns(),
            hash: format!("{:016x}", battle.hash()),
            command: self.command(),
            bots: bots.collect(),
            league: None,
        }
    }
}
