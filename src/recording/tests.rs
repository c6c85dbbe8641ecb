//! Battles that wavetank fought, written in the other programs' formats and read back.

use std::fmt::Write as _;
use std::io::Write;

use flate2::write::GzEncoder;
use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::Recording;
use crate::battle::BattleSetup;
use crate::bot::{BulletInfo, TankStatus};
use crate::frame::{Frame, TurnEvent};
use crate::geometry::Angle;
use crate::rules::RuleSet;
use crate::tests::{damaged, setup, watch};
use crate::trace::verify_recording;

fn frames_of(setup: &BattleSetup) -> Vec<Frame> {
    let mut frames = Vec::new();
    watch(setup, |frame| frames.push(frame.clone()));
    frames
}

/// At most the first `turns` of a battle of two rounds, as `-recordXML` writes it.
pub fn classic_xml(bots: &[&str], turns: usize) -> String {
    let mut xml = String::from(
        r#"<?xml version="1.0"?><record><recordInfo>
        <rules battlefieldWidth="800" battlefieldHeight="600" gunCoolingRate="0.1"/></recordInfo><turns>"#,
    );
    for frame in frames_of(&setup(bots, 2, 3)).iter().take(turns) {
        write!(xml, "\n<turn round='{}' turn='{}'><robots>", frame.moment.round - 1, frame.moment.turn).unwrap();
        for (tank, name) in frame.tanks.iter().zip(bots) {
            let (it, body, state) = (tank.status, tank.status.chassis, if tank.alive { "ACTIVE" } else { "DEAD" });
            let [heading, gun, radar] = [body.heading, it.gun_heading, it.radar_heading].map(Angle::radians);
            let (x, y, velocity, energy, heat) =
                (body.position.x, body.position.y, body.velocity, it.energy, it.gun_heat);
            write!(xml, "<robot name='{name}' teamName='{name}' state='{state}' x='{x}' y='{y}' energy='{energy}' ")
                .unwrap();
            write!(xml, "bodyHeading='{heading}' gunHeading='{gun}' radarHeading='{radar}' velocity='{velocity}' ")
                .unwrap();
            write!(xml, "gunHeat='{heat}'><score currentBulletDamageScore='{}'/></robot>", tank.tally.bullet_damage)
                .unwrap();
        }
        let ended = frame.incidents.iter().filter_map(|incident| match *incident {
            TurnEvent::Hit { bullet, victim } => Some((bullet, format!("'HIT_VICTIM' victim='{victim}'"))),
            TurnEvent::Missed(bullet) => Some((bullet, "'HIT_WALL'".into())),
            _ => None,
        });
        xml += "</robots><bullets>";
        for (it, state) in frame.bullets.iter().map(|bullet| (bullet.shot, "'MOVING'".into())).chain(ended) {
            let BulletInfo { owner, id, power, position: at, .. } = it;
            write!(xml, "<bullet id='{owner}-{id}' state={state} power='{power}' x='{}' y='{}'/>", at.x, at.y).unwrap();
        }
        xml += "</bullets></turn>";
    }
    xml + "</turns></record>"
}

fn royale_setup() -> BattleSetup {
    let mut setup = setup(&["rammer", "walls", "oscillator"], 2, 3);
    setup.physics.rules = RuleSet::Royale;
    setup
}

/// The messages to an observer of [`royale_setup`].
fn royale_messages(frames: &[Frame]) -> Vec<Value> {
    let direction = |heading: Angle| (90.0 - heading.degrees()).rem_euclid(360.0);
    let bullet = |it: &BulletInfo| {
        json!({ "bulletId": it.id, "ownerId": it.owner + 1, "power": it.power, "x": it.position.x, "y": it.position.y,
            "direction": direction(it.heading) })
    };
    let setup = json!({ "arenaWidth": 800, "arenaHeight": 600, "gunCoolingRate": 0.1, "maxInactivityTurns": 450 });
    let bots = (1..=3).map(|id| json!({ "id": id, "name": format!("Bot{id}"), "version": "1" })).collect_vec();
    let mut messages = vec![json!({ "type": "GameStartedEventForObserver", "gameSetup": setup, "participants": bots })];
    for (before, frame) in frames.iter().tuple_windows().filter(|(_, frame)| frame.moment.turn > 0) {
        let living = before.tanks.iter().zip(&frame.tanks).zip(1..).filter(|((old, _), _)| old.alive);
        let states = living.clone().map(|((old, new), id)| {
            let headings = |it: TankStatus| [it.chassis.heading, it.gun_heading, it.radar_heading];
            let [from, to] = [old.status, new.status].map(headings);
            let [body, gun, radar] = [0, 1, 2].map(|part| -from[part].turn_to(to[part]).degrees());
            let own = |swing: f64, carried: f64, limit: f64| {
                if swing.abs() <= limit + 1e-9 { swing } else { swing - carried }
            };
            let it = new.status;
            json!({ "id": id, "energy": if new.alive { it.energy } else { -1.0 }, "speed": it.chassis.velocity,
                "x": it.chassis.position.x, "y": it.chassis.position.y, "gunHeat": it.gun_heat,
                "direction": direction(to[0]), "gunDirection": direction(to[1]), "radarDirection": direction(to[2]),
                "turnRate": body, "gunTurnRate": own(gun, body, 20.0), "radarTurnRate": own(radar, gun, 45.0) })
        });
        let scans = living.flat_map(|((_, tank), id)| {
            (tank.scanned.iter())
                .map(move |it| json!({ "type": "ScannedBotEvent", "scannedByBotId": id, "scannedBotId": it + 1 }))
        });
        let events = frame.incidents.iter().filter_map(|incident| match incident {
            TurnEvent::Fired(it) => Some(json!({ "type": "BulletFiredEvent", "bullet": bullet(it) })),
            TurnEvent::Hit { bullet: it, victim } => {
                Some(json!({ "type": "BulletHitBotEvent", "bullet": bullet(it), "victimId": victim + 1 }))
            }
            TurnEvent::WallHit { tank, .. } => Some(json!({ "type": "BotHitWallEvent", "victimId": tank + 1 })),
            TurnEvent::Rammed { rammer, victim } => {
                Some(json!({ "type": "BotHitBotEvent", "botId": rammer + 1, "victimId": victim + 1, "rammed": true }))
            }
            _ => None,
        });
        messages.push(json!({ "type": "TickEventForObserver", "roundNumber": frame.moment.round,
            "turnNumber": frame.moment.turn, "botStates": states.collect_vec(), "events": events.chain(scans).collect_vec(),
            "bulletStates": frame.bullets.iter().map(|it| bullet(&it.shot)).collect_vec() }));
        messages.extend(frame.verdict.map(|_| json!({ "type": "RoundEndedEventForObserver" })));
    }
    messages
}

fn packed(text: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(text).and_then(|()| packer.finish()).unwrap()
}

fn read(name: &str, bytes: &[u8]) -> Result<Recording, String> {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    Recording::read(&folder.path().join(name)).map_err(|error| error.to_string())
}

fn read_royale(messages: &[Value]) -> Result<Recording, String> {
    read("mine.battle.gz", &packed(messages.iter().join("\n").as_bytes()))
}

#[track_caller]
fn assert_shows(recording: Recording, fought: &[Frame]) {
    let shown = super::RecordingFrames::from(recording).collect_vec();
    assert_eq!(shown.len(), fought.len());
    for (shown, fought) in shown.iter().zip(fought).filter(|(frame, _)| frame.moment.turn > 0) {
        let waves =
            |frame: &Frame| frame.waves.iter().map(|it| (it.owner, it.fired, it.power, it.origin)).collect_vec();
        let hits =
            |frame: &Frame| frame.incidents.iter().filter_map(TurnEvent::shooter_and_victim).sorted().collect_vec();
        assert!(shown.repeats(fought), "{}", shown.moment);
        assert_eq!((waves(shown), hits(shown), shown.verdict), (waves(fought), hits(fought), fought.verdict));
    }
}

#[test]
fn robocode_s_xml_gives_the_true_waves_hits_and_winners() {
    let bots = ["linear", "walls"];
    let recording = read("mine.xml", classic_xml(&bots, usize::MAX).as_bytes()).unwrap();
    assert_shows(recording, &frames_of(&setup(&bots, 2, 3)));
}

#[test]
fn tank_royale_s_messages_give_the_true_waves_hits_and_winners() {
    let frames = frames_of(&royale_setup());
    assert_shows(read_royale(&royale_messages(&frames)).unwrap(), &frames);
}

#[test]
fn a_recording_that_was_cut_off_or_begun_late_shows_what_it_has() {
    let xml = classic_xml(&["linear", "walls"], 100);
    let half = read("mine.xml", &xml.as_bytes()[..xml.find("turn='50'").unwrap()]).unwrap();
    assert_eq!((half.cut_short, half.rounds[0].len()), (true, 50));
    let late = read_royale(&royale_messages(&frames_of(&royale_setup()))[40..90]).unwrap();
    assert_eq!(
        (late.cut_short, late.joined_late, late.rounds[0].len(), &*late.line_up.tanks[2].name),
        (true, true, 90, "bot 3")
    );
}

#[test]
fn a_recording_of_our_own_rules_is_verified_and_a_changed_rule_is_found() {
    let frames = frames_of(&royale_setup());
    let mut messages = royale_messages(&frames);
    let (turns, mismatches) = verify_recording(read_royale(&messages).unwrap());
    assert_eq!((turns, mismatches.iter().map(|(_, why)| why).join("; ")), (frames.len() - 2, String::new()));

    let heat = &mut messages[20]["botStates"][1]["gunHeat"];
    *heat = json!(heat.as_f64().unwrap() + 0.01);
    let (_, mismatches) = verify_recording(read_royale(&messages).unwrap());
    assert!(mismatches[0].1.to_string().starts_with("turn 20, tanks[1].gun_heat"), "{}", mismatches[0].1);
}

#[test]
fn a_bad_or_huge_recording_is_refused_by_name() {
    let messages = royale_messages(&frames_of(&royale_setup()));
    let text = messages[..60].iter().join("\n");
    for bytes in damaged(text.as_bytes(), 60) {
        match read("mine.battle.gz", &packed(&bytes)) {
            Ok(recording) => drop(verify_recording(recording)),
            Err(why) => assert!(why.contains("mine.battle.gz"), "{why}"),
        }
    }
    let mut leap = messages[..2].to_vec();
    leap[1]["turnNumber"] = json!(4_000_000_000_u32);
    for (refusal, phrase) in [
        (read_royale(&leap), "mine.battle.gz:2: its turns times its tanks are over the limit"),
        (read("mine.battle.gz", &packed(&vec![b' '; 17 << 20])), "limit of 16 MiB"),
        (read("mine.battle.gz", b"not gzip, though it is long enough"), "cannot be unpacked"),
        (read("mine.xml", b"<html></html>"), "not a recording that Robocode's"),
        (read("mine.br", b""), "-recordXML"),
    ] {
        assert!(refusal.as_ref().is_err_and(|why| why.contains(phrase)), "{:?}", refusal.err());
    }
}
