//! A results file: a JSON line for each finished battle, only ever appended to.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Record, Study};
use crate::files::{self, BadInput};

const MAX_MEBIBYTES: u64 = 512;

pub struct Journal {
    path: PathBuf,
    file: File,
    /// What it held when it was opened, by id.
    earlier: BTreeMap<String, Record>,
}

impl Journal {
    /// Makes the file if there is none, and refuses one that holds anything else.
    pub fn open(path: &Path) -> Result<Self, BadInput> {
        let text = if path.exists() { files::read_text(path, MAX_MEBIBYTES)? } else { String::new() };
        let earlier = parse(path, &text)?.into_iter().map(|record| (record.id.clone(), record)).collect();
        let file = File::options().create(true).append(true).open(path);
        let journal =
            Self { path: path.into(), file: file.map_err(|error| files::cannot_save(path, &error))?, earlier };
        if !text.is_empty() && !text.ends_with('\n') {
            journal.write("\n")?;
        }
        Ok(journal)
    }

    pub fn get(&self, id: &str) -> Option<&Record> {
        self.earlier.get(id)
    }

    pub fn append(&self, record: &Record) -> Result<(), BadInput> {
        self.write(&(serde_json::to_string(record).expect("a record is plain data") + "\n"))
    }

    /// In one call, so that the lines of several threads or processes never mix.
    fn write(&self, text: &str) -> Result<(), BadInput> {
        (&self.file).write_all(text.as_bytes()).map_err(|error| files::cannot_save(&self.path, &error))
    }
}

fn parse(path: &Path, text: &str) -> Result<Vec<Record>, BadInput> {
    let mut records = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let error =
            |cause: &str| BadInput(format!("{}:{number}: this is not a battle's result: {cause}", path.display()));
        match serde_json::from_str::<Record>(line) {
            Ok(record) if record.is_possible() => records.push(record),
            Ok(_) => return Err(error("no battle can end like this")),
            // Blank, or cut off by a kill. Its battle is fought again.
            Err(cause) if cause.is_eof() => {}
            Err(cause) => return Err(error(&cause.to_string().replace(" line 1 ", " "))),
        }
    }
    Ok(records)
}

/// The battles of the last league in some files, each once, and how many others were left out.
///
/// The last line says what the rules, the rounds, the field and the size are, and each bot's last line which version of it counts.
pub fn latest_league(paths: &[PathBuf]) -> Result<(Vec<Record>, usize), BadInput> {
    let mut records = Vec::new();
    for path in paths {
        records.extend(parse(path, &files::read_text(path, MAX_MEBIBYTES)?)?);
    }
    let terms = |record: &Record| (record.study, record.rounds, record.physics(), record.bots.len());
    let Some(last) = records.iter().rfind(|record| record.study == Study::League).cloned() else {
        return Err(BadInput::in_file(
            &paths[0],
            "there is no battle of a league here; `league --results` writes them",
        ));
    };
    let league = records.iter().filter(|record| terms(record) == terms(&last));
    let versions: BTreeMap<_, _> =
        league.flat_map(|record| &record.bots).map(|bot| (bot.name.clone(), bot.version.clone())).collect();

    let unique: BTreeMap<_, _> = records.into_iter().map(|record| (record.id.clone(), record)).collect();
    let (mut kept, others): (Vec<_>, Vec<_>) = unique.into_values().partition(|record| {
        terms(record) == terms(&last) && record.bots.iter().all(|bot| versions[&bot.name] == bot.version)
    });
    kept.iter_mut().for_each(|record| record.planned = last.planned);
    Ok((kept, others.len()))
}
