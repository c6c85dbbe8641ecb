//! Bullets in flight, and what ends them.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::tanks::BorrowedClassicTanks;
use crate::bot::{Event, TankId};
use crate::engine::robocode::components::*;
use crate::engine::robocode::resources::*;
use crate::frame::TurnEvent;
use crate::geometry::Angle;
use crate::rules::{BULLET_KILL_BONUS, Physics, bullet_damage, bullet_refund};

/// Each bullet in turn advances, and ends on the first of a wall, a tank or another bullet.
pub fn fly_bullets(
    tanks: &mut BorrowedClassicTanks,
    query: &mut Query<(Entity, &mut Bullet)>,
    physics: &Physics,
    shuffle: &mut MoveOrderShuffle,
    commands: &mut Commands,
) {
    let mut bullets = SmallVec::<[_; 8]>::new();
    query.iter_mut().for_each(|(entity, bullet)| bullets.push((entity, bullet.into_inner())));
    let bullets = bullets.as_mut_slice();
    bullets.sort_unstable_by_key(|(_, bullet)| bullet.id);
    shuffle.shuffle(bullets);

    for index in 0..bullets.len() {
        let bullet = &mut *bullets[index].1;
        if bullet.spent {
            continue;
        }
        bullet.advance();
        let Bullet { owner, path, from_sentry, .. } = *bullet;

        if physics.stops_bullet(path.to) {
            miss(bullet, tanks);
            continue;
        }
        let touched =
            tanks.living().filter(|tank| path.touches(physics.hit_box(**tank.hit_box)) && tank.tank.id != owner);
        if let Some(victim) = shuffle.first(touched.map(|tank| tank.tank.id)) {
            hit_tank(bullet, victim, physics, tanks);
            continue;
        }
        // A bullet that has not yet moved on this turn is tested with its previous turn's path.
        let crosses = |other: &Bullet| {
            let passes_through = || (from_sentry || other.from_sentry) && physics.is_in_safe_zone(path.to);
            path.crosses(other.path) && !other.spent && other.owner != owner && !passes_through()
        };
        let others = (0..index).chain(index + 1..bullets.len());
        let crossed = shuffle.first(others.filter(|&other| crosses(bullets[other].1)));
        if let Some(Ok([(_, bullet), (_, other)])) = crossed.map(|other| bullets.get_disjoint_mut([index, other])) {
            collide(bullet, other, tanks);
        }
    }

    for (entity, _) in bullets.iter().filter(|(_, bullet)| bullet.spent) {
        commands.entity(*entity).despawn();
    }
}

fn miss(bullet: &mut Bullet, tanks: &mut BorrowedClassicTanks) {
    bullet.spent = true;
    tanks.get_mut(bullet.owner).inbox.push(Event::BulletMissed(bullet.shot()));
    tanks.incidents.push(TurnEvent::Missed(bullet.shot()));
}

fn hit_tank(bullet: &mut Bullet, victim: TankId, physics: &Physics, tanks: &mut BorrowedClassicTanks) {
    bullet.spent = true;
    let shot = bullet.shot();
    tanks.incidents.push(TurnEvent::Hit { bullet: shot, victim });

    let at_sentry = tanks.get(victim).tank.build.sentry;
    let harmless = bullet.from_sentry && (at_sentry || physics.is_in_safe_zone(shot.position));
    let damage = if harmless { 0.0 } else { bullet_damage(bullet.power) };
    let scored = damage.min(tanks.get(victim).vitals.energy);
    let killed = tanks.harm_and_check_death(victim, damage);
    if let Some(done_by_side) = tanks.credit(bullet.owner, victim, scored) {
        let score = &mut tanks.get_mut(bullet.owner).score;
        score.bullet_damage += scored;
        score.hits += u32::from(bullet.counted);
        if killed {
            score.bullet_bonus += done_by_side * BULLET_KILL_BONUS;
        }
    }
    let owner = tanks.get(bullet.owner);
    if owner.vitals.takes_refunds() && !at_sentry {
        tanks.set_energy(bullet.owner, owner.vitals.energy + bullet_refund(bullet.power));
    }

    let struck = tanks.get_mut(victim);
    let (bearing, energy) = (struck.body.heading.turn_to(bullet.heading + Angle::HALF), struck.vitals.energy);
    struck.inbox.push(Event::HitByBullet { bullet: shot, bearing, energy });
    tanks.get_mut(bullet.owner).inbox.push(Event::BulletHit { bullet: shot, victim, energy });
}

/// Both bullets end, each at the start of its latest move.
fn collide(first: &mut Bullet, second: &mut Bullet, tanks: &mut BorrowedClassicTanks) {
    tanks.incidents.push(TurnEvent::BulletsCollided { at: first.path.from.midpoint(first.path.to) });
    let [first, second] = [first, second].map(|bullet| {
        bullet.spent = true;
        bullet.path.to = bullet.path.from;
        bullet.shot()
    });
    for (bullet, other) in [(first, second), (second, first)] {
        tanks.get_mut(bullet.owner).inbox.push(Event::BulletHitBullet { bullet, other });
    }
}
