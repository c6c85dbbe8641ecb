//! Finding the one league that some results files are about.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::league::LeaguePlan;
use super::proofs::ResultReuseChecker;
use super::{ResultsFile, StoredBattleResult, StudyKind};
use crate::files::InputError;
use crate::spelling::counted;

/// An error names at most this many of a league's bots.
const NAMED_BOTS: usize = 6;

/// The league that was last written to one results file.
struct Last<'a> {
    path: &'a Path,
    /// One of the league's battles, which gives the league's settings.
    sample: &'a StoredBattleResult,
    /// `None` in a file from version 0.1. Each bot's last line then says which version of the bot counts.
    plan: Option<&'a LeaguePlan>,
    versions: BTreeMap<&'a str, &'a str>,
    fought: usize,
}

impl<'a> Last<'a> {
    fn of(path: &'a Path, records: &'a [StoredBattleResult]) -> Option<Self> {
        let league = || records.iter().rev().filter(|record| record.study == StudyKind::League);
        let sample = league().find(|record| record.league.is_some()).or(league().next())?;
        let alike = || records.iter().filter(|record| record.settings() == sample.settings());
        let versions: BTreeMap<_, _> = match &sample.league {
            Some(plan) => plan.bots.iter().map(|(name, version)| (&**name, &**version)).collect(),
            None => alike().flat_map(|record| &record.bots).map(|bot| (&*bot.name, &*bot.version)).collect(),
        };
        let fought = alike().filter(|record| has_versions(record, &versions)).unique_by(|record| &record.id).count();
        Some(Self { path, sample, plan: sample.league.as_ref(), versions, fought })
    }

    /// Whether two files' leagues can be shards of one league, or the same league on two seeds.
    fn goes_with(&self, other: &Self) -> bool {
        let has_same_bots = match self.plan.zip(other.plan) {
            Some(_) => self.versions.keys().eq(other.versions.keys()),
            None => self.sample.planned == other.sample.planned,
        };
        has_same_bots && self.sample.settings() == other.sample.settings()
    }

    fn describe(&self) -> String {
        let more = if self.versions.len() > NAMED_BOTS { ", …" } else { "" };
        let (bots, planned) =
            (self.versions.keys().take(NAMED_BOTS).join(", "), self.sample.planned.unwrap_or(self.fought));
        let (rounds, physics) = (counted(self.sample.rounds as usize, "round"), self.sample.physics());
        format!(
            "\n  {} has {} of {planned} battles of {rounds} {physics}: {bots}{more}",
            self.path.display(),
            self.fought.min(planned)
        )
    }
}

fn has_versions(record: &StoredBattleResult, versions: &BTreeMap<&str, &str>) -> bool {
    record.bots.iter().all(|bot| versions.get(&*bot.name) == Some(&&*bot.version))
}

/// The league that was last fought into some results files.
pub struct LatestLeague {
    /// Its battles, each once.
    pub records: Vec<StoredBattleResult>,
    /// How many other battles the files have.
    pub left_out: usize,
    /// Its seed, if the files say and agree.
    pub seed: Option<u64>,
}

pub fn latest_league(paths: &[PathBuf]) -> Result<LatestLeague, InputError> {
    let files: Vec<_> = paths.iter().map(|path| ResultsFile::read(path)).try_collect()?;
    let lasts = paths.iter().zip(&files).filter_map(|(path, records)| Last::of(path, records)).collect_vec();
    let Some(last) = lasts.iter().rfind(|last| last.plan.is_some()).or(lasts.last()) else {
        return Err(InputError::in_file(
            &paths[0],
            "there is no battle of a league here; `league --results` writes them",
        ));
    };
    let planless = lasts.iter().filter(|_| last.plan.is_none());
    let versions: BTreeMap<_, _> = planless.chain([last]).flat_map(|last| last.versions.clone()).collect();
    // Without a plan, two leagues of equal size show only as more pairs of bots than planned battles.
    let pairs = if last.sample.bots.len() == 2 { versions.len() * (versions.len().max(1) - 1) / 2 } else { 0 };
    let is_too_wide = lasts.iter().all(|one| one.versions.len() < versions.len()) && Some(pairs) > last.sample.planned;
    if is_too_wide || !lasts.iter().all(|other| other.goes_with(last)) {
        let each: String = lasts.iter().map(Last::describe).collect();
        return Err(format!("these files are of different leagues, so report them one at a time:{each}").into());
    }

    let mut meetings = BTreeSet::new();
    for (path, plan) in lasts.iter().filter_map(|last| Some((last.path, last.plan?))).dedup_by(|a, b| a.1 == b.1) {
        let schedule = plan.schedule(last.sample.bots.len()).map_err(|cause| InputError::in_file(path, cause))?;
        meetings.extend(schedule.meetings);
    }
    let is_planned = |record: &StoredBattleResult| {
        last.plan.is_none() || meetings.contains(&(record.seed, record.bots.iter().map(|bot| &*bot.name).collect()))
    };
    let planned = last.plan.map_or(last.sample.planned, |_| Some(meetings.len()));

    // A battle's latest line counts. If battles read different versions of a bot's files, the latest are kept.
    let (all, mut proofs) =
        (files.iter().flatten().rev().unique_by(|record| &record.id).collect_vec(), ResultReuseChecker::default());
    let belongs = |record: &StoredBattleResult| {
        record.settings() == last.sample.settings() && has_versions(record, &versions) && is_planned(record)
    };
    let kept = all.iter().filter(|record| {
        belongs(record) && record.bots.iter().flat_map(|bot| &bot.inputs).all(|name| proofs.agrees(name))
    });
    let kept = kept.map(|&record| record.in_league(planned, None)).collect_vec();
    let seed = lasts.iter().map(|last| last.plan.map(|plan| plan.seed)).all_equal_value().ok().flatten();
    Ok(LatestLeague { left_out: all.len() - kept.len(), records: kept, seed })
}
