//! Packs a run of frames into about a thirtieth of their MessagePack.
//!
//! The numbers that change on every turn are taken out, and coded by how far they are from a prediction. What is left
//! of each frame is nearly the same as what is left of the one before, and goes through MessagePack and Zstandard.

mod bits;
mod motion;
mod numbers;

use std::io;

use serde::{Deserialize, Serialize};

use self::bits::{BitCoder, BitReader, BitWriter};
use self::motion::MotionCoder;
use super::chunk::Chunk;
use super::records::MAX_BYTES;

const ZSTD_LEVEL: i32 = 6;

#[derive(Serialize, Deserialize)]
struct Packed {
    /// The chunk without its changing numbers.
    #[serde(with = "serde_bytes")]
    rest: Vec<u8>,
    #[serde(with = "serde_bytes")]
    numbers: Vec<u8>,
}

pub fn pack(mut chunk: Chunk) -> io::Result<Vec<u8>> {
    let numbers = move_numbers(&mut chunk, BitWriter::new())?.finish();
    let rest = zstd::bulk::compress(&rmp_serde::to_vec_named(&chunk).map_err(io::Error::other)?, ZSTD_LEVEL)?;
    rmp_serde::to_vec_named(&Packed { rest, numbers }).map_err(io::Error::other)
}

pub fn unpack(payload: &[u8]) -> io::Result<Chunk> {
    let Packed { rest, numbers } = rmp_serde::from_slice(payload).map_err(io::Error::other)?;
    let mut bytes = Vec::new();
    io::copy(&mut io::Read::take(zstd::Decoder::with_buffer(&rest[..])?, MAX_BYTES), &mut bytes)?;
    let mut chunk = rmp_serde::from_slice(&bytes).map_err(io::Error::other)?;
    move_numbers(&mut chunk, BitReader::new(&numbers)).map(|_| chunk)
}

fn move_numbers<C: BitCoder>(Chunk { frames, segments }: &mut Chunk, bits: C) -> io::Result<C> {
    let mut coder = MotionCoder::new(bits);
    frames.iter_mut().for_each(|frame| coder.frame(frame));
    for (_, tank, stats) in segments {
        stats.iter_mut().for_each(|stats| coder.segments(*tank, stats));
    }
    if coder.numbers.has_overflowed() {
        return Err(io::Error::other("a chunk has too many points"));
    }
    Ok(coder.numbers.bits)
}
