//! The messages between a brain and its JVM. `host/Link.java` is the other end; both ship in one binary,
//! so there are no versions. Everything is big-endian, and text and bytes follow their length.

use std::io;
use std::path::Path;

use byteorder::{BigEndian, ReadBytesExt};

use super::tags::*;
use super::{JavaError, JavaRobotRecipe};
use crate::bot::debug_info::{PaintedShape, ShapeGeometry, TankColours};
use crate::bot::{
    BattleInfo, BulletInfo, Event, InputEvent, InputEventKind, Orders, OwnBattleResult, Senses, TankId,
    TankRoundOutcome, TeamMessage,
};
use crate::geometry::{Angle, Point};
use crate::hosts::reports::{MAX_COORDINATE, MAX_LINE_CHARS, drawable, printable};
use crate::rules::TankKind;

/// A message to a robot's JVM, while it is being written.
pub struct JvmRequest(Vec<u8>);

/// What a robot is told about a turn, besides its `Senses`.
pub struct JavaTurnInfo<'a> {
    /// The round's number, from 0.
    pub round: u32,
    pub total_turns: u32,
    pub outcome: Option<TankRoundOutcome>,
    pub decided: bool,
    pub others: usize,
    pub living_sentries: usize,
    pub sentries: &'a [TankId],
    pub input: &'a [InputEvent],
}

/// Gives a non-Java bot's name a package and a version, since robots split enemies' names at the dot and the space.
fn as_in_the_rumble(name: &str) -> String {
    let (stem, number) = name.split_at(name.rfind(" (").unwrap_or(name.len()));
    if stem.contains('.') { name.into() } else { format!("wavetank.{stem} 1.0{number}") }
}

impl JvmRequest {
    pub fn brief(robot: &JavaRobotRecipe, battle_info: &BattleInfo, seed: u64, data: &Path) -> Vec<u8> {
        let BattleInfo { me, physics, rounds, sides, names, run_options, debug_port, .. } = battle_info;
        let (mut request, size) = (Self(vec![BRIEF]), physics.field.size().as_uvec2());
        request.whole(robot.turn_time(battle_info).as_millis() as u32).flag(debug_port.is_some());
        request.flag(run_options.observed).whole((seed >> 32) as u32).whole(seed as u32);
        request.text(&data.to_string_lossy()).flag(robot.code.makes_data_files);
        request.numbers([robot.quota as f64]).flag(robot.in_team);
        request.whole(size.x).whole(size.y).numbers([physics.gun_cooling]).whole(physics.sentry_border);
        request.whole(*rounds).count(*me).count(names.len());
        for (number, (name, side)) in (0..).zip(names.iter().zip(sides)) {
            let is_ally = *side == sides[*me];
            let name = match (is_ally, physics.hide_names) {
                (true, _) => name.clone(),
                (false, true) => format!("#{number}"),
                (false, false) => as_in_the_rumble(name),
            };
            request.text(&name).flag(is_ally);
        }
        request.0
    }

    pub fn describe() -> Vec<u8> {
        vec![DESCRIBE]
    }

    pub fn set(name: &str, value: f64) -> Vec<u8> {
        let mut request = Self(vec![SET]);
        request.text(name).numbers([value]);
        request.0
    }

    pub fn turn(Senses { turn, me, events }: &Senses, now: &JavaTurnInfo) -> Vec<u8> {
        let (mut request, body) = (Self(Vec::with_capacity(256)), me.chassis);
        let outcome = match now.outcome {
            None => ALIVE,
            Some(TankRoundOutcome::Died) => DEAD,
            Some(TankRoundOutcome::Won) => WON,
            Some(TankRoundOutcome::Stalled) => STALLED,
        };
        request.tag(TURN).whole(now.round).whole(*turn).whole(now.total_turns).tag(outcome).flag(now.decided);
        request.numbers([me.energy, body.position.x, body.position.y]);
        request.numbers([body.heading, me.gun_heading, me.radar_heading].map(Angle::radians)).numbers([body.velocity]);
        request.numbers([body.turn_remaining, me.radar_turn_remaining, me.gun_turn_remaining].map(Angle::radians));
        request.numbers([body.distance_remaining, me.gun_heat]).count(now.others).count(now.living_sentries);
        for event in *events {
            match event {
                Event::Scanned(scan) => {
                    let bearing = body.heading.turn_to(Angle::between(body.position, scan.position)).radians();
                    let distance = body.position.distance(scan.position);
                    request.tag(SCANNED).count(scan.tank).numbers([scan.energy, bearing, distance]);
                    request.numbers([scan.heading.radians(), scan.velocity]).flag(now.sentries.contains(&scan.tank))
                }
                Event::Fired(shot) => request.tag(FIRED).shot(shot),
                Event::BulletHit { bullet, victim, energy } => {
                    request.tag(BULLET_HIT).count(*victim).numbers([*energy]).shot(bullet)
                }
                Event::BulletMissed(bullet) => request.tag(BULLET_MISSED).shot(bullet),
                Event::BulletHitBullet { bullet, other } => request.tag(BULLETS_MET).shot(bullet).shot(other),
                Event::HitByBullet { bullet, bearing, .. } => {
                    request.tag(STRUCK).numbers([bearing.radians()]).shot(bullet)
                }
                Event::HitWall { bearing } => request.tag(HIT_WALL).numbers([bearing.radians()]),
                Event::HitTank { other, bearing, energy, my_fault, .. } => {
                    request.tag(HIT_TANK).count(*other).numbers([bearing.radians(), *energy]).flag(*my_fault)
                }
                Event::TankDied(tank) => request.tag(DIED).count(*tank),
                Event::Heard { from, message: TeamMessage::Serialized { to, bytes } } => {
                    request.tag(MESSAGE).count(*from).text(to).bytes(bytes)
                }
                Event::Heard { .. } | Event::Turned { .. } | Event::ScoredMost => continue,
            };
        }
        now.input.iter().for_each(|event| request.input(event));
        request.tag(END);
        request.0
    }

    pub fn end_battle(
        name: &str,
        OwnBattleResult { rank, points, places: [firsts, seconds, thirds] }: OwnBattleResult,
    ) -> Vec<u8> {
        let mut request = Self(vec![END_BATTLE]);
        request.text(name).whole(rank).numbers(points).whole(firsts).whole(seconds).whole(thirds);
        request.0
    }

    /// An event in the terms of `java.awt.event`: its id, its modifiers, its place, and its key, button or notches.
    fn input(&mut self, InputEvent { kind, pointer, modifiers, buttons }: &InputEvent) {
        const CHAR_UNDEFINED: u32 = 0xffff;
        let (id, code, char) = match *kind {
            InputEventKind::KeyTyped(char) => (400, 0, Some(char)),
            InputEventKind::KeyPressed(code, char) => (401, code, char),
            InputEventKind::KeyReleased(code, char) => (402, code, char),
            InputEventKind::MouseClicked(button) => (500, button.into(), None),
            InputEventKind::MousePressed(button) => (501, button.into(), None),
            InputEventKind::MouseReleased(button) => (502, button.into(), None),
            InputEventKind::MouseMoved => (503, 0, None),
            InputEventKind::MouseEntered => (504, 0, None),
            InputEventKind::MouseExited => (505, 0, None),
            InputEventKind::MouseDragged => (506, 0, None),
            InputEventKind::WheelMoved(notches) => (507, notches.cast_unsigned(), None),
        };
        // The bits of SHIFT_DOWN_MASK, CTRL_DOWN_MASK, ALT_DOWN_MASK and BUTTON1_DOWN_MASK to BUTTON3_DOWN_MASK.
        let held = modifiers.iter().chain(buttons).zip([6, 7, 9, 10, 11, 12]);
        self.tag(INPUT).whole(id).whole(held.map(|(is_down, bit)| u32::from(*is_down) << bit).sum());
        self.numbers(pointer.to_array()).whole(code).whole(char.map_or(CHAR_UNDEFINED, u32::from));
    }

    fn tag(&mut self, tag: u8) -> &mut Self {
        self.0.push(tag);
        self
    }

    fn flag(&mut self, flag: bool) -> &mut Self {
        self.tag(flag.into())
    }

    fn whole(&mut self, whole: u32) -> &mut Self {
        self.0.extend(whole.to_be_bytes());
        self
    }

    fn count(&mut self, count: usize) -> &mut Self {
        self.whole(count as u32)
    }

    fn numbers<const N: usize>(&mut self, numbers: [f64; N]) -> &mut Self {
        self.0.extend(numbers.map(f64::to_be_bytes).as_flattened());
        self
    }

    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.count(bytes.len()).0.extend(bytes);
        self
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }

    fn shot(&mut self, BulletInfo { id, owner, position, heading, power, .. }: &BulletInfo) -> &mut Self {
        self.whole(*id).count(*owner).numbers([position.x, position.y, heading.radians(), *power])
    }
}

/// A message from a robot's JVM: what the robot printed and threw, and the answer to the request.
pub struct JvmReply {
    pub printed: String,
    /// Exceptions that the robot threw without being stopped.
    pub errors: Vec<String>,
    pub answer: JvmReplyBody,
}

/// The kinds of answer that a robot's JVM gives.
pub enum JvmReplyBody {
    Description(RobotClassInfo),
    Orders(Box<Orders>, JavaDebugOutput),
    Done,
    /// An exception ended the robot's round. It can play the next one.
    Fault(String),
    /// The JVM has stopped, for this reason.
    Collapse(String),
}

/// What a JVM finds on loading a robot's class: its base class, its kind and its tunable fields.
pub struct RobotClassInfo {
    pub base: String,
    pub build: TankKind,
    /// The names of the key and mouse handlers that it has, such as `onKeyPressed`.
    pub input_handlers: Vec<String>,
    pub fields: Vec<JavaStaticField>,
}

/// A public static number of a robot's class.
pub struct JavaStaticField {
    pub name: String,
    /// Its Java type.
    pub kind: String,
    pub value: f64,
    pub constant: bool,
}

/// A Java robot's colours, debug properties and painting on one turn.
#[derive(Default)]
pub struct JavaDebugOutput {
    pub colours: TankColours,
    pub properties: Vec<(String, String)>,
    pub paint: Vec<PaintedShape>,
}

impl JvmReply {
    pub fn read(message: &[u8]) -> Result<Self, JavaError> {
        Reader(message).reply().map_err(|_| JavaError::OutOfStep)
    }

    pub fn into_description(self) -> Result<RobotClassInfo, JavaError> {
        match self.answer {
            JvmReplyBody::Description(description) => Ok(description),
            JvmReplyBody::Collapse(why) => Err(JavaError::Collapsed(why)),
            _ => Err(JavaError::OutOfStep),
        }
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn reply(&mut self) -> io::Result<JvmReply> {
        let (kind, printed, errors) = (self.0.read_u8()?, self.text()?, self.list(Self::report)?);
        let answer = match kind {
            DESCRIPTION => JvmReplyBody::Description(self.description()?),
            ORDERS => JvmReplyBody::Orders(
                Box::new(self.orders()?),
                if self.flag()? { self.display()? } else { JavaDebugOutput::default() },
            ),
            DONE => JvmReplyBody::Done,
            FAULT => JvmReplyBody::Fault(self.report()?),
            COLLAPSE => JvmReplyBody::Collapse(self.report()?),
            _ => return Err(io::ErrorKind::InvalidData.into()),
        };
        Ok(JvmReply { printed, errors, answer })
    }

    fn description(&mut self) -> io::Result<RobotClassInfo> {
        let (base, build) =
            (self.text()?, TankKind { basic_robot: !self.flag()?, droid: self.flag()?, sentry: self.flag()? });
        let field = |reader: &mut Self| {
            Ok(JavaStaticField {
                name: reader.text()?,
                kind: reader.text()?,
                value: reader.number()?,
                constant: reader.flag()?,
            })
        };
        Ok(RobotClassInfo { base, build, input_handlers: self.list(Self::text)?, fields: self.list(field)? })
    }

    fn orders(&mut self) -> io::Result<Orders> {
        let letter =
            |reader: &mut Self| Ok(TeamMessage::Serialized { to: reader.text()?, bytes: reader.bytes()?.into() });
        Ok(Orders {
            ahead: Some(self.number()?),
            turn: Some(self.angle()?),
            turn_gun: Some(self.angle()?),
            turn_radar: Some(self.angle()?),
            max_velocity: Some(self.number()?),
            max_turn_rate: Some(self.angle()?),
            adjust_gun_for_body: Some(self.flag()?),
            adjust_radar_for_gun: Some(self.flag()?),
            adjust_radar_for_body: Some(self.flag()?),
            scan: self.flag()?,
            fire: Some(self.number()?).filter(|power| *power > 0.0),
            rates: None,
            assist: None,
            bullet_colour: None,
            fire_along: Some(self.angle()?).filter(|heading| heading.radians().is_finite()),
            messages: self.list(letter)?,
        })
    }

    fn display(&mut self) -> io::Result<JavaDebugOutput> {
        let mut part = || self.colour().map(|[red, green, blue, opacity]| (opacity > 0).then_some([red, green, blue]));
        Ok(JavaDebugOutput {
            colours: TankColours {
                body: part()?,
                gun: part()?,
                radar: part()?,
                bullet: part()?,
                scan: part()?,
                droid: false,
            },
            properties: self.list(|reader| Ok((reader.text()?, reader.text()?)))?,
            paint: self.list(Self::paint)?.into_iter().flatten().collect(),
        })
    }

    /// Reads one painted shape, which is `None` if any of its numbers is NaN.
    fn paint(&mut self) -> io::Result<Option<PaintedShape>> {
        let (kind, colour, filled) = (self.0.read_u8()?, Some(self.colour()?), self.flag()?);
        let figure = match kind {
            LINE => self.list(Self::point)?.into_iter().collect::<Option<_>>().map(ShapeGeometry::Line),
            CIRCLE => {
                let (centre, radius) = (self.point()?, self.number()?);
                centre
                    .filter(|_| (0.0..MAX_COORDINATE).contains(&radius))
                    .map(|centre| ShapeGeometry::Circle { centre, radius: radius as f32 })
            }
            TEXT => {
                let (at, text) = (self.point()?, printable(&self.text()?, MAX_LINE_CHARS));
                at.map(|at| ShapeGeometry::Text { at, text })
            }
            _ => return Err(io::ErrorKind::InvalidData.into()),
        };
        Ok(figure.map(|figure| PaintedShape { figure, colour, filled }))
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> io::Result<T>) -> io::Result<Vec<T>> {
        (0..self.0.read_u32::<BigEndian>()?).map(|_| item(self)).collect()
    }

    fn flag(&mut self) -> io::Result<bool> {
        Ok(self.0.read_u8()? != 0)
    }

    fn number(&mut self) -> io::Result<f64> {
        self.0.read_f64::<BigEndian>()
    }

    fn angle(&mut self) -> io::Result<Angle> {
        self.number().map(Angle::from_radians)
    }

    fn point(&mut self) -> io::Result<Option<Point>> {
        Ok(Some(Point::new(self.number()?, self.number()?)).filter(|point| !point.is_nan()).map(drawable))
    }

    /// Reads Java's ARGB colour as RGBA.
    fn colour(&mut self) -> io::Result<[u8; 4]> {
        Ok(self.0.read_u32::<BigEndian>()?.rotate_left(8).to_be_bytes())
    }

    fn bytes(&mut self) -> io::Result<&'a [u8]> {
        let length = self.0.read_u32::<BigEndian>()? as usize;
        self.0.split_off(..length).ok_or(io::ErrorKind::UnexpectedEof.into())
    }

    fn text(&mut self) -> io::Result<String> {
        Ok(String::from_utf8_lossy(self.bytes()?).into())
    }

    /// Reads an error and its stack trace, shortened and safe to print.
    fn report(&mut self) -> io::Result<String> {
        const MOST_LINES: usize = 12;
        let lines: Vec<_> = self.text()?.lines().take(MOST_LINES).map(|line| printable(line, MAX_LINE_CHARS)).collect();
        Ok(lines.join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_enemy_s_name_has_a_package_and_our_own_a_version() {
        assert_eq!(
            ["walls", "walls (2)", "sample.Walls (2)"].map(as_in_the_rumble),
            ["wavetank.walls 1.0", "wavetank.walls 1.0 (2)", "sample.Walls (2)"]
        );
    }
}
