//! A product of experts: several models' curves over GuessFactors, multiplied together, each raised to a learned power.
//!
//! It serves as a gun, and as a surfer's model of the enemy's gun.

mod guesses;
mod trust;
mod view;

use std::collections::{BTreeMap, VecDeque};

use itertools::izip;

use self::guesses::SimpleGunAim;
use self::trust::{EnsembleMemberWeights, surprise};
use self::view::{KnnEnsembleMember, TrainingWaves};
use super::knowledge::{ObservationLog, WaveId, WaveObservation};
use super::learning::{Histogram, Slopes};
use super::prelude::*;
use crate::bot::TankId;

pub const BINS: u32 = 121;
/// The most waves whose curves are kept. It is more than can be in the air, on any field at the usual cooling rate.
const PENDING: usize = 96;

/// Asks several nearest-neighbour views and the simple guns, and trusts each by how well it has foretold the waves.
#[derive(Clone, SmartDefault, Reflect, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
pub struct Ensemble {
    /// How far it trusts at first that a wave ends within the target's reach. 0 leaves that out.
    #[default(1.0)]
    #[reflect(@ParameterRange(0.0, 10.0, ""))]
    reach: f64,
    /// How far it trusts head-on, linear and circular aim at first. 0 leaves them out.
    #[default(0.1)]
    #[reflect(@ParameterRange(0.0, 2.0, ""))]
    simple_guns: f64,
    /// In a gun only: how far it trusts at first that the target mirrors the bot's own planned route. 0 leaves that out.
    #[reflect(@ParameterRange(0.0, 2.0, ""))]
    mirror: f64,
    /// How far from right it expects its first trust to be. At 0, and with no restlessness, trust never changes.
    #[default(0.25)]
    #[reflect(@ParameterRange(0.0, 2.0, ""))]
    open_mind: f64,
    /// How far it expects the right trust to move in a hundred waves, as an enemy changes its ways.
    #[default(0.05)]
    #[reflect(@ParameterRange(0.0, 1.0, ""))]
    restlessness: f64,
    #[default([TrainingWaves::Bullets, TrainingWaves::RealWaves, TrainingWaves::AllWaves].map(KnnEnsembleMember::of).into())]
    views: Vec<KnnEnsembleMember>,
    #[reflect(ignore)]
    #[serde(skip)]
    trust: BTreeMap<TankId, EnsembleMemberWeights>,
    #[reflect(ignore)]
    #[serde(skip)]
    pending: VecDeque<MemberCurves>,
    /// The generation of each enemy's log when it was last read.
    #[reflect(ignore)]
    #[serde(skip)]
    generations: BTreeMap<TankId, u32>,
}

/// A wave whose GuessFactor is to be predicted.
#[derive(Clone, Copy)]
pub struct EnsembleInput<'a> {
    pub enemy: TankId,
    pub wave: &'a Wave,
    /// Where the wave reaches the target if the target mirrors the shooter's movement.
    pub mirror: Option<Point>,
}

/// Each member's prediction for one wave, as the logarithm of a curve: the views first, and then the fixed guesses.
#[derive(Clone)]
struct MemberCurves {
    wave: WaveId,
    enemy: TankId,
    opinions: Vec<Histogram>,
}

impl Ensemble {
    /// A danger model for melees, where few bullets are seen, and their waves are known only roughly.
    pub fn for_melee() -> Self {
        let views = [(TrainingWaves::Bullets, 0.6), (TrainingWaves::RealWaves, 0.4)];
        Self {
            simple_guns: 0.15,
            views: views.map(|(from, trust)| KnnEnsembleMember::rough(from, trust)).into(),
            ..Self::default()
        }
    }

    pub fn needs_virtual_waves(&self) -> bool {
        self.views.iter().any(|view| view.from == TrainingWaves::AllWaves)
    }

    pub fn read(&mut self, enemy: TankId, log: &ObservationLog<WaveObservation>) {
        // A parameter has changed or the log was trimmed, so the members' stored predictions no longer hold.
        if self.generations.insert(enemy, log.generation()) != Some(log.generation()) {
            self.pending.retain(|poll| poll.enemy != enemy);
        }
        self.views.iter_mut().for_each(|view| view.read(enemy, log));
    }

    /// Gets each member's prediction for a wave, and keeps it to be [scored](Self::learn_from_outcome) later.
    ///
    /// A repeat call updates only the views of bullets, since the shooter knew nothing of waves that ended later.
    pub fn poll(&mut self, question @ EnsembleInput { enemy, wave, .. }: EnsembleInput) {
        let Some(poll) = self.pending.iter_mut().rfind(|poll| poll.wave == wave.id()) else {
            if self.pending.len() == PENDING {
                self.pending.pop_front();
            }
            return self.pending.push_back(MemberCurves {
                wave: wave.id(),
                enemy,
                opinions: self.log_curves(question),
            });
        };
        let situation = wave.situation();
        for (view, opinion) in self.views.iter().zip(&mut poll.opinions) {
            if view.from == TrainingWaves::Bullets {
                *opinion = view.log_curve(enemy, &situation);
            }
        }
    }

    /// The chance of each GuessFactor.
    pub fn chances(&self, question: EnsembleInput) -> Histogram {
        let powers = self.powers(question.enemy);
        match self.pending.iter().rfind(|poll| poll.wave == question.wave.id()) {
            Some(poll) => blend(&poll.opinions, &powers),
            None => blend(&self.log_curves(question), &powers),
        }
    }

    /// Updates the members' weights from how a wave ended. `fit` is each GuessFactor's likelihood, from 0 to 1.
    pub fn learn_from_outcome(&mut self, wave: WaveId, fit: &Histogram) {
        let place = self.pending.iter().rposition(|poll| poll.wave == wave);
        let Some(MemberCurves { enemy, opinions, .. }) = place.and_then(|place| self.pending.remove(place)) else {
            return;
        };
        let chances = blend(&opinions, &self.powers(enemy));
        let trust = self.trust.entry(enemy).or_default();
        trust.learn(&opinions, &chances, fit, self.open_mind, self.restlessness / 10.0);
    }

    /// Adds `weight` times the slopes of an outcome's log-likelihood, for the wave that was polled last.
    ///
    /// The trust that members have earned in this battle is held fixed.
    pub fn add_outcome_slopes(&self, wave: &Wave, fit: &Histogram, weight: f64, slopes: &mut Slopes) {
        let Some(MemberCurves { enemy, opinions, .. }) = self.pending.back() else { return };
        let (powers, situation) = (self.powers(*enemy), wave.situation());
        let Some(surprise) = surprise(&blend(opinions, &powers), fit) else { return };
        for (index, (view, opinion, power)) in izip!(&self.views, opinions, powers).enumerate() {
            let pull = surprise.clone().map(|surprise| surprise * (weight * power) as f32);
            slopes.view(index).add("trust", weight * opinion.dot(&surprise));
            view.add_slopes(*enemy, &situation, opinion, &pull, slopes.view(index));
        }
        for (guess, opinion) in SimpleGunAim::ALL.into_iter().zip(&opinions[self.views.len()..]) {
            slopes.add(guess.parameter(), weight * opinion.dot(&surprise));
        }
    }

    /// The name of each member that is in use, and its weight against an enemy.
    pub fn standings(&self, enemy: TankId) -> impl Iterator<Item = (String, f64)> {
        let views = (1..=self.views.len()).map(|number| format!("view {number}"));
        let names = views.chain(SimpleGunAim::ALL.map(|guess| guess.label().into()));
        names.zip(self.powers(enemy)).filter(|&(_, power)| power != 0.0)
    }

    fn first_trust(&self, guess: SimpleGunAim) -> f64 {
        match guess {
            SimpleGunAim::WithinReach => self.reach,
            SimpleGunAim::Mirror => self.mirror,
            SimpleGunAim::HeadOn | SimpleGunAim::Linear | SimpleGunAim::Lead | SimpleGunAim::Circular => {
                self.simple_guns
            }
        }
    }

    fn powers(&self, enemy: TankId) -> Vec<f64> {
        let first =
            self.views.iter().map(|view| view.trust).chain(SimpleGunAim::ALL.map(|guess| self.first_trust(guess)));
        let earned =
            self.trust.get(&enemy).into_iter().flat_map(EnsembleMemberWeights::values).chain(std::iter::repeat(0.0));
        first.zip(earned).map(|(first, earned)| if first == 0.0 { 0.0 } else { first + earned }).collect()
    }

    fn log_curves(&self, question: EnsembleInput) -> Vec<Histogram> {
        let situation = question.wave.situation();
        let views = self.views.iter().map(|view| view.log_curve(question.enemy, &situation));
        let guesses = SimpleGunAim::ALL.map(|guess| {
            let opinion = (self.first_trust(guess) != 0.0).then(|| guess.log_curve(question, &situation));
            opinion.flatten().unwrap_or_else(|| Histogram::new(BINS))
        });
        views.chain(guesses).collect()
    }
}

fn blend(opinions: &[Histogram], powers: &[f64]) -> Histogram {
    let mut sum = Histogram::new(BINS);
    opinions.iter().zip(powers).for_each(|(opinion, &power)| sum.add_scaled(opinion, power));
    let top = sum.0.iter().copied().fold(f32::MIN, f32::max);
    sum.map(|height| libm::expf((height - top).max(-20.0))).normalised()
}
