//! The raw observations that outlast a round.
//!
//! Parts derive their bins and trees from these, so that changing a parameter, or the whole
//! part, loses nothing.

use std::ops::{Deref, Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::{EnemyGunnery, Footprint, Situation, Wave};
use crate::bot::TankId;
use crate::files::{AnyError, FormatVersion, OutputFileKind};
use crate::rules::MAX_VELOCITY;

/// A log that reaches this length drops half of its entries.
const LOG_CAP: usize = 60_000;
/// Its readers then get this many of the rest with each new entry. All at once would take longer than Robocode's turn.
const REREAD_PACE: usize = 250;
/// A list that reaches this length is given all the room that it can need, which costs no memory until it is used.
const LONG: usize = 2048;

/// Adds to a log, or to a list that is derived from one. Moving a long list would take longer than Robocode's turn.
pub fn push_in_place<T>(list: &mut Vec<T>, item: T) {
    if list.len() >= LONG {
        list.reserve_exact(LOG_CAP.saturating_sub(list.len()));
    }
    list.push(item);
}

/// How a wave ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WaveOutcome {
    /// A wave with no bullet reached the target. The GuessFactor is the target's.
    Virtual,
    /// A real wave reached the target, hit or miss. The GuessFactor is the target's.
    Pass,
    /// The wave's bullet hit the target. The GuessFactor is the bullet's.
    Hit,
    /// The wave's bullet was shot down. The GuessFactor is the bullet's.
    Intercepted,
}

/// One wave that a bot has learned from: its situation, its GuessFactor and how it ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WaveObservation {
    pub outcome: WaveOutcome,
    pub guess_factor: f32,
    pub situation: Situation,
}

impl WaveObservation {
    pub fn new(wave: &Wave, outcome: WaveOutcome, guess_factor: f64) -> Self {
        Self { outcome, guess_factor: guess_factor.clamp(-1.0, 1.0) as f32, situation: wave.situation() }
    }
}

/// One turn of an enemy's driving.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DrivingSample {
    pub velocity: f32,
    /// The change of heading, in radians.
    pub turn: f32,
}

/// A list that only grows, until its `generation` changes and readers must start again.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ObservationLog<T> {
    entries: Vec<T>,
    #[serde(skip)]
    generation: u32,
    /// How many of the newest entries are kept from readers, while they read a trimmed log again.
    #[serde(skip)]
    withheld: usize,
}

impl<T> Default for ObservationLog<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), generation: 0, withheld: 0 }
    }
}

impl<T> Deref for ObservationLog<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.entries
    }
}

/// Something that a log can hold, and may forget when it is full.
pub trait ForgettableObservation {
    /// Whether the entry is of a rare kind, which a full log keeps longer than the others.
    fn is_rare(&self) -> bool {
        false
    }
}

impl ForgettableObservation for Option<DrivingSample> {}

impl ForgettableObservation for WaveObservation {
    fn is_rare(&self) -> bool {
        self.outcome != WaveOutcome::Virtual
    }
}

impl<T: ForgettableObservation> ObservationLog<T> {
    pub fn push(&mut self, entry: T) {
        if self.entries.len() >= LOG_CAP {
            // Drop the oldest entries of each kind, but keep up to a quarter of the log for the rare kind.
            let rare = self.entries.iter().filter(|entry| entry.is_rare()).count();
            let rare_to_go = rare.saturating_sub(LOG_CAP / 4).min(LOG_CAP / 2);
            let mut to_go = [LOG_CAP / 2 - rare_to_go, rare_to_go];
            self.entries.retain(|entry| {
                let left = &mut to_go[usize::from(entry.is_rare())];
                std::mem::replace(left, left.saturating_sub(1)) == 0
            });
            (self.generation, self.withheld) = (self.generation + 1, self.entries.len());
        }
        self.withheld = self.withheld.saturating_sub(REREAD_PACE);
        push_in_place(&mut self.entries, entry);
    }
}

impl<T> ObservationLog<T> {
    pub fn generation(&self) -> u32 {
        self.generation
    }

    /// The entries that a reader should have taken in by now.
    pub fn due(&self) -> &[T] {
        &self.entries[..self.entries.len() - self.withheld]
    }
}

/// All that is known of one enemy.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EnemyHistory {
    /// The waves that the enemy fired at the bot.
    pub incoming: ObservationLog<WaveObservation>,
    /// The waves that the bot fired at the enemy.
    pub outgoing: ObservationLog<WaveObservation>,
    /// The enemy's driving, turn by turn, with `None` wherever the bot lost sight of it.
    pub driving: ObservationLog<Option<DrivingSample>>,
    /// The waves that the enemy fired in a melee, at anyone. Like the logs below, they are kept only for the battle.
    #[serde(skip)]
    pub crossfire: ObservationLog<WaveObservation>,
    #[serde(skip)]
    pub trail: ObservationLog<Footprint>,
    #[serde(skip)]
    pub gunnery: ObservationLog<EnemyGunnery>,
}

/// The history of each tank, by id.
pub struct Experience(Vec<EnemyHistory>);

impl Experience {
    pub fn new(tanks: usize) -> Self {
        Self(vec![EnemyHistory::default(); tanks])
    }

    /// Makes every part derive its statistics afresh, as it must when a parameter changes.
    pub fn invalidate_statistics(&mut self) {
        for history in &mut self.0 {
            history.incoming.generation += 1;
            history.outgoing.generation += 1;
            history.crossfire.generation += 1;
            history.trail.generation += 1;
        }
    }

    pub fn save(&self, enemies: impl Iterator<Item = TankId>) -> LearnedData {
        LearnedData { format: FormatVersion::CURRENT, enemies: enemies.map(|enemy| self[enemy].clone()).collect() }
    }

    /// Gives the first enemy the first saved history, and so on until either list runs out.
    pub fn restore(&mut self, learned: &LearnedData, enemies: Vec<TankId>) {
        for (enemy, history) in enemies.into_iter().zip(&learned.enemies) {
            self[enemy] = history.clone();
        }
    }
}

impl Index<TankId> for Experience {
    type Output = EnemyHistory;

    fn index(&self, tank: TankId) -> &EnemyHistory {
        &self.0[tank]
    }
}

impl IndexMut<TankId> for Experience {
    fn index_mut(&mut self, tank: TankId) -> &mut EnemyHistory {
        &mut self.0[tank]
    }
}

/// Experience as `--save-learned` writes it: the history of each enemy, in entry order.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a file written by --save-learned")]
pub struct LearnedData {
    format: FormatVersion<2>,
    enemies: Vec<EnemyHistory>,
}

/// How many enemies the text of a [`LearnedData`] is about.
pub fn enemies_in(text: &str) -> Option<usize> {
    serde_json::from_str::<LearnedData>(text).ok().map(|learned| learned.enemies.len())
}

pub const LEARNED: OutputFileKind = OutputFileKind {
    name: "learned data",
    extension: "json",
    is_ours: |opening| {
        [1, 2].iter().any(|format| opening.starts_with(format!(r#"{{"format":{format},"enemies":["#).as_bytes()))
    },
    is_precious: |_| true,
};

impl LearnedData {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("lists of numbers are valid JSON")
    }

    pub fn from_json(text: &str) -> Result<Self, AnyError> {
        let learned: Self =
            serde_json::from_str(text).map_err(|error| format!("cannot be read as learned data: {error}"))?;
        for (number, EnemyHistory { incoming, outgoing, driving, .. }) in (1..).zip(&learned.enemies) {
            if incoming.len().max(outgoing.len()).max(driving.len()) > LOG_CAP {
                return Err(format!("enemy {number} has a list longer than the limit of {LOG_CAP}").into());
            }
            let possible = |seen: &WaveObservation| seen.guess_factor.abs() <= 1.0 && seen.situation.is_valid();
            let drivable =
                |step: &DrivingSample| f64::from(step.velocity.abs()) <= MAX_VELOCITY && step.turn.abs() <= 1.0;
            if !(incoming.iter().chain(outgoing.iter()).all(possible) && driving.iter().flatten().all(drivable)) {
                return Err(format!("enemy {number} has a value out of range").into());
            }
        }
        Ok(learned)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trimmed_log_is_read_again_a_little_at_a_time() {
        let mut log = ObservationLog::<Option<DrivingSample>>::default();
        (0..LOG_CAP).for_each(|_| log.push(None));
        assert_eq!(log.due().len(), LOG_CAP);
        for pushes in 1..=LOG_CAP / 2 / REREAD_PACE {
            log.push(None);
            assert_eq!(log.due().len(), pushes * (REREAD_PACE + 1));
        }
        assert_eq!(log.due().len(), log.len());
    }

    #[test]
    fn a_full_log_keeps_its_real_waves_longest() {
        for one_in in [1, 14] {
            let mut log = ObservationLog::default();
            for number in 0..=LOG_CAP {
                let outcome = if number % one_in == 0 { WaveOutcome::Pass } else { WaveOutcome::Virtual };
                log.push(WaveObservation { outcome, guess_factor: number as f32, situation: Situation::default() });
            }
            assert_eq!((log.len(), log.generation()), (LOG_CAP / 2 + 1, 1));
            assert_eq!(log[0].guess_factor, if one_in == 1 { (LOG_CAP / 2) as f32 } else { 0.0 });
        }
    }
}
