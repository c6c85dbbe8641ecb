//! Tracks the enemy waves in the air, and logs an observation when each one ends.

use std::ops::Deref;

use super::crossfire::{CrossfireDetector, LikelyTargets};
use super::gunnery::{EnemyGunnery, Gunnery};
use super::shadows::{FriendlyBullet, PendingShadow};
use super::shots::ShotDetector;
use super::unfired::UnfiredWaves;
use super::{
    Experience, KnowledgeNeeds, TankAngularSpan, TrackedScan, TurnView, Wave, WaveId, WaveObservation, WaveOutcome,
};
use crate::bot::debug_info::{BelievedWave, BulletShadow};
use crate::bot::{BulletInfo, Event};
use crate::geometry::Point;
use crate::rules::{HALF_TANK, MAX_POWER, MIN_POWER, Physics};

/// A wave is kept this far past the tank's centre, since it can still clip a corner.
const WAKE: f64 = 3.0 * HALF_TANK;
/// A bullet is matched to a wave only if the wave's timing is off by fewer turns than this.
const MATCHING_TURNS: f64 = 3.0;
/// The same in a melee, where the turn of a shot is only estimated.
const MELEE_MATCHING_TURNS: f64 = 7.0;

/// How enemy waves are detected, and which firing turn they are given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaveDetectionMode {
    /// An energy drop seen on turn T is a shot from the enemy's position on T - 1, aimed with what it saw on T - 2.
    Exact,
    /// Any small energy drop is a shot, whose wave starts where and when the drop is seen: one turn late.
    Textbook,
    /// For melees: the turn of a shot is estimated, and so is the tank that it was aimed at.
    Crossfire,
}

/// Finds enemies' waves from their energy drops, and follows each until it has passed.
#[derive(Default)]
pub struct EnemyWaveTracker {
    /// The enemy waves, in order of arrival.
    waves: Vec<EnemyWave>,
    detector: ShotDetector,
    crossfire: CrossfireDetector,
    bullets: Vec<FriendlyBullet>,
    /// Changes whenever a wave or a shadow comes or goes.
    pub revision: u32,
    /// The enemy bullets that hit or were shot down on this turn, with the GuessFactor of each that matched a wave.
    pub outcomes: Vec<(WaveOutcome, Option<f64>)>,
    /// What became of the waves that ended on this turn.
    pub verdicts: Vec<(WaveId, EnemyBulletFate)>,
    /// The wave that the enemy is about to fire, predicted from its gun heat.
    pub expected: Option<EnemyWave>,
    unfired: UnfiredWaves,
    pub gunnery: Gunnery,
}

/// What is known of a wave's bullet when the wave ends.
pub enum EnemyBulletFate {
    /// The bullet hit or was shot down, at this GuessFactor.
    Seen(f64),
    /// The bullet was never seen, so it was not in these ranges, which the tank or its own bullets covered.
    Missed(Vec<BulletShadow>),
}

/// One enemy wave that a bot is following, with the shadows on it.
pub struct EnemyWave {
    pub wave: Wave,
    pub seen_on: u32,
    /// The wave has reached the tank, so it is too late to dodge.
    pub passed: bool,
    /// The angles that the tank has covered so far while the wave crosses it.
    pub covered: TankAngularSpan,
    /// The wave is wholly past, and cannot touch the tank.
    pub cleared: bool,
    /// Whom it was aimed at, if that may not have been the bot.
    pub targets: Option<LikelyTargets>,
    casts: Vec<PendingShadow>,
    /// Whether the bot was shooting when the wave left.
    was_answered: bool,
}

impl EnemyWave {
    fn new(wave: Wave, bullets: &[FriendlyBullet], sight: &TurnView) -> Self {
        let casts = bullets.iter().flat_map(|bullet| bullet.shadows_on(&wave, sight.turn, sight.physics)).collect();
        Self {
            wave,
            seen_on: sight.turn,
            passed: false,
            covered: TankAngularSpan::default(),
            cleared: false,
            targets: None,
            casts,
            was_answered: false,
        }
    }

    fn missed(&self) -> EnemyBulletFate {
        let safety = self.targets.as_ref().map_or(1.0, |targets| targets.me);
        let tank = self.covered.span(&self.wave).map(|span| BulletShadow { span, safety });
        EnemyBulletFate::Missed(self.shadows().filter(|_| self.targets.is_none()).chain(tank).collect())
    }

    fn log(&self, outcome: WaveOutcome, guess_factor: f64, experience: &mut Experience) {
        let history = &mut experience[self.wave.shooter];
        let log = if self.targets.is_some() { &mut history.crossfire } else { &mut history.incoming };
        log.push(WaveObservation::new(&self.wave, outcome, guess_factor));
    }

    fn log_pass(&self, position: Point, experience: &mut Experience) {
        self.log(WaveOutcome::Pass, self.wave.fan.guess_factor_at(position), experience);
    }

    /// A wave during which the bot began or ceased to fire says little about either, and is left out.
    fn log_shot(&self, hit: bool, was_answered: bool, experience: &mut Experience) {
        let Wave { shooter, power, .. } = self.wave;
        if self.targets.is_none() && was_answered == self.was_answered {
            let shot = EnemyGunnery::Shot { power, distance: self.wave.distance(), hit, was_answered };
            experience[shooter].gunnery.push(shot);
        }
    }

    pub fn shadows(&self) -> impl Iterator<Item = BulletShadow> {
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

impl Deref for EnemyWaveTracker {
    type Target = [EnemyWave];

    fn deref(&self) -> &[EnemyWave] {
        &self.waves
    }
}

impl EnemyWaveTracker {
    pub(super) fn new(tanks: usize, physics: &Physics) -> Self {
        Self {
            detector: ShotDetector::new(tanks, physics),
            crossfire: CrossfireDetector::new(tanks, physics),
            gunnery: Gunnery::new(physics),
            ..Self::default()
        }
    }

    /// The waves still to be dodged, in order of arrival.
    pub fn ahead(&self) -> impl Iterator<Item = &EnemyWave> {
        self.waves.iter().filter(|threat| !threat.passed)
    }

    pub(super) fn update(&mut self, sight: &TurnView, needs: KnowledgeNeeds, experience: &mut Experience) {
        let timing = needs.enemy_waves;
        self.outcomes.clear();
        self.verdicts.clear();
        // This runs even if the movement ignores waves, since the user may swap in a movement that surfs.
        self.detector.record_energy_changes(sight);
        self.follow_own_bullets(sight);
        self.gunnery.follow_own_gun(sight);
        let was_answered = self.gunnery.own.is_shooting(sight.turn);
        sight.me.latest().into_iter().for_each(|me| self.unfired.volley.follow(me));
        for track in sight.seen.iter().map(|&tank| &sight.tracks[tank]) {
            let Some(now) = track.latest() else { continue };
            let explained = self.detector.take_explained_change(now);
            let wave = track.last_two().zip(timing).and_then(|((before, _), timing)| match timing {
                WaveDetectionMode::Exact => {
                    sight.wave_just_fired(track, self.detector.detect(before, now, explained, sight.physics)?)
                }
                WaveDetectionMode::Textbook => textbook_wave(before, now, sight),
                WaveDetectionMode::Crossfire => self.crossfire.detect(track, explained, sight),
            });
            let wave = wave.map(|wave| self.unfired.volley.placed(wave));
            if let Some(wave) = wave {
                self.unfired.volley.add(wave);
                let targets =
                    (timing == Some(WaveDetectionMode::Crossfire)).then(|| self.crossfire.follow(&wave, sight));
                self.waves.push(EnemyWave { targets, was_answered, ..EnemyWave::new(wave, &self.bullets, sight) });
                self.revision += 1;
            }
            if timing.is_some() {
                self.gunnery.follow_enemy(now, wave.as_ref(), sight, experience);
            }
            self.unfired.follow(track, wave.as_ref(), needs.unfired.virtual_waves, sight, experience);
        }
        let due = |tank| needs.unfired.gun_heat_waves && self.detector.ready_on(tank) <= sight.turn + 2;
        // A wave that leaves on this turn cannot be seen until the next.
        let leaving = self.expected.as_ref().map(|threat| threat.wave).filter(|wave| wave.fired == sight.turn);
        let shooter = sight.only_enemy.filter(|&tank| due(tank));
        let expected = shooter.and_then(|tank| leaving.or_else(|| self.unfired.next(&sight.tracks[tank], sight)));
        self.expected = expected.map(|wave| EnemyWave::new(wave, &self.bullets, sight));

        let Some(position) = sight.me.latest().map(|me| me.position) else { return };
        for event in sight.events {
            match event {
                Event::HitByBullet { bullet, .. } => {
                    self.end_with(bullet, WaveOutcome::Hit, position, sight.turn, experience)
                }
                Event::BulletHitBullet { other, .. } => {
                    self.end_with(other, WaveOutcome::Intercepted, position, sight.turn, experience)
                }
                _ => {}
            }
        }
        for threat in self.waves.iter_mut().filter(|threat| !threat.passed) {
            let wave = &threat.wave;
            threat.passed = match timing {
                Some(WaveDetectionMode::Textbook) => {
                    wave.radius(sight.turn) >= wave.fan.origin.distance(position) - HALF_TANK
                }
                _ => wave.reaches(position, sight.turn),
            };
            if threat.passed {
                threat.log_pass(position, experience);
                self.revision += 1;
            }
        }
        let turns_to = |threat: &EnemyWave| threat.wave.turns_to(position, sight.turn);
        for EnemyWave { wave, covered, cleared, .. } in &mut self.waves {
            *cleared = !covered.sweep(wave, position, sight.turn, sight.physics);
        }
        for threat in self.waves.extract_if(.., |threat| turns_to(threat) * threat.wave.speed <= -WAKE) {
            self.verdicts.push((threat.wave.id(), threat.missed()));
            threat.log_shot(false, was_answered, experience);
        }
        self.waves.sort_by(|a, b| turns_to(a).total_cmp(&turns_to(b)));
    }

    fn follow_own_bullets(&mut self, sight: &TurnView) {
        for event in sight.events {
            match event {
                Event::Fired(shot) => {
                    let bullet = FriendlyBullet::new(shot, sight.turn);
                    for threat in &mut self.waves {
                        threat.casts.extend(bullet.shadows_on(&threat.wave, sight.turn, sight.physics));
                    }
                    self.bullets.push(bullet);
                    self.revision += 1;
                }
                Event::BulletHit { bullet, .. }
                | Event::BulletMissed(bullet)
                | Event::BulletHitBullet { bullet, .. } => {
                    self.bullets.retain(|own| own.id != bullet.id);
                    for threat in &mut self.waves {
                        threat.casts.retain(|cast| cast.bullet != bullet.id || cast.turn < sight.turn);
                    }
                }
                _ => {}
            }
        }
    }

    /// Learns from an enemy bullet that hit or was shot down, and drops its wave.
    fn end_with(
        &mut self,
        bullet: &BulletInfo,
        outcome: WaveOutcome,
        position: Point,
        turn: u32,
        experience: &mut Experience,
    ) {
        let mismatch = |threat: &EnemyWave| {
            threat.wave.turns_to(bullet.position, turn).abs() + (threat.wave.power - bullet.power).abs()
        };
        let candidates = self.waves.iter().enumerate().filter(|(_, threat)| threat.wave.shooter == bullet.owner);
        let nearest = candidates.map(|(index, threat)| (index, mismatch(threat))).min_by(|a, b| a.1.total_cmp(&b.1));
        let limit = |threat: &EnemyWave| if threat.targets.is_some() { MELEE_MATCHING_TURNS } else { MATCHING_TURNS };
        let Some((index, _)) = nearest.filter(|&(index, mismatch)| mismatch < limit(&self.waves[index])) else {
            return self.outcomes.push((outcome, None));
        };

        let threat = self.waves.remove(index);
        self.crossfire.close(threat.wave.id());
        let guess_factor = threat.wave.fan.guess_factor(bullet.heading);
        self.outcomes.push((outcome, Some(guess_factor)));
        self.verdicts.push((threat.wave.id(), EnemyBulletFate::Seen(guess_factor)));
        if outcome == WaveOutcome::Hit && !threat.passed {
            threat.log_pass(position, experience);
        }
        threat.log(outcome, guess_factor, experience);
        threat.log_shot(outcome == WaveOutcome::Hit, self.gunnery.own.is_shooting(turn), experience);
        self.revision += 1;
    }
}

fn textbook_wave(before: &TrackedScan, now: &TrackedScan, sight: &TurnView) -> Option<Wave> {
    let drop = before.energy - now.energy;
    let me = sight.me.latest().filter(|_| (MIN_POWER - 1e-9..=MAX_POWER + 1e-9).contains(&drop))?;
    // The textbook surfer forgets which way a standing tank last drove: zero lateral velocity counts as positive.
    let mut me = *me;
    me.course = me.motion();
    let mut wave = Wave::new(now.tank, now.position, now.turn, drop, now.position, &me, sight.physics);
    wave.target.course = me.course.normalize_or_zero();
    Some(wave)
}
