//! The parts of a reply that `host/Inspector.java` writes, and how they join a bot's debug info.

use std::collections::BTreeMap;
use std::io;

use byteorder::{BigEndian, ReadBytesExt};

use super::Reader;
use crate::bot::BotDebugInfo;
use crate::bot::debug_info::{Aim, PinnedPoints};
use crate::bot::memory::{FieldRow, MemoryView, WaveKind, XRayFinding};
use crate::geometry::{Angle, Point};
use crate::hosts::reports::{
    self, MAX_COORDINATE, MAX_LINE_CHARS, MAX_WAVES, UncheckedWaveReport, is_histogram, printable,
};

/// What was read from a robot's memory at the end of a turn.
#[derive(Default)]
pub struct MemorySnapshot {
    xray: XRay,
    pins: Vec<Pin>,
}

#[derive(Default)]
struct XRay {
    findings: BTreeMap<WaveKind, XRayFinding>,
    /// `None` until the robot is known to keep any.
    surfed: Option<Vec<UncheckedWaveReport>>,
    aim: Option<Aim>,
}

struct Pin {
    number: f64,
    points: PinnedPoints,
}

impl MemorySnapshot {
    /// Adds this to a turn's debug info, whose radar contacts must be filled in already.
    pub fn explain(&self, turn: u32, debug_info: &mut BotDebugInfo) {
        let XRay { findings, surfed, aim } = &self.xray;
        let believed = |waves: &Vec<UncheckedWaveReport>| {
            waves.iter().take(MAX_WAVES).flat_map(|wave| wave.clone().believed(turn, &debug_info.contacts)).collect()
        };
        (debug_info.waves, debug_info.aim) = (surfed.as_ref().map(believed), aim.clone());
        for (kind, finding) in findings {
            let text = finding.as_ref().map_or_else(|why| format!("not as corrected: {why}"), ToString::to_string);
            debug_info.noted.push((kind.note().into(), text));
        }
        for Pin { number, points } in &self.pins {
            let number = Some(*number as f32).filter(|number| number.is_finite());
            debug_info.watched.extend(number.map(|number| (points.path.clone().into(), number)));
            debug_info.pinned.extend((!points.points.is_empty()).then(|| points.clone()));
        }
    }
}

impl Reader<'_> {
    pub(super) fn memory_snapshot(&mut self) -> io::Result<MemorySnapshot> {
        // Each part is there only if it was asked for, and then only if it could be read.
        Ok(MemorySnapshot {
            xray: self.optional(|reader| reader.optional(Self::xray))?.flatten().unwrap_or_default(),
            pins: self
                .optional(|reader| reader.optional(|reader| reader.list(Self::pin)))?
                .flatten()
                .unwrap_or_default(),
        })
    }

    pub(super) fn memory_view(&mut self) -> io::Result<MemoryView> {
        let list = |reader: &mut Self| Ok((reader.line()?, reader.text()?.split(' ').map(Into::into).collect()));
        Ok(MemoryView {
            rows: self.list(Self::row)?,
            pinned: self.list(Self::pin)?.into_iter().map(|pin| pin.points).collect(),
            findings: self.findings()?,
            lists: self.list(list)?,
        })
    }

    fn row(&mut self) -> io::Result<FieldRow> {
        Ok(FieldRow {
            depth: self.0.read_u32::<BigEndian>()?,
            path: self.text()?,
            name: self.line()?,
            text: self.line()?,
            has_children: self.flag()?,
            number: Some(self.number()?).filter(|number| !number.is_nan()),
            is_variable: self.flag()?,
            has_points: self.flag()?,
        })
    }

    fn pin(&mut self) -> io::Result<Pin> {
        let (path, number, points) = (self.line()?, self.number()?, self.list(Self::point)?);
        Ok(Pin { number, points: PinnedPoints { path, points: points.into_iter().flatten().collect() } })
    }

    fn findings(&mut self) -> io::Result<BTreeMap<WaveKind, XRayFinding>> {
        let mut findings = BTreeMap::new();
        for kind in WaveKind::ALL {
            let (reading, complaint) = (printable(&self.text()?, 4 * MAX_LINE_CHARS), self.line()?);
            let complaint = (!complaint.is_empty()).then_some(Err(complaint));
            findings.extend(complaint.or(reading.parse().ok().map(Ok)).map(|finding| (kind, finding)));
        }
        Ok(findings)
    }

    fn xray(&mut self) -> io::Result<XRay> {
        let (findings, surfs, waves) = (self.findings()?, self.flag()?, self.list(Self::wave)?);
        Ok(XRay { findings, surfed: surfs.then_some(waves), aim: self.optional(Self::aim)?.flatten() })
    }

    fn wave(&mut self) -> io::Result<UncheckedWaveReport> {
        Ok(UncheckedWaveReport {
            origin: Point::new(self.number()?, self.number()?),
            fired: self.number()?,
            power: self.number()?,
            bearing: self.angle()?,
            direction: self.number()?,
            danger: self.list(|reader| Ok(reader.number()? as f32))?,
        })
    }

    /// Reads the robot's latest own wave, and where its gun pointed then. It is `None` if a number is absurd.
    fn aim(&mut self) -> io::Result<Option<Aim>> {
        let (wave, gun, distance): (_, Angle, _) = (self.wave()?, self.angle()?, self.number()?);
        let (fan, power) = reports::fan(wave.origin, wave.bearing, wave.direction, wave.power);
        let histogram = Some(wave.danger).filter(|bins| is_histogram(bins)).unwrap_or_default();
        let aim = Aim { fan, distance, power, guess_factor: fan.guess_factor(gun), histogram, ..Aim::default() };
        let is_sound =
            aim.guess_factor.is_finite() && fan.origin.is_finite() && (0.0..MAX_COORDINATE).contains(&distance);
        Ok(is_sound.then_some(aim))
    }

    fn line(&mut self) -> io::Result<String> {
        Ok(printable(&self.text()?, MAX_LINE_CHARS))
    }
}
