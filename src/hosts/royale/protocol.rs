//! The messages that the server sends, and the handshake.
//!
//! Tank Royale's angles are degrees anticlockwise from east, and its ids count from 1. Both are converted here and in
//! `intent.rs`. `brain.rs` converts the bearings of the waves that a bot reports.

use serde::Deserialize;
use serde_json::{Value, json};

use super::RoyaleBotTimeouts;
use super::error::{RoyaleError, because};
use super::intent::{COLOURS, ReportedColours};
use crate::bot::{BattleInfo, BulletInfo, Event, OwnBattleResult, Senses, TankId, TankRoundOutcome, TeamMessage};
use crate::geometry::Angle;
use crate::hosts::reports::{MAX_LABEL_CHARS, printable};
use crate::rules::bullet_damage;
use crate::rules::royale::RoyaleTargetRates;

/// The version of the official server that we follow. A client accepts any version with its own major number.
const VERSION: &str = "1.1.0";

/// What a Tank Royale bot says about itself on connecting.
#[derive(Deserialize)]
#[serde(tag = "type", rename = "BotHandshake", rename_all = "camelCase")]
pub struct RoyaleBotHandshake {
    session_id: String,
    pub name: String,
    version: Option<String>,
    secret: Option<String>,
    is_droid: Option<bool>,
    debugger_attached: Option<bool>,
}

impl RoyaleBotHandshake {
    pub fn read(text: &str, session: &str, secret: Option<&str>) -> Result<Self, RoyaleError> {
        let handshake: Self = serde_json::from_str(text).map_err(because(RoyaleError::BadHandshake))?;
        if handshake.session_id != session {
            return Err(RoyaleError::WrongSession);
        }
        if secret.is_some_and(|secret| handshake.secret.as_deref() != Some(secret)) {
            return Err(RoyaleError::WrongSecret);
        }
        Ok(Self { name: printable(&handshake.name, MAX_LABEL_CHARS), ..handshake })
    }

    pub fn is_droid(&self) -> bool {
        self.is_droid == Some(true)
    }

    pub fn is_being_debugged(&self) -> bool {
        self.debugger_attached == Some(true)
    }
}

fn id(tank: TankId) -> usize {
    tank + 1
}

fn direction(heading: Angle) -> f64 {
    // The first remainder of a tiny negative angle rounds up to 360.
    (90.0 - heading.degrees()).rem_euclid(360.0) % 360.0
}

fn rate(turn: Angle) -> f64 {
    0.0 - turn.degrees()
}

pub fn server_handshake(session: &str) -> Value {
    json!({
        "type": "ServerHandshake", "sessionId": session, "name": "wavetank", "variant": "Tank Royale",
        "version": VERSION, "behaviorVersion": 1, "gameTypes": ["classic", "1v1", "melee", "twinduel", "custom"],
    })
}

pub fn game_started(
    BattleInfo { me, physics, rounds, sides, names, .. }: &BattleInfo,
    bot: &RoyaleBotHandshake,
    timeouts: RoyaleBotTimeouts,
) -> Value {
    let side = || (0..sides.len()).filter(|&tank| sides[tank] == sides[*me]);
    let size = physics.field.size().as_uvec2();
    // Some clients keep these in 32 bits.
    let [turn, ready] = [timeouts.announced(), timeouts.boot].map(|time| time.as_micros().min(i32::MAX as u128) as u32);
    let mut setup = json!({
        "gameType": if sides.len() < 10 { "classic" } else { "melee" }, "arenaWidth": size.x, "arenaHeight": size.y,
        "minNumberOfParticipants": 2, "maxNumberOfParticipants": sides.len(), "numberOfRounds": rounds,
        "gunCoolingRate": physics.gun_cooling, "maxInactivityTurns": physics.inactivity_time,
        "turnTimeout": turn, "readyTimeout": ready, "defaultTurnsPerSecond": 30,
    });
    let locks = "ArenaWidth ArenaHeight MinNumberOfParticipants MaxNumberOfParticipants NumberOfRounds GunCoolingRate \
        MaxInactivityTurns TurnTimeout ReadyTimeout";
    locks.split(' ').for_each(|field| setup[format!("is{field}Locked")] = true.into());
    // A guest's slot is named before the guest joins, so the guest is told the name from its handshake.
    let own = format!("{} {}", bot.name, printable(bot.version.as_deref().unwrap_or_default(), MAX_LABEL_CHARS));
    let name = |tank: TankId| if tank == *me && !names[tank].starts_with(&own) { own.trim() } else { &names[tank] };
    json!({
        "type": "GameStartedEventForBot", "myId": id(*me), "gameSetup": setup,
        "teammateIds": side().filter(|tank| tank != me).map(id).collect::<Value>(),
        "botNames": side().map(|tank| json!({ "botId": id(tank), "name": name(tank) })).collect::<Value>(),
    })
}

pub fn round_started(round: u32) -> Value {
    json!({ "type": "RoundStartedEvent", "roundNumber": round })
}

pub fn skipped(turn: u32) -> Value {
    json!({ "type": "SkippedTurnEvent", "turnNumber": turn })
}

pub fn round_ended(round: u32, turn: u32, side: OwnBattleResult) -> Value {
    json!({ "type": "RoundEndedEventForBot", "roundNumber": round, "turnNumber": turn, "results": results(side) })
}

pub fn game_ended(rounds: u32, side: OwnBattleResult) -> Value {
    json!({ "type": "GameEndedEventForBot", "numberOfRounds": rounds, "results": results(side) })
}

pub fn game_aborted() -> Value {
    json!({ "type": "GameAbortedEvent" })
}

fn results(OwnBattleResult { rank, points, places: [firsts, seconds, thirds] }: OwnBattleResult) -> Value {
    let [total, survival, last, bullets, bullet_bonus, rams, ram_bonus] = points.map(|points| points.round() as u64);
    json!({
        "rank": rank, "totalScore": total, "survival": survival, "lastSurvivorBonus": last, "bulletDamage": bullets,
        "bulletKillBonus": bullet_bonus, "ramDamage": rams, "ramKillBonus": ram_bonus,
        "firstPlaces": firsts, "secondPlaces": seconds, "thirdPlaces": thirds,
    })
}

/// What a tick tells a bot, besides its `Senses`.
pub struct RoyaleTickInfo<'a> {
    pub me: TankId,
    pub round: u32,
    pub outcome: Option<TankRoundOutcome>,
    pub enemies: usize,
    pub is_droid: bool,
    pub wants_graphics: bool,
    pub bullets: &'a [BulletInfo],
    pub colours: ReportedColours,
}

pub fn tick(senses: &Senses, now: &RoyaleTickInfo) -> Value {
    let (me, body) = (&senses.me, &senses.me.chassis);
    let turned = senses.events.iter().find_map(|event| match *event {
        Event::Turned { rates, sweep } => Some((rates, sweep)),
        _ => None,
    });
    let (RoyaleTargetRates { body: body_rate, gun, radar, .. }, sweep) = turned.unwrap_or_default();
    let mut state = json!({
        "isDroid": now.is_droid, "energy": me.energy, "x": body.position.x, "y": body.position.y,
        "direction": direction(body.heading), "gunDirection": direction(me.gun_heading),
        "radarDirection": direction(me.radar_heading), "radarSweep": rate(sweep), "speed": body.velocity,
        "turnRate": rate(body_rate), "gunTurnRate": rate(gun), "radarTurnRate": rate(radar), "gunHeat": me.gun_heat,
        "enemyCount": now.enemies, "isDebuggingEnabled": now.wants_graphics,
    });
    COLOURS.into_iter().zip(now.colours).for_each(|(field, colour)| state[field] = json!(colour.map(hex)));

    let own_death = (now.outcome == Some(TankRoundOutcome::Died)).then_some(Event::TankDied(now.me));
    let events = senses.events.iter().chain(&own_death).filter_map(|happened| {
        let mut event = event(happened, now.me)?;
        event["turnNumber"] = senses.turn.into();
        Some(event)
    });
    json!({
        "type": "TickEventForBot", "roundNumber": now.round, "turnNumber": senses.turn, "botState": state,
        "bulletStates": now.bullets.iter().map(bullet).collect::<Value>(), "events": events.collect::<Value>(),
    })
}

fn bullet(shot: &BulletInfo) -> Value {
    let mut bullet = json!({
        "bulletId": shot.id + 1, "ownerId": id(shot.owner), "power": shot.power,
        "x": shot.position.x, "y": shot.position.y, "direction": direction(shot.heading),
    });
    shot.colour.inspect(|colour| bullet["color"] = hex(*colour).into());
    bullet
}

fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}

fn event(event: &Event, me: TankId) -> Option<Value> {
    let hit = |shot: &BulletInfo, victim, energy| {
        json!({
            "type": "BulletHitBotEvent", "victimId": id(victim), "bullet": bullet(shot),
            "damage": bullet_damage(shot.power), "energy": energy,
        })
    };
    Some(match event {
        Event::Scanned(seen) => json!({
            "type": "ScannedBotEvent", "scannedByBotId": id(me), "scannedBotId": id(seen.tank), "energy": seen.energy,
            "x": seen.position.x, "y": seen.position.y, "direction": direction(seen.heading), "speed": seen.velocity,
        }),
        Event::Fired(shot) => json!({ "type": "BulletFiredEvent", "bullet": bullet(shot) }),
        Event::BulletMissed(shot) => json!({ "type": "BulletHitWallEvent", "bullet": bullet(shot) }),
        Event::BulletHit { bullet, victim, energy } => hit(bullet, *victim, *energy),
        Event::HitByBullet { bullet, energy, .. } => hit(bullet, me, *energy),
        Event::BulletHitBullet { bullet: own, other } => {
            json!({ "type": "BulletHitBulletEvent", "bullet": bullet(own), "hitBullet": bullet(other) })
        }
        Event::HitTank { other, position, energy, my_fault, .. } => json!({
            "type": "BotHitBotEvent", "botId": id(me), "victimId": id(*other), "energy": energy,
            "x": position.x, "y": position.y, "rammed": my_fault,
        }),
        Event::HitWall { .. } => json!({ "type": "BotHitWallEvent", "victimId": id(me) }),
        Event::TankDied(tank) => json!({ "type": "BotDeathEvent", "victimId": id(*tank) }),
        Event::Heard { from, message: TeamMessage::Json { to, kind, text } } if to.is_none_or(|to| to == me) => {
            json!({ "type": "TeamMessageEvent", "senderId": id(*from), "messageType": **kind, "message": **text })
        }
        Event::ScoredMost => json!({ "type": "WonRoundEvent" }),
        Event::Heard { .. } | Event::Turned { .. } => return None,
    })
}
