//! Every kind of file that users bring: as they really save it, and as it gets damaged.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::{damaged, fight, setup};
use crate::battle::BattleSetup;
use crate::files::{self, InputError};
use crate::lab::{LeagueTable, latest_league};
use crate::recording;
use crate::replay::ReplayReader;
use crate::roster::{BotLoader, TestBedFile, battle_text};
use crate::trace::{RobocodeTrace, verify};

const ROBOCODE_BATTLE: &str = "robocode.battleField.width=500.0\nrobocode.battle.numRounds=1\n\
    robocode.battle.selectedRobots=rammer,walls\nrobocode.battle.initialPositions=(50.0,50.0,90.0),(?,?,?)\n";
const ROYALE_TEAM: &str = "{\n    \"name\": \"Pair\",\n    \"teamMembers\": [\"Echo\", \"Echo\"]\n}\n";

fn shipped(path: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

fn write(home: &TempDir, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = home.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

fn load(path: &Path) -> Result<BattleSetup, InputError> {
    super::trusting(BotLoader::new(None)).setup(&[path.to_string_lossy()])
}

fn hash(mut battle: BattleSetup) -> u64 {
    if battle.entries.len() == 1 {
        battle.entries.extend(setup(&["walls"], 1, 1).entries);
    }
    fight(&BattleSetup { rounds: 1, seed: 1, ..battle }).hash()
}

/// The same text as people might save it, in a language whose comments start with `comment`.
fn as_people_save(text: &str, comment: &str) -> [String; 6] {
    [
        text.replace('\n', "\r"),
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        text.replace("    ", "\t").replace('\n', "\n\n"),
        format!("{comment} café\n{}", text.replacen('\n', &format!("\n{comment} to do\n"), 1).trim_end()),
        text.replace("0.0", "0"),
    ]
}

#[test]
fn a_file_gives_the_same_battle_however_and_wherever_it_was_saved() {
    let text = |path| String::from_utf8(shipped(path)).unwrap();
    for (extension, comment, text) in [
        ("ron", "//", "Bot(\n    movement: Orbit(distance: 500.0),\n    gun: Linear(),\n)\n".into()),
        ("ron", "//", "Battle(\n    bots: [(bot: \"rammer\", start: (x: 50.0, y: 60.0)), \"walls\"],\n)\n".into()),
        ("ron", "//", text("bots/twins.ron")),
        ("luau", "--", text("bots/first-bot.luau")),
        ("battle", "#", ROBOCODE_BATTLE.into()),
    ] {
        let home = TempDir::new().unwrap();
        let clean = hash(load(&write(&home, &format!("clean.{extension}"), &text)).unwrap());
        for saved in as_people_save(&text, comment) {
            let path = write(&home, &format!("Mes chars/déjà vu.{}", extension.to_uppercase()), &saved);
            assert_eq!(hash(load(&path).unwrap_or_else(|error| panic!("{error}"))), clean, "{saved}");
        }
    }
}

#[test]
fn a_tank_royale_folder_reads_the_same_however_it_was_saved() {
    for saved in as_people_save(ROYALE_TEAM, "//") {
        let home = TempDir::new().unwrap();
        let bot = write(&home, "Echo/Echo.PY", "");
        let team = load(write(&home, "Équipe A/Équipe A.JSON", &saved).parent().unwrap()).unwrap().entries.remove(0);
        assert_eq!((&*team.name, team.members.len()), ("Pair", 2), "{saved}");
        assert_eq!(load(&bot).unwrap().entries[0].name, "Echo");
    }
}

#[test]
fn a_battle_that_is_written_down_is_the_same_battle() {
    let home = TempDir::new().unwrap();
    for bots in [&["cornered"][..], &["true-surfer gun=Linear distance=300", "twins"], &["jrobots/double"]] {
        let battle = setup(bots, 1, 1);
        let again = load(&write(&home, "last.ron", battle_text(&battle).unwrap())).unwrap();
        assert_eq!((again.physics, hash(again)), (battle.physics, hash(battle)), "{bots:?}");
    }
}

type Reader = fn(&Path) -> Result<(), InputError>;

/// A file's name, a sound example, its limit in MiB, and what reads it.
fn readers() -> Vec<(&'static str, Vec<u8>, u64, Reader)> {
    let bot: Reader = |path| load(path).map(drop);
    let results: Reader = |path| latest_league(&[path.into()]).map(|league| drop(LeagueTable::of(&league.records)));
    let trace: Reader = |path| RobocodeTrace::read(path).map(|trace| drop(verify(&trace)));
    let replay: Reader = |path| {
        let mut replay = ReplayReader::open(path)?;
        while replay.read_more()? {}
        Ok(())
    };
    let test_bed: Reader = |path| TestBedFile::open(&path.to_string_lossy()).unwrap().map(drop);
    let learned: Reader = |path| {
        let mut battle = setup(&["champion", "rammer"], 1, 1);
        let recipe = &mut battle.entries[0].members[0].recipe;
        *recipe = recipe
            .as_teachable()
            .unwrap()
            .taught(&files::read_text(path, 256)?)
            .map_err(|cause| InputError::in_file(path, cause))?;
        fight(&battle);
        Ok(())
    };
    let recording = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/traces/shield-12.jsonl.gz");
    vec![
        ("mine.ron", shipped("bots/champion.ron"), 1, bot),
        ("mine.ron", shipped("bots/true-surfer.ron"), 1, bot),
        ("mine.ron", shipped("bots/droid-squad.ron"), 1, bot),
        ("mine.ron", shipped("config/cornered.ron"), 1, bot),
        ("mine.luau", shipped("bots/script-gun.luau"), 1, bot),
        ("mine.battle", ROBOCODE_BATTLE.into(), 1, bot),
        ("mine/mine.json", ROYALE_TEAM.into(), 1, bot),
        ("mine.json", shipped("tests/fixtures/format-1/learned.json"), 256, learned),
        ("mine.jsonl", shipped("tests/fixtures/format-1/results.jsonl"), 512, results),
        ("mine.jsonl", files::read_packed_text(&recording, 1).unwrap().into(), 128, trace),
        ("mine.xml", recording::tests::classic_xml(&["linear", "walls"], 60).into(), 1024, replay),
        ("mine.rrc", shipped("config/movement-challenge.rrc"), 1, test_bed),
        ("mine.replay", shipped("tests/fixtures/format-1/duel.replay"), 0, replay),
    ]
}

#[test]
fn a_damaged_file_is_read_or_refused_by_name() {
    for (name, sound, _, read) in readers() {
        let home = TempDir::new().unwrap();
        write(&home, "Echo/Echo.py", "");
        read(&write(&home, name, &sound)).unwrap_or_else(|error| panic!("{error}"));
        let copies = if sound.len() < 10_000 { 150 } else { 25 };
        let refusals: Vec<_> =
            damaged(&sound, copies).filter_map(|bytes| read(&write(&home, name, bytes)).err()).collect();
        assert!(!refusals.is_empty(), "{name}");
        for why in refusals.into_iter().map(|error| error.to_string()) {
            assert!(why.contains("mine"), "{name}: {why}");
        }
    }
}

#[test]
fn a_file_past_its_limit_is_refused() {
    for (name, sound, mebibytes, read) in readers().into_iter().filter(|&(_, _, limit, _)| limit > 0) {
        let home = TempDir::new().unwrap();
        let path = write(&home, name, sound);
        File::options().write(true).open(&path).unwrap().set_len((mebibytes << 20) + 1).unwrap();
        assert!(read(&path).unwrap_err().to_string().contains(&format!("limit of {mebibytes} MiB")), "{name}");
    }
}
