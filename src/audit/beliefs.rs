//! One bot's waves, path and scans, checked against the truth.

use serde::{Deserialize, Serialize};

use super::findings::{AuditFinding, PhantomCause};
use crate::bot::TankId;
use crate::bot::debug_info::{BelievedWave, BotDebugInfo};
use crate::frame::{Frame, TrueWaveSnapshot, TurnEvent};
use crate::geometry::Point;
use crate::rules::INACTIVITY_DRAIN;

/// A believed wave matches a true one if their firing turns differ by no more than this.
const DATE_TOLERANCE: u32 = 2;
/// A tank this near its planned path is still on it. A replay stores paths no more exactly than this.
const PATH_TOLERANCE: f64 = 0.02;

/// How far a believed wave is from the true one.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct WaveBeliefDeviation {
    pub origin: f64,
    /// The error in the firing turn: positive when the believed turn is later than the true one.
    pub turns: f64,
    pub power: f64,
}

impl WaveBeliefDeviation {
    pub fn between(belief: &BelievedWave, truth: &TrueWaveSnapshot) -> Self {
        Self {
            origin: belief.fan.origin.distance(truth.origin),
            turns: f64::from(belief.fired) - f64::from(truth.fired),
            power: (belief.power - truth.power).abs(),
        }
    }
}

/// The difference between the two firing turns, if the believed wave could be this true one.
fn date_error(belief: &BelievedWave, truth: &TrueWaveSnapshot) -> Option<u32> {
    Some(belief.fired.abs_diff(truth.fired)).filter(|&turns| belief.shooter == truth.owner && turns <= DATE_TOLERANCE)
}

/// The true wave that best matches a believed one. A gun that cools fast can leave several candidates.
pub fn truth_of<'a>(belief: &BelievedWave, waves: &'a [TrueWaveSnapshot]) -> Option<&'a TrueWaveSnapshot> {
    nearest(waves, |truth| date_error(belief, truth))
}

/// The bot's believed wave that matches a true one, if it has any.
pub fn belief_in<'a>(truth: &TrueWaveSnapshot, debug_info: &'a BotDebugInfo) -> Option<&'a BelievedWave> {
    nearest(debug_info.waves.as_ref()?, |belief| date_error(belief, truth))
}

fn nearest<T>(waves: &[T], turns: impl Fn(&T) -> Option<u32>) -> Option<&T> {
    waves.iter().filter(|wave| turns(wave).is_some()).min_by_key(|wave| turns(wave))
}

/// Matches one bot's believed waves with the true ones, turn by turn.
#[derive(Default)]
pub struct BeliefChecker {
    tank: TankId,
    pub reports_waves: bool,
    /// The sum of the ages of the bot's scans, over all turns and living enemies, and the number of ages summed.
    pub scan_ages: (u64, u64),
    /// True enemy waves that the bot has not yet detected.
    unfound: Vec<TrueWaveSnapshot>,
    /// The shooter and the firing turn of each wave that the bot believed in on the previous turn.
    believed: Vec<(TankId, u32)>,
    /// The turn on which the bot's own radar last saw each tank, by tank id.
    last_scans: Vec<u32>,
    /// Where the tank should be on this turn, according to the path that it chose on the previous one.
    expected: Option<Point>,
    /// The previous turn's bullet hits. In Tank Royale, scans show their damage only on this turn.
    last_hits: Vec<TurnEvent>,
}

impl BeliefChecker {
    pub fn new(tank: TankId) -> Self {
        Self { tank, ..Self::default() }
    }

    pub fn add(&mut self, frame: &Frame, sides: &[usize]) -> Vec<AuditFinding> {
        let (me, turn, side) = (&frame.tanks[self.tank], frame.moment.turn, sides[self.tank]);
        if turn == 0 {
            self.last_scans = vec![0; sides.len()];
            self.believed.clear();
            self.expected = None;
        }
        let mut findings = Vec::new();
        if me.alive {
            me.scanned.iter().for_each(|&other| self.last_scans[other] = turn);
            for other in (0..sides.len()).filter(|&other| sides[other] != side && frame.tanks[other].alive) {
                self.scan_ages = (self.scan_ages.0 + u64::from(turn - self.last_scans[other]), self.scan_ages.1 + 1);
            }
            let strayed = self.expected.map(|expected| expected.distance(me.status.chassis.position));
            findings.extend(strayed.filter(|&distance| distance > PATH_TOLERANCE).map(AuditFinding::Strayed));
        }
        self.expected =
            me.debug_info.paths.iter().find(|path| path.chosen).and_then(|path| path.points.get(1).copied());

        let hits = frame.incidents.iter().filter(|incident| matches!(incident, TurnEvent::Hit { .. }));
        let last_hits = std::mem::replace(&mut self.last_hits, hits.cloned().collect());

        let Some(waves) = &me.debug_info.waves else {
            findings.extend(self.unfound.drain(..).map(AuditFinding::Missed));
            return findings;
        };
        self.reports_waves = true;
        // A bullet that ends on the turn of its firing never has a wave to dodge.
        let flying = |wave: &&TrueWaveSnapshot| frame.bullets.iter().any(|bullet| bullet.shot.id == wave.bullet);
        self.unfound.extend(
            frame.waves.iter().filter(|wave| wave.fired + 1 == turn && sides[wave.owner] != side).filter(flying),
        );

        for belief in waves.iter().filter(|belief| !self.believed.contains(&(belief.shooter, belief.fired))) {
            findings.push(match truth_of(belief, &self.unfound).copied() {
                Some(truth) => {
                    self.unfound.retain(|other| other.bullet != truth.bullet);
                    AuditFinding::Matched(WaveBeliefDeviation::between(belief, &truth))
                }
                None => {
                    let cause = cause(belief, frame.incidents.iter().chain(&last_hits));
                    AuditFinding::Phantom { shooter: belief.shooter, fired: belief.fired, cause }
                }
            });
        }
        self.believed = waves.iter().map(|belief| (belief.shooter, belief.fired)).collect();

        // A wave counts as missed once it is gone, or the bot has scanned the shooter a few turns after the shot.
        let overdue = |wave: &mut TrueWaveSnapshot| {
            self.last_scans[wave.owner] > wave.fired + DATE_TOLERANCE
                || !frame.waves.iter().any(|still| still.bullet == wave.bullet)
        };
        findings.extend(self.unfound.extract_if(.., overdue).map(AuditFinding::Missed));
        findings
    }
}

fn cause<'a>(phantom: &BelievedWave, mut incidents: impl Iterator<Item = &'a TurnEvent>) -> PhantomCause {
    let shooter = phantom.shooter;
    let found = incidents.find_map(|incident| match *incident {
        TurnEvent::WallHit { tank, .. } if tank == shooter => Some(PhantomCause::WallHit),
        TurnEvent::Rammed { rammer, victim } if rammer == shooter || victim == shooter => Some(PhantomCause::Ram),
        TurnEvent::Hit { victim, .. } if victim == shooter => Some(PhantomCause::BulletHit),
        TurnEvent::Hit { bullet, .. } if bullet.owner == shooter => Some(PhantomCause::Refund),
        _ => None,
    });
    found.unwrap_or(if (phantom.power - INACTIVITY_DRAIN).abs() < 1e-6 {
        PhantomCause::Drain
    } else {
        PhantomCause::Unknown
    })
}
