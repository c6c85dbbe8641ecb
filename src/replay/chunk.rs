//! A run of frames, compressed together and readable without any other.

use std::io;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{packing, records};
use crate::bot::TankId;
use crate::bot::debug_info::{PaintedShape, SegmentedStats, ShapeGeometry};
use crate::frame::Frame;

/// A chunk's frames times its tanks is about this number, so that any chunk unpacks within a frame of the window.
const TANK_FRAMES: usize = 768;
/// A chunk ends early once its painted shapes take about this many bytes, which keeps it far inside a record's limit.
const PAINT_BYTES: usize = 4 << 20;

#[derive(Serialize, Deserialize)]
pub struct Chunk {
    pub frames: Vec<Frame>,
    /// Each change in a tank's segments from the frame before: the frame's index, the tank, and the new segments.
    pub segments: Vec<(usize, TankId, Option<SegmentedStats>)>,
}

/// A chunk as a replay file has it: its kind of record, and that record's payload.
pub struct PackedChunk(pub u8, pub Vec<u8>);

/// Counts frames as they come, to say where a chunk ends.
#[derive(Default)]
pub struct ChunkGauge {
    frames: usize,
    paint_bytes: usize,
}

pub fn capacity(tanks: usize) -> usize {
    (TANK_FRAMES / tanks).max(1)
}

impl ChunkGauge {
    /// Whether a chunk ends with this frame. None runs past the end of a round, so that a timeline can be forked there.
    pub fn ends_with(&mut self, frame: &Frame) -> bool {
        let most_bytes = |paint: &PaintedShape| match &paint.figure {
            ShapeGeometry::Line(points) => 64 + 10 * points.len(),
            ShapeGeometry::Circle { .. } => 80,
            ShapeGeometry::Text { text, .. } => 80 + text.len(),
        };
        self.frames += 1;
        self.paint_bytes += frame.tanks.iter().flat_map(|tank| &tank.debug_info.paint).map(most_bytes).sum::<usize>();
        let is_full = self.frames >= capacity(frame.tanks.len()) || self.paint_bytes >= PAINT_BYTES;
        let ends = is_full || frame.verdict.is_some();
        if ends {
            *self = Self::default();
        }
        ends
    }
}

impl PackedChunk {
    pub fn of(frames: &[Arc<Frame>]) -> io::Result<Self> {
        let mut segments = Vec::new();
        for (place, frame) in frames.iter().enumerate() {
            for (tank, state) in frame.tanks.iter().enumerate() {
                let before =
                    place.checked_sub(1).and_then(|before| frames[before].tanks[tank].debug_info.segments.as_ref());
                if state.debug_info.segments.as_ref().map(Arc::as_ptr) != before.map(Arc::as_ptr) {
                    segments.push((place, tank, state.debug_info.segments.as_deref().cloned()));
                }
            }
        }
        let frames = frames.iter().map(|frame| Frame::clone(frame)).collect();
        Ok(Self(records::CHUNK, packing::pack(Chunk { frames, segments })?))
    }

    pub fn unpack(&self) -> io::Result<Vec<Arc<Frame>>> {
        let Chunk { mut frames, segments } = match self {
            Self(records::PLAIN_CHUNK, payload) => records::unpack(payload)?,
            Self(_, payload) => packing::unpack(payload)?,
        };
        let mut changes = segments.into_iter().peekable();
        let mut current = vec![None; frames.first().map_or(0, |frame| frame.tanks.len())];
        for (place, frame) in frames.iter_mut().enumerate() {
            while let Some((_, tank, segments)) = changes.next_if(|(at, ..)| *at == place) {
                *current.get_mut(tank).ok_or(io::Error::other("segments of a tank that is not there"))? =
                    segments.map(Arc::new);
            }
            frame
                .tanks
                .iter_mut()
                .zip(&current)
                .for_each(|(tank, segments)| tank.debug_info.segments.clone_from(segments));
        }
        Ok(frames.into_iter().map(Arc::new).collect())
    }
}
