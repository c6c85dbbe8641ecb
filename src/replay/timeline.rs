//! Every frame of a battle so far, written by one thread and read at any place by another.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::ReplayHeader;
use super::chunk::{self, PackedChunk};
use super::refill::BattleReplayer;
use super::round::{RoundPlotsAndNotes, RoundSummary, TimelineNote};
use super::store::{ReplayChunkCache, ReplayChunkFile, ReplayChunkLocation};
use crate::frame::{Frame, RoundAndTurn};

/// The cache holds this many frames and a few chunks more, since effects are drawn from frames behind the playhead.
const CACHED_FRAMES: usize = 64;
pub(super) const CACHED_ROUNDS: usize = 3;

/// Every recorded frame of a battle. They are numbered from 0 through the whole battle. Clones share one timeline.
///
/// The frames of turns that were [skimmed](super::Recorder::skim) are missing until they are [refilled](super::refill).
#[derive(Clone)]
pub struct Timeline {
    pub header: Arc<ReplayHeader>,
    pub(super) store: Arc<ReplayChunkFile>,
    pub(super) index: Arc<Mutex<Index>>,
}

#[derive(Default)]
pub(super) struct Index {
    /// By the number of its first frame.
    pub chunks: BTreeMap<usize, StoredChunk>,
    /// How many frames the chunks hold.
    pub stored: usize,
    /// The number of the first open frame. Every earlier one is in a chunk, or was skimmed.
    pub closed: usize,
    /// The latest frames, which are not yet packed.
    pub open: Vec<Arc<Frame>>,
    /// The last few skimmed frames, and the number that follows theirs. All but the last are outlines.
    pub glimpse: (Vec<Arc<Frame>>, usize),
    pub finished: Vec<(RoundSummary, ReplayChunkLocation)>,
    /// The latest round, finished or not.
    pub latest: Option<Arc<RoundPlotsAndNotes>>,
    pub hash: Option<u64>,
    pub replayer: Option<BattleReplayer>,
    /// The round that a refilling thread is to do next, if there is such a thread.
    pub refilling: Option<u32>,
    pub is_skimming: bool,
    pub cached_chunks: ReplayChunkCache<Arc<[Arc<Frame>]>>,
    pub cached_rounds: ReplayChunkCache<Arc<RoundPlotsAndNotes>>,
}

#[derive(Clone, Copy)]
pub(super) struct StoredChunk {
    pub frames: usize,
    kind: u8,
    pub location: ReplayChunkLocation,
}

impl Index {
    /// The chunk that holds a frame, and the number of its first.
    fn chunk_with(&self, number: usize) -> Option<(usize, StoredChunk)> {
        let (&first, &chunk) = self.chunks.range(..=number).next_back()?;
        (number < first + chunk.frames).then_some((first, chunk))
    }

    /// The first run of skimmed frames among some numbers.
    pub fn gap_in(&self, numbers: Range<usize>) -> Option<Range<usize>> {
        let (mut start, end) = (numbers.start, numbers.end.min(self.closed));
        while let Some((first, chunk)) = self.chunk_with(start).filter(|_| start < end) {
            start = first + chunk.frames;
        }
        let end = self.chunks.range(start..).next().map_or(end, |(&first, _)| first.min(end));
        (start < end).then_some(start..end)
    }
}

impl Timeline {
    pub(super) fn index(&self) -> MutexGuard<'_, Index> {
        self.index.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The number of the latest frame, if there is any.
    pub fn head(&self) -> Option<usize> {
        let index = self.index();
        (index.closed + index.open.len()).checked_sub(1)
    }

    pub fn latest_frame(&self) -> Option<Arc<Frame>> {
        // A battle that is being skimmed can move on between these two calls.
        (0..3).find_map(|_| self.frame(self.head()?))
    }

    /// The battle's hash, once it is over.
    pub fn hash(&self) -> Option<u64> {
        self.index().hash
    }

    pub fn frame(&self, number: usize) -> Option<Arc<Frame>> {
        let mut index = self.index();
        if let Some(place) = number.checked_sub(index.closed) {
            return index.open.get(place).cloned();
        }
        let Some((first, chunk)) = index.chunk_with(number) else {
            let (frames, end) = &index.glimpse;
            return frames.get((number + frames.len()).checked_sub(*end)?).cloned();
        };
        let frames =
            index.cached_chunks.get(chunk.location, self.cached_chunks(), || Ok(self.load(chunk)?.unpack()?.into()))?;
        frames.get(number - first).cloned()
    }

    pub(super) fn cached_chunks(&self) -> usize {
        3 + CACHED_FRAMES / chunk::capacity(self.header.line_up.tanks.len())
    }

    /// Rounds count from 1.
    pub fn round(&self, number: u32) -> Option<Arc<RoundPlotsAndNotes>> {
        let mut index = self.index();
        if let Some(latest) = index.latest.as_ref().filter(|latest| latest.number == number) {
            return Some(latest.clone());
        }
        let slot = index.finished.get((number as usize).checked_sub(1)?)?.1;
        index
            .cached_rounds
            .get(slot, CACHED_ROUNDS, || RoundPlotsAndNotes::unpack(&self.store.get(slot)?).map(Arc::new))
    }

    /// The number of a moment's frame, if the battle had that moment.
    pub fn number_of(&self, moment: RoundAndTurn) -> Option<usize> {
        let round = self.round(moment.round)?;
        (moment.turn <= round.last_turn()).then(|| round.first + moment.turn as usize)
    }

    /// Whether any bot has been changed along the way.
    pub(super) fn is_edited(&self) -> bool {
        let index = self.index();
        let is_change = |(_, note): &(_, TimelineNote)| matches!(note, TimelineNote::Change(_));
        index.finished.iter().any(|(outline, _)| outline.edited)
            || index.latest.iter().any(|round| round.notes.iter().any(is_change))
    }

    /// Brings `round_summaries` up to date with the finished rounds.
    pub fn update_round_summaries(&self, round_summaries: &mut Vec<RoundSummary>) {
        let index = self.index();
        round_summaries.truncate(index.finished.len());
        round_summaries.extend(index.finished[round_summaries.len()..].iter().map(|(outline, _)| outline.clone()));
    }

    /// Calls `write` with each chunk. Returns the battle's hash, if those chunks reach the battle's end.
    pub(super) fn each_chunk(&self, mut write: impl FnMut(PackedChunk) -> io::Result<()>) -> io::Result<Option<u64>> {
        let (closed, open, hash) = {
            let index = self.index();
            (index.closed, index.open.clone(), index.hash)
        };
        self.refill(0..closed)?;
        let chunks: Vec<_> = self.index().chunks.range(..closed).map(|(_, chunk)| *chunk).collect();
        chunks.into_iter().try_for_each(|chunk| write(self.load(chunk)?))?;
        if !open.is_empty() {
            write(PackedChunk::of(&open)?)?;
        }
        Ok(hash)
    }

    pub(super) fn put(&self, PackedChunk(kind, payload): &PackedChunk, frames: usize) -> io::Result<StoredChunk> {
        Ok(StoredChunk { frames, kind: *kind, location: self.store.put(payload)? })
    }

    fn load(&self, chunk: StoredChunk) -> io::Result<PackedChunk> {
        Ok(PackedChunk(chunk.kind, self.store.get(chunk.location)?))
    }
}
