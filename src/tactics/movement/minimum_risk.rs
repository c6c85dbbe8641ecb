use super::dodging::{AnyDodging, Dodging};
use super::{DriveOrders, Movement, WaveDetectionMode};
use crate::bot::debug_info::RatedSpot;
use crate::geometry::{LineSegment, Rect};
use crate::rules::HALF_TANK;
use crate::tactics::prelude::*;

/// Risks are scaled so that an enemy with equal energy at this distance rates about 1.
const USUAL_DISTANCE: f64 = 300.0;

/// A path that a teammate's bullet will cross is this many times as risky.
const FRIENDLY_FIRE: f64 = 20.0;

/// For melee: rates spots around it by who could shoot at them, and drives to the safest.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct MinimumRisk {
    /// How many spots it rates on each turn.
    #[default(48)]
    #[reflect(@ParameterRange(8.0, 128.0, "spots"))]
    spots: u32,
    /// How far off the furthest of them is.
    #[default(200.0)]
    #[reflect(@ParameterRange(80.0, 400.0, "units"))]
    reach: f64,
    /// How far off the nearest is.
    #[default(60.0)]
    #[reflect(@ParameterRange(10.0, 80.0, "units"))]
    shortest_move: f64,
    /// It changes its destination only for a spot with less than this part of its risk.
    #[default(0.9)]
    #[reflect(@ParameterRange(0.5, 1.0, ""))]
    commitment: f64,
    /// The extra risk of being an enemy's nearest target.
    #[default(1.5)]
    #[reflect(@ParameterRange(0.0, 5.0, ""))]
    being_nearest: f64,
    /// The extra risk of driving straight at an enemy, or straight away from it.
    #[default(1.0)]
    #[reflect(@ParameterRange(0.0, 5.0, ""))]
    in_line: f64,
    /// The risk of going back to where it has just been.
    #[default(0.1)]
    #[reflect(@ParameterRange(0.0, 1.0, ""))]
    doubling_back: f64,
    /// The risk of standing by a teammate.
    #[default(0.3)]
    #[reflect(@ParameterRange(0.0, 2.0, ""))]
    crowding: f64,
    /// Whether it also dodges waves.
    dodging: AnyDodging,
    #[reflect(ignore)]
    #[serde(skip)]
    trip: Option<Trip>,
    /// The spots rated on the latest turn.
    #[reflect(ignore)]
    #[serde(skip)]
    rated: Vec<RatedSpot>,
}

#[derive(Clone, Copy)]
struct Trip {
    from: Point,
    to: Point,
}

/// An enemy, with the values that are the same for every spot worked out once.
struct Threat {
    position: Point,
    strength: f64,
    /// The unit vector from the bot to the enemy.
    line: Point,
    /// The squared distance from the enemy to its nearest tank, not counting the bot.
    nearest_other: f64,
}

impl Movement for MinimumRisk {
    fn label(&self) -> &'static str {
        "minimum risk"
    }

    fn waves(&self) -> Option<WaveDetectionMode> {
        self.dodging().map(|_| WaveDetectionMode::Crossfire)
    }

    fn drive(&mut self, know: &Knowledge, rng: &mut BattleRng) -> DriveOrders {
        if let AnyDodging::On(dodging) = &mut self.dodging {
            dodging.update(know);
        }
        let here = know.position();
        let trip = self.trip.filter(|_| !know.is_first_turn()).unwrap_or(Trip { from: here, to: here });
        let menaces = threats(know);
        let rate =
            |position| RatedSpot { position, risk: self.risk(position, trip.from, &menaces, know), chosen: false };

        let nearest = menaces.iter().map(|menace| menace.position.distance(here)).fold(f64::INFINITY, f64::min);
        let reach = self.reach.min(0.8 * nearest).max(self.shortest_move + 1.0);
        let inside = know.physics.field.start_area();
        let spots = (0..self.spots).map(|spot| {
            let heading = Angle::FULL * (f64::from(spot) / f64::from(self.spots));
            inside.nearest_to(here + heading.unit() * rng.random_range(self.shortest_move..reach))
        });
        let mut rated: Vec<_> = spots.filter(|spot| spot.distance(here) > self.shortest_move / 2.0).map(rate).collect();

        // Only a tank that follows the waves can tell when it is safe to stand still.
        let may_go_on = self.dodging().is_some() || here.distance(trip.to) > HALF_TANK;
        let present = (may_go_on && !know.me.chassis.rammed).then(|| rate(trip.to));
        let safest = rated.iter().copied().min_by(|a, b| a.risk.total_cmp(&b.risk));
        let better = safest.filter(|safest| present.is_none_or(|present| safest.risk < self.commitment * present.risk));
        let trip = better.map_or(trip, |spot| Trip { from: here, to: spot.position });
        rated.extend(better.or(present).map(|spot| RatedSpot { chosen: true, ..spot }));
        (self.trip, self.rated) = (Some(trip), rated);
        DriveOrders::to(&know.me.chassis, trip.to).short_of_walls(&know.me.chassis, &know.physics)
    }

    fn explain(&self, know: &Knowledge, _: Detail, debug_info: &mut BotDebugInfo) {
        debug_info.risks.clone_from(&self.rated);
        if let Some(dodging) = self.dodging() {
            dodging.explain(know, debug_info);
        }
    }
}

impl MinimumRisk {
    fn dodging(&self) -> Option<&Dodging> {
        if let AnyDodging::On(dodging) = &self.dodging { Some(dodging) } else { None }
    }

    fn risk(&self, spot: Point, came_from: Point, menaces: &[Threat], know: &Knowledge) -> f64 {
        let closeness =
            |other: Point| USUAL_DISTANCE * USUAL_DISTANCE / other.distance_squared(spot).max(HALF_TANK * HALF_TANK);
        let course = (spot - know.position()).normalize_or_zero();
        let from_enemies = menaces.iter().map(|menace| {
            let targeted = menace.position.distance_squared(spot) < menace.nearest_other;
            let attention = if targeted { 1.0 + self.being_nearest } else { 1.0 };
            menace.strength
                * attention
                * (1.0 + self.in_line * course.dot(menace.line).abs())
                * closeness(menace.position)
        });
        let from_mates = know.mates().map(|mate| self.crowding * closeness(mate.position));
        let risk = from_enemies.chain(from_mates).sum::<f64>() + self.doubling_back * closeness(came_from);
        let risk = self.dodging().map_or(risk, |dodging| risk + dodging.risk(spot, know));
        if crosses_friendly_fire(spot, know) { risk * FRIENDLY_FIRE } else { risk }
    }
}

/// Whether driving to a spot would bring the tank near a teammate's bullet.
fn crosses_friendly_fire(spot: Point, know: &Knowledge) -> bool {
    let here = know.position();
    know.mates_bullets.iter().any(|bullet| {
        let from = bullet.position(know.turn);
        // Turning and speeding up make the timing uncertain, so the tank may be anywhere along the way.
        let turns = (from.distance(here) + here.distance(spot)) / bullet.stride.length();
        let flight = LineSegment { from, to: from + bullet.stride * turns };
        flight.crosses(LineSegment { from: here, to: spot }) || flight.touches(Rect::around(spot, 2.0 * HALF_TANK))
    })
}

fn threats(know: &Knowledge) -> Vec<Threat> {
    let menaces = know.enemies().map(|enemy| {
        let others = know.enemies().chain(know.mates()).filter(|other| other.tank != enemy.tank);
        Threat {
            position: enemy.position,
            strength: (enemy.energy / know.me.energy.max(1.0)).clamp(0.25, 2.0),
            line: (enemy.position - know.position()).normalize_or_zero(),
            nearest_other: others
                .map(|other| other.position.distance_squared(enemy.position))
                .fold(f64::INFINITY, f64::min),
        }
    });
    menaces.collect()
}
