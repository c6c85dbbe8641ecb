//! The raw observations that outlast a round.
//!
//! Parts derive their bins and trees from these, so that changing a parameter, or the whole
//! part, loses nothing.

use std::ops::{Deref, Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::{Situation, Wave};
use crate::bot::TankId;
use crate::files::{Format, OutputKind};
use crate::rules::MAX_VELOCITY;

/// A log that reaches this length drops half of its entries.
const LOG_CAP: usize = 60_000;

/// How a wave ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// A wave with no bullet reached the target. The GuessFactor is the target's.
    Virtual,
    /// A real wave reached the target, hit or miss. The GuessFactor is the target's.
    Pass,
    /// Its bullet hit the target. The GuessFactor is the bullet's.
    Hit,
    /// Its bullet was shot down. The GuessFactor is the bullet's.
    Intercepted,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    pub outcome: Outcome,
    pub guess_factor: f32,
    pub situation: Situation,
}

impl Observation {
    pub fn new(wave: &Wave, outcome: Outcome, guess_factor: f64) -> Self {
        Self { outcome, guess_factor: guess_factor.clamp(-1.0, 1.0) as f32, situation: wave.situation() }
    }
}

/// One turn of an enemy's driving.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub velocity: f32,
    /// In radians.
    pub turn: f32,
}

/// A list that only grows, until its `edition` changes and readers must start again.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Log<T> {
    entries: Vec<T>,
    #[serde(skip)]
    edition: u32,
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), edition: 0 }
    }
}

impl<T> Deref for Log<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.entries
    }
}

pub trait Entry {
    /// Whether it is of a kind that outlasts the others in a full log.
    fn is_rare(&self) -> bool {
        false
    }
}

impl Entry for Option<Step> {}

impl Entry for Observation {
    fn is_rare(&self) -> bool {
        self.outcome != Outcome::Virtual
    }
}

impl<T: Entry> Log<T> {
    pub fn push(&mut self, entry: T) {
        if self.entries.len() >= LOG_CAP {
            // The oldest of each kind go, but a quarter of the log is kept for the rare kind.
            let rare = self.entries.iter().filter(|entry| entry.is_rare()).count();
            let rare_to_go = rare.saturating_sub(LOG_CAP / 4).min(LOG_CAP / 2);
            let mut to_go = [LOG_CAP / 2 - rare_to_go, rare_to_go];
            self.entries.retain(|entry| {
                let left = &mut to_go[usize::from(entry.is_rare())];
                std::mem::replace(left, left.saturating_sub(1)) == 0
            });
            self.edition += 1;
        }
        self.entries.push(entry);
    }

    pub fn edition(&self) -> u32 {
        self.edition
    }
}

/// All that is known of one enemy.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dossier {
    /// Its waves at us.
    pub incoming: Log<Observation>,
    /// Our waves at it.
    pub outgoing: Log<Observation>,
    /// Its driving, turn by turn, with `None` wherever we lost sight of it.
    pub driving: Log<Option<Step>>,
}

/// A dossier for each tank, by id.
pub struct Experience(Vec<Dossier>);

impl Experience {
    pub fn new(tanks: usize) -> Self {
        Self(vec![Dossier::default(); tanks])
    }

    /// Makes every part derive its statistics afresh, as it must when a parameter changes.
    pub fn reconsider(&mut self) {
        for dossier in &mut self.0 {
            dossier.incoming.edition += 1;
            dossier.outgoing.edition += 1;
        }
    }

    pub fn save(&self, enemies: impl Iterator<Item = TankId>) -> Learned {
        Learned { format: Format::CURRENT, enemies: enemies.map(|enemy| self[enemy].clone()).collect() }
    }

    /// The first enemy gets the first dossier, and so on while both last.
    pub fn restore(&mut self, learned: &Learned, enemies: Vec<TankId>) {
        for (enemy, dossier) in enemies.into_iter().zip(&learned.enemies) {
            self[enemy] = dossier.clone();
        }
    }
}

impl Index<TankId> for Experience {
    type Output = Dossier;

    fn index(&self, tank: TankId) -> &Dossier {
        &self.0[tank]
    }
}

impl IndexMut<TankId> for Experience {
    fn index_mut(&mut self, tank: TankId) -> &mut Dossier {
        &mut self.0[tank]
    }
}

/// Experience as it is saved: a dossier for each enemy, in entry order.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a file written by --save-learned")]
pub struct Learned {
    format: Format<1>,
    enemies: Vec<Dossier>,
}

/// How many enemies the text of a [`Learned`] is about.
pub fn enemies_in(text: &str) -> Option<usize> {
    serde_json::from_str::<Learned>(text).ok().map(|learned| learned.enemies.len())
}

pub const LEARNED: OutputKind = OutputKind {
    name: "learned data",
    extension: "json",
    is_ours: |opening| opening.starts_with(br#"{"format":1,"enemies":["#),
    is_precious: |_| true,
};

impl Learned {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("lists of numbers are valid JSON")
    }

    pub fn from_json(text: &str) -> Result<Self, String> {
        let learned: Self =
            serde_json::from_str(text).map_err(|error| format!("cannot be read as learned data: {error}"))?;
        for (number, Dossier { incoming, outgoing, driving }) in (1..).zip(&learned.enemies) {
            if incoming.len().max(outgoing.len()).max(driving.len()) > LOG_CAP {
                return Err(format!("enemy {number} has a list longer than the limit of {LOG_CAP}"));
            }
            let possible = |seen: &Observation| seen.guess_factor.abs() <= 1.0 && seen.situation.is_valid();
            let drivable = |step: &Step| f64::from(step.velocity.abs()) <= MAX_VELOCITY && step.turn.abs() <= 1.0;
            if !(incoming.iter().chain(outgoing.iter()).all(possible) && driving.iter().flatten().all(drivable)) {
                return Err(format!("enemy {number} has a value out of range"));
            }
        }
        Ok(learned)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_log_keeps_its_real_waves_longest() {
        for one_in in [1, 14] {
            let mut log = Log::default();
            for number in 0..=LOG_CAP {
                let outcome = if number % one_in == 0 { Outcome::Pass } else { Outcome::Virtual };
                log.push(Observation { outcome, guess_factor: number as f32, situation: Situation::default() });
            }
            assert_eq!((log.len(), log.edition()), (LOG_CAP / 2 + 1, 1));
            assert_eq!(log[0].guess_factor, if one_in == 1 { (LOG_CAP / 2) as f32 } else { 0.0 });
        }
    }
}
