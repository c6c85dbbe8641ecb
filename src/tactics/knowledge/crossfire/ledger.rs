//! Accounts for an enemy's change of energy by the bullets in the air. A hit shows twice: as damage, and as a refund.

use itertools::{Itertools, iproduct};
use smallvec::SmallVec;

use super::LikelyTargets;
use crate::rules::{bullet_damage, bullet_refund};
use crate::tactics::knowledge::{TrackedScan, TurnView, Wave, WaveId};

/// A wave's timing may be wrong by this many turns, and a tank's edge is met before its centre.
const SLACK: f64 = 4.0;
/// The odds that a bullet hits the tank that it is aimed at, and any other tank that its wave crosses.
const AIMED_ODDS: f64 = 0.3;
const STRAY_ODDS: f64 = 0.02;
/// The odds of either sign of a hit, once the other has been seen.
const CONFIRMING_ODDS: f64 = 2.0;
/// An explanation that is less likely than this is no better than none.
const FAR_FETCHED: f64 = 2e-5;

/// The enemies' bullets that may still hit another enemy, or whose hit has not yet shown on both tanks.
#[derive(Default)]
pub struct BulletLedger(Vec<Entry>);

struct Entry {
    wave: Wave,
    targets: LikelyTargets,
    damage_seen: bool,
    refund_seen: bool,
}

/// Something that one bullet may have done to a tank's energy.
#[derive(Clone, Copy)]
struct Cause {
    entry: usize,
    loss: f64,
    odds: f64,
}

impl BulletLedger {
    pub fn open(&mut self, wave: Wave, targets: LikelyTargets, sight: &TurnView) {
        let diagonal = sight.physics.field.size().length();
        self.0.retain(|entry| entry.wave.radius(sight.turn) < diagonal);
        self.0.push(Entry { wave, targets, damage_seen: false, refund_seen: false });
    }

    pub fn close(&mut self, wave: WaveId) {
        self.0.retain(|entry| entry.wave.id() != wave);
    }

    /// Finds the likeliest hits, two at most, and refund behind a tank's `drop` in energy between two scans. Returns
    /// what is left of the drop, which the tank spent on shooting. `likelihood` says how likely such a cost is.
    pub fn explain(
        &mut self,
        before: &TrackedScan,
        now: &TrackedScan,
        drop: f64,
        likelihood: impl Fn(f64) -> f64,
    ) -> Option<f64> {
        let causes = self.0.iter().enumerate().filter_map(|(index, entry)| entry.cause(index, before, now));
        let (hits, refunds): (SmallVec<[_; 8]>, SmallVec<[_; 8]>) = causes.partition(|cause| cause.loss > 0.0);
        let pairs = hits.iter().tuple_combinations().map(|(a, b)| [Some(a), Some(b)]);
        let hits = or_none(&hits).map(|hit| [hit, None]).chain(pairs);
        let stories = iproduct!(hits, or_none(&refunds)).map(|([a, b], refund)| {
            let story = [a, b, refund].into_iter().flatten();
            let cost = drop - story.clone().map(|cause| cause.loss).sum::<f64>();
            (likelihood(cost) * story.clone().map(|cause| cause.odds).product::<f64>(), cost, story)
        });
        let (_, cost, story) = stories.filter(|story| story.0 > FAR_FETCHED).max_by(|a, b| a.0.total_cmp(&b.0))?;
        for cause in story {
            let entry = &mut self.0[cause.entry];
            *(if cause.loss > 0.0 { &mut entry.damage_seen } else { &mut entry.refund_seen }) = true;
        }
        Some(cost)
    }
}

impl Entry {
    /// What the bullet may have done to a tank between two scans.
    fn cause(&self, entry: usize, before: &TrackedScan, now: &TrackedScan) -> Option<Cause> {
        let wave = &self.wave;
        let crosses = |from, to| wave.turns_to(from, before.turn) > -SLACK && wave.turns_to(to, now.turn) < SLACK;
        if wave.shooter == now.tank {
            let crossed = self.targets.others.iter().filter(|(tank, _)| crosses(tank.position, tank.position));
            let by_aim = STRAY_ODDS + AIMED_ODDS * crossed.map(|(_, chance)| chance).sum::<f64>();
            let odds = if self.damage_seen { CONFIRMING_ODDS } else { by_aim };
            return (!self.refund_seen).then(|| Cause { entry, loss: -bullet_refund(wave.power), odds });
        }
        (!self.damage_seen && crosses(before.position, now.position)).then(|| {
            let by_aim = STRAY_ODDS + AIMED_ODDS * self.targets.chance_of(now.tank);
            let odds = if self.refund_seen { CONFIRMING_ODDS * by_aim / AIMED_ODDS } else { by_aim };
            Cause { entry, loss: bullet_damage(wave.power), odds }
        })
    }
}

fn or_none(causes: &[Cause]) -> impl Iterator<Item = Option<&Cause>> + Clone {
    std::iter::once(None).chain(causes.iter().map(Some))
}
