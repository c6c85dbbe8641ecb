//! A run of frames, compressed together and readable without any other.

use std::io;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::records;
use crate::bot::TankId;
use crate::bot::debug_info::{PaintedShape, SegmentedStats, ShapeGeometry};
use crate::frame::Frame;

/// A chunk's frames times its tanks is about this number, so that any chunk unpacks in a few milliseconds.
const TANK_FRAMES: usize = 256;
/// A chunk ends early once its painted shapes take about this many bytes, which keeps it far inside a record's limit.
pub const PAINT_BYTES: usize = 4 << 20;

#[derive(Serialize, Deserialize)]
struct Chunk<F, S> {
    frames: Vec<F>,
    /// Each change in a tank's segments from the frame before: the frame's index, the tank, and the new segments.
    segments: Vec<(usize, TankId, Option<S>)>,
}

pub fn capacity(tanks: usize) -> usize {
    (TANK_FRAMES / tanks).max(1)
}

/// An upper bound on the bytes that a frame's painted shapes take.
pub fn paint_bytes(frame: &Frame) -> usize {
    let bytes = |paint: &PaintedShape| match &paint.figure {
        ShapeGeometry::Line(points) => 64 + 10 * points.len(),
        ShapeGeometry::Circle { .. } => 80,
        ShapeGeometry::Text { text, .. } => 80 + text.len(),
    };
    frame.tanks.iter().flat_map(|tank| &tank.debug_info.paint).map(bytes).sum()
}

pub fn pack(frames: &[Arc<Frame>]) -> io::Result<Vec<u8>> {
    let mut segments = Vec::new();
    for (place, frame) in frames.iter().enumerate() {
        for (tank, state) in frame.tanks.iter().enumerate() {
            let before =
                place.checked_sub(1).and_then(|before| frames[before].tanks[tank].debug_info.segments.as_ref());
            if state.debug_info.segments.as_ref().map(Arc::as_ptr) != before.map(Arc::as_ptr) {
                segments.push((place, tank, state.debug_info.segments.as_deref()));
            }
        }
    }
    records::pack(&Chunk { frames: frames.iter().map(|frame| &**frame).collect(), segments })
}

pub fn unpack(payload: &[u8]) -> io::Result<Vec<Arc<Frame>>> {
    let Chunk::<Frame, SegmentedStats> { mut frames, segments } = records::unpack(payload)?;
    let mut changes = segments.into_iter().peekable();
    let mut current = vec![None; frames.first().map_or(0, |frame| frame.tanks.len())];
    for (place, frame) in frames.iter_mut().enumerate() {
        while let Some((_, tank, segments)) = changes.next_if(|(at, ..)| *at == place) {
            *current.get_mut(tank).ok_or(io::Error::other("segments of a tank that is not there"))? =
                segments.map(Arc::new);
        }
        frame.tanks.iter_mut().zip(&current).for_each(|(tank, segments)| tank.debug_info.segments.clone_from(segments));
    }
    Ok(frames.into_iter().map(Arc::new).collect())
}
