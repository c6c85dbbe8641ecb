//! Makes the frames of turns that were only skimmed, by playing the battle again.

use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::thread;

use super::Timeline;
use super::chunk::{ChunkGauge, PackedChunk};
use crate::frame::Frame;

/// Starts the same battle again from its first frame, on the calling thread.
pub type BattleReplayer = Arc<dyn Fn() -> Box<dyn ReplayedTurns> + Send + Sync>;

/// A battle that is being played again.
pub trait ReplayedTurns {
    /// Plays up to the frame with this number. It is `None` if that frame is behind, or was not yet played at the start.
    fn frame(&mut self, number: usize) -> Option<Frame>;
}

impl Timeline {
    /// Whether no frame is missing.
    pub fn is_whole(&self) -> bool {
        let index = self.index();
        index.stored == index.closed && !index.is_skimming
    }

    /// Whether none of a round's frames so far is missing.
    pub fn has_whole_round(&self, round: u32) -> bool {
        self.is_whole() || self.gap_in_round(round).is_none()
    }

    /// Makes any of these frames that are missing, and waits for them.
    pub fn refill(&self, numbers: Range<usize>) -> io::Result<()> {
        let mut battle = None;
        while let Some(gap) = { self.index().gap_in(numbers.clone()) } {
            self.refill_chunk(gap, &mut battle)?;
        }
        Ok(())
    }

    /// Has a thread make every missing frame, with this round's first. It stops if the battle is skimmed again.
    pub fn refill_in_background(&self, first_round: u32) {
        {
            let index = &mut *self.index();
            if index.stored == index.closed || index.is_skimming || index.refilling.replace(first_round).is_some() {
                return;
            }
        }
        let timeline = self.clone();
        thread::spawn(move || {
            let (mut battle, mut done) = (None, 0);
            while let Some(gap) = timeline.next_gap(done) {
                // After a failure the timeline goes on saying that it has a thread, so that no other is started.
                let Ok(end) = timeline.refill_chunk(gap, &mut battle) else { return };
                done = end;
            }
            timeline.index().refilling = None;
        });
    }

    /// The gap in the round that is wanted, or else the nearest that a battle can reach without starting again.
    fn next_gap(&self, done: usize) -> Option<Range<usize>> {
        let is_abandoned = Arc::strong_count(&self.index) == 1;
        let wanted = { self.index().refilling }.filter(|_| !is_abandoned && !self.index().is_skimming)?;
        self.gap_in_round(wanted).or_else(|| {
            let index = self.index();
            index.gap_in(done..usize::MAX).or_else(|| index.gap_in(0..done))
        })
    }

    fn gap_in_round(&self, round: u32) -> Option<Range<usize>> {
        let round = self.round(round)?;
        self.index().gap_in(round.first..round.first + round.last_turn() as usize + 1)
    }

    /// Fills the start of a gap with one chunk, and returns the number that follows its last frame's.
    fn refill_chunk(&self, gap: Range<usize>, battle: &mut Option<Box<dyn ReplayedTurns>>) -> io::Result<usize> {
        let (mut frames, mut gauge) = (Vec::new(), ChunkGauge::default());
        for number in gap.clone() {
            let frame = battle.as_mut().and_then(|battle| battle.frame(number)).or_else(|| {
                let start_again = self.index().replayer.clone()?;
                battle.insert(start_again()).frame(number)
            });
            let frame = Arc::new(frame.ok_or(io::Error::other("some turns could not be played again"))?);
            frames.push(frame.clone());
            if gauge.ends_with(&frame) {
                break;
            }
        }
        let (numbers, stored) =
            (gap.start..gap.start + frames.len(), self.put(&PackedChunk::of(&frames)?, frames.len())?);
        let index = &mut *self.index();
        // Another thread may have got there first.
        if index.gap_in(numbers.clone()) == Some(numbers.clone()) {
            index.chunks.insert(numbers.start, stored);
            index.stored += frames.len();
        }
        Ok(numbers.end)
    }
}
