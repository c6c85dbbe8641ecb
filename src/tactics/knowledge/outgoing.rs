//! The bot's own waves, one a turn, and where its enemies were when they arrived.

use super::track::LONGEST_GAP;
use super::volley::Volley;
use super::{DrivingSample, Experience, TrackedScan, TurnView, Wave, WaveId, WaveObservation, WaveOutcome};
use crate::bot::debug_info::GuessFactorRange;
use crate::bot::{BulletId, Event};
use crate::rules::MAX_VELOCITY;

/// Follows a bot's own waves, real and virtual, until each reaches its target.
#[derive(Default)]
pub struct OwnWaveTracker {
    flying: Vec<OwnWave>,
    /// The wave of each of the bot's bullets that is still in flight.
    bullets: Vec<(BulletId, Wave)>,
    landed: Vec<ArrivedOwnWave>,
    pub volley: Volley,
}

struct OwnWave {
    /// Boxed, since one wave leaves from the front of the list on every turn, and all the others move up.
    wave: Box<Wave>,
    real: bool,
    /// It cannot arrive before this turn, however its target drives.
    soonest: u32,
}

/// A real wave that has just reached its target.
pub struct ArrivedOwnWave {
    pub wave: WaveId,
    /// The GuessFactors that would have hit.
    pub span: GuessFactorRange,
}

impl OwnWaveTracker {
    pub fn launch(&mut self, wave: Wave, real: bool) {
        if real {
            self.volley.add(wave);
        }
        self.flying.push(OwnWave { wave: Box::new(wave), real, soonest: 0 });
    }

    /// The real waves that arrived on this turn.
    pub fn landed(&self) -> &[ArrivedOwnWave] {
        &self.landed
    }

    pub(super) fn update(&mut self, sight: &TurnView, experience: &mut Experience) {
        self.landed.clear();
        for event in sight.events {
            self.follow_bullet(event, experience);
        }
        for &tank in sight.seen {
            match sight.tracks[tank].last_two().filter(|(before, now)| now.turn - before.turn <= LONGEST_GAP) {
                Some((before, now)) => {
                    let step = DrivingSample { velocity: now.velocity as f32, turn: now.turn_rate.radians() as f32 };
                    (before.turn..now.turn).for_each(|_| experience[tank].driving.push(Some(step)));
                    self.land(before, now, experience);
                }
                None => {
                    experience[tank].driving.push(None);
                    self.flying.retain(|own| own.wave.target.tank != tank);
                }
            }
        }
        // A wave whose target is dead or lost would otherwise fly for ever.
        if sight.seen.len() + 1 < sight.tracks.len() {
            let furthest = sight.physics.field.size().length();
            self.flying.retain(|own| own.wave.radius(sight.turn) < furthest);
        }
    }

    fn follow_bullet(&mut self, event: &Event, experience: &mut Experience) {
        let (bullet, victim, outcome) = match *event {
            Event::Fired(bullet) => {
                let wave = self.flying.last().filter(|own| own.real);
                return self.bullets.extend(wave.map(|own| (bullet.id, *own.wave)));
            }
            Event::BulletHit { bullet, victim, .. } => (bullet, Some(victim), WaveOutcome::Hit),
            Event::BulletHitBullet { bullet, other } => (bullet, Some(other.owner), WaveOutcome::Intercepted),
            Event::BulletMissed(bullet) => (bullet, None, WaveOutcome::Pass),
            _ => return,
        };
        for (_, wave) in self.bullets.extract_if(.., |(id, _)| *id == bullet.id) {
            if victim == Some(wave.target.tank) {
                let seen = WaveObservation::new(&wave, outcome, wave.fan.guess_factor(bullet.heading));
                experience[wave.target.tank].outgoing.push(seen);
            }
        }
    }

    /// Ends the waves that passed a tank between two scans.
    fn land(&mut self, before: &TrackedScan, now: &TrackedScan, experience: &mut Experience) {
        self.volley.follow(now);
        // A tank stands still while bullets fly, so on average it meets a wave half a turn further out.
        let lead = |wave: &Wave, fix: &TrackedScan| wave.turns_to(fix.position, fix.turn) - 0.5;
        let arrived = |OwnWave { wave, soonest, .. }: &mut OwnWave| {
            if now.turn < *soonest || wave.target.tank != now.tank {
                return false;
            }
            let turns = lead(wave, now);
            *soonest = now.turn + (turns * wave.speed / (wave.speed + MAX_VELOCITY)) as u32;
            turns <= 0.0
        };
        for OwnWave { wave, real, .. } in self.flying.extract_if(.., arrived) {
            let (early, late) = (lead(&wave, before).max(0.0), lead(&wave, now));
            let position = before.position.lerp(now.position, early / (early - late).max(1e-9));
            let (wave, span) = (self.volley.in_hindsight(*wave), wave.span_of_disc(position));
            let outcome = if real { WaveOutcome::Pass } else { WaveOutcome::Virtual };
            experience[now.tank].outgoing.push(WaveObservation::new(&wave, outcome, span.middle()));
            if real {
                self.landed.push(ArrivedOwnWave { wave: wave.id(), span });
            }
        }
    }
}
