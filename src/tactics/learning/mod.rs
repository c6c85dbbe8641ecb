//! The statistics that guns and surfers share. All of it is derived from the raw logs.

mod histogram;
mod neighbours;
mod segments;
mod tree;

pub use self::histogram::Histogram;
pub use self::neighbours::{Neighbours, Weights};
pub use self::segments::{Segments, Table};
pub use self::tree::KdTree;
use super::knowledge::{Log, Observation};
use crate::bot::TankId;

/// Something worked out from each enemy's log, and kept up with it one entry at a time.
#[derive(Clone, Default)]
pub struct Derived<T>(Vec<Reader<T>>);

#[derive(Clone, Default)]
struct Reader<T> {
    value: T,
    edition: u32,
    read: usize,
}

impl<T: Default> Derived<T> {
    /// Feeds `add` the entries that it has not seen, and returns whether there was any change.
    pub fn catch_up(
        &mut self,
        enemy: TankId,
        log: &Log<Observation>,
        mut add: impl FnMut(&mut T, &Observation),
    ) -> bool {
        if self.0.len() <= enemy {
            self.0.resize_with(enemy + 1, Reader::default);
        }
        let reader = &mut self.0[enemy];
        let changed = (reader.edition, reader.read) != (log.edition(), log.len());
        if reader.edition != log.edition() {
            *reader = Reader { edition: log.edition(), ..Reader::default() };
        }
        log[reader.read..].iter().for_each(|observation| add(&mut reader.value, observation));
        reader.read = log.len();
        changed
    }

    pub fn get(&self, enemy: TankId) -> Option<&T> {
        self.0.get(enemy).map(|reader| &reader.value)
    }
}
