//! Bullets in flight, and what ends them.

use bevy::prelude::*;
use itertools::Itertools;
use smallvec::SmallVec;

use super::tanks::{BorrowedRoyaleTanks, RoyaleTankQueryData, all_tanks};
use crate::bot::{Event, TankId};
use crate::engine::resources::*;
use crate::engine::robocode::components::*;
use crate::engine::robocode::resources::*;
use crate::frame::TurnEvent;
use crate::geometry::{Angle, LineSegment};
use crate::rules::{BULLET_KILL_BONUS, HALF_TANK, bullet_damage, bullet_refund};

/// A bullet hits whatever lies on its next move, so its first move is never tested. It can hit several things at once.
pub fn fly_bullets(
    mut commands: Commands,
    physics: Res<BattlePhysics>,
    mut inactivity: ResMut<InactivityTimer>,
    mut incidents: ResMut<TurnEventLog>,
    mut query: Query<RoyaleTankQueryData>,
    mut bullets: Query<(Entity, &mut Bullet)>,
) {
    let mut tanks = all_tanks(&mut query);
    let mut flying: SmallVec<[_; 8]> = SmallVec::new();
    for (entity, mut bullet) in bullets.iter_mut().sorted_unstable_by_key(|(_, bullet)| bullet.id) {
        bullet.advance();
        if physics.stops_bullet(bullet.path.to) {
            tanks[bullet.owner].inbox.push(Event::BulletMissed(bullet.shot()));
            incidents.push(TurnEvent::Missed(bullet.shot()));
            commands.entity(entity).despawn();
        } else {
            flying.push((entity, *bullet, LineSegment { from: bullet.path.to, to: bullet.path.to + bullet.stride }));
        }
    }

    for (a, b) in flying.iter().tuple_combinations().filter(|(a, b)| a.2.crosses(b.2)) {
        incidents.push(TurnEvent::BulletsCollided { at: a.2.from.midpoint(a.2.to) });
        for ((entity, bullet, _), (_, other, _)) in [(a, b), (b, a)] {
            tanks[bullet.owner].inbox.push(Event::BulletHitBullet { bullet: bullet.shot(), other: other.shot() });
            commands.entity(*entity).try_despawn();
        }
    }
    for (entity, bullet, ahead) in &mut flying {
        for victim in 0..tanks.len() {
            let tank = &tanks[victim];
            if tank.vitals.alive && victim != bullet.owner && ahead.touches_disc(tank.body.position, HALF_TANK) {
                hit(bullet, victim, &mut tanks);
                incidents.push(TurnEvent::Hit { bullet: bullet.shot(), victim });
                inactivity.idle_turns = 0;
                commands.entity(*entity).try_despawn();
            }
        }
    }
}

/// A hit on a teammate gives back energy and scores like any other.
fn hit(bullet: &mut Bullet, victim: TankId, tanks: &mut BorrowedRoyaleTanks) {
    let [owner, struck] = tanks.get_disjoint_mut([bullet.owner, victim]).expect("nobody shoots itself");
    let (shot, damage) = (bullet.shot(), bullet_damage(bullet.power));
    let scored = struck.vitals.energy.clamp(0.0, damage);
    let (killed, done) = (struck.harm(damage), struck.damage_taken.add(bullet.owner, scored));
    owner.score.bullet_damage += scored;
    owner.score.bullet_bonus += if killed { done * BULLET_KILL_BONUS } else { 0.0 };
    owner.score.hits += u32::from(owner.tank.side != struck.tank.side && std::mem::take(&mut bullet.counted));
    if owner.vitals.takes_refunds() {
        owner.vitals.energy += bullet_refund(bullet.power);
    }
    let (bearing, energy) = (struck.body.heading.turn_to(bullet.heading + Angle::HALF), struck.vitals.energy);
    struck.inbox.push(Event::HitByBullet { bullet: shot, bearing, energy });
    owner.inbox.push(Event::BulletHit { bullet: shot, victim, energy });
}
