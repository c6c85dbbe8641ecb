//! Robocode's `-recordXML` files. They hold only states, so shots and hits are worked out from the bullets.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{MAX_MEBIBYTES, RecordedTank, RecordedTurn, Recording, gained};
use crate::bot::debug_info::TankColours;
use crate::bot::{BulletId, BulletInfo, TankId, TankStatus};
use crate::files::{self, AnyError, InputError};
use crate::frame::{ScoreTally, TurnEvent};
use crate::geometry::{Angle, Point};
use crate::rules::{Chassis, Field, Physics, bullet_speed};

pub fn read(path: &Path) -> Result<Recording, InputError> {
    let file =
        File::open(path).and_then(|file| files::check_size(file.metadata()?.len(), MAX_MEBIBYTES).map(|()| file));
    let mut xml = Reader::from_reader(BufReader::new(file.map_err(|cause| InputError::in_file(path, cause))?));
    let (mut parser, mut buffer) = (Parser::new(), Vec::new());
    loop {
        buffer.clear();
        let read = match xml.read_event_into(&mut buffer) {
            Ok(Event::Start(start) | Event::Empty(start)) => Element::of(&start).and_then(|it| parser.start(&it)),
            Ok(Event::End(end)) => parser.end(end.name().as_ref()),
            Ok(Event::Text(text)) if !parser.is_record && !text.trim_ascii().is_empty() => Err(NOT_A_RECORD.into()),
            // A file that was cut off ends in the middle of a tag.
            Ok(Event::Eof) | Err(quick_xml::Error::Syntax(_)) => return Ok(parser.recording),
            Ok(_) => Ok(()),
            Err(cause) => Err(cause.into()),
        };
        read.map_err(|cause| InputError::in_file(path, format!("before byte {}: {cause}", xml.buffer_position())))?;
    }
}

const NOT_A_RECORD: &str = "this is not a recording that Robocode's `-recordXML` wrote";

/// A tag's name and attributes.
struct Element<'a>(&'a [u8], Vec<(&'a [u8], Cow<'a, str>)>);

impl<'a> Element<'a> {
    fn of(start: &'a BytesStart) -> Result<Self, AnyError> {
        let mut attributes = Vec::new();
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute?;
            attributes.push((attribute.key.0, attribute.normalized_value(XmlVersion::Implicit1_0)?));
        }
        Ok(Self(start.name().0, attributes))
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.1.iter().find(|(key, _)| *key == name.as_bytes()).map(|(_, value)| &**value)
    }

    fn get<T: FromStr>(&self, name: &str) -> Result<T, AnyError> {
        let value = self.text(name).and_then(|text| text.parse().ok());
        value.ok_or_else(|| format!("`{}` has no usable `{name}`", String::from_utf8_lossy(self.0)).into())
    }

    fn position(&self) -> Result<Point, AnyError> {
        Ok(Point::new(self.get("x")?, self.get("y")?))
    }

    fn colour(&self, name: &str) -> Option<[u8; 3]> {
        let [_, red, green, blue] = u32::from_str_radix(self.text(name)?, 16).ok()?.to_be_bytes();
        Some([red, green, blue])
    }

    /// A score whose attributes start with `current`, for this round, or with `total`, for those that are finished.
    fn tally(&self, which: &str) -> ScoreTally {
        let points = |name: &str| self.get(&format!("{which}{name}")).ok().filter(|it: &f64| it.is_finite());
        ScoreTally {
            survival: points("SurvivalScore").unwrap_or(0.0),
            last_survivor: points("LastSurvivorBonus").unwrap_or(0.0),
            bullet_damage: points("BulletDamageScore").unwrap_or(0.0),
            bullet_bonus: points("BulletKillBonus").unwrap_or(0.0),
            ram_damage: points("RammingDamageScore").unwrap_or(0.0),
            ram_bonus: points("RammingKillBonus").unwrap_or(0.0),
            places: ["Firsts", "Seconds", "Thirds"].map(|place| points(place).unwrap_or(0.0) as u32),
            ..ScoreTally::default()
        }
    }
}

struct Parser {
    recording: Recording,
    is_record: bool,
    /// The number of the turn that is being read, and what has been read of it.
    number: u32,
    turn: RecordedTurn,
    rammers: Vec<TankId>,
    /// Each tank's totals on this turn, and when the round began.
    totals: Vec<ScoreTally>,
    totals_before: Vec<ScoreTally>,
    /// This round's bullets by the file's ids: each as it was fired, with its turn. One that has ended is `None`.
    bullets: BTreeMap<String, Option<(BulletInfo, u32)>>,
}

impl Parser {
    fn new() -> Self {
        Self {
            recording: Recording::new(Physics::USUAL),
            is_record: false,
            number: 0,
            turn: RecordedTurn::default(),
            rammers: Vec::new(),
            totals: Vec::new(),
            totals_before: Vec::new(),
            bullets: BTreeMap::new(),
        }
    }

    fn start(&mut self, element: &Element) -> Result<(), AnyError> {
        match element.0 {
            b"record" => self.is_record = true,
            _ if !self.is_record => return Err(NOT_A_RECORD.into()),
            b"t" => return Err("this is Robocode's compact form, which lacks too much; use `-recordXML`".into()),
            b"rules" => {
                let physics = &mut self.recording.physics;
                physics.field = Field::try_from((element.get("battlefieldWidth")?, element.get("battlefieldHeight")?))?;
                physics.gun_cooling = element.get("gunCoolingRate")?;
            }
            b"turn" => {
                (self.number, self.turn) = (element.get("turn")?, RecordedTurn::default());
                (self.totals, self.rammers) = Default::default();
            }
            b"robot" => self.robot(element)?,
            b"score" if self.totals.len() < self.turn.tanks.len() => {
                self.turn.tanks[self.totals.len()].tally = element.tally("current");
                self.totals.push(element.tally("total"));
            }
            b"bullet" if self.number > 0 => self.bullet(element)?,
            _ => {}
        }
        Ok(())
    }

    fn robot(&mut self, robot: &Element) -> Result<(), AnyError> {
        let (tank, angle) = (self.turn.tanks.len(), |name| robot.get(name).map(Angle::from_radians));
        Recording::check_tank_count(tank.max(1) + 1)?;
        if self.recording.rounds.is_empty() && tank == self.recording.line_up.tanks.len() {
            let name: String = robot.get("name")?;
            self.recording.enter(&name, robot.text("teamName"), robot.text("isDroid") == Some("true"));
        }
        let chassis =
            Chassis { velocity: robot.get("velocity")?, ..Chassis::new(robot.position()?, angle("bodyHeading")?) };
        let at_rest = TankStatus::at_rest(chassis, robot.get("energy")?, robot.get("gunHeat")?);
        let [body, gun, radar, scan] = ["bodyColor", "gunColor", "radarColor", "scanColor"].map(|it| robot.colour(it));
        self.turn.tanks.push(RecordedTank {
            alive: robot.text("state") != Some("DEAD"),
            status: TankStatus { gun_heading: angle("gunHeading")?, radar_heading: angle("radarHeading")?, ..at_rest },
            tally: ScoreTally::default(),
            colours: TankColours { body, gun, radar, scan, ..TankColours::default() },
            scanned: Vec::new(),
            rates: Default::default(),
        });
        match robot.text("state") {
            Some("HIT_WALL") => self.turn.events.push(self.turn.wall_hit(tank, self.recording.physics.field)),
            Some("HIT_ROBOT") => self.rammers.push(tank),
            _ => {}
        }
        Ok(())
    }

    /// A bullet is listed from its first move until its explosion is over. So is the explosion of a tank.
    fn bullet(&mut self, bullet: &Element) -> Result<(), AnyError> {
        let (name, state): (String, String) = (bullet.get("id")?, bullet.get("state")?);
        if state == "EXPLODED" || state == "INACTIVE" || self.recording.is_round_decided() {
            return Ok(());
        }
        if !self.bullets.contains_key(&name) {
            let shot = self.shot(&name, bullet, state == "HIT_VICTIM")?;
            self.turn.events.push(TurnEvent::Fired(shot));
            self.bullets.insert(name.clone(), Some((shot, self.number - 1)));
        }
        let Some((shot, fired)) = self.bullets[&name] else { return Ok(()) };
        let flown = f64::from(self.number.saturating_sub(fired)) * bullet_speed(shot.power);
        let now = BulletInfo { position: shot.position + shot.heading.unit() * flown, ..shot };
        self.turn.events.push(match &*state {
            "HIT_VICTIM" => TurnEvent::Hit { bullet: now, victim: self.tank(bullet.get("victim")?)? },
            "HIT_BULLET" => TurnEvent::BulletsCollided { at: now.position },
            "HIT_WALL" => TurnEvent::Missed(now),
            _ => {
                self.turn.bullets.push(now);
                return Ok(());
            }
        });
        self.bullets.insert(name, None);
        Ok(())
    }

    /// A bullet starts where its tank stood a turn earlier. One that has hit a tank is drawn on it, and off its line.
    fn shot(&self, name: &str, bullet: &Element, has_hit: bool) -> Result<BulletInfo, AnyError> {
        let owner: TankId =
            name.split('-').next().and_then(|owner| owner.parse().ok()).ok_or("a bullet has no owner")?;
        let before = self.recording.latest_turn().and_then(|turn| turn.tanks.get(owner));
        let TankStatus { chassis, gun_heading, .. } = before.ok_or("a bullet's owner is not in the battle")?.status;
        Ok(BulletInfo {
            id: self.bullets.len() as BulletId,
            owner,
            position: chassis.position,
            heading: if has_hit { gun_heading } else { Angle::between(chassis.position, bullet.position()?) },
            power: bullet.get("power")?,
            colour: bullet.colour("color"),
        })
    }

    fn tank(&self, tank: TankId) -> Result<TankId, AnyError> {
        (tank < self.turn.tanks.len()).then_some(tank).ok_or(format!("there is no robot {tank}").into())
    }

    fn end(&mut self, name: &[u8]) -> Result<(), AnyError> {
        match name {
            b"turn" => self.end_turn()?,
            b"turns" => self.recording.cut_short &= !self.recording.is_round_decided(),
            _ => {}
        }
        Ok(())
    }

    /// Robocode records the winner's dance too. Only the totals are taken from it.
    fn end_turn(&mut self) -> Result<(), AnyError> {
        let mut turn = std::mem::take(&mut self.turn);
        if self.number == 0 {
            self.recording.rounds.push(Vec::new());
            self.bullets.clear();
            self.totals_before.clone_from(&self.totals);
        }
        if !self.recording.is_round_decided() {
            for &rammer in &self.rammers {
                let gap = |tank: &TankId| {
                    turn.tanks[*tank].status.chassis.position.distance(turn.tanks[rammer].status.chassis.position)
                };
                let others = (0..turn.tanks.len()).filter(|&tank| tank != rammer && turn.tanks[tank].alive);
                let victim = others.min_by(|a, b| gap(a).total_cmp(&gap(b)));
                turn.events.extend(victim.map(|victim| TurnEvent::Rammed { rammer, victim }));
            }
            self.recording.add(self.number, turn)?;
        }
        if self.recording.is_round_decided() {
            let last = self.recording.rounds.last_mut().and_then(|round| round.last_mut());
            let tanks = last.into_iter().flat_map(|turn| &mut turn.tanks);
            itertools::izip!(tanks, &self.totals_before, &self.totals)
                .for_each(|(tank, before, after)| tank.tally = gained(*before, *after));
        }
        Ok(())
    }
}
