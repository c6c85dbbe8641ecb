use super::{Radar, turn_past, turn_towards};
use crate::rules::{MAX_RADAR_TURN, MAX_VELOCITY};
use crate::tactics::prelude::*;

/// Predator's sweep: swings from one side of the enemies to the other, and skips the empty part of the circle.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct SweepRadar {
    /// How far it swings past the outermost enemy.
    margin: Margin,
    /// The fixed margin.
    #[default(22.5)]
    #[reflect(@ParameterRange(0.0, 90.0, "°"))]
    degrees: f64,
    /// An enemy unseen for this long makes it carry on round the circle.
    #[default(16)]
    #[reflect(@ParameterRange(1.0, 60.0, "turns"))]
    stale_after: u32,
    #[default(1.0)]
    #[reflect(ignore)]
    #[serde(skip)]
    direction: f64,
}

#[derive(Clone, Copy, Default, Reflect, Deserialize)]
#[serde(rename = "margin")]
enum Margin {
    /// Always by `degrees`.
    #[default]
    Fixed,
    /// By as much as that enemy can have moved, seen from this distance.
    FromDistance,
}

impl Radar for SweepRadar {
    fn turn(&mut self, know: &Knowledge) -> Option<Angle> {
        if know.is_first_turn() {
            self.direction = 1.0;
            return Some(Angle::FULL);
        }
        if know.me.radar_turn_remaining != Angle::ZERO && know.me.radar_turn_remaining.abs() <= Angle::FULL {
            return None;
        }
        let all_fresh = know.living_enemies().all(|fix| fix.is_some_and(|fix| know.age(fix) < self.stale_after));
        let turns = know.enemies().map(|fix| (fix, turn_towards(know, fix.position)));
        let furthest = turns.max_by(|(_, a), (_, b)| a.abs().radians().total_cmp(&b.abs().radians()));
        let Some((fix, turn)) = furthest.filter(|_| all_fresh) else { return Some(Angle::HALF * self.direction) };

        self.direction = turn.direction();
        Some(match self.margin {
            Margin::Fixed => turn + Angle::from_degrees(self.degrees) * self.direction,
            Margin::FromDistance => {
                let unseen_for = f64::from(know.age(fix)) + (turn.abs() / MAX_RADAR_TURN).ceil();
                turn_past(know, fix.position, MAX_VELOCITY * unseen_for)
            }
        })
    }
}
