//! Tank Royale's `.battle.gz` files: a JSON line for each message to an observer.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use itertools::Itertools;
use serde::Deserialize;

use super::{MAX_MEBIBYTES, MAX_TANK_TURNS, RecordedTank, RecordedTurn, Recording, gained};
use crate::battle::Colour;
use crate::bot::debug_info::TankColours;
use crate::bot::{BulletInfo, TankId, TankStatus};
use crate::files::{self, AnyError, InputError};
use crate::frame::{ScoreTally, TurnEvent};
use crate::geometry::{Angle, Point};
use crate::rules::royale::RoyaleTargetRates;
use crate::rules::{Chassis, Field, HALF_TANK, RAM_POINTS, RuleSet};

/// A line can hold each bot's debug graphics.
const MAX_LINE_MEBIBYTES: u64 = 16;

pub fn read(path: &Path) -> Result<Recording, InputError> {
    let file = File::open(path).map_err(|cause| InputError::in_file(path, cause))?;
    let (mut input, mut line, mut size) = (BufReader::new(MultiGzDecoder::new(file)), Vec::new(), 0);
    let mut parser = Parser::new();
    for number in 1..=MAX_TANK_TURNS {
        line.clear();
        let error = |cause: AnyError| InputError::on_line(path, number, cause);
        match input.by_ref().take((MAX_LINE_MEBIBYTES << 20) + 1).read_until(b'\n', &mut line) {
            Ok(0) => return parser.finish().map_err(error),
            // The recorder was killed.
            Err(cause) if cause.kind() == ErrorKind::UnexpectedEof && number > 1 => {
                return parser.finish().map_err(error);
            }
            read => size += read.map_err(|cause| error(format!("it cannot be unpacked: {cause}").into()))? as u64,
        }
        let sizes =
            files::check_size(line.len() as u64, MAX_LINE_MEBIBYTES).and(files::check_size(size, MAX_MEBIBYTES));
        sizes.map_err(|cause| error(cause.into()))?;
        match serde_json::from_slice(&line) {
            Ok(message) => parser.take(message).map_err(error)?,
            Err(cause) if cause.is_eof() => {}
            Err(cause) => {
                let cause = cause.to_string().replace(" line 1 ", " ");
                return Err(error(format!("this is not a message that Tank Royale records: {cause}").into()));
            }
        }
    }
    Err(InputError::in_file(path, format!("it has more lines than the limit of {MAX_TANK_TURNS}")))
}

/// The fields of every kind of message that matters.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Message {
    #[serde(rename = "type")]
    kind: String,
    game_setup: Option<Setup>,
    #[serde(default)]
    participants: Vec<Participant>,
    round_number: Option<u32>,
    turn_number: Option<u32>,
    #[serde(default)]
    bot_states: Vec<Bot>,
    #[serde(default)]
    bullet_states: Vec<Bullet>,
    #[serde(default)]
    events: Vec<Event>,
    #[serde(default)]
    results: Vec<Standing>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Setup {
    arena_width: u32,
    arena_height: u32,
    gun_cooling_rate: f64,
    max_inactivity_turns: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Participant {
    id: i64,
    name: String,
    version: String,
    team_id: Option<i64>,
    team_name: Option<String>,
    is_droid: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Bot {
    id: i64,
    name: Option<String>,
    is_droid: Option<bool>,
    energy: f64,
    x: f64,
    y: f64,
    direction: f64,
    gun_direction: f64,
    radar_direction: f64,
    speed: f64,
    turn_rate: f64,
    gun_turn_rate: f64,
    radar_turn_rate: f64,
    gun_heat: f64,
    body_color: Option<String>,
    turret_color: Option<String>,
    radar_color: Option<String>,
    scan_color: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Bullet {
    bullet_id: u32,
    owner_id: i64,
    power: f64,
    x: f64,
    y: f64,
    direction: f64,
    color: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Event {
    #[serde(rename = "type")]
    kind: String,
    bullet: Option<Bullet>,
    victim_id: i64,
    bot_id: i64,
    scanned_by_bot_id: i64,
    scanned_bot_id: i64,
    rammed: bool,
    damage: f64,
}

/// The running totals of a bot or a team.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Standing {
    id: i64,
    is_team: bool,
    survival: f64,
    last_survivor_bonus: f64,
    bullet_damage: f64,
    bullet_kill_bonus: f64,
    ram_damage: f64,
    ram_kill_bonus: f64,
    first_places: u32,
    second_places: u32,
    third_places: u32,
}

fn heading(direction: f64) -> Angle {
    Angle::from_degrees(90.0 - direction).absolute()
}

/// Reads `#rrggbb`, with or without an opacity after it.
fn colour(text: &Option<String>) -> Option<[u8; 3]> {
    Some(Colour::try_from(text.as_ref()?.get(..7)?.to_string()).ok()?.0)
}

struct Parser {
    recording: Recording,
    /// By tank id.
    participants: Vec<Participant>,
    totals: Vec<ScoreTally>,
    /// The file's number for the latest round.
    round: Option<u32>,
}

impl Parser {
    fn new() -> Self {
        let recording = Recording::new(RuleSet::Royale.physics());
        Self { recording, participants: Vec::new(), totals: Vec::new(), round: None }
    }

    fn take(&mut self, mut message: Message) -> Result<(), AnyError> {
        match &*message.kind {
            "GameStartedEventForObserver" if !self.participants.is_empty() => Err("a second battle starts here".into()),
            "GameStartedEventForObserver" => {
                let (setup, physics) =
                    (message.game_setup.ok_or("it has no `gameSetup`")?, &mut self.recording.physics);
                physics.field = Field::try_from((setup.arena_width, setup.arena_height))?;
                (physics.gun_cooling, physics.inactivity_time) = (setup.gun_cooling_rate, setup.max_inactivity_turns);
                self.enter(message.participants)
            }
            "TickEventForObserver" => {
                if self.participants.is_empty() {
                    self.recording.joined_late = true;
                    let unnamed = |bot: &mut Bot| {
                        let name = bot.name.take().unwrap_or(format!("bot {}", bot.id));
                        Participant { id: bot.id, name, is_droid: bot.is_droid, ..Participant::default() }
                    };
                    self.enter(message.bot_states.iter_mut().map(unnamed).collect())?;
                }
                self.tick(&message)
            }
            "RoundEndedEventForObserver" => {
                self.recording.cut_short = false;
                message.results.iter().for_each(|standing| self.score(standing));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn enter(&mut self, mut participants: Vec<Participant>) -> Result<(), AnyError> {
        Recording::check_tank_count(participants.len())?;
        // The engine keeps a side's tanks together.
        participants.sort_by_key(|bot| (bot.team_id.is_none(), bot.team_id, bot.id));
        for bot in &participants {
            let team = bot.team_id.map(|id| format!("{} ({id})", bot.team_name.as_deref().unwrap_or("team")));
            let name = format!("{} {}", bot.name, bot.version);
            self.recording.enter(name.trim(), team.as_deref(), bot.is_droid == Some(true));
        }
        (self.totals, self.participants) = (vec![ScoreTally::default(); participants.len()], participants);
        Ok(())
    }

    fn tank(&self, id: i64) -> Result<TankId, AnyError> {
        self.participants.iter().position(|bot| bot.id == id).ok_or_else(|| format!("there is no bot {id}").into())
    }

    fn bullet(&self, bullet: Option<&Bullet>) -> Result<BulletInfo, AnyError> {
        let Bullet { bullet_id, owner_id, power, x, y, direction, color } = bullet.ok_or("an event has no bullet")?;
        let (owner, position) = (self.tank(*owner_id)?, Point::new(*x, *y));
        Ok(BulletInfo {
            id: *bullet_id,
            owner,
            position,
            heading: heading(*direction),
            power: *power,
            colour: colour(color),
        })
    }

    fn tick(&mut self, tick: &Message) -> Result<(), AnyError> {
        let (round, number) = tick.round_number.zip(tick.turn_number).ok_or("a tick has no round or no turn")?;
        if self.round.replace(round) != Some(round) {
            self.recording.rounds.push(Vec::new());
            self.recording.cut_short = true;
        }
        if self.recording.is_round_decided() {
            return Ok(());
        }
        let tanks = (0..self.participants.len()).map(|tank| self.state(tank, &tick.bot_states)).collect();
        let bullets = tick.bullet_states.iter().map(|bullet| self.bullet(Some(bullet))).try_collect()?;
        let mut turn = RecordedTurn { tanks, bullets, events: Vec::new() };
        turn.bullets.sort_by_key(|bullet| bullet.id);
        tick.events.iter().try_for_each(|event| self.event(event, &mut turn))?;
        self.recording.add(number, turn)
    }

    /// A bot that is not listed is dead, and stays where it was.
    fn state(&self, tank: TankId, bots: &[Bot]) -> RecordedTank {
        let before = self.recording.latest_turn().map(|turn| &turn.tanks[tank]);
        let nowhere = TankStatus::at_rest(Chassis::new(Point::splat(HALF_TANK), Angle::ZERO), 0.0, 0.0);
        let (status, tally, colours) =
            before.map_or((nowhere, Default::default(), Default::default()), |it| (it.status, it.tally, it.colours));
        let dead =
            RecordedTank { alive: false, status, tally, colours, scanned: Vec::new(), rates: Default::default() };
        let Some(bot) = bots.iter().find(|bot| bot.id == self.participants[tank].id) else { return dead };

        let chassis = Chassis { velocity: bot.speed, ..Chassis::new(Point::new(bot.x, bot.y), heading(bot.direction)) };
        let [gun_heading, radar_heading] = [bot.gun_direction, bot.radar_direction].map(heading);
        let [body, gun, radar] =
            [bot.turn_rate, bot.gun_turn_rate, bot.radar_turn_rate].map(|it| Angle::from_degrees(-it));
        let rates = RoyaleTargetRates { speed: bot.speed, body, gun, radar };
        let [body, gun, radar, scan] =
            [&bot.body_color, &bot.turret_color, &bot.radar_color, &bot.scan_color].map(colour);
        RecordedTank {
            alive: bot.energy >= 0.0,
            status: TankStatus {
                gun_heading,
                radar_heading,
                ..TankStatus::at_rest(chassis, bot.energy.max(0.0), bot.gun_heat)
            },
            colours: TankColours { body, gun, radar, scan, ..TankColours::default() },
            rates,
            ..dead
        }
    }

    /// Points for damage are counted as it is done, until the round's own results replace them.
    fn event(&self, event: &Event, turn: &mut RecordedTurn) -> Result<(), AnyError> {
        let (bullet, victim) = (|| self.bullet(event.bullet.as_ref()), || self.tank(event.victim_id));
        match &*event.kind {
            "BulletFiredEvent" => turn.events.push(TurnEvent::Fired(bullet()?)),
            "BulletHitWallEvent" => turn.events.push(TurnEvent::Missed(bullet()?)),
            "BulletHitBulletEvent" => turn.events.push(TurnEvent::BulletsCollided { at: bullet()?.position }),
            "BulletHitBotEvent" => {
                turn.tanks[bullet()?.owner].tally.bullet_damage += event.damage;
                turn.events.push(TurnEvent::Hit { bullet: bullet()?, victim: victim()? });
            }
            "BotHitWallEvent" => turn.events.push(turn.wall_hit(victim()?, self.recording.physics.field)),
            "BotHitBotEvent" if event.rammed => {
                turn.tanks[self.tank(event.bot_id)?].tally.ram_damage += RAM_POINTS;
                turn.events.push(TurnEvent::Rammed { rammer: self.tank(event.bot_id)?, victim: victim()? });
            }
            "BotDeathEvent" => turn.tanks[victim()?].alive = false,
            "ScannedBotEvent" => {
                turn.tanks[self.tank(event.scanned_by_bot_id)?].scanned.push(self.tank(event.scanned_bot_id)?)
            }
            _ => {}
        }
        Ok(())
    }

    /// A team's points go to its first tank. If earlier rounds were not recorded, the totals cannot be told apart.
    fn score(&mut self, standing: &Standing) {
        let is_meant =
            |bot: &Participant| Some(standing.id) == if standing.is_team { bot.team_id } else { Some(bot.id) };
        let tanks = self.participants.iter().positions(is_meant).collect_vec();
        let is_whole = self.round == Some(self.recording.rounds.len() as u32);
        let last = self.recording.rounds.last_mut().and_then(|round| round.last_mut()).filter(|_| is_whole);
        let (Some(last), Some(&first)) = (last, tanks.first()) else { return };
        let total = ScoreTally {
            survival: standing.survival,
            last_survivor: standing.last_survivor_bonus,
            bullet_damage: standing.bullet_damage,
            bullet_bonus: standing.bullet_kill_bonus,
            ram_damage: standing.ram_damage,
            ram_bonus: standing.ram_kill_bonus,
            places: [standing.first_places, standing.second_places, standing.third_places],
            ..ScoreTally::default()
        };
        tanks.iter().for_each(|&tank| last.tanks[tank].tally = ScoreTally::default());
        last.tanks[first].tally = gained(std::mem::replace(&mut self.totals[first], total), total);
    }

    /// Without the battle's set-up, the field is taken to be the usual one, or as much larger as its tanks show.
    fn finish(mut self) -> Result<Recording, AnyError> {
        if self.recording.joined_late {
            let tanks = self.recording.rounds.iter().flatten().flat_map(|turn| &turn.tanks);
            let corners = tanks.map(|tank| (tank.status.chassis.position + HALF_TANK).round());
            let size = corners.fold(Field::DUEL.size(), Point::max).as_uvec2();
            self.recording.physics.field = Field::try_from((size.x, size.y))?;
        }
        Ok(self.recording)
    }
}
