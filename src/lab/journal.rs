//! A results file: a JSON line for each finished battle, only ever appended to.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::league::LeaguePlan;
use super::{BattleJob, StoredBattleResult};
use crate::files::{self, InputError, OutputFileKind};

const MAX_MEBIBYTES: u64 = 512;
const OPENING: &str = "{\"format\":";
const RESULTS: OutputFileKind = OutputFileKind {
    name: "a results file",
    extension: "jsonl",
    is_ours: |bytes| !bytes.is_empty() && bytes.iter().zip(OPENING.as_bytes()).all(|(a, b)| a == b),
    is_precious: |_| true,
};
/// Files from version 0.1 can hold battles in which a bot did not start. Its error then begins with one of these.
const ABSENCES: [&str; 4] =
    ["it cannot be started", "its program has ended", "it did not connect within", "it connected, but never said"];

/// The file that `--results` names, open for looking battles up and for adding to.
pub struct ResultsFile {
    path: PathBuf,
    file: File,
    /// The records that the file held when it was opened, by id.
    earlier: BTreeMap<String, StoredBattleResult>,
    /// The file's last record that has a league's plan, which says which league the file is about.
    announced: Mutex<Option<StoredBattleResult>>,
}

impl ResultsFile {
    /// Makes the file if there is none, and refuses one that holds anything else.
    pub fn open(path: &Path) -> Result<Self, InputError> {
        let text = if path.exists() { files::read_text(path, MAX_MEBIBYTES)? } else { String::new() };
        let records = parse(path, &text)?;
        if records.is_empty() {
            RESULTS.check(path)?;
        }
        let announced = Mutex::new(records.iter().rfind(|record| record.league.is_some()).cloned());
        let earlier = records.into_iter().map(|record| (record.id.clone(), record)).collect();
        let file = File::options().create(true).append(true).open(path);
        let journal = Self {
            path: path.into(),
            file: file.map_err(|error| files::cannot_save(path, &error))?,
            earlier,
            announced,
        };
        if !text.is_empty() && !text.ends_with('\n') {
            journal.write("\n")?;
        }
        Ok(journal)
    }

    /// Every battle in a results file, in order.
    pub fn read(path: &Path) -> Result<Vec<StoredBattleResult>, InputError> {
        parse(path, &files::read_text(path, MAX_MEBIBYTES)?)
    }

    pub fn get(&self, id: &str) -> Option<&StoredBattleResult> {
        self.earlier.get(id)
    }

    /// Adds a battle that has just been fought.
    pub fn append(&self, job: &BattleJob, record: &StoredBattleResult) -> Result<(), InputError> {
        self.add(job, record, true)
    }

    /// Writes a stored battle again, but only if its line is needed to record that the file is about another league.
    pub fn confirm(&self, job: &BattleJob, record: &StoredBattleResult) -> Result<(), InputError> {
        self.add(job, record, false)
    }

    fn add(&self, job: &BattleJob, record: &StoredBattleResult, is_new: bool) -> Result<(), InputError> {
        let mut announced = self.announced.lock().unwrap_or_else(PoisonError::into_inner);
        let is_news = |plan: &&LeaguePlan| {
            announced
                .as_ref()
                .is_none_or(|last| last.league.as_ref() != Some(plan) || last.settings() != record.settings())
        };
        let plan = job.league.as_ref().map(|(plan, _)| &**plan).filter(is_news);
        if is_new || plan.is_some() {
            let line = record.in_league(job.planned(), plan.cloned());
            self.write(&(serde_json::to_string(&line).expect("a record is plain data") + "\n"))?;
            *announced = plan.map(|_| line).or(announced.take());
        }
        Ok(())
    }

    /// Writes in one call, so that the lines of several threads or processes never mix.
    fn write(&self, text: &str) -> Result<(), InputError> {
        (&self.file).write_all(text.as_bytes()).map_err(|error| files::cannot_save(&self.path, &error))
    }
}

fn parse(path: &Path, text: &str) -> Result<Vec<StoredBattleResult>, InputError> {
    let mut records = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let error = |cause: &str| InputError::on_line(path, number, format!("this is not a battle's result: {cause}"));
        match serde_json::from_str::<StoredBattleResult>(line) {
            Ok(record) if record.is_possible() => records.push(record),
            Ok(_) => return Err(error("no battle can end like this")),
            // The line is blank, or was cut off when the program was killed. Its battle is fought again.
            Err(cause) if cause.is_eof() => {}
            Err(cause) => return Err(error(&cause.to_string().replace(" line 1 ", " "))),
        }
    }
    let is_absence = |error: &String| ABSENCES.iter().any(|words| error.starts_with(words));
    records.retain(|record| !record.bots.iter().flat_map(|bot| &bot.error).any(is_absence));
    Ok(records)
}
