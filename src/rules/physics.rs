//! A battle's physics, and the differences between classic Robocode and Tank Royale that a bot must allow for.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Chassis, Field, HALF_TANK, INACTIVITY_DRAIN, RuleSet, START_ENERGY, WallHit, classic, jrobots, royale};
use crate::geometry::{Angle, Point, Rect, Sector};

/// The physics of one battle. Tactics ask this, and never a rule set directly.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Physics {
    #[serde(default)]
    pub rules: RuleSet,
    pub field: Field,
    /// Heat that a gun loses each turn.
    pub gun_cooling: f64,
    /// Idle turns after which tanks start to drain.
    pub inactivity_time: u32,
    /// The width of the strip along the walls to which sentries keep.
    #[serde(default)]
    pub sentry_border: u32,
    /// Robots are told numbers in place of their enemies' names.
    #[serde(default)]
    pub hide_names: bool,
    /// The settings that only Jrobots uses. Replays' headers store them as `contest`.
    #[serde(rename = "contest", default)]
    pub jrobots: jrobots::JrobotsSettings,
}

impl Default for Physics {
    fn default() -> Self {
        Self::USUAL
    }
}

impl Physics {
    pub const USUAL: Self = Self {
        rules: RuleSet::Classic,
        field: Field::DUEL,
        gun_cooling: 0.1,
        inactivity_time: 450,
        sentry_border: 100,
        hide_names: false,
        jrobots: jrobots::JrobotsSettings::USUAL,
    };
    pub const GUN_COOLINGS: RangeInclusive<f64> = 0.001..=3.0;
    pub const INACTIVITY_TIMES: RangeInclusive<u32> = 0..=i32::MAX as u32;
    pub const SENTRY_BORDERS: RangeInclusive<u32> = 50..=5000;

    /// Moves a tank through one turn in which it meets no other tank.
    pub fn step(&self, chassis: &mut Chassis) -> Option<WallHit> {
        if self.is_royale() {
            return royale::drive(chassis, None, self.field).1;
        }
        classic::turn_body(chassis);
        classic::drive(chassis, self.field)
    }

    /// How far a tank at this velocity can turn.
    pub fn turn_limit(&self, velocity: f64) -> Angle {
        if self.is_royale() { royale::body_turn_limit(velocity) } else { classic::body_turn_limit(velocity) }
    }

    /// The turn on which bots first think. Tank Royale plays its turn 1 with no orders.
    pub fn first_turn(&self) -> u32 {
        self.is_royale().into()
    }

    /// Whether a tank moves along its old heading, and then turns by what its new speed allows.
    pub(super) fn moves_before_turning(&self) -> bool {
        self.is_royale()
    }

    /// Whether random starts are each in a cell of a grid, and not anywhere that is free.
    pub fn starts_in_cells(&self) -> bool {
        self.is_royale()
    }

    /// Whether a tank is the disc inside its [box](Self::hit_box), and not the box.
    pub fn has_round_tanks(&self) -> bool {
        self.is_royale()
    }

    /// Whether a scan shows a tank's energy from before that turn's bullet hits and drain.
    pub fn scans_before_hits(&self) -> bool {
        self.is_royale()
    }

    /// Whether a tank that asks for more than full power pays for all that it asked.
    pub fn charges_whole_request(&self) -> bool {
        self.is_royale()
    }

    /// The chance that bullets collide if one's move crosses the other's move of the previous, same or next turn.
    pub fn meeting_chances(&self) -> [f64; 3] {
        // In classic Robocode, it depends on which of them is shuffled to move first.
        if self.is_royale() { [0.0, 1.0, 0.0] } else { [0.5, 1.0, 0.5] }
    }

    /// A test of whether a radar's beam finds a tank at some position.
    pub fn scanner(&self, beam: Sector) -> impl Fn(Point) -> bool {
        let touches = beam.overlap_test();
        move |at| if self.has_round_tanks() { beam.touches_disc(at, HALF_TANK) } else { touches(self.hit_box(at)) }
    }

    /// The least and the greatest slope from `axis`, as seen from `origin`, of the part of a tank between two radii.
    ///
    /// If no part of it is between them, the least is the greater.
    pub fn slopes_in_ring(&self, at: Point, origin: Point, axis: Point, [inner, outer]: [f64; 2]) -> [f64; 2] {
        let extremes = |[least, most]: [f64; 2], (point, counts): (Point, bool)| {
            let slope = point.perp_dot(axis) / point.dot(axis).max(1e-9);
            [if counts & (slope < least) { slope } else { least }, if counts & (slope > most) { slope } else { most }]
        };
        let none = [f64::INFINITY, f64::NEG_INFINITY];
        if self.has_round_tanks() {
            let (way, distance) = (at - origin).normalize_and_length();
            let tangent = distance * distance - HALF_TANK * HALF_TANK;
            let radius = tangent.max(0.0).sqrt().clamp(inner, outer);
            let along = (tangent + radius * radius) / (2.0 * distance);
            let across = (radius * radius - along * along).sqrt();
            let ends = [-across, across].map(|across| way * along + way.perp() * across);
            return ends.into_iter().map(|end| (end, end.is_finite())).fold(none, extremes);
        }
        // The extremes are at corners, or where a circle crosses a side.
        let hit_box = self.hit_box(at - origin);
        let is_in_ring = |corner: Point| (inner * inner..=outer * outer).contains(&corner.length_squared());
        let mut slopes = hit_box.corners().into_iter().map(|corner| (corner, is_in_ring(corner))).fold(none, extremes);
        for radius in [inner, outer] {
            hit_box.circle_crossings(radius, |crossing| slopes = extremes(slopes, (crossing, true)));
        }
        slopes
    }

    /// The box around a tank at `position`.
    pub fn hit_box(&self, position: Point) -> Rect {
        Rect::around(position, HALF_TANK)
    }

    /// Guns cool by repeated subtraction, so rounding decides the turn on which one is ready.
    pub fn cooled(&self, heat: f64) -> f64 {
        (heat - self.gun_cooling).max(0.0)
    }

    /// Rounding can keep a gun hot one turn longer than this, but never cool it sooner.
    pub fn turns_to_cool(&self, heat: f64) -> u32 {
        (heat / self.gun_cooling - 1e-4).ceil() as u32
    }

    /// What the inactivity drain takes from a tank in an average turn, if all the tanks together spend so much on
    /// shots in a turn, and make so many hits for so much damage.
    pub fn mean_inactivity_drain(&self, spent: f64, hits: f64, damage: f64) -> f64 {
        let patience = f64::from(self.inactivity_time);
        let idle_share = if self.is_royale() {
            libm::exp(-hits * patience)
        } else {
            (1.0 - (spent + damage) * patience / classic::ACTIVITY_QUOTA).max(0.0)
        };
        // Even tanks that do nothing must wait for the drain to begin.
        let lifetime = START_ENERGY / INACTIVITY_DRAIN;
        INACTIVITY_DRAIN * idle_share.min(lifetime / (lifetime + patience))
    }

    /// Whether a point is out of the sentries' reach.
    pub fn is_in_safe_zone(&self, point: Point) -> bool {
        self.field.inset(self.sentry_border.into()).surrounds(point)
    }

    /// Whether a bullet at `position` has struck a wall.
    pub fn stops_bullet(&self, position: Point) -> bool {
        if self.is_royale() {
            !self.field.inset(0.0).surrounds(position)
        } else {
            classic::bullet_at_wall(position, self.field)
        }
    }

    fn is_royale(&self) -> bool {
        match self.rules {
            RuleSet::Royale => true,
            RuleSet::Classic | RuleSet::Jrobots => false,
        }
    }
}
