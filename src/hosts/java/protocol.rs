//! The messages between a brain and its JVM. `host/Link.java` is the other end; both ship in one binary,
//! so there are no versions. Everything is big-endian, and text and bytes follow their length.

use std::io;
use std::path::Path;

use byteorder::{BigEndian, ReadBytesExt};

use super::Robot;
use crate::bot::insight::{Figure, Livery, Paint};
use crate::bot::{Briefing, Event, Fate, Message, Orders, Placing, Senses, Shot, TankId};
use crate::geometry::{Angle, Point};
use crate::hosts::reports::{MAX_COORDINATE, MAX_LINE_CHARS, drawable, printable};
use crate::rules::Build;

pub struct Request(Vec<u8>);

/// What a robot is told of a turn beside its senses.
pub struct Circumstances<'a> {
    /// From 0.
    pub round: u32,
    pub total_turns: u32,
    pub fate: Option<Fate>,
    pub decided: bool,
    pub others: usize,
    pub living_sentries: usize,
    pub sentries: &'a [TankId],
}

/// Robots cut their enemies' names at the dot and at the space, so any other bot's name is given both.
fn as_in_the_rumble(name: &str) -> String {
    let (stem, number) = name.split_at(name.rfind(" (").unwrap_or(name.len()));
    if stem.contains('.') { name.into() } else { format!("wavetank.{stem} 1.0{number}") }
}

impl Request {
    pub fn brief(robot: &Robot, briefing: &Briefing, seed: u64, data: &Path) -> Vec<u8> {
        let Briefing { me, physics, rounds, sides, names, occasion, debug_port, .. } = briefing;
        let (mut request, size) = (Self(vec![0]), physics.field.size().as_uvec2());
        request.whole(robot.turn_time(briefing).as_millis() as u32).flag(debug_port.is_some());
        request.flag(occasion.observed).whole((seed >> 32) as u32).whole(seed as u32);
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
        vec![1]
    }

    pub fn set(name: &str, value: f64) -> Vec<u8> {
        let mut request = Self(vec![2]);
        request.text(name).numbers([value]);
        request.0
    }

    pub fn turn(Senses { turn, me, events }: &Senses, now: &Circumstances) -> Vec<u8> {
        let (mut request, body) = (Self(Vec::with_capacity(256)), me.chassis);
        let fate = match now.fate {
            None => 0,
            Some(Fate::Died) => 1,
            Some(Fate::Won) => 2,
            Some(Fate::Stalled) => 3,
        };
        request.tag(3).whole(now.round).whole(*turn).whole(now.total_turns).tag(fate).flag(now.decided);
        request.numbers([me.energy, body.position.x, body.position.y]);
        request.numbers([body.heading, me.gun_heading, me.radar_heading].map(Angle::radians)).numbers([body.velocity]);
        request.numbers([body.turn_remaining, me.radar_turn_remaining, me.gun_turn_remaining].map(Angle::radians));
        request.numbers([body.distance_remaining, me.gun_heat]).count(now.others).count(now.living_sentries);
        for event in *events {
            match event {
                Event::Scanned(scan) => {
                    let bearing = body.heading.turn_to(Angle::between(body.position, scan.position)).radians();
                    let distance = body.position.distance(scan.position);
                    request.tag(1).count(scan.tank).numbers([scan.energy, bearing, distance]);
                    request.numbers([scan.heading.radians(), scan.velocity]).flag(now.sentries.contains(&scan.tank))
                }
                Event::Fired(shot) => request.tag(2).whole(shot.id),
                Event::BulletHit { bullet, victim, energy } => {
                    request.tag(3).count(*victim).numbers([*energy]).shot(bullet)
                }
                Event::BulletMissed(bullet) => request.tag(4).shot(bullet),
                Event::BulletHitBullet { bullet, other } => request.tag(5).shot(bullet).shot(other),
                Event::HitByBullet { bullet, bearing, .. } => request.tag(6).numbers([bearing.radians()]).shot(bullet),
                Event::HitWall { bearing } => request.tag(7).numbers([bearing.radians()]),
                Event::HitTank { other, bearing, energy, my_fault, .. } => {
                    request.tag(8).count(*other).numbers([bearing.radians(), *energy]).flag(*my_fault)
                }
                Event::TankDied(tank) => request.tag(9).count(*tank),
                Event::Heard { from, message: Message::Serialized { to, bytes } } => {
                    request.tag(10).count(*from).text(to).bytes(bytes)
                }
                Event::Heard { .. } | Event::Turned { .. } | Event::ScoredMost => continue,
            };
        }
        request.tag(0);
        request.0
    }

    pub fn end_battle(name: &str, Placing { rank, points, places: [firsts, seconds, thirds] }: Placing) -> Vec<u8> {
        let mut request = Self(vec![4]);
        request.text(name).whole(rank).numbers(points).whole(firsts).whole(seconds).whole(thirds);
        request.0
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

    fn shot(&mut self, Shot { id, owner, position, heading, power, .. }: &Shot) -> &mut Self {
        self.whole(*id).count(*owner).numbers([position.x, position.y, heading.radians(), *power])
    }
}

pub struct Reply {
    pub printed: String,
    /// Exceptions that it has got away with.
    pub errors: Vec<String>,
    pub answer: Answer,
}

pub enum Answer {
    Description(Description),
    Orders(Box<Orders>, Display),
    Done,
    /// It can play the next round.
    Fault(String),
    /// Its JVM has gone.
    Collapse(String),
}

pub struct Description {
    pub base: String,
    pub build: Build,
    pub fields: Vec<Field>,
}

/// A public static number.
pub struct Field {
    pub name: String,
    /// Its Java type.
    pub kind: String,
    pub value: f64,
    pub constant: bool,
}

/// What a robot shows an onlooker on one turn.
#[derive(Default)]
pub struct Display {
    pub livery: Livery,
    pub properties: Vec<(String, String)>,
    pub paint: Vec<Paint>,
}

pub const OUT_OF_STEP: &str = "its JVM's answer makes no sense";

impl Reply {
    pub fn read(message: &[u8]) -> Result<Self, String> {
        Reader(message).reply().map_err(|_| OUT_OF_STEP.into())
    }

    pub fn into_description(self) -> Result<Description, String> {
        match self.answer {
            Answer::Description(description) => Ok(description),
            Answer::Collapse(why) => Err(why),
            _ => Err(OUT_OF_STEP.into()),
        }
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn reply(&mut self) -> io::Result<Reply> {
        let (kind, printed, errors) = (self.0.read_u8()?, self.text()?, self.list(Self::report)?);
        let answer = match kind {
            0 => Answer::Description(self.description()?),
            1 => Answer::Orders(
                Box::new(self.orders()?),
                if self.flag()? { self.display()? } else { Display::default() },
            ),
            2 => Answer::Done,
            3 => Answer::Fault(self.report()?),
            _ => Answer::Collapse(self.report()?),
        };
        Ok(Reply { printed, errors, answer })
    }

    fn description(&mut self) -> io::Result<Description> {
        let (base, build) =
            (self.text()?, Build { beginner: !self.flag()?, droid: self.flag()?, sentry: self.flag()? });
        let field = |reader: &mut Self| {
            Ok(Field { name: reader.text()?, kind: reader.text()?, value: reader.number()?, constant: reader.flag()? })
        };
        Ok(Description { base, build, fields: self.list(field)? })
    }

    fn orders(&mut self) -> io::Result<Orders> {
        let letter = |reader: &mut Self| Ok(Message::Serialized { to: reader.text()?, bytes: reader.bytes()?.into() });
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

    fn display(&mut self) -> io::Result<Display> {
        let mut part = || self.colour().map(|[red, green, blue, opacity]| (opacity > 0).then_some([red, green, blue]));
        Ok(Display {
            livery: Livery {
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

    /// `None` if any of its numbers is NaN.
    fn paint(&mut self) -> io::Result<Option<Paint>> {
        let (kind, colour, filled) = (self.0.read_u8()?, Some(self.colour()?), self.flag()?);
        let figure = match kind {
            0 => self.list(Self::point)?.into_iter().collect::<Option<_>>().map(Figure::Line),
            1 => {
                let (centre, radius) = (self.point()?, self.number()?);
                centre
                    .filter(|_| (0.0..MAX_COORDINATE).contains(&radius))
                    .map(|centre| Figure::Circle { centre, radius: radius as f32 })
            }
            _ => {
                let (at, text) = (self.point()?, printable(&self.text()?, MAX_LINE_CHARS));
                at.map(|at| Figure::Text { at, text })
            }
        };
        Ok(figure.map(|figure| Paint { figure, colour, filled }))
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

    /// Java has the opacity first.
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

    /// An error and its stack, fit to show.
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
