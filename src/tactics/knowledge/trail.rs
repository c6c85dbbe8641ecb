//! Where a tank drove in a melee, and what was around it. It drives by its own nearest threats there, not by the bot.

use super::experience::ForgettableObservation;
use super::track::{LONGEST_GAP, RecentScans};
use super::{Experience, TrackedScan, TurnView};
use crate::geometry::Point;
use crate::rules::MAX_VELOCITY;

/// How many measures a [`Footprint`] has.
pub const MEASURES: usize = 15;
/// A measure of a distance, a time or a count is 0.5 at these.
const HALF_ROOM: f64 = 150.0;
const HALF_TURNS: f64 = 15.0;
const HALF_CROWD: f64 = 4.0;
/// The bot leaves a footprint of its own once in this many turns, which is about as often as it is scanned.
const OWN_STRIDE: u32 = 4;

/// One scan of a tank in a melee.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub turn: u32,
    pub position: Point,
    /// The unit vector that it drives along, and the one across that which leads towards the middle of the field.
    axes: [Point; 2],
    /// Its circumstances, each about 0 to 1, in the order of a `Likeness`.
    pub measures: [f32; MEASURES],
    /// Whether the footprint before it is from a few turns earlier.
    pub follows_on: bool,
}

impl ForgettableObservation for Footprint {}

impl Footprint {
    fn new(scan: &TrackedScan, follows_on: bool, sight: &TurnView) -> Self {
        let (field, position, ahead) = (sight.physics.field, scan.position, scan.course);
        let side = ahead.perp().dot(field.centre() - position).signum();
        let inward = ahead.perp() * side;
        let living = sight.tracks.iter().filter(|track| !track.dead).filter_map(RecentScans::latest);
        let others = living.filter(|other| other.tank != scan.tank).map(|other| other.position - position);
        let nearest = others.clone().min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let (to_nearest, gap) = nearest.unwrap_or_default().normalize_and_length();
        let pressure =
            others.clone().map(|other| other / (other.length_squared() * other.length()).max(1.0)).sum::<Point>();
        let from_corner = field.centre() - (position - field.centre()).abs();
        let level = |value: f64, half: f64| value / (value + half);
        let room = |way| level(field.inset(0.0).room(position, way), HALF_ROOM);
        let measures = [
            scan.velocity.abs() / MAX_VELOCITY,
            scan.acceleration / 2.0,
            scan.turn_rate.degrees() * side / 10.0,
            level(f64::from(scan.turn - scan.reversed_on), HALF_TURNS),
            room(ahead),
            room(-ahead),
            room(-inward),
            level(gap, 2.0 * HALF_ROOM),
            to_nearest.dot(ahead) / 2.0,
            to_nearest.dot(inward) / 2.0,
            level(others.count() as f64, HALF_CROWD),
            pressure.normalize_or_zero().dot(ahead) / 2.0,
            scan.drift.dot(inward) / MAX_VELOCITY,
            level(from_corner.length(), HALF_ROOM),
            (field.centre() - position).dot(ahead) / field.centre().element_sum(),
        ];
        let measures = measures.map(|measure| measure as f32);
        Self { turn: scan.turn, position, axes: [ahead, inward], measures, follows_on }
    }

    /// The place in a trail of the latest footprint by `turn`, unless that is stale.
    pub fn latest_by(turn: u32, trail: &[Self]) -> Option<usize> {
        let mut recent = trail.iter().enumerate().rev().take(LONGEST_GAP as usize + 1);
        let (index, footprint) = recent.find(|(_, footprint)| footprint.turn <= turn)?;
        (turn - footprint.turn <= LONGEST_GAP).then_some(index)
    }

    /// Where this tank would be if it made the move that took it from `then` to `later`.
    pub fn repeating(&self, then: &Self, later: Point) -> Point {
        let [ahead, inward] = then.axes.map(|axis| axis.dot(later - then.position));
        self.position + self.axes[0] * ahead + self.axes[1] * inward
    }
}

/// Logs a footprint for each enemy that was seen on this turn, and now and then one of the bot's own.
pub(super) fn record(sight: &TurnView, experience: &mut Experience) {
    if let Some(me) = sight.me.latest().filter(|me| me.turn.is_multiple_of(OWN_STRIDE)) {
        let trail = &mut experience[me.tank].trail;
        trail.push(Footprint::new(me, trail.last().is_some_and(|last| last.turn + OWN_STRIDE == me.turn), sight));
    }
    for track in sight.seen.iter().map(|&tank| &sight.tracks[tank]) {
        let Some((before, now)) = track.last_two() else { continue };
        let trail = &mut experience[now.tank].trail;
        let is_next = trail.last().is_some_and(|last| (last.turn, last.position) == (before.turn, before.position));
        trail.push(Footprint::new(now, is_next && now.turn - before.turn <= LONGEST_GAP, sight));
    }
}
