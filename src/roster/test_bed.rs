//! RoboRunner's `.rrc` files, and the robots that they name.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::BotLoader;
use super::file_index::{BOTS_FOLDER, PRESETS, PRESETS_FOLDER};
use crate::battle::{BattleEntry, BattleSetup};
use crate::files::{self, InputError, has_extension};
use crate::rules::Field;

pub const TEST_BED_EXTENSION: &str = "rrc";
const MAX_MEBIBYTES: u64 = 1;
const MAX_LINES: usize = 5000;

/// What a test bed measures.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum TestBedScoring {
    PercentScore,
    SurvivalFirsts,
    SurvivalScore,
    BulletDamage,
    MovementChallenge,
}

const SCORINGS: [(&str, TestBedScoring); 6] = [
    ("PERCENT_SCORE", TestBedScoring::PercentScore),
    ("SURVIVAL_FIRSTS", TestBedScoring::SurvivalFirsts),
    ("SURVIVAL_SCORE", TestBedScoring::SurvivalScore),
    ("BULLET_DAMAGE", TestBedScoring::BulletDamage),
    ("MOVEMENT_CHALLENGE", TestBedScoring::MovementChallenge),
    ("ENERGY_CONSERVED", TestBedScoring::MovementChallenge),
];

/// A test bed, as its file has it.
pub struct TestBedFile {
    pub path: PathBuf,
    pub name: String,
    pub scoring: TestBedScoring,
    pub rounds: u32,
    pub field: Field,
    /// Each group's name, which can be empty, and its lines. No group is empty.
    pub groups: Vec<(String, Vec<TestBedLine>)>,
}

/// The opponents of one battle, and the number of the line that names them.
pub struct TestBedLine {
    pub number: usize,
    pub bots: Vec<String>,
}

impl TestBedFile {
    /// Reads the file at a path. If there is none, one of that name in `config` or among the built-in ones will do.
    pub fn open(name: &str) -> Option<Result<Self, InputError>> {
        let path = Some(Path::new(name)).filter(|path| has_extension(path, TEST_BED_EXTENSION))?;
        let own = [path.into(), Path::new(PRESETS_FOLDER).join(path)].into_iter().find(|path| path.exists());
        Some(match PRESETS.get_file(path).and_then(|file| file.contents_utf8()).filter(|_| own.is_none()) {
            Some(text) => Self::parse(path, text),
            None => {
                let path = own.as_deref().unwrap_or(path);
                files::read_text(path, MAX_MEBIBYTES).and_then(|text| Self::parse(path, &text))
            }
        })
    }

    fn parse(path: &Path, text: &str) -> Result<Self, InputError> {
        let error = |line: usize, cause: &str| InputError::on_line(path, line, cause);
        let mut lines = text.lines().map(|line| line.replace(char::is_control, " ").trim().to_string());
        let [name, scoring, rounds] = [(); 3].map(|()| lines.next().unwrap_or_default());
        let scoring = SCORINGS.iter().find(|(word, _)| scoring.to_uppercase().contains(word));
        let scorings = || format!("expected one of {}", SCORINGS.iter().map(|(word, _)| word).join(", "));
        let scoring = scoring.ok_or_else(|| error(2, &scorings()))?.1;
        let rounds = rounds.to_lowercase().replace("rounds", "").replace("round", "").trim().parse().ok();
        let rounds = rounds.filter(|rounds| BattleSetup::ROUNDS.contains(rounds));
        let rounds = rounds.ok_or(error(3, "expected the rounds of a battle, such as `35 rounds`"))?;

        let (mut field, mut sides_given) = (Field::DUEL, 0);
        let mut groups = vec![(String::new(), Vec::new())];
        for (number, line) in (4..).zip(lines).filter(|(_, line)| !line.is_empty() && !line.contains('#')) {
            let (group, members) = groups.last_mut().expect("there is always an open group");
            if number > MAX_LINES {
                return Err(error(number, &format!("a test bed can have at most {MAX_LINES} lines")));
            } else if line.chars().all(|char| char.is_ascii_digit()) {
                let (mut size, side) = (<(u32, u32)>::from(field), line.parse().unwrap_or(u32::MAX));
                [&mut size.0, &mut size.1].into_iter().skip(sides_given).take(1).for_each(|old| *old = side);
                field = Field::try_from(size).map_err(|cause| error(number, &cause.to_string()))?;
                sides_given += 1;
            } else if line.contains('{') {
                // As in RoboRunner, the lines before a group that are in no other belong to it.
                *group = line.replace('{', "").trim().into();
            } else if line.contains('}') {
                groups.push(Default::default());
            } else {
                let bots = line.split(',').map(|bot| bot.split_whitespace().join(" ")).filter(|bot| !bot.is_empty());
                let bots = bots.collect_vec();
                if scoring == TestBedScoring::MovementChallenge && bots.len() > 1 {
                    return Err(error(number, "a movement challenge is made of duels"));
                }
                members.extend((!bots.is_empty()).then_some(TestBedLine { number, bots }));
            }
        }
        groups.retain(|(_, lines)| !lines.is_empty());
        if groups.is_empty() {
            return Err(InputError::in_file(path, "it names no opponent"));
        }
        Ok(Self { path: path.into(), name, scoring, rounds, field, groups })
    }

    /// The name or path by which to load a bot. `class version` is `class_version.jar`, if a `bots` folder has that.
    ///
    /// That folder is beside the file, or beside the file's folder, or in the working folder.
    pub fn reference_for(&self, name: &str) -> String {
        let (folder, jar) = (self.path.parent().unwrap_or(Path::new("")), name.replace(' ', "_"));
        let homes = [folder.into(), folder.parent().map_or(folder.join(".."), PathBuf::from), PathBuf::new()];
        let jar = homes.iter().find_map(|home| files::find(&home.join(BOTS_FOLDER), &jar, "jar"));
        jar.map_or(name.into(), |jar| jar.to_string_lossy().into())
    }

    /// Loads one of a line's bots.
    pub fn load(&self, roster: &BotLoader, name: &str, line: usize) -> Result<BattleEntry, InputError> {
        let reference = self.reference_for(name);
        let hint = match reference == name && name.contains(' ') {
            true => format!("there is no `{BOTS_FOLDER}/{}.jar`, and ", name.replace(' ', "_")),
            false => String::new(),
        };
        let loaded = roster.describe(&reference).map(|(entry, _)| entry);
        loaded.map_err(|cause| InputError::on_line(&self.path, line, format!("{hint}{cause}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Result<TestBedFile, String> {
        TestBedFile::parse(Path::new("bed.rrc"), text).map_err(|error| error.to_string())
    }

    #[test]
    fn every_part_of_roborunner_s_format_is_read() {
        let text = "Bed\n SURVIVAL_FIRSTS\n10 ROUNDS\n1000\n900\nA {\n a.B 1.0 \nx.Y 1 # out\n}\n\nc.D 2 ,e.F  3\n";
        let bed = parsed(text).unwrap();
        assert_eq!(
            (bed.scoring, bed.rounds, bed.field.to_string()),
            (TestBedScoring::SurvivalFirsts, 10, "1000x900".into())
        );
        let groups = bed.groups.iter().map(|(name, lines)| (&**name, lines.len(), lines[0].bots.join("|")));
        assert_eq!(groups.collect_vec(), [("A", 1, "a.B 1.0".into()), ("", 1, "c.D 2|e.F 3".to_string())]);
    }

    #[test]
    fn a_mistake_names_its_line() {
        for (text, expected) in [
            ("Bed\nPERCENT\n35\na.B 1", "bed.rrc:2: expected one of PERCENT_SCORE"),
            ("Bed\nPERCENT_SCORE\n0 rounds\na.B 1", "bed.rrc:3: expected the rounds"),
            ("Bed\nPERCENT_SCORE\n35\n99999999999\na.B 1", "bed.rrc:4: "),
            ("Bed\nENERGY_CONSERVED\n35\n\na.B 1, c.D 2", "bed.rrc:5: a movement challenge is made of duels"),
            ("Bed\nPERCENT_SCORE\n35\nA {\n}", "bed.rrc: it names no opponent"),
        ] {
            let error = parsed(text).err().unwrap();
            assert!(error.starts_with(expected), "{error}");
        }
    }
}
