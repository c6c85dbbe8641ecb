//! The enemy waves in the air, and what each taught when it ended.

use std::ops::Deref;

use super::shadows::{Cast, FriendlyBullet};
use super::shots::ShotDetector;
use super::{Experience, Fix, Observation, Outcome, Sight, Wave};
use crate::bot::insight::{BelievedWave, Shadow};
use crate::bot::{Event, Shot};
use crate::geometry::Point;
use crate::rules::{HALF_TANK, MAX_POWER, MIN_POWER, Physics};

/// A wave is kept this far past the tank's centre, since it can still clip a corner.
const WAKE: f64 = 3.0 * HALF_TANK;
/// How many turns a wave's timing may be off for a bullet still to be taken as its own.
const MATCHING_TURNS: f64 = 3.0;

/// How waves are found and dated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// A drop seen on turn T left the enemy's position of T - 1, aimed with what it saw on T - 2.
    Exact,
    /// Any small drop is a shot, which starts where and when it is seen: one turn late.
    Textbook,
}

#[derive(Default)]
pub struct Incoming {
    /// First to arrive first.
    threats: Vec<Threat>,
    detector: ShotDetector,
    bullets: Vec<FriendlyBullet>,
    /// Changes whenever a wave or a shadow comes or goes.
    pub revision: u32,
    /// The enemy bullets that showed themselves on this turn, with the GuessFactor of each that had a wave.
    pub lessons: Vec<(Outcome, Option<f64>)>,
}

pub struct Threat {
    pub wave: Wave,
    pub seen_on: u32,
    /// It has reached the tank, and there is nothing more to do about it.
    pub passed: bool,
    casts: Vec<Cast>,
}

impl Threat {
    pub fn shadows(&self) -> impl Iterator<Item = Shadow> {
        self.casts.iter().map(|cast| cast.shadow)
    }

    pub fn belief(&self) -> BelievedWave {
        let Wave { shooter, fan, fired, power, .. } = self.wave;
        BelievedWave {
            shooter,
            fan,
            fired,
            power,
            passed: self.passed,
            danger: Vec::new(),
            shadows: Vec::new(),
            reach: None,
            goal: None,
        }
    }
}

impl Deref for Incoming {
    type Target = [Threat];

    fn deref(&self) -> &[Threat] {
        &self.threats
    }
}

impl Incoming {
    pub(super) fn new(tanks: usize, physics: &Physics) -> Self {
        Self { detector: ShotDetector::new(tanks, physics), ..Self::default() }
    }

    /// The waves still to be dodged, first to arrive first.
    pub fn ahead(&self) -> impl Iterator<Item = &Threat> {
        self.threats.iter().filter(|threat| !threat.passed)
    }

    pub(super) fn update(&mut self, sight: &Sight, timing: Option<Timing>, experience: &mut Experience) {
        // Kept up even for a movement that ignores waves, since one that does not may replace it.
        self.lessons.clear();
        self.detector.account(sight);
        self.follow_own_bullets(sight);
        for track in sight.seen.iter().map(|&tank| &sight.tracks[tank]) {
            let Some(now) = track.latest() else { continue };
            let explained = self.detector.settle(now);
            let wave = track.last_two().zip(timing).and_then(|((before, _), timing)| match timing {
                Timing::Exact => self.exact_wave(before, now, explained, sight),
                Timing::Textbook => textbook_wave(before, now, sight),
            });
            if let Some(wave) = wave {
                let casts =
                    self.bullets.iter().flat_map(|bullet| bullet.cast(&wave, sight.turn, sight.physics)).collect();
                self.threats.push(Threat { wave, seen_on: sight.turn, passed: false, casts });
                self.revision += 1;
            }
        }

        let Some(position) = sight.me.latest().map(|me| me.position) else { return };
        for event in sight.events {
            match event {
                Event::HitByBullet { bullet, .. } => {
                    self.end_with(bullet, Outcome::Hit, position, sight.turn, experience)
                }
                Event::BulletHitBullet { other, .. } => {
                    self.end_with(other, Outcome::Intercepted, position, sight.turn, experience)
                }
                _ => {}
            }
        }
        for Threat { wave, passed, .. } in self.threats.iter_mut().filter(|threat| !threat.passed) {
            *passed = match timing {
                Some(Timing::Textbook) => wave.radius(sight.turn) >= wave.fan.origin.distance(position) - HALF_TANK,
                _ => wave.reaches(position, sight.turn),
            };
            if *passed {
                note_pass(wave, position, experience);
                self.revision += 1;
            }
        }
        let turns_to = |threat: &Threat| threat.wave.turns_to(position, sight.turn);
        self.threats.retain(|threat| turns_to(threat) * threat.wave.speed > -WAKE);
        self.threats.sort_by(|a, b| turns_to(a).total_cmp(&turns_to(b)));
    }

    fn exact_wave(&mut self, before: &Fix, now: &Fix, explained: f64, sight: &Sight) -> Option<Wave> {
        let power = self.detector.detect(before, now, explained, sight.physics)?;
        let aimed_on = before.turn.saturating_sub(1);
        let aimed_from = sight.tracks[now.tank].as_of(aimed_on)?.position;
        Some(Wave::new(
            now.tank,
            before.position,
            before.turn,
            power,
            aimed_from,
            sight.me.as_of(aimed_on)?,
            sight.physics,
        ))
    }

    fn follow_own_bullets(&mut self, sight: &Sight) {
        for event in sight.events {
            match event {
                Event::Fired(shot) => {
                    let bullet = FriendlyBullet::new(shot, sight.turn);
                    for threat in &mut self.threats {
                        threat.casts.extend(bullet.cast(&threat.wave, sight.turn, sight.physics));
                    }
                    self.bullets.push(bullet);
                    self.revision += 1;
                }
                Event::BulletHit { bullet, .. }
                | Event::BulletMissed(bullet)
                | Event::BulletHitBullet { bullet, .. } => {
                    self.bullets.retain(|own| own.id != bullet.id);
                    for threat in &mut self.threats {
                        threat.casts.retain(|cast| cast.bullet != bullet.id || cast.turn < sight.turn);
                    }
                }
                _ => {}
            }
        }
    }

    /// Learns from a bullet that has shown itself, and drops its wave.
    fn end_with(&mut self, bullet: &Shot, outcome: Outcome, position: Point, turn: u32, experience: &mut Experience) {
        let mismatch = |threat: &Threat| {
            threat.wave.turns_to(bullet.position, turn).abs() + (threat.wave.power - bullet.power).abs()
        };
        let candidates = self.threats.iter().enumerate().filter(|(_, threat)| threat.wave.shooter == bullet.owner);
        let nearest = candidates.map(|(index, threat)| (index, mismatch(threat))).min_by(|a, b| a.1.total_cmp(&b.1));
        let Some((index, _)) = nearest.filter(|&(_, mismatch)| mismatch < MATCHING_TURNS) else {
            return self.lessons.push((outcome, None));
        };

        let Threat { wave, passed, .. } = self.threats.remove(index);
        self.lessons.push((outcome, Some(wave.fan.guess_factor(bullet.heading))));
        if outcome == Outcome::Hit && !passed {
            note_pass(&wave, position, experience);
        }
        experience[wave.shooter].incoming.push(Observation::new(&wave, outcome, wave.fan.guess_factor(bullet.heading)));
        self.revision += 1;
    }
}

fn textbook_wave(before: &Fix, now: &Fix, sight: &Sight) -> Option<Wave> {
    let drop = before.energy - now.energy;
    let me = sight.me.latest().filter(|_| (MIN_POWER - 1e-9..=MAX_POWER + 1e-9).contains(&drop))?;
    // The model forgets which way a standing tank last drove: no lateral velocity counts as positive.
    let mut me = *me;
    me.course = me.motion();
    let mut wave = Wave::new(now.tank, now.position, now.turn, drop, now.position, &me, sight.physics);
    wave.target.course = me.course.normalize_or_zero();
    Some(wave)
}

fn note_pass(wave: &Wave, position: Point, experience: &mut Experience) {
    experience[wave.shooter].incoming.push(Observation::new(wave, Outcome::Pass, wave.fan.guess_factor_at(position)));
}
