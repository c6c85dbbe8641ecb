//! The messages from a robot's JVM, in the form that [`super::request`] describes.

mod memory;

use std::io;
use std::time::Duration;

use byteorder::{BigEndian, ReadBytesExt};

pub use self::memory::MemorySnapshot;
use super::JavaError;
use super::tags::*;
use crate::bot::debug_info::{PaintedShape, ShapeGeometry, TankColours};
use crate::bot::memory::MemoryView;
use crate::bot::{Awaited, Orders, TeamMessage};
use crate::geometry::{Angle, Point};
use crate::hosts::reports::{MAX_COORDINATE, MAX_LINE_CHARS, drawable, printable};
use crate::rules::TankKind;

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
    Orders(Box<JavaTurn>),
    /// `None` if the robot's memory could not be read.
    Memory(Option<MemoryView>),
    Done,
    /// An exception ended the robot's round. It can play the next one.
    Fault(String),
    /// The JVM has stopped, for this reason.
    Collapse(String),
}

/// All that a robot did on one turn.
pub struct JavaTurn {
    pub orders: Orders,
    pub spent: Duration,
    pub has_used_files: bool,
    pub awaited: Awaited,
    pub display: JavaDebugOutput,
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

/// A Java robot's colours, debug properties and painting on one turn, and what was read from its memory.
#[derive(Default)]
pub struct JavaDebugOutput {
    pub colours: TankColours,
    pub properties: Vec<(String, String)>,
    pub paint: Vec<PaintedShape>,
    pub memory: MemorySnapshot,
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
            ORDERS => JvmReplyBody::Orders(Box::new(JavaTurn {
                orders: self.orders()?,
                spent: Duration::try_from_secs_f64(self.number()?).unwrap_or_default(),
                has_used_files: self.flag()?,
                awaited: *Awaited::ALL.get(usize::from(self.0.read_u8()?)).ok_or(io::ErrorKind::InvalidData)?,
                display: self.optional(Self::display)?.unwrap_or_default(),
            })),
            MEMORY => JvmReplyBody::Memory(self.optional(Self::memory_view)?),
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
            memory: self.memory_snapshot()?,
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

    fn optional<T>(&mut self, item: impl FnOnce(&mut Self) -> io::Result<T>) -> io::Result<Option<T>> {
        self.flag()?.then(|| item(self)).transpose()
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
