//! Every frame of a battle so far, written by one thread and read at any place by another.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::round::{RoundPlotsAndNotes, RoundStartTotals, RoundSummary, TimelineNote};
use super::store::{ReplayChunkCache, ReplayChunkFile, ReplayChunkLocation};
use super::{ReplayHeader, chunk, records};
use crate::audit::Audit;
use crate::frame::{Frame, RoundAndTurn};

/// The cache holds this many frames and a few chunks more, since effects are drawn from frames behind the playhead.
const CACHED_FRAMES: usize = 64;
const CACHED_ROUNDS: usize = 3;

/// Every recorded frame of a battle. They are numbered from 0 through the whole battle. Clones share one timeline.
#[derive(Clone)]
pub struct Timeline {
    pub header: Arc<ReplayHeader>,
    store: Arc<ReplayChunkFile>,
    index: Arc<Mutex<Index>>,
}

#[derive(Default)]
struct Index {
    /// The number of each packed chunk's first frame, and where the chunk is stored.
    chunks: Vec<(usize, ReplayChunkLocation)>,
    /// How many frames the packed chunks hold.
    packed: usize,
    /// The latest frames, which are not yet packed.
    open: Vec<Arc<Frame>>,
    finished: Vec<(RoundSummary, ReplayChunkLocation)>,
    /// The latest round, finished or not.
    latest: Option<Arc<RoundPlotsAndNotes>>,
    hash: Option<u64>,
    cached_chunks: ReplayChunkCache<Arc<[Arc<Frame>]>>,
    cached_rounds: ReplayChunkCache<Arc<RoundPlotsAndNotes>>,
}

impl Timeline {
    fn index(&self) -> MutexGuard<'_, Index> {
        self.index.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The number of the latest frame, if there is any.
    pub fn head(&self) -> Option<usize> {
        let index = self.index();
        (index.packed + index.open.len()).checked_sub(1)
    }

    pub fn latest_frame(&self) -> Option<Arc<Frame>> {
        self.frame(self.head()?)
    }

    /// The battle's hash, once it is over.
    pub fn hash(&self) -> Option<u64> {
        self.index().hash
    }

    pub fn frame(&self, number: usize) -> Option<Arc<Frame>> {
        let mut index = self.index();
        if let Some(place) = number.checked_sub(index.packed) {
            return index.open.get(place).cloned();
        }
        let (first, slot) = index.chunks[index.chunks.partition_point(|&(first, _)| first <= number) - 1];
        let frames = index
            .cached_chunks
            .get(slot, self.cached_chunks(), || Ok(chunk::unpack(&self.store.get(slot)?)?.into()))?;
        frames.get(number - first).cloned()
    }

    fn cached_chunks(&self) -> usize {
        4 + CACHED_FRAMES / chunk::capacity(self.header.line_up.tanks.len())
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
            .get(slot, CACHED_ROUNDS, || records::unpack_up_to(&self.store.get(slot)?, u64::MAX).map(Arc::new))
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

    /// Calls `write` with each chunk's payload. Returns the battle's hash, if those chunks reach the battle's end.
    pub(super) fn each_chunk(&self, mut write: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<Option<u64>> {
        let (chunks, open, hash) = {
            let index = self.index();
            (index.chunks.clone(), index.open.clone(), index.hash)
        };
        chunks.into_iter().try_for_each(|(_, slot)| write(&self.store.get(slot)?))?;
        if !open.is_empty() {
            write(&chunk::pack(&open)?)?;
        }
        Ok(hash)
    }
}

/// The writing end of a timeline. It audits the frames as they go in.
pub struct Recorder {
    timeline: Timeline,
    audit: Audit,
    /// Each tank's score and audit figures, summed over the finished rounds.
    accounts: Vec<RoundStartTotals>,
    /// The size of the painted shapes in the frames that are not yet packed.
    paint_bytes: usize,
}

impl Recorder {
    pub fn new(header: ReplayHeader) -> Self {
        let (audit, accounts) =
            (Audit::new(&header.line_up), vec![RoundStartTotals::default(); header.line_up.tanks.len()]);
        Self {
            timeline: Timeline { header: Arc::new(header), store: Arc::default(), index: Arc::default() },
            audit,
            accounts,
            paint_bytes: 0,
        }
    }

    /// A new timeline that is the same as `old` up to the start of one of its rounds.
    pub fn fork(old: &Timeline, round: &RoundPlotsAndNotes) -> Self {
        let index = {
            let old = old.index();
            let chunks = old.chunks.iter().copied().take_while(|&(first, _)| first < round.first).collect();
            Index {
                chunks,
                packed: round.first,
                finished: old.finished[..round.number as usize - 1].to_vec(),
                ..Index::default()
            }
        };
        let timeline = Timeline { index: Arc::new(Mutex::new(index)), ..old.clone() };
        Self { audit: Audit::new(&old.header.line_up), accounts: round.before.clone(), timeline, paint_bytes: 0 }
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// Adds the next frame. No chunk runs past the end of a round, so that a timeline can be forked there.
    pub fn record(&mut self, frame: Frame) -> io::Result<()> {
        let ends_round = frame.verdict.is_some();
        self.paint_bytes += chunk::paint_bytes(&frame);
        self.add(Arc::new(frame))?;
        let full = self.timeline.index().open.len() >= chunk::capacity(self.accounts.len());
        if full || ends_round || self.paint_bytes >= chunk::PAINT_BYTES {
            self.paint_bytes = 0;
            let open = self.timeline.index().open.clone();
            self.seal(&chunk::pack(&open)?)?;
        }
        Ok(())
    }

    /// Adds a chunk that is already packed, and its frames.
    pub(super) fn record_chunk(&mut self, payload: &[u8], frames: Vec<Arc<Frame>>) -> io::Result<()> {
        frames.into_iter().try_for_each(|frame| self.add(frame))?;
        self.seal(payload)
    }

    pub fn finish(&mut self, hash: u64) {
        self.timeline.index().hash = Some(hash);
    }

    fn add(&mut self, frame: Arc<Frame>) -> io::Result<()> {
        let findings = self.audit.add(&frame);
        let round = {
            let index = &mut *self.timeline.index();
            let begin = || {
                Arc::new(RoundPlotsAndNotes::new(
                    frame.moment.round,
                    index.packed + index.open.len(),
                    self.accounts.clone(),
                ))
            };
            let mut round = index.latest.take().filter(|_| frame.moment.turn > 0).unwrap_or_else(begin);
            Arc::make_mut(&mut round).add(&frame, findings);
            index.open.push(frame.clone());
            index.latest.insert(round).clone()
        };

        let Some(verdict) = frame.verdict else { return Ok(()) };
        let account =
            |tank| RoundStartTotals { tally: round.tally(tank, &frame), report: round.report(tank, frame.moment.turn) };
        self.accounts = (0..self.accounts.len()).map(account).collect();
        let sides = self.timeline.header.line_up.by_side(frame.tanks.iter().map(|tank| tank.tally));
        let edited = round.notes.iter().any(|(_, note)| matches!(note, TimelineNote::Change(_)));
        let outline =
            RoundSummary { verdict, shooting: sides.iter().map(|side| (side.shots, side.hits)).collect(), edited };
        let slot = self.timeline.store.put(&records::pack(&*round)?)?;
        let mut index = self.timeline.index();
        index.finished.push((outline, slot));
        index.cached_rounds.put(slot, CACHED_ROUNDS, round);
        Ok(())
    }

    fn seal(&mut self, payload: &[u8]) -> io::Result<()> {
        let slot = self.timeline.store.put(payload)?;
        let index = &mut *self.timeline.index();
        let frames = std::mem::take(&mut index.open);
        index.chunks.push((index.packed, slot));
        index.packed += frames.len();
        // Cache these frames, since the playhead is most likely among them.
        index.cached_chunks.put(slot, self.timeline.cached_chunks(), frames.into());
        Ok(())
    }
}
