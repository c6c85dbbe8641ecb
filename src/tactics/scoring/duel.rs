//! A duel as a data set keeps it: the two tanks' tracks and their bullets, from which any model's waves follow.
//!
//! The names of its fields and variants are part of the file format.

use serde::Serialize;

use crate::bot::debug_info::GuessFactorRange;
use crate::bot::{BattleInfo, BulletInfo, Event, ScannedTank, Senses, TankId, TankStatus};
use crate::rules::{Chassis, GameFamily, MAX_POWER, MAX_VELOCITY, Physics};
use crate::tactics::knowledge::TankAngularSpan;
use crate::tactics::prelude::*;

/// The tank in whose place a model is put, and its opponent.
pub const OWN: TankId = 0;
pub const ENEMY: TankId = 1;

/// All that a gun or a danger model could have learned from one duel, and where every bullet really went.
#[derive(Serialize, Deserialize)]
pub struct RecordedDuel {
    physics: Physics,
    pub(super) rounds: Vec<RecordedRound>,
}

#[derive(Serialize, Deserialize)]
pub struct RecordedRound {
    first_turn: u32,
    tanks: Vec<[RecordedTank; 2]>,
    /// Each with its turn, in order.
    incidents: Vec<(u32, Incident)>,
}

/// A tank's x, y, heading, velocity and energy.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct RecordedTank(f64, f64, Angle, f64, f64);

/// A bullet of either tank, or a collision of the first.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Incident {
    Fired(BulletInfo),
    Hit(BulletInfo),
    Missed(BulletInfo),
    Met([BulletInfo; 2]),
    HitWall,
    HitTank,
}

impl RecordedDuel {
    pub fn new(physics: Physics) -> Self {
        Self { physics, rounds: Vec::new() }
    }

    /// Adds a turn, from what each tank senses on it. The first tank is taken to have scanned the other.
    pub fn add_turn(&mut self, [own, enemy]: [Senses; 2]) {
        if own.turn == self.physics.first_turn() {
            self.rounds.push(RecordedRound { first_turn: own.turn, tanks: Vec::new(), incidents: Vec::new() });
        }
        let Some(round) = self.rounds.last_mut().filter(|_| own.turn >= self.physics.first_turn()) else { return };
        let mut tanks = [own.me, enemy.me].map(|TankStatus { chassis, energy, .. }| {
            RecordedTank(chassis.position.x, chassis.position.y, chassis.heading, chassis.velocity, energy)
        });
        let shots = enemy.events.iter().filter(|event| matches!(event, Event::Fired(_)));
        for event in own.events.iter().chain(shots) {
            let incident = match *event {
                Event::Fired(bullet) => Incident::Fired(bullet),
                Event::BulletHit { bullet, .. } | Event::HitByBullet { bullet, .. } => Incident::Hit(bullet),
                Event::BulletMissed(bullet) => Incident::Missed(bullet),
                Event::BulletHitBullet { bullet, other } => Incident::Met([bullet, other]),
                Event::HitWall { .. } => Incident::HitWall,
                Event::HitTank { .. } => Incident::HitTank,
                // In Tank Royale, a scan shows the energy from before the turn's hits.
                Event::Scanned(scan) => {
                    tanks[ENEMY].4 = scan.energy;
                    continue;
                }
                _ => continue,
            };
            round.incidents.push((own.turn, incident));
        }
        round.tanks.push(tanks);
    }

    /// Whether every value is one that a battle could have given, as must be checked of a duel from a file.
    pub fn is_sound(&self) -> bool {
        let Physics { field, gun_cooling, .. } = self.physics;
        let is_near = |point: Point| field.inset(-100.0).contains(point);
        let is_tank = |tank: &RecordedTank| {
            let RecordedTank(_, _, heading, velocity, energy) = *tank;
            is_near(tank.position())
                && heading.radians().is_finite()
                && velocity.abs() <= MAX_VELOCITY
                && energy.is_finite()
        };
        let is_bullet = |&BulletInfo { owner, position, heading, power, .. }: &BulletInfo| {
            owner <= ENEMY && is_near(position) && heading.radians().is_finite() && (0.0..=MAX_POWER).contains(&power)
        };
        let is_round = |RecordedRound { first_turn, tanks, incidents }: &RecordedRound| {
            *first_turn == self.physics.first_turn()
                && tanks.iter().flatten().all(is_tank)
                && incidents.is_sorted_by_key(|(turn, _)| *turn)
                && incidents.iter().all(|(turn, incident)| *turn > 0 && incident.bullets().iter().all(is_bullet))
        };
        self.physics.game().family == GameFamily::Robocode
            && Physics::GUN_COOLINGS.contains(&gun_cooling)
            && self.rounds.iter().all(is_round)
    }

    /// What the first tank knows before the duel.
    pub(super) fn knowledge(&self) -> Knowledge {
        Knowledge::new(BattleInfo { physics: self.physics, ..BattleInfo::duel() }, None)
    }
}

impl RecordedRound {
    /// Calls `sense` with the first tank's senses on each turn.
    pub fn replay(&self, mut sense: impl FnMut(&Senses)) {
        let (mut incidents, mut events) = (self.incidents.iter().peekable(), Vec::new());
        for (turn, &[own, enemy]) in (self.first_turn..).zip(&self.tanks) {
            let (own, enemy) = (own.scanned(OWN, turn), enemy.scanned(ENEMY, turn));
            events.clear();
            events.push(Event::Scanned(enemy));
            while let Some((_, incident)) = incidents.next_if(|(then, _)| *then <= turn) {
                events.extend(incident.event(&own, &enemy));
            }
            let chassis = Chassis { velocity: own.velocity, ..Chassis::new(own.position, own.heading) };
            sense(&Senses { turn, me: TankStatus::at_rest(chassis, own.energy, 0.0), events: &events });
        }
    }

    pub fn position(&self, tank: TankId, turn: u32) -> Option<Point> {
        Some(self.tanks.get(turn.checked_sub(self.first_turn)? as usize)?[tank].position())
    }

    /// A tank's first shot whose wave left on `turn` or later, with the turn on which it did.
    pub fn next_shot(&self, tank: TankId, turn: u32) -> Option<(u32, BulletInfo)> {
        self.incidents[self.incidents.partition_point(|(then, _)| *then <= turn)..].iter().find_map(
            |entry| match *entry {
                (then, Incident::Fired(bullet)) if bullet.owner == tank => Some((then - 1, bullet)),
                _ => None,
            },
        )
    }

    /// The GuessFactors that would have hit a wave's target, unless the round ended first.
    pub fn hitting_span(&self, wave: &Wave, physics: &Physics) -> Option<GuessFactorRange> {
        let (mut covered, mut turn) = (TankAngularSpan::default(), wave.fired);
        while covered.sweep(wave, self.position(wave.target.tank, turn)?, turn, physics) {
            turn += 1;
        }
        covered.span(wave)
    }
}

impl RecordedTank {
    fn position(&self) -> Point {
        Point::new(self.0, self.1)
    }

    fn scanned(self, tank: TankId, turn: u32) -> ScannedTank {
        let Self(_, _, heading, velocity, energy) = self;
        ScannedTank { tank, turn, position: self.position(), heading, velocity, energy }
    }
}

impl Incident {
    fn bullets(&self) -> &[BulletInfo] {
        match self {
            Self::Fired(bullet) | Self::Hit(bullet) | Self::Missed(bullet) => std::slice::from_ref(bullet),
            Self::Met(bullets) => bullets,
            Self::HitWall | Self::HitTank => &[],
        }
    }

    /// What the first tank senses of it. No model reads an event's bearing, or who was at fault.
    fn event(self, own: &ScannedTank, enemy: &ScannedTank) -> Option<Event> {
        let bearing = Angle::ZERO;
        Some(match self {
            Self::Fired(bullet) if bullet.owner == ENEMY => return None,
            Self::Fired(bullet) => Event::Fired(bullet),
            Self::Hit(bullet) if bullet.owner == ENEMY => Event::HitByBullet { bullet, bearing, energy: own.energy },
            Self::Hit(bullet) => Event::BulletHit { bullet, victim: ENEMY, energy: enemy.energy },
            Self::Missed(bullet) => Event::BulletMissed(bullet),
            Self::Met([bullet, other]) => Event::BulletHitBullet { bullet, other },
            Self::HitWall => Event::HitWall { bearing },
            Self::HitTank => Event::HitTank {
                other: ENEMY,
                position: enemy.position,
                bearing,
                energy: enemy.energy,
                my_fault: false,
            },
        })
    }
}
