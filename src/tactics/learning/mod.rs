//! The statistics that guns and surfers share. All of it is derived from the raw logs.

mod histogram;
mod neighbours;
mod segments;
mod slopes;
mod tree;
mod weights;

pub use self::histogram::Histogram;
pub use self::neighbours::{KnnIndex, Neighbour, NeighbourWorth};
pub use self::segments::{SegmentedHistograms, SlicesPerAxis};
pub use self::slopes::Slopes;
pub use self::tree::KdTree;
pub use self::weights::AxisWeights;
use super::knowledge::ObservationLog;
use crate::bot::TankId;

/// Statistics derived from each enemy's log, and updated one entry at a time.
#[derive(Clone, Default)]
pub struct ModelPerEnemy<T>(Vec<Reader<T>>);

#[derive(Clone, Default)]
struct Reader<T> {
    value: T,
    generation: u32,
    read: usize,
}

impl<T: Default> ModelPerEnemy<T> {
    /// Calls `add` with each entry not yet read, starting afresh on a new generation. Returns whether anything changed.
    pub fn catch_up<E>(&mut self, enemy: TankId, log: &ObservationLog<E>, add: impl FnMut(&mut T, &E)) -> bool {
        self.catch_up_reusing(enemy, log, |value| *value = T::default(), add)
    }

    /// The same for a model that is so large that `clear` should keep its memory. Giving that back makes a turn slow.
    pub fn catch_up_reusing<E>(
        &mut self,
        enemy: TankId,
        log: &ObservationLog<E>,
        clear: fn(&mut T),
        mut add: impl FnMut(&mut T, &E),
    ) -> bool {
        if self.0.len() <= enemy {
            self.0.resize_with(enemy + 1, Reader::default);
        }
        let (reader, due) = (&mut self.0[enemy], log.due());
        let changed = (reader.generation, reader.read) != (log.generation(), due.len());
        if reader.generation != log.generation() {
            clear(&mut reader.value);
            (reader.generation, reader.read) = (log.generation(), 0);
        }
        due[reader.read..].iter().for_each(|observation| add(&mut reader.value, observation));
        reader.read = due.len();
        changed
    }

    pub fn get(&self, enemy: TankId) -> Option<&T> {
        self.0.get(enemy).map(|reader| &reader.value)
    }

    pub fn get_mut(&mut self, enemy: TankId) -> Option<&mut T> {
        self.0.get_mut(enemy).map(|reader| &mut reader.value)
    }
}
