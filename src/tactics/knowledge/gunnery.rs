//! How the two tanks of a duel spend their energy on shots, and what the enemy gets for that.

use super::experience::ForgettableObservation;
use super::{Experience, TrackedScan, TurnView, Wave};
use crate::bot::Event;
use crate::rules::{Physics, START_GUN_HEAT, gun_heat};

/// A cool gun that stays silent for this many turns has chosen to hold its fire.
const SILENCE: u32 = 12;
/// A gun's recent power goes by about this many shots.
const RECENT: f64 = 2.5;

/// One thing that a bot has seen its only enemy's gun do.
#[derive(Clone, Copy, Debug)]
pub enum EnemyGunnery {
    /// It fired at this power, or held its fire if that is 0. The bot's energy is the first.
    Chose { power: f64, energies: [f64; 2] },
    /// One of its bullets hit, missed or was shot down.
    Shot {
        power: f64,
        distance: f64,
        hit: bool,
        /// Whether the bot was shooting back, which casts shadows and keeps an enemy away.
        was_answered: bool,
    },
}

impl ForgettableObservation for EnemyGunnery {}

/// How hard the bot and its only enemy have been shooting in this round.
#[derive(Default)]
pub struct Gunnery {
    pub(super) own: RecentFire,
    pub enemy: RecentFire,
}

/// One gun's latest shots.
#[derive(Clone, Copy, Default)]
pub struct RecentFire {
    pub power: Option<f64>,
    cool_on: u32,
}

impl RecentFire {
    fn add(&mut self, power: f64, turn: u32, physics: &Physics) {
        let recent = self.power.get_or_insert(power);
        *recent += (power - *recent) / RECENT;
        self.cool_on = turn + physics.turns_to_cool(gun_heat(power));
    }

    pub(super) fn is_shooting(&self, turn: u32) -> bool {
        self.power.is_some() && turn < self.cool_on + SILENCE
    }
}

impl Gunnery {
    pub(super) fn new(physics: &Physics) -> Self {
        let hot = RecentFire { power: None, cool_on: 1 + physics.turns_to_cool(START_GUN_HEAT) };
        Self { own: hot, enemy: hot }
    }

    pub(super) fn follow_own_gun(&mut self, sight: &TurnView) {
        for event in sight.events {
            if let Event::Fired(bullet) = event {
                self.own.add(bullet.power, sight.turn, sight.physics);
            }
        }
    }

    /// Takes in a new scan of an enemy, with the wave of any shot that it showed.
    pub(super) fn follow_enemy(
        &mut self,
        enemy: &TrackedScan,
        wave: Option<&Wave>,
        sight: &TurnView,
        experience: &mut Experience,
    ) {
        let Some(me) = sight.me.latest().filter(|_| sight.only_enemy.is_some()) else {
            self.enemy.cool_on = sight.turn;
            return;
        };
        let power = match wave {
            Some(wave) => {
                self.enemy.add(wave.power, sight.turn, sight.physics);
                wave.power
            }
            None if sight.turn > self.enemy.cool_on && (sight.turn - self.enemy.cool_on).is_multiple_of(SILENCE) => 0.0,
            None => return,
        };
        experience[enemy.tank].gunnery.push(EnemyGunnery::Chose { power, energies: [me.energy, enemy.energy + power] });
    }
}
