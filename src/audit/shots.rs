//! Each true shot from firing to arrival: where it was aimed, where its target went, and why it hit.

use super::belief_in;
use super::findings::{AuditFinding, DodgeFailureCause, HitAnalysis};
use crate::bot::debug_info::{GuessFactorAngles, GuessFactorRange};
use crate::bot::{BulletInfo, TankId};
use crate::frame::{Frame, TrueWaveSnapshot, TurnEvent};
use crate::geometry::{Angle, Point};
use crate::rules::bullet_speed;

/// How many half-widths from a tank's centre a bullet can still hit, allowing for its corners and its motion.
const BOX_REACH: f64 = 1.6;
/// A bot that does not report its reach had no time to dodge if it had fewer turns than this.
const LEAST_TURNS: u32 = 8;

/// Follows each real bullet, to find the GuessFactor that it was fired at and why it hit.
#[derive(Default)]
pub struct TrueShotAnalyser {
    flights: Vec<Flight>,
    /// Each tank's position and latest direction of travel: one turn ago, and two turns ago.
    earlier: [Vec<(Point, Point)>; 2],
}

struct Flight {
    wave: TrueWaveSnapshot,
    /// The enemy that lay nearest the line of fire.
    target: TankId,
    fan: GuessFactorAngles,
    arrived: bool,
    /// How each tank that detected this wave tried to dodge it.
    dodges: Vec<(TankId, Dodge)>,
}

struct Dodge {
    fan: GuessFactorAngles,
    /// The turn on which the bot first planned for the wave, or else first detected it.
    since: u32,
    reach: Option<GuessFactorRange>,
    goal: Option<f64>,
    /// The bot reported paths while this wave was in the air, even if they were for another wave.
    plans: bool,
    danger: Vec<f32>,
}

impl TrueShotAnalyser {
    pub fn add(&mut self, frame: &Frame, sides: &[usize]) -> Vec<(TankId, AuditFinding)> {
        let turn = frame.moment.turn;
        if turn == 0 {
            let start: Vec<_> = frame
                .tanks
                .iter()
                .map(|tank| (tank.status.chassis.position, tank.status.chassis.heading.unit()))
                .collect();
            *self = Self { flights: Vec::new(), earlier: [start.clone(), start] };
        }
        let mut findings = Vec::new();
        for incident in &frame.incidents {
            match *incident {
                TurnEvent::Fired(shot) => findings.extend(self.launch(shot, frame, sides)),
                TurnEvent::Hit { bullet, victim } => {
                    let flight = self.flights.iter().find(|flight| flight.wave.bullet == bullet.id);
                    let stood = self.earlier[0][victim].0;
                    findings
                        .extend(flight.map(|flight| {
                            (victim, AuditFinding::Struck(flight.analysis(bullet, victim, stood, turn)))
                        }));
                }
                _ => {}
            }
        }

        for flight in &mut self.flights {
            flight.note_dodges(frame);
            let target = &frame.tanks[flight.target];
            let reached = f64::from(turn + 1 - flight.wave.fired) * bullet_speed(flight.wave.power);
            if !flight.arrived && target.alive && reached >= flight.wave.origin.distance(target.status.chassis.position)
            {
                flight.arrived = true;
                findings.push((
                    flight.target,
                    AuditFinding::EndedAt(flight.fan.guess_factor_at(target.status.chassis.position)),
                ));
            }
        }
        self.flights.retain(|flight| frame.waves.iter().any(|wave| wave.bullet == flight.wave.bullet));

        self.earlier.swap(0, 1);
        for (tank, state) in frame.tanks.iter().enumerate() {
            let body = state.status.chassis;
            let course = if body.velocity == 0.0 {
                self.earlier[1][tank].1
            } else {
                body.heading.unit() * body.velocity.signum()
            };
            self.earlier[0][tank] = (body.position, course);
        }
        findings
    }

    fn launch(&mut self, shot: BulletInfo, frame: &Frame, sides: &[usize]) -> Option<(TankId, AuditFinding)> {
        // The shooter aimed with what it saw two turns ago.
        let seen = &self.earlier[1];
        let line = |enemy: TankId| seen[enemy].0 - seen[shot.owner].0;
        let off_line = |&enemy: &TankId| shot.heading.turn_to(Angle::of(line(enemy))).radians().abs();
        let in_the_fight = |tank: TankId| frame.tanks[tank].alive || frame.incidents.contains(&TurnEvent::Died(tank));
        let enemies = (0..sides.len()).filter(|&tank| sides[tank] != sides[shot.owner] && in_the_fight(tank));
        let target = enemies.min_by(|a, b| off_line(a).total_cmp(&off_line(b)))?;

        // A rammer drives along the line of aim, and a replay's rounding must not decide the GuessFactor's sign.
        let course =
            Some(seen[target].1).filter(|course| course.perp_dot(line(target).normalize_or_zero()).abs() > 1e-3);
        let fan = GuessFactorAngles::new(shot.position, line(target), course.unwrap_or_default(), shot.power);
        let fired = frame.moment.turn.checked_sub(1)?;
        let wave =
            TrueWaveSnapshot { bullet: shot.id, owner: shot.owner, origin: shot.position, power: shot.power, fired };
        self.flights.push(Flight { wave, target, fan, arrived: false, dodges: Vec::new() });
        Some((shot.owner, AuditFinding::FiredAt(fan.guess_factor(shot.heading))))
    }
}

impl Flight {
    fn note_dodges(&mut self, frame: &Frame) {
        for (tank, state) in frame.tanks.iter().enumerate() {
            let Some(belief) = belief_in(&self.wave, &state.debug_info).filter(|belief| !belief.passed) else {
                continue;
            };
            let since = frame.moment.turn;
            if !self.dodges.iter().any(|(dodger, _)| *dodger == tank) {
                self.dodges.push((
                    tank,
                    Dodge { fan: belief.fan, since, reach: None, goal: None, plans: false, danger: Vec::new() },
                ));
            }
            for (_, dodge) in self.dodges.iter_mut().filter(|(dodger, _)| *dodger == tank) {
                let is_first_goal = belief.goal.is_some() && dodge.goal.is_none();
                if dodge.reach.is_none() && (belief.reach.is_some() || is_first_goal) {
                    (dodge.reach, dodge.since) = (belief.reach, since);
                }
                dodge.goal = belief.goal.or(dodge.goal);
                dodge.plans |= !state.debug_info.paths.is_empty();
                dodge.danger.clone_from(&belief.danger);
            }
        }
    }

    /// Works out why the bullet hit. `stood` is the victim's position when it did.
    fn analysis(&self, bullet: BulletInfo, victim: TankId, stood: Point, turn: u32) -> HitAnalysis {
        let dodge = self.dodges.iter().find(|(dodger, _)| *dodger == victim).map(|(_, dodge)| dodge);
        let guess_factor = dodge.map_or(self.fan, |dodge| dodge.fan).guess_factor(bullet.heading);
        let blame = match dodge {
            Some(dodge) => dodge.hit_reason(guess_factor, stood, turn),
            None if turn == self.wave.fired + 1 => DodgeFailureCause::NoTime { turns: 0 },
            None => DodgeFailureCause::NeverSeen,
        };
        let (reach, goal) = dodge.map_or((None, None), |dodge| (dodge.reach, dodge.goal));
        HitAnalysis { wave: self.wave, hit_on: turn, impact: bullet.position, guess_factor, reach, goal, blame }
    }
}

impl Dodge {
    fn hit_reason(&self, bullet: f64, stood: Point, turn: u32) -> DodgeFailureCause {
        let width = BOX_REACH * self.fan.half_width(self.fan.origin.distance(stood));
        let clear = |spot: f64| (spot - bullet).abs() > width;
        let turns = turn - self.since;
        let was_busy = self.plans && self.goal.is_none();
        let trapped =
            self.reach.map_or(was_busy || turns < LEAST_TURNS, |reach| !clear(reach.low) && !clear(reach.high));
        if trapped {
            DodgeFailureCause::NoTime { turns }
        } else if self.goal.is_some_and(clear) {
            DodgeFailureCause::FellShort { ended_at: self.fan.guess_factor_at(stood) }
        } else {
            let bin = ((bullet.clamp(-1.0, 1.0) + 1.0) / 2.0 * (self.danger.len() as f64 - 1.0)).round() as usize;
            let worst = self.danger.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
            DodgeFailureCause::RatedSafe { danger: self.danger.get(bin).map(|danger| f64::from(danger / worst)) }
        }
    }
}
