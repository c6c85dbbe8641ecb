//! A tank's recent history within a round.

use std::collections::VecDeque;
use std::ops::Deref;

use crate::bot::ScannedTank;
use crate::geometry::{Angle, Point};

/// [`TrackedScan::travelled`] looks this many turns back.
pub const TRAVEL_TURNS: u32 = 10;
const DRIFT_TURNS: f64 = 20.0;
/// If two scans are more turns apart than this, nothing is assumed about what happened in between.
pub const LONGEST_GAP: u32 = 12;

/// A scan of a tank, with the values derived from earlier scans, such as its acceleration.
#[derive(Clone, Copy, Debug, Default)]
pub struct TrackedScan {
    pub sighting: ScannedTank,
    pub turn_rate: Angle,
    /// The change in speed each turn; negative when braking, whichever way it drives.
    pub acceleration: f64,
    /// The unit vector along which it last moved.
    pub course: Point,
    pub reversed_on: u32,
    pub braked_on: u32,
    /// How far it is from where it was [`TRAVEL_TURNS`] ago.
    pub travelled: f64,
    /// The turn on which the tank's velocity last changed.
    pub steady_since: u32,
    /// The tank's velocity vector, averaged over about [`DRIFT_TURNS`].
    pub drift: Point,
    backing: bool,
}

impl Deref for TrackedScan {
    type Target = ScannedTank;

    fn deref(&self) -> &ScannedTank {
        &self.sighting
    }
}

impl TrackedScan {
    /// A tank's first scan, which has no earlier ones to derive values from.
    pub fn first(sighting: ScannedTank) -> Self {
        let backing = sighting.velocity < 0.0;
        Self { sighting, backing, course: course(sighting.heading, backing), ..Self::default() }
    }

    /// The tank's velocity as a vector.
    pub fn motion(&self) -> Point {
        self.course * self.velocity.abs()
    }
}

fn course(heading: Angle, backing: bool) -> Point {
    if backing { -heading.unit() } else { heading.unit() }
}

/// The latest scans of one tank.
#[derive(Clone, Default)]
pub struct RecentScans {
    /// Oldest first.
    scans: VecDeque<TrackedScan>,
    pub dead: bool,
}

impl RecentScans {
    pub fn latest(&self) -> Option<&TrackedScan> {
        self.scans.back()
    }

    pub fn last_two(&self) -> Option<(&TrackedScan, &TrackedScan)> {
        Some((self.scans.get(self.scans.len().checked_sub(2)?)?, self.scans.back()?))
    }

    /// The latest scan made on or before `turn`, or else the oldest that is kept.
    pub fn as_of(&self, turn: u32) -> Option<&TrackedScan> {
        self.scans.iter().take_while(|fix| fix.turn <= turn).last().or(self.scans.front())
    }

    /// Where the tank was on `turn`, by the smooth curve between the scans on either side, or else by the nearest.
    pub fn position_on(&self, turn: u32) -> Option<Point> {
        let before = self.as_of(turn)?;
        let Some(after) = self.scans.iter().find(|fix| fix.turn > turn).filter(|_| before.turn < turn) else {
            return Some(before.position);
        };
        let turns = f64::from(after.turn - before.turn);
        let (part, chord) = (f64::from(turn - before.turn) / turns, after.position - before.position);
        let bulge = (before.motion() * turns - chord).lerp(chord - after.motion() * turns, part);
        Some(before.position + chord * part + bulge * part * (1.0 - part))
    }

    /// Adds a scan and returns true, unless it is no newer than the latest.
    pub fn update(&mut self, sighting: ScannedTank) -> bool {
        let fix = match self.latest() {
            None => TrackedScan::first(sighting),
            Some(last) if last.turn >= sighting.turn => return false,
            Some(last) => {
                let turns = f64::from(sighting.turn - last.turn);
                let backing = if sighting.velocity == 0.0 { last.backing } else { sighting.velocity < 0.0 };
                let acceleration = (sighting.velocity.abs() - last.velocity.abs()) / turns;
                let earlier = self.as_of(sighting.turn.saturating_sub(TRAVEL_TURNS)).unwrap_or(last);
                let straight_on = sighting.heading == last.heading && backing == last.backing;
                TrackedScan {
                    sighting,
                    turn_rate: last.heading.turn_to(sighting.heading) * turns.recip(),
                    acceleration,
                    course: if straight_on { last.course } else { course(sighting.heading, backing) },
                    reversed_on: if backing == last.backing { last.reversed_on } else { sighting.turn },
                    braked_on: if acceleration < 0.0 { sighting.turn } else { last.braked_on },
                    travelled: earlier.position.distance(sighting.position),
                    steady_since: if sighting.velocity == last.velocity { last.steady_since } else { sighting.turn },
                    drift: last.drift.lerp((sighting.position - last.position) / turns, (turns / DRIFT_TURNS).min(1.0)),
                    backing,
                }
            }
        };
        if self.scans.len() > TRAVEL_TURNS as usize {
            self.scans.pop_front();
        }
        self.scans.push_back(fix);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tank_that_turned_back_between_two_scans_is_placed_beyond_both() {
        let mut track = RecentScans::default();
        for (turn, velocity) in [(10, 4.0), (18, -4.0)] {
            track.update(ScannedTank { turn, velocity, position: Point::splat(100.0), ..ScannedTank::default() });
        }
        let north = [5, 10, 14, 18, 30].map(|turn| track.position_on(turn).unwrap().y);
        assert_eq!(north, [100.0, 100.0, 108.0, 100.0, 100.0]);
    }
}
