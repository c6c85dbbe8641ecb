use std::collections::VecDeque;

use serde::de::{Deserializer, Error};

use super::{Aim, AnyGun, Gun};
use crate::bot::debug_info::VirtualGunReport;
use crate::tactics::prelude::*;

/// The most aims that are kept. It is more than can be waiting for their waves, on any field at the usual cooling rate.
const PENDING_AIMS: usize = 512;

/// Aims several guns at every shot, and fires the one that would have hit most.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
#[reflect(no_field_bounds)]
pub struct VirtualGunArray {
    /// The weight that earlier shots keep in a gun's score each time another lands.
    #[default(0.995)]
    #[reflect(@ParameterRange(0.8, 1.0, ""))]
    decay: f64,
    /// One of the guns to choose among. The first leads until another does better.
    #[default(vec![AnyGun::Knn(<_>::default()), AnyGun::AntiSurfer(<_>::default()), AnyGun::Circular(<_>::default()), AnyGun::HeadOn(<_>::default())])]
    #[serde(deserialize_with = "at_least_one")]
    guns: Vec<AnyGun>,
    #[reflect(ignore)]
    #[serde(skip)]
    trial: GunRecord,
}

fn at_least_one<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<AnyGun>, D::Error> {
    let guns = Vec::deserialize(deserializer)?;
    if guns.is_empty() { Err(D::Error::custom("`guns` must list at least one gun")) } else { Ok(guns) }
}

#[derive(Clone, Default)]
struct GunRecord {
    /// For each wave that may have been fired: its turn, and each gun's GuessFactor.
    pending: VecDeque<(u32, Vec<f64>)>,
    /// Each gun's decayed count of hits.
    hits: Vec<f64>,
    shots: f64,
}

impl VirtualGunArray {
    fn score(&self, gun: usize) -> f64 {
        self.trial.hits.get(gun).map_or(0.0, |hits| hits / self.trial.shots.max(1.0))
    }
}

impl Gun for VirtualGunArray {
    fn label(&self) -> &'static str {
        "virtual guns"
    }

    fn learns(&self) -> bool {
        true
    }

    fn learn(&mut self, know: &Knowledge) {
        self.guns.iter_mut().for_each(|gun| gun.learn(know));
        let GunRecord { pending, hits, shots } = &mut self.trial;
        if know.is_first_turn() {
            pending.clear();
        }
        hits.resize(self.guns.len(), 0.0);
        for landing in know.outgoing.landed() {
            let Some((_, aims)) = pending.iter().rfind(|(fired, _)| *fired == landing.wave.fired) else { continue };
            *shots = *shots * self.decay + 1.0;
            for (hits, aim) in hits.iter_mut().zip(aims) {
                *hits = *hits * self.decay + f64::from((landing.span.low..=landing.span.high).contains(aim));
            }
        }
    }

    fn prepare(&mut self, wave: &Wave, know: &Knowledge, rng: &mut BattleRng) {
        self.guns.iter_mut().for_each(|gun| gun.prepare(wave, know, rng));
        if self.trial.pending.len() == PENDING_AIMS {
            self.trial.pending.pop_front();
        }
        self.trial
            .pending
            .push_back((wave.fired, self.guns.iter().map(|gun| gun.aim(wave, know).guess_factor).collect()));
    }

    fn aim(&self, wave: &Wave, know: &Knowledge) -> Aim {
        let Some(best) = (0..self.guns.len()).min_by(|&a, &b| self.score(b).total_cmp(&self.score(a))) else {
            return Aim::default();
        };
        let mut aims: Vec<_> = self.guns.iter().map(|gun| gun.aim(wave, know)).collect();
        let rows = self.guns.iter().zip(&aims).enumerate().map(|(index, (gun, aim))| VirtualGunReport {
            name: gun.label().into(),
            guess_factor: aim.guess_factor,
            score: self.score(index),
            chosen: index == best,
        });
        Aim { virtual_guns: rows.collect(), ..aims.swap_remove(best) }
    }
}
