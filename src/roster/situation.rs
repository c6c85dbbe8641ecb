//! Reading, writing and finding situation files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use data_encoding::BASE64;
use itertools::Itertools;
use walkdir::WalkDir;

use super::BotLoader;
use super::assemble::within;
use super::formats::BattleFile;
use super::saving::{battle_file, text_of};
use super::source::{SITUATION_EXTENSION, SourceFileText};
use crate::battle::{BattleSetup, SetupError, Situation, Tape};
use crate::engine::{RequestedStartPose, TankChange};
use crate::files::{self, InputError, OutputFileKind, SavedAndBackupPaths, has_extension};

/// Where tests are saved and looked for, unless the user names another folder.
pub const TESTS_FOLDER: &str = "tests";
/// A test must not pass one day and fail the next, so a situation's seed is never random.
const USUAL_SEED: u64 = 1;
const PAST_LINE_BYTES: usize = 84;
const OPENING: &str = "// A situation saved by wavetank";

const SITUATION: OutputFileKind = OutputFileKind {
    name: "a situation",
    extension: SITUATION_EXTENSION,
    is_ours: |opening| opening.starts_with(OPENING.as_bytes()),
    is_precious: |_| true,
};

impl BotLoader {
    /// A situation is always `fresh`, so that it plays the same each time and changes no bot's saved data.
    pub(super) fn situation(&self, source: &SourceFileText, file: &BattleFile) -> Result<BattleSetup, InputError> {
        let tries = within(source, "tries", file.tries, Situation::TRIES)?.unwrap_or(1);
        let passes = within(source, "passes", file.passes, 1..=tries)?.unwrap_or(tries);
        let unpack = |text: &String| {
            let packed = BASE64.decode(text.split_whitespace().collect::<String>().as_bytes());
            let tape = packed.ok().and_then(|packed| Tape::unpack(&packed));
            tape.map(Arc::new).ok_or_else(|| source.error_at(["past"], "the recorded past is damaged or cut short"))
        };
        let past = file.past.as_ref().map(unpack).transpose()?;
        let mut setup = self.unchecked_battle(source, file)?;
        let mut situation =
            Situation { past, changes: file.changes.clone(), expectations: file.expect.clone(), tries, passes };
        (setup.seed, setup.fresh) = (file.seed.unwrap_or(USUAL_SEED), true);
        setup.rounds = file.rounds.unwrap_or(situation.moment(&setup.physics).round);

        let check = |setup: &mut BattleSetup, situation: &Situation, key| {
            setup.situation = Some(Arc::new(situation.clone()));
            setup.check().map_err(|error| match &error {
                SetupError::Situation { place, .. } => source.error_at(place.split('.'), &error),
                _ => source.error_at([key], &error),
            })
        };
        situation.past.iter().for_each(|past| past.restore_starts(&mut setup));
        check(&mut setup, &situation, "bots")?;
        if situation.past.is_none() && setup.physics.game().has_waves() {
            situation.changes.iter_mut().for_each(|change| make_it_the_start(change, &mut setup));
            check(&mut setup, &situation, "changes")?;
        }
        Ok(setup)
    }
}

/// Moves a change's place and heading into its tank's start, so that the tank stands there through the warm-up.
fn make_it_the_start(change: &mut TankChange, setup: &mut BattleSetup) {
    let heading = change.heading.take().map(|degrees| setup.physics.heading_of(degrees));
    if let Some(RequestedStartPose { x, y, heading: old }) =
        setup.members_mut().nth(change.tank).map(|it| &mut it.start)
    {
        (*x, *y, *old) = (change.x.take().or(*x), change.y.take().or(*y), heading.or(*old));
    }
}

/// Saves a set-up with its situation. The bots are named, not copied, so the file follows later edits to them.
pub fn save_situation(setup: &BattleSetup, path: &Path) -> Result<SavedAndBackupPaths, InputError> {
    if !has_extension(path, SITUATION_EXTENSION) {
        return Err(InputError::in_file(path, format!("a situation's file must end in `.{SITUATION_EXTENSION}`")));
    }
    let no_guests = || InputError::in_file(path, "a bot that you start yourself cannot be saved in a situation");
    let battle = battle_file(setup, Some(path)).ok_or_else(no_guests)?;
    let situation = setup.situation.clone().unwrap_or_default();
    let file = BattleFile {
        seed: Some(setup.seed),
        fresh: false,
        changes: situation.changes.clone(),
        expect: situation.expectations.clone(),
        tries: Some(situation.tries),
        passes: Some(situation.passes).filter(|passes| *passes < situation.tries),
        past: situation.past.as_ref().map(|_| String::new()),
        ..battle
    };
    // RON would write the past as one line of megabytes, which editors cannot show.
    let packed = situation.past.as_ref().map(|past| past.pack()).unwrap_or_default();
    let lines = packed.chunks(PAST_LINE_BYTES).map(|line| BASE64.encode(line)).join("\n");
    let fields = text_of(&file).replace("\n    past: \"\"", &format!("\n    past: \"\n{lines}\n\""));
    let moment = situation.moment(&setup.physics);
    let text = format!("{OPENING}, at {moment}.\n// `past` leads there, and is not for editing.\nSituation{fields}\n");
    SITUATION.save(path, text.as_bytes())
}

/// The situation files in a folder and below it, in order. A `.ron` file counts if it holds a situation.
pub fn situation_files(folder: &Path) -> Result<Vec<PathBuf>, InputError> {
    let holds_one = |file: &Path| {
        files::read_text(file, 1).is_ok_and(|text| text.lines().any(|line| line.trim_start().starts_with("Situation")))
    };
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown);
    let files = entries
        .map_ok(walkdir::DirEntry::into_path)
        .filter_ok(|file| has_extension(file, SITUATION_EXTENSION) || (has_extension(file, "ron") && holds_one(file)));
    files.try_collect().map_err(|error| InputError::in_file(folder, error))
}
