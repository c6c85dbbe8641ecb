//! An adaptive binary range coder, in which a likely decision takes a small fraction of a bit.
//!
//! One trait writes and reads, so that the code above it describes the format only once.

/// Probabilities are fractions of 2 to this power.
const PRECISION: u32 = 15;
/// The range is topped up with a byte whenever it falls below this.
const LEAST_RANGE: u32 = 1 << 24;
/// A probability moves by one part in its count of decisions plus this, up to `MEMORY` parts.
const FIRST_PARTS: u16 = 2;
const MEMORY: u16 = 96;

/// What has been learned about one kind of decision.
#[derive(Clone, Copy)]
pub struct Odds {
    of_false: u16,
    parts: u16,
}

impl Default for Odds {
    fn default() -> Self {
        Self { of_false: 1 << (PRECISION - 1), parts: FIRST_PARTS + 1 }
    }
}

impl Odds {
    /// The part of `range` that stands for `false`.
    fn split(self, range: u32) -> u32 {
        (range >> PRECISION) * u32::from(self.of_false)
    }

    /// Rounding stops a probability short of 0 and of 1.
    fn learn(&mut self, bit: bool) {
        let (now, goal) = (i32::from(self.of_false), if bit { 0 } else { 1 << PRECISION });
        self.of_false = (now + (goal - now) / i32::from(self.parts)) as u16;
        self.parts += u16::from(self.parts < MEMORY);
    }
}

/// Writes a decision and returns it, or else reads one and ignores the one that it is given.
pub trait BitCoder {
    const READS: bool;

    fn code(&mut self, bit: bool, odds: &mut Odds) -> bool;
}

/// Writes decisions as bytes.
pub struct BitWriter {
    bytes: Vec<u8>,
    low: u32,
    range: u32,
}

impl BitWriter {
    pub fn new() -> Self {
        Self { bytes: Vec::new(), low: 0, range: u32::MAX }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(self.low.to_be_bytes());
        self.bytes
    }

    fn carry(&mut self) {
        for byte in self.bytes.iter_mut().rev() {
            *byte = byte.wrapping_add(1);
            if *byte != 0 {
                break;
            }
        }
    }
}

impl BitCoder for BitWriter {
    const READS: bool = false;

    #[inline]
    fn code(&mut self, bit: bool, odds: &mut Odds) -> bool {
        let split = odds.split(self.range);
        let (low, has_overflowed) = self.low.overflowing_add(if bit { split } else { 0 });
        (self.low, self.range) = (low, if bit { self.range - split } else { split });
        if has_overflowed {
            self.carry();
        }
        while self.range < LEAST_RANGE {
            self.bytes.push(self.low.to_be_bytes()[0]);
            (self.low, self.range) = (self.low << 8, self.range << 8);
        }
        odds.learn(bit);
        bit
    }
}

/// Reads what a [`BitWriter`] wrote. Any bytes at all give some decisions, and so does their end.
pub struct BitReader<'a> {
    bytes: std::slice::Iter<'a, u8>,
    offset: u32,
    range: u32,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut reader = Self { bytes: bytes.iter(), offset: 0, range: u32::MAX };
        (0..4).for_each(|_| reader.take_byte());
        reader
    }

    fn take_byte(&mut self) {
        self.offset = self.offset << 8 | u32::from(self.bytes.next().copied().unwrap_or(0));
    }
}

impl BitCoder for BitReader<'_> {
    const READS: bool = true;

    #[inline]
    fn code(&mut self, _: bool, odds: &mut Odds) -> bool {
        let split = odds.split(self.range);
        let bit = self.offset >= split;
        (self.offset, self.range) = if bit { (self.offset - split, self.range - split) } else { (self.offset, split) };
        while self.range < LEAST_RANGE {
            self.take_byte();
            self.range <<= 8;
        }
        odds.learn(bit);
        bit
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::rng::RngStreamId;

    #[test]
    fn decisions_come_back_and_take_little_more_than_their_entropy() {
        let mut rng = RngStreamId::Shuffle.of(1);
        for (chance, entropy) in [(0.0, 0.0), (0.02, 0.1414), (0.5, 1.0), (0.9, 0.469), (1.0, 0.0)] {
            let bits: Vec<_> = (0..80_000).map(|_| rng.random_bool(chance)).collect();
            let (mut writer, mut odds) = (BitWriter::new(), Odds::default());
            for &bit in &bits {
                writer.code(bit, &mut odds);
            }
            let bytes = writer.finish();
            assert!(bytes.len() as f64 / 10_000.0 < entropy + 0.015, "{chance}: {}", bytes.len());
            let (mut reader, mut odds) = (BitReader::new(&bytes), Odds::default());
            assert!(bits.iter().all(|&bit| reader.code(false, &mut odds) == bit), "{chance}");
        }
    }
}
