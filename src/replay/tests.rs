use std::path::{Path, PathBuf};

use rand::RngExt;
use tempfile::TempDir;

use super::{Recorder, ReplayHeader, ReplayReader, Timeline, TimelineNote, WatchedBattle};
use crate::battle::{Battle, BattleEdit, BattleSetup, EditLog, LoggedEdit, TapeRecorder};
use crate::bot::debug_info::{PaintedShape, ShapeGeometry};
use crate::bot::{ParameterValue, SavedDataMode};
use crate::files::InputError;
use crate::frame::{Frame, RecordedEdit, RoundAndTurn, RoundWinner};
use crate::geometry::Point;
use crate::rng::RngStreamId;
use crate::rules::RuleSet;
use crate::tests::{setup, watch};

/// Records a battle, with one edit in it. Returns the frames as they were, too.
fn record(setup: &BattleSetup) -> (Timeline, Vec<Frame>) {
    let (mut battle, mut recorder) = (Battle::new(setup.clone()), Recorder::new(ReplayHeader::from(setup)));
    let mut frames = vec![battle.frame()];
    while battle.advance() {
        frames.push(battle.frame());
        if frames.len() == 50 {
            battle.edit(&BattleEdit::Set { tank: 0, path: "power.usual".into(), value: ParameterValue::Number(2.5) });
        }
    }
    frames.iter().for_each(|frame| recorder.record(frame.clone()).unwrap());
    recorder.finish(battle.hash());
    (recorder.timeline().clone(), frames)
}

fn saved(timeline: &Timeline) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("battle.replay");
    timeline.save(&path).unwrap();
    (folder, path)
}

fn read(path: &Path) -> Result<ReplayReader, InputError> {
    let mut replay = ReplayReader::open(path)?;
    while replay.read_more()? {}
    Ok(replay)
}

#[test]
fn a_replay_gives_back_every_frame_with_its_overlays_and_the_same_audit() {
    let (live, frames) = record(&setup(&["true-surfer", "rammer"], 3, 1));
    let (_folder, path) = saved(&live);
    let replay = read(&path).unwrap();
    let timeline = replay.timeline();
    assert_eq!((timeline.head(), timeline.hash(), replay.cut_short), (Some(frames.len() - 1), live.hash(), false));

    // Read the frames backwards, as dragging the timeline back does.
    for (number, was) in frames.iter().enumerate().rev() {
        let is = timeline.frame(number).unwrap();
        assert_eq!(
            (is.moment, is.verdict, is.bullets.len(), &is.changes),
            (was.moment, was.verdict, was.bullets.len(), &was.changes)
        );
        assert_eq!(timeline.number_of(was.moment), Some(number));
        let [is, was] = [&is.tanks[0], &was.tanks[0]];
        assert!(is.status.chassis.position.distance(was.status.chassis.position) < 1e-3);
        assert_eq!((is.status.energy, is.tally), (was.status.energy, was.tally));
        let [is, was] = [&is.debug_info, &was.debug_info];
        for (is, was) in
            is.paths.iter().flat_map(|path| &path.points).zip(was.paths.iter().flat_map(|path| &path.points))
        {
            assert!(is.distance(*was) < 0.02);
        }
        let outline = |debug_info: &crate::bot::BotDebugInfo| {
            let bins: Vec<_> = debug_info.waves.iter().flatten().map(|wave| wave.danger.len()).collect();
            let samples = debug_info
                .segments
                .as_ref()
                .map(|all| all.segments.values().map(|segment| segment.samples).sum::<u32>());
            (
                bins,
                samples,
                debug_info.paths.len(),
                debug_info.log.len(),
                debug_info.paint.len(),
                debug_info.watched.clone(),
            )
        };
        assert_eq!(outline(is), outline(was));
    }
    let [replayed, watched] = [timeline, &live].map(|timeline| timeline.round(3).unwrap().report(0, u32::MAX));
    assert_eq!((replayed.waves, replayed.fired_at), (watched.waves, watched.fired_at));
    assert!(
        timeline
            .round(1)
            .unwrap()
            .notes
            .iter()
            .any(|(turn, note)| *turn == 50 && matches!(note, TimelineNote::Change(RecordedEdit::Set { .. })))
    );
}

#[test]
fn a_jrobots_replay_of_format_1_still_opens() {
    let replay = read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1/jrobots.replay")).unwrap();
    let (timeline, frame) = (replay.timeline(), replay.timeline().frame(60).unwrap());
    assert_eq!(timeline.header.physics.to_string(), "of Jrobots Single");
    let stinger = &frame.tanks[0];
    assert!(frame.missiles.len() == 2 && !stinger.scans.is_empty() && stinger.debug_info.estimate.is_some());
}

#[test]
fn a_replay_of_format_1_still_opens() {
    let replay = read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1/duel.replay")).unwrap();
    let timeline = replay.timeline();
    assert!(
        timeline.hash().is_some()
            && timeline.header.line_up.sides[0].name == "true-surfer"
            && timeline.header.seed == 7
    );
    let frame = timeline.frame(timeline.number_of(RoundAndTurn { round: 1, turn: 40 }).unwrap()).unwrap();
    let debug_info = &frame.tanks[0].debug_info;
    assert_eq!((debug_info.waves.as_ref().unwrap()[0].danger.len(), debug_info.paths.len()), (47, 3));
    assert!(
        debug_info.aim.is_some()
            && debug_info.segments.is_some()
            && !debug_info.paint.is_empty()
            && !frame.bullets.is_empty()
    );
}

#[test]
fn a_replay_that_is_cut_short_plays_as_far_as_it_goes() {
    let (live, frames) = record(&setup(&["linear", "rammer"], 3, 1));
    let (_folder, path) = saved(&live);
    let bytes = std::fs::read(&path).unwrap();
    std::fs::write(&path, &bytes[..bytes.len() * 2 / 3]).unwrap();
    let replay = read(&path).unwrap();
    assert!(replay.cut_short && replay.timeline().hash().is_none());
    assert!((frames.len() / 4..frames.len() - 1).contains(&replay.timeline().head().unwrap()));
    for length in [20, 25, 60] {
        std::fs::write(&path, &bytes[..length]).unwrap();
        assert!(read(&path).err().unwrap().to_string().contains("cut short before its first turn"));
    }
}

#[test]
fn a_corrupt_newer_or_foreign_file_is_refused_with_the_reason() {
    let (_folder, path) = saved(&record(&setup(&["linear", "rammer"], 1, 1)).0);
    let bytes = std::fs::read(&path).unwrap();
    let refusal = |at: usize, flip: u8| {
        let mut bytes = bytes.clone();
        bytes[at] ^= flip;
        std::fs::write(&path, bytes).unwrap();
        ReplayReader::open(&path).err().expect("it was accepted").to_string()
    };
    assert!(refusal(0, 1).contains("not a wavetank replay"));
    assert!(refusal(16, 7).contains("this is format 4"));
    let mut rng = RngStreamId::Shuffle.of(1);
    for at in (20..40).chain((0..100).map(|_| rng.random_range(40..bytes.len()))) {
        assert!(refusal(at, 0x80).contains("corrupt before byte"), "byte {at}");
    }
}

#[test]
fn a_well_formed_replay_that_names_a_missing_tank_is_refused() {
    let setup = setup(&["linear", "rammer"], 1, 1);
    let mut frame = Battle::preview(&setup);
    frame.changes.push(RecordedEdit::Remade { tank: 9, why: String::new(), parameters: Vec::new() });
    let mut recorder = Recorder::new(ReplayHeader::from(&setup));
    recorder.record(frame).unwrap();
    let (_folder, path) = saved(recorder.timeline());
    assert!(read(&path).err().unwrap().to_string().contains("round 1, turn 0 makes no sense"));
}

#[test]
fn a_replay_that_cannot_be_had_again_is_kept_when_another_takes_its_name() {
    let [plain, driven] = ["linear", "human"].map(|bot| {
        let setup = setup(&[bot, "rammer"], 1, 1);
        let mut recorder = Recorder::new(ReplayHeader::from(&setup));
        let hash = watch(&setup, |frame| recorder.record(frame.clone()).unwrap()).hash();
        recorder.finish(hash);
        recorder.timeline().clone()
    });
    let (folder, path) = saved(&plain);
    assert_eq!(driven.save(&path).unwrap().earlier, None);
    let kept = plain.save(&path).unwrap().earlier.unwrap();
    assert_eq!((read(&kept).unwrap().timeline().hash(), folder.path().read_dir().unwrap().count()), (driven.hash(), 2));
    let edited = record(&setup(&["linear", "rammer"], 1, 1)).0;
    assert!(edited.save(&path).unwrap().earlier.is_none() && plain.save(&path).unwrap().earlier.is_some());
}

#[test]
fn more_paint_than_one_record_holds_is_read_back() {
    let setup = setup(&["duck", "duck"], 1, 1);
    let (mut battle, mut recorder) = (Battle::new(setup.clone()), Recorder::new(ReplayHeader::from(&setup)));
    let label = PaintedShape::from(ShapeGeometry::Text { at: Point::ZERO, text: "x".repeat(1 << 20) });
    for _ in 0..40 {
        let mut frame = battle.frame();
        frame.tanks[0].debug_info.paint.push(label.clone());
        recorder.record(frame).unwrap();
        battle.advance();
    }
    assert_eq!(read(&saved(recorder.timeline()).1).unwrap().timeline().head(), Some(39));
}

/// This fixture and the two other format 1 replays together use every name in the format.
#[test]
fn a_replay_of_format_1_with_the_rarer_things_still_opens() {
    let replay = read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1/rarities.replay")).unwrap();
    let frame = replay.timeline().frame(1).unwrap();
    let debug_info = &frame.tanks[0].debug_info;
    assert_eq!((replay.timeline().header.physics.rules, frame.verdict), (RuleSet::Royale, Some(RoundWinner::Draw)));
    assert_eq!(
        [frame.incidents.len(), frame.changes.len(), debug_info.log.len(), debug_info.paint.len()],
        [11, 4, 4, 3]
    );
    assert!(
        debug_info.colours.is_some_and(|colours| colours.droid && colours.scan.is_some())
            && debug_info.noted.len() == 1
    );
    assert!(!debug_info.risks.is_empty() && replay.timeline().header.line_up.tanks[1].sentry);
}

#[test]
fn a_duel_of_surfers_takes_under_150_bytes_a_turn() {
    let (timeline, frames) = record(&setup(&["true-surfer", "guessfactor"], 10, 1));
    let bytes = std::fs::metadata(&saved(&timeline).1).unwrap().len() as usize;
    assert!(bytes < 150 * frames.len(), "{} a turn", bytes / frames.len());
}

#[test]
fn every_number_of_a_frame_comes_back_to_within_its_step() {
    fn numbers(value: &serde_json::Value, path: String, found: &mut Vec<(String, f64)>) {
        match value {
            serde_json::Value::Object(fields) => {
                fields.iter().for_each(|(name, field)| numbers(field, format!("{path}.{name}"), found))
            }
            serde_json::Value::Array(items) => items.iter().for_each(|item| numbers(item, path.clone(), found)),
            other => found.push((path, other.as_f64().unwrap_or(other.to_string().len() as f64))),
        }
    }
    let bots = ["champion", "goto-surfer", "predator", "virtual-guns", "script-surfer"];
    let (live, frames) = record(&setup(&[&["true-surfer"], &bots[..]].concat(), 1, 1));
    let replay = read(&saved(&live).1).unwrap();
    for (number, was) in frames.iter().enumerate().step_by(7) {
        let [is, was] = [&*replay.timeline().frame(number).unwrap(), was].map(|frame| {
            let mut found = Vec::new();
            numbers(&serde_json::to_value(frame).unwrap(), String::new(), &mut found);
            found
        });
        assert_eq!(is.len(), was.len(), "frame {number}");
        for ((path, is), (_, was)) in is.into_iter().zip(was) {
            // JSON has paths in 64ths of a unit, and histograms in 255ths.
            let is_coarse =
                ["waves.danger", "histogram", "points", "forecast", "Line"].iter().any(|name| path.ends_with(name));
            let step = if is_coarse {
                3.0
            } else {
                0.013 + 3e-4 * was.abs() * f64::from(path.ends_with("risk") || path.ends_with("danger"))
            };
            assert!((is - was).abs() <= step, "{path} in frame {number}: {is}, not {was}");
        }
    }
}

/// Watches a battle with an edit in its second round. It hurries through the frames that `is_hurried` picks.
fn watched(bots: &[&str], is_hurried: impl Fn(u64) -> bool) -> Timeline {
    let (setup, edits) = (setup(bots, 4, 1), EditLog::empty());
    let (tape, recorder) = (TapeRecorder::new(&setup), Recorder::new(ReplayHeader::from(&setup)));
    let mut watched = WatchedBattle::new(setup, SavedDataMode::Fresh, edits.clone(), tape, recorder);
    watched.record().unwrap();
    while !watched.battle.is_over() {
        if watched.battle.moment() == (RoundAndTurn { round: 2, turn: 50 }) {
            let edit = BattleEdit::Set { tank: 0, path: "power.usual".into(), value: ParameterValue::Number(2.5) };
            edits.add(LoggedEdit { edit, result: None });
        }
        let goal = RoundAndTurn { round: u32::MAX, turn: 0 };
        watched.play_turn(is_hurried(watched.battle.turns()).then_some(goal)).unwrap();
    }
    watched.timeline().clone()
}

#[test]
fn a_skimmed_battle_has_the_same_notes_at_once_and_the_same_frames_when_it_is_saved() {
    for bots in [["true-surfer", "champion"], ["goto-surfer", "script-surfer"]] {
        let (whole, skimmed) = (watched(&bots, |_| false), watched(&bots, |turn| turn % 1000 > 100));
        assert!(whole.is_whole() && !skimmed.is_whole() && skimmed.frame(300).is_none());
        assert_eq!((skimmed.head(), skimmed.hash()), (whole.head(), whole.hash()));
        for round in 1..=4 {
            let [skimmed, whole] = [&skimmed, &whole].map(|timeline| {
                let round = timeline.round(round).unwrap();
                serde_json::to_string(&(&round.notes, &round.watched, &round.energies, round.first)).unwrap()
            });
            assert!(skimmed == whole, "round {round} of {bots:?}");
        }
        let [skimmed, whole] = [skimmed, whole].map(|timeline| read(&saved(&timeline).1).unwrap());
        for number in (0..=whole.timeline().head().unwrap()).step_by(5) {
            let [skimmed, whole] = [&skimmed, &whole].map(|replay| {
                let mut frame = Frame::clone(&replay.timeline().frame(number).unwrap());
                frame.tanks.iter_mut().for_each(|tank| tank.time = None);
                format!("{frame:?}")
            });
            assert_eq!(skimmed, whole);
        }
    }
}

/// Each number is coded from those before it, so a mistake in reading any of them would spoil the last ones.
#[test]
fn a_replay_of_format_3_still_opens() {
    let replay = read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-3/melee.replay")).unwrap();
    let frame = replay.timeline().frame(190).unwrap();
    let info = |tank: usize| &frame.tanks[tank].debug_info;
    let segments = frame.tanks.iter().filter_map(|tank| tank.debug_info.segments.as_ref());
    let figures = [
        frame.tanks[3].status.chassis.position.x,
        info(0).paths[2].points.last().unwrap().y,
        info(0).aim.as_ref().unwrap().histogram.iter().sum::<f32>().into(),
        segments.flat_map(|stats| stats.segments.values()).flat_map(|segment| &segment.bins).sum::<f32>().into(),
        info(1).risks.last().unwrap().risk,
        info(2).aim.as_ref().unwrap().virtual_guns[1].guess_factor,
        info(3).watched[0].1.into(),
    ];
    assert_eq!(format!("{figures:.3?}"), "[176.437, 40.675, 2716.000, -0.000, 3.106, 0.741, 0.065]");
}
