//! The writing end of a timeline.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Mutex};

use super::chunk::{ChunkGauge, PackedChunk};
use super::round::{RoundPlotsAndNotes, RoundStartTotals, RoundSummary, TimelineNote};
use super::timeline::{CACHED_ROUNDS, Index};
use super::{BattleReplayer, ReplayHeader, Timeline};
use crate::audit::Audit;
use crate::frame::Frame;

/// A glimpse has this many frames, which is enough for the effects that are drawn from those behind the playhead.
const GLIMPSE_FRAMES: usize = 48;

/// Adds frames to a timeline, and audits them as they go in.
pub struct Recorder {
    timeline: Timeline,
    audit: Audit,
    /// Each tank's score and audit figures, summed over the finished rounds.
    accounts: Vec<RoundStartTotals>,
    /// The number of the next frame.
    next: usize,
    gauge: ChunkGauge,
    /// The latest frames, if they were skimmed.
    skimmed: VecDeque<Arc<Frame>>,
}

impl Recorder {
    pub fn new(header: ReplayHeader) -> Self {
        let accounts = vec![RoundStartTotals::default(); header.line_up.tanks.len()];
        Self::onto(Timeline { header: Arc::new(header), store: Arc::default(), index: Arc::default() }, accounts)
    }

    /// A new timeline that is the same as `old` up to the start of one of its rounds.
    pub fn fork(old: &Timeline, round: &RoundPlotsAndNotes) -> Self {
        let index = {
            let old = old.index();
            let chunks = old.chunks.range(..round.first).map(|(&first, &chunk)| (first, chunk));
            Index {
                stored: chunks.clone().map(|(_, chunk)| chunk.frames).sum(),
                chunks: chunks.collect(),
                closed: round.first,
                finished: old.finished[..round.number as usize - 1].to_vec(),
                replayer: old.replayer.clone(),
                ..Index::default()
            }
        };
        Self::onto(Timeline { index: Arc::new(Mutex::new(index)), ..old.clone() }, round.before.clone())
    }

    fn onto(timeline: Timeline, accounts: Vec<RoundStartTotals>) -> Self {
        let (audit, next) = (Audit::new(&timeline.header.line_up), timeline.index().closed);
        Self { timeline, audit, accounts, next, gauge: ChunkGauge::default(), skimmed: VecDeque::new() }
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// Adds the next frame. After skimming, the last [glimpse](Self::glimpse) must come first.
    pub fn record(&mut self, frame: Frame) -> io::Result<()> {
        let ends_chunk = self.gauge.ends_with(&frame);
        self.add(Arc::new(frame))?;
        if ends_chunk { self.seal_open_frames() } else { Ok(()) }
    }

    /// Takes the notes, the plots and the audit of the next turn from its outline, and keeps no frame of it.
    ///
    /// `replayer` must be able to make that frame, and every earlier one.
    pub fn skim(&mut self, outline: Frame, replayer: &BattleReplayer) -> io::Result<()> {
        if self.skimmed.is_empty() {
            self.gauge = ChunkGauge::default();
            self.seal_open_frames()?;
            let index = &mut *self.timeline.index();
            (index.is_skimming, index.replayer) = (true, Some(replayer.clone()));
        }
        self.note(&outline, None)?;
        self.skimmed.truncate(GLIMPSE_FRAMES - 1);
        self.skimmed.push_front(Arc::new(outline));
        Ok(())
    }

    pub fn is_skimming(&self) -> bool {
        !self.skimmed.is_empty()
    }

    /// Moves the timeline's head to the latest skimmed turn, whose whole frame is given.
    pub fn glimpse(&mut self, frame: Frame, is_last: bool) {
        let frames = self.skimmed.iter().skip(1).rev().cloned().chain([Arc::new(frame)]).collect();
        let index = &mut *self.timeline.index();
        (index.glimpse, index.closed, index.is_skimming) = ((frames, self.next), self.next, !is_last);
        if is_last {
            self.skimmed.clear();
        }
    }

    /// Adds a chunk that is already packed, and its frames.
    pub(super) fn record_chunk(&mut self, chunk: &PackedChunk, frames: Vec<Arc<Frame>>) -> io::Result<()> {
        frames.into_iter().try_for_each(|frame| self.add(frame))?;
        self.seal(chunk)
    }

    pub fn finish(&mut self, hash: u64) {
        self.timeline.index().hash = Some(hash);
    }

    fn add(&mut self, frame: Arc<Frame>) -> io::Result<()> {
        self.note(&frame, Some(frame.clone()))
    }

    /// Adds a frame to its round's notes. One that is `kept` joins the open frames at the same instant.
    fn note(&mut self, frame: &Frame, kept: Option<Arc<Frame>>) -> io::Result<()> {
        let findings = self.audit.add(frame);
        let finished = {
            let index = &mut *self.timeline.index();
            index.latest.take_if(|_| frame.moment.turn == 0);
            let begin = || Arc::new(RoundPlotsAndNotes::new(frame.moment.round, self.next, self.accounts.clone()));
            let round = index.latest.get_or_insert_with(begin);
            Arc::make_mut(round).add(frame, findings);
            index.open.extend(kept);
            frame.verdict.map(|verdict| (verdict, round.clone()))
        };
        self.next += 1;

        let Some((verdict, round)) = finished else { return Ok(()) };
        let account =
            |tank| RoundStartTotals { tally: round.tally(tank, frame), report: round.report(tank, frame.moment.turn) };
        self.accounts = (0..self.accounts.len()).map(account).collect();
        let sides = self.timeline.header.line_up.by_side(frame.tanks.iter().map(|tank| tank.tally));
        let edited = round.notes.iter().any(|(_, note)| matches!(note, TimelineNote::Change(_)));
        let outline =
            RoundSummary { verdict, shooting: sides.iter().map(|side| (side.shots, side.hits)).collect(), edited };
        let slot = self.timeline.store.put(&round.pack()?)?;
        let mut index = self.timeline.index();
        index.finished.push((outline, slot));
        index.cached_rounds.put(slot, CACHED_ROUNDS, round);
        Ok(())
    }

    fn seal_open_frames(&mut self) -> io::Result<()> {
        let open = self.timeline.index().open.clone();
        if open.is_empty() { Ok(()) } else { self.seal(&PackedChunk::of(&open)?) }
    }

    fn seal(&mut self, chunk: &PackedChunk) -> io::Result<()> {
        let count = self.timeline.index().open.len();
        let stored = self.timeline.put(chunk, count)?;
        let index = &mut *self.timeline.index();
        index.chunks.insert(index.closed, stored);
        (index.closed, index.stored) = (index.closed + count, index.stored + count);
        // Cache these frames, since the playhead is most likely among them.
        index.cached_chunks.put(stored.location, self.timeline.cached_chunks(), std::mem::take(&mut index.open).into());
        Ok(())
    }
}
