//! Bullet shadows: the parts of an enemy wave where one of the bot's own bullets would destroy the enemy's.

use super::Wave;
use super::coverage::CORNER;
use crate::bot::debug_info::{BulletShadow, GuessFactorRange};
use crate::bot::{BulletId, BulletInfo};
use crate::geometry::{LineSegment, Point};
use crate::rules::{MAX_VELOCITY, Physics, bullet_speed};

/// A bullet hits a tank before it meets another bullet, so a shadow this near the muzzle may come too late.
const AT_THE_MUZZLE: f64 = CORNER + MAX_VELOCITY;

/// One of the bot's bullets in flight, or a teammate's.
#[derive(Clone, Copy)]
pub struct FriendlyBullet {
    pub id: BulletId,
    origin: Point,
    pub stride: Point,
    /// The turn on which it was at its origin.
    fired: u32,
}

/// A shadow that counts only if its bullet lasts until `turn`.
#[derive(Clone, Copy)]
pub struct PendingShadow {
    pub shadow: BulletShadow,
    pub bullet: BulletId,
    pub turn: u32,
}

impl FriendlyBullet {
    /// The bullet of a shot that was fired on `turn`.
    pub fn new(shot: &BulletInfo, turn: u32) -> Self {
        Self {
            id: shot.id,
            origin: shot.position,
            stride: shot.heading.unit() * bullet_speed(shot.power),
            fired: turn - 1,
        }
    }

    /// The bullet that the bot would fire at a GuessFactor on one of its own waves.
    pub fn planned(wave: &Wave, guess_factor: f64) -> Self {
        let stride = wave.fan.heading(guess_factor).unit() * wave.speed;
        Self { id: BulletId::default(), origin: wave.fan.origin, stride, fired: wave.fired }
    }

    pub fn position(&self, turn: u32) -> Point {
        self.origin + self.stride * f64::from(turn - self.fired)
    }

    /// The shadows that it casts on a wave, from `turn` on.
    pub fn shadows_on(&self, wave: &Wave, turn: u32, physics: &Physics) -> Vec<PendingShadow> {
        let (mut casts, muzzle) = (Vec::new(), wave.fan.origin.distance(self.origin) - AT_THE_MUZZLE);
        for turn in turn.max(self.fired + 1).. {
            let to = self.position(turn);
            let path = LineSegment { from: to - self.stride, to };
            if physics.stops_bullet(to) {
                break;
            }
            let reach = wave.radius(turn + 1) + self.stride.length();
            if wave.fan.origin.distance_squared(to) > reach * reach {
                continue;
            }
            for (wave_turn, safety) in (turn - 1..).zip(physics.meeting_chances()).filter(|&(_, chance)| chance > 0.0) {
                let outer = wave.radius(wave_turn).max(0.0);
                let safety = if outer > muzzle { safety / 2.0 } else { safety };
                for ends in path.in_ring(wave.fan.origin, (outer - wave.speed).max(0.0), outer) {
                    let [a, b] = ends.map(|end| wave.fan.guess_factor_at(end));
                    let shadow = GuessFactorRange::between(a, b)
                        .overlap(GuessFactorRange::between(-1.0, 1.0))
                        .filter(|_| (a - b).abs() < 2.0);
                    casts.extend(shadow.map(|span| PendingShadow {
                        shadow: BulletShadow { span, safety },
                        bullet: self.id,
                        turn: turn.max(wave_turn),
                    }));
                }
            }
            if wave.radius(turn - 1) > wave.fan.origin.distance(to) + 2.0 * wave.speed {
                break;
            }
        }
        casts
    }
}
