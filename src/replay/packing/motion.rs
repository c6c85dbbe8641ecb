//! The numbers of a frame that change on nearly every turn, and how exactly each is kept.
//!
//! Writing takes them out of the frame and leaves zeros, and reading puts them back. One walk does both.
//!
//! The order of the walk, the kinds and the steps are all part of the file format.

use super::bits::BitCoder;
use super::numbers::{LIMIT, NumberCoder, Track};
use crate::bot::debug_info::{
    Aim, BelievedWave, BotDebugInfo, BulletShadow, GuessFactorRange, SegmentedStats, ShapeGeometry,
};
use crate::frame::{Frame, RecordedTurnTime, TankSnapshot};
use crate::geometry::{Angle, Point};

/// The steps to which numbers are rounded. Energies, scores and watched values are kept exactly.
const TANK_STEP: f64 = 1.0 / 1024.0;
const DRAWING_STEP: f64 = 1.0 / 40.0;
const ANGLE_STEP: f64 = 1.0 / 8192.0;
const GUESS_FACTOR_STEP: f64 = 1.0 / 2000.0;
const SAFETY_LEVELS: f64 = 4.0;
const HEAT_STEP: f64 = 0.001;
/// A histogram's shape is kept in this many levels. Its scale is lost, and is never shown.
const LEVELS: f32 = 63.0;
/// The bits of an `f32` that a danger or a risk loses, which leaves it over three digits.
const ROUGH_BITS: u32 = 12;

#[derive(Clone, Copy)]
enum Kind {
    Count,
    Length,
    Place,
    Velocity,
    Heading,
    GunHeading,
    RadarHeading,
    Heat,
    Beam,
    Time,
    Bullet,
    Nearby,
    Sighting,
    GuessFactor,
    WaveDanger,
    GunHistogram,
    SegmentBins,
    PathSteps,
    Rating,
    Watched,
    Paint,
    Shadows,
    Hundredths,
    Spots,
}

/// Moves frames' changing numbers to or from a [`BitCoder`].
pub struct MotionCoder<C> {
    pub numbers: NumberCoder<C>,
    tank: u16,
    /// Each tank's radar heading in the previous frame, as it was read.
    radars: Vec<Angle>,
}

/// A kind of number, and which of a tank's numbers of that kind it is.
type Name = (Kind, u32);

/// Names the parts of one thing, such as a point's two coordinates. A clash only makes the file a little larger.
fn part((kind, item): Name, part: u32) -> Name {
    (kind, item.wrapping_mul(8).wrapping_add(part))
}

impl<C: BitCoder> MotionCoder<C> {
    pub fn new(bits: C) -> Self {
        Self { numbers: NumberCoder::new(bits, Kind::Spots as usize + 1), tank: 0, radars: Vec::new() }
    }

    pub fn frame(&mut self, frame: &mut Frame) {
        self.tank = u16::MAX;
        self.whole((Kind::Count, 0), &mut frame.moment.turn);
        for bullet in &mut frame.bullets {
            let origin = bullet.origin.as_vec2().as_dvec2();
            self.point((Kind::Bullet, bullet.shot.id), &mut bullet.shot.position, origin, DRAWING_STEP);
        }
        let mut places = Vec::with_capacity(frame.tanks.len());
        self.radars.resize(frame.tanks.len(), Angle::ZERO);
        for (tank, state) in (0..).zip(&mut frame.tanks) {
            self.tank = tank;
            places.push(self.body(state));
        }
        for ((tank, state), &place) in (0..).zip(&mut frame.tanks).zip(&places) {
            self.tank = tank;
            self.thinking(&mut state.debug_info, place, &places);
        }
    }

    pub fn segments(&mut self, tank: usize, stats: &mut SegmentedStats) {
        self.tank = tank as u16;
        for (&number, segment) in &mut stats.segments {
            self.whole(part((Kind::Count, number as u32), 7), &mut segment.samples);
            self.histogram((Kind::SegmentBins, number as u32), &mut segment.bins);
        }
    }

    /// Returns the tank's position as it will be read.
    fn body(&mut self, TankSnapshot { status, beam, time, .. }: &mut TankSnapshot) -> Point {
        let place = self.point((Kind::Place, 0), &mut status.chassis.position, Point::ZERO, TANK_STEP);
        self.rounded((Kind::Velocity, 0), &mut status.chassis.velocity, 0.0, TANK_STEP);
        self.rounded((Kind::Heat, 0), &mut status.gun_heat, 0.0, HEAT_STEP);
        self.angle((Kind::Heading, 0), &mut status.chassis.heading, Angle::ZERO);
        self.angle((Kind::GunHeading, 0), &mut status.gun_heading, Angle::ZERO);
        let radar = self.angle((Kind::RadarHeading, 0), &mut status.radar_heading, Angle::ZERO);
        let radar_before = std::mem::replace(&mut self.radars[usize::from(self.tank)], radar);
        if let Some(beam) = beam {
            self.point((Kind::Beam, 1), &mut beam.centre, place, TANK_STEP);
            self.angle((Kind::Beam, 0), &mut beam.start, radar_before);
            self.angle((Kind::Beam, 1), &mut beam.sweep, radar_before.turn_to(radar));
        }
        if let Some(RecordedTurnTime { micros, .. }) = time {
            self.whole((Kind::Time, 0), micros);
        }
        place
    }

    fn thinking(&mut self, info: &mut BotDebugInfo, place: Point, places: &[Point]) {
        info.waves.iter_mut().flatten().for_each(|wave| self.wave(wave));
        info.aim.iter_mut().for_each(|aim| self.aim(aim, place));
        for (index, path) in (0..).zip(&mut info.paths) {
            self.path((Kind::PathSteps, index), &mut path.points, place);
            self.rating((Kind::Rating, index), &mut path.danger);
        }
        for contact in &mut info.contacts {
            let (name, truth) = ((Kind::Sighting, contact.tank as u32), places.get(contact.tank).copied());
            self.whole(part(name, 2), &mut contact.age);
            self.point(name, &mut contact.position, truth.unwrap_or_default(), DRAWING_STEP);
        }
        for (index, (_, value)) in (0..).zip(&mut info.watched) {
            self.exact(index, value);
        }
        // A label is often at the end of the line that was painted before it.
        let mut pen = Point::ZERO;
        for (index, shape) in (0..).zip(&mut info.paint) {
            let name = (Kind::Paint, index);
            match &mut shape.figure {
                ShapeGeometry::Line(points) => pen = self.path(name, points, Point::ZERO),
                ShapeGeometry::Text { at, .. } => _ = self.point(name, at, pen, DRAWING_STEP),
                ShapeGeometry::Circle { centre, radius } => {
                    self.point(name, centre, Point::ZERO, DRAWING_STEP);
                    let mut wide = f64::from(*radius);
                    self.rounded(part(name, 2), &mut wide, 0.0, DRAWING_STEP);
                    *radius = wide as f32;
                }
            }
        }
        for (index, spot) in (0..).zip(&mut info.risks) {
            self.point((Kind::Spots, index), &mut spot.position, place, DRAWING_STEP);
            self.rating(part((Kind::Rating, index), 7), &mut spot.risk);
        }
        for (index, pinned) in (0..).zip(&mut info.pinned) {
            self.path(part((Kind::PathSteps, index), 6), &mut pinned.points, Point::ZERO);
        }
    }

    fn wave(&mut self, wave: &mut BelievedWave) {
        let item = wave.fired.wrapping_mul(256).wrapping_add(wave.shooter as u32);
        self.histogram((Kind::WaveDanger, item), &mut wave.danger);
        self.shadows((Kind::Shadows, item), &mut wave.shadows);
        let reach = wave.reach.iter_mut().flat_map(|reach| [&mut reach.low, &mut reach.high]);
        for (index, guess_factor) in (0..).zip(reach.chain(&mut wave.goal)) {
            self.rounded(part((Kind::GuessFactor, item), index), guess_factor, 0.0, GUESS_FACTOR_STEP);
        }
    }

    /// A wave's shadows come in runs, each of which starts about where the one before it ends.
    fn shadows(&mut self, name: Name, shadows: &mut Vec<BulletShadow>) {
        let length = self.numbers.length(self.track((Kind::Length, name.1)), shadows.len());
        let steps = |number: f64| to_steps(number, GUESS_FACTOR_STEP).unwrap_or(0);
        let mut lists: [Vec<i64>; 3] = Default::default();
        for BulletShadow { span, safety } in shadows.drain(..) {
            let numbers =
                [steps(span.low), steps(span.high) - steps(span.low), (safety * SAFETY_LEVELS).round() as i64];
            lists.iter_mut().zip(numbers).for_each(|(list, number)| list.push(number.clamp(-LIMIT, LIMIT)));
        }
        for (index, list) in (0..).zip(&mut lists) {
            list.resize(length, 0);
            self.numbers.list(self.track(part(name, index)), list);
        }
        let [lows, widths, safeties] = lists;
        shadows.extend(itertools::izip!(lows, widths, safeties).filter(|_| C::READS).map(|(low, width, safety)| {
            let [low, high] = [low, low + width].map(|end| end as f64 * GUESS_FACTOR_STEP);
            BulletShadow { span: GuessFactorRange { low, high }, safety: safety as f64 / SAFETY_LEVELS }
        }));
    }

    fn aim(&mut self, aim: &mut Aim, place: Point) {
        self.point((Kind::Nearby, 0), &mut aim.fan.origin, place, DRAWING_STEP);
        self.angle((Kind::GunHeading, 1), &mut aim.fan.bearing, Angle::ZERO);
        self.rounded((Kind::Nearby, 2), &mut aim.distance, 0.0, DRAWING_STEP);
        self.rounded((Kind::GuessFactor, 0), &mut aim.guess_factor, 0.0, GUESS_FACTOR_STEP);
        self.histogram((Kind::GunHistogram, 0), &mut aim.histogram);
        self.path((Kind::PathSteps, u32::MAX), &mut aim.forecast, Point::ZERO);
        for (index, gun) in (1..).zip(&mut aim.virtual_guns) {
            self.rounded((Kind::GuessFactor, index), &mut gun.guess_factor, 0.0, GUESS_FACTOR_STEP);
        }
    }

    /// A path is its start, and then its steps, which are much like those of the turn before. Returns its end.
    fn path(&mut self, name: Name, points: &mut Vec<Point>, near: Point) -> Point {
        let length = self.numbers.length(self.track((Kind::Length, name.1 ^ (name.0 as u32) << 24)), points.len());
        points.resize(length, Point::ZERO);
        for axis in (0..2).filter(|_| length > 0) {
            let place = |point: &Point| to_steps(point[axis], DRAWING_STEP).unwrap_or(0).clamp(-LIMIT / 2, LIMIT / 2);
            let (near, track) = (place(&near), self.track(part(name, 3 + axis as u32)));
            let start = self.numbers.number(Track { kind: Kind::Nearby as u8, ..track }, place(&points[0]) - near);
            let mut steps: Vec<_> = points.array_windows().map(|[from, to]| place(to) - place(from)).collect();
            self.numbers.list(track, &mut steps);
            let mut sum = near as f64;
            for (point, step) in points.iter_mut().zip([start].into_iter().chain(steps)) {
                sum += step as f64;
                point[axis] = sum * DRAWING_STEP;
            }
        }
        let end = points.last().copied().unwrap_or_default();
        if !C::READS {
            points.clear();
        }
        end
    }

    fn histogram(&mut self, name: Name, bins: &mut Vec<f32>) {
        let length = self.numbers.length(self.track((Kind::Length, (name.0 as u32) << 24)), bins.len());
        let scale = LEVELS / bins.iter().copied().fold(f32::MIN_POSITIVE * LEVELS, f32::max);
        let mut levels: Vec<_> = bins.drain(..).map(|bin| i64::from((bin * scale + 0.5) as u8)).collect();
        levels.resize(length, 0);
        self.numbers.list(self.track(name), &mut levels);
        bins.extend(levels.into_iter().filter(|_| C::READS).map(|level| level as f32));
    }

    /// Keeps a watched value to the bit. One that is a whole number of hundredths takes much less room.
    fn exact(&mut self, index: u32, value: &mut f32) {
        let of_hundredths = |hundredths: i64| (hundredths as f64 / 100.0) as f32;
        let hundredths =
            to_steps((*value).into(), 0.01).filter(|&steps| of_hundredths(steps).to_bits() == value.to_bits());
        let is_round = self.numbers.number(self.track(part((Kind::Count, index), 6)), hundredths.is_some().into()) != 0;
        let read = if is_round {
            of_hundredths(self.numbers.number(self.track((Kind::Hundredths, index)), hundredths.unwrap_or(0)))
        } else {
            from_ordered(self.numbers.number(self.track((Kind::Watched, index)), ordered(*value)))
        };
        *value = if C::READS { read } else { 0.0 };
    }

    fn rating(&mut self, name: Name, rating: &mut f64) {
        let rough =
            self.numbers.number(self.track(name), (ordered(*rating as f32) + (1 << (ROUGH_BITS - 1))) >> ROUGH_BITS);
        *rating = if C::READS { from_ordered(rough << ROUGH_BITS).into() } else { 0.0 };
    }

    fn whole(&mut self, name: Name, whole: &mut u32) {
        let number = self.numbers.number(self.track(name), (*whole).into());
        *whole = if C::READS { number as u32 } else { 0 };
    }

    fn point(&mut self, name: Name, point: &mut Point, near: Point, step: f64) -> Point {
        Point::from([0, 1].map(|axis| self.rounded(part(name, axis as u32), &mut point[axis], near[axis], step)))
    }

    fn angle(&mut self, name: Name, angle: &mut Angle, near: Angle) -> Angle {
        let mut radians = angle.radians();
        let read = self.rounded(name, &mut radians, near.radians(), ANGLE_STEP);
        *angle = Angle::from_radians(radians);
        Angle::from_radians(read)
    }

    /// Codes a number in steps, counted from one that is `near` it, and returns it as it will be read.
    ///
    /// A number that is too large for that, or is NaN, stays in the frame.
    fn rounded(&mut self, name: Name, number: &mut f64, near: f64, step: f64) -> f64 {
        let (steps, near) = (to_steps(*number, step).filter(|_| !C::READS), to_steps(near, step).unwrap_or(0));
        let read = (near + self.numbers.number(self.track(name), steps.unwrap_or(0) - near)) as f64 * step;
        if C::READS {
            *number += read;
        } else if steps.is_some() {
            *number = 0.0;
        }
        read
    }

    fn track(&self, (kind, item): Name) -> Track {
        Track { kind: kind as u8, tank: self.tank, item }
    }
}

fn to_steps(number: f64, step: f64) -> Option<i64> {
    let steps = number / step;
    (steps.abs() < (LIMIT / 4) as f64).then(|| (steps + 0.5_f64.copysign(steps)) as i64)
}

/// A float's bits as a whole number that rises and falls with it.
fn ordered(float: f32) -> i64 {
    let size = i64::from(float.abs().to_bits());
    if float.is_sign_negative() { !size } else { size }
}

fn from_ordered(number: i64) -> f32 {
    if number < 0 { -f32::from_bits(!number as u32) } else { f32::from_bits(number as u32) }
}
