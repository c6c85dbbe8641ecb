//! The checked, compressed records that a replay is made of.
//!
//! A record is its kind (1 byte), its payload's length (4), the payload's hash (8) and a hash of those
//! thirteen bytes (4), all little-endian, and then the payload. That is MessagePack with named fields,
//! deflated, except for a chunk, which is [packed](super::packing).

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

/// No record is larger than this, packed or unpacked.
pub const MAX_BYTES: u64 = 32 << 20;
const LEAD: usize = 13;

pub const HEADER: u8 = b'H';
pub const CHUNK: u8 = b'P';
/// The chunk of formats 1 and 2, which is only deflated.
pub const PLAIN_CHUNK: u8 = b'C';
pub const END: u8 = b'E';

pub fn pack(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(3));
    encoder.write_all(&rmp_serde::to_vec_named(value).map_err(io::Error::other)?)?;
    encoder.finish()
}

/// Unpacks with a size limit, since a payload from a file cannot be trusted.
pub fn unpack<T: DeserializeOwned>(payload: &[u8]) -> io::Result<T> {
    let mut bytes = Vec::new();
    DeflateDecoder::new(payload).take(MAX_BYTES).read_to_end(&mut bytes)?;
    rmp_serde::from_slice(&bytes).map_err(io::Error::other)
}

pub fn write(out: &mut dyn Write, kind: u8, payload: &[u8]) -> io::Result<()> {
    let lead = [&[kind][..], &(payload.len() as u32).to_le_bytes(), &xxh3_64(payload).to_le_bytes()].concat();
    out.write_all(&[&lead, &(xxh3_64(&lead) as u32).to_le_bytes()[..], payload].concat())
}

/// The next record's kind and payload. The error's kind is `UnexpectedEof` if the file stops short.
pub fn read(input: &mut impl Read) -> io::Result<(u8, Vec<u8>)> {
    let damaged = || io::Error::new(io::ErrorKind::InvalidData, "a checksum is wrong");
    let (mut lead, mut check) = ([0; LEAD], [0; 4]);
    input.read_exact(&mut lead)?;
    input.read_exact(&mut check)?;
    let [kind, a, b, c, d, hash @ ..] = lead;
    let length = u32::from_le_bytes([a, b, c, d]);
    if u32::from_le_bytes(check) != xxh3_64(&lead) as u32 || u64::from(length) > MAX_BYTES {
        return Err(damaged());
    }
    let mut payload = vec![0; length as usize];
    input.read_exact(&mut payload)?;
    if xxh3_64(&payload) == u64::from_le_bytes(hash) { Ok((kind, payload)) } else { Err(damaged()) }
}
