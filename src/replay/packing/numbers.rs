//! Codes whole numbers by how far they are from what earlier ones predict.

use std::cmp::Ordering;

use bevy::platform::collections::HashMap;

use super::bits::{BitCoder, Odds};

/// A miss has at most this many bits, and numbers are kept below half of that so that none can have more.
const MOST_BITS: usize = 48;
pub const LIMIT: i64 = 1 << 42;
/// Misses are coded apart by the size of recent ones, in this many classes.
const SIZE_CLASSES: usize = 14;
/// The most items in all the lists of one chunk, since a few bytes of a corrupt file can claim any number.
const MOST_ITEMS: usize = 8 << 20;

/// Names one number or list from frame to frame. Numbers of one `kind` behave alike, and share their statistics.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Track {
    pub kind: u8,
    pub tank: u16,
    pub item: u32,
}

/// Writes numbers and returns them, or else reads them and ignores those that it is given.
pub struct NumberCoder<C> {
    pub bits: C,
    /// By kind, and then by size class.
    misses: Vec<[MissOdds; SIZE_CLASSES]>,
    numbers: HashMap<Track, NumberHistory>,
    lists: HashMap<Track, ListHistory>,
    items: usize,
}

#[derive(Clone, Copy)]
struct MissOdds {
    is_zero: Odds,
    is_negative: Odds,
    /// Whether the miss is longer or shorter in bits than its class is used to, and then whether it is so by more.
    is_usual: Odds,
    is_longer: Odds,
    goes_on: [[Odds; 6]; 2],
    second_bit: [Odds; 4],
}

#[derive(Default)]
struct NumberHistory {
    /// The latest three, newest first.
    past: [i64; 3],
    seen: u32,
    predictor: Predictors<3>,
}

#[derive(Default)]
struct ListHistory {
    items: Vec<i64>,
    is_same: Odds,
    /// How the predictors did on the first items, which is where they start from next time.
    opening: Predictors<7>,
}

/// Each predictor's recent misses. The one that has missed least is used.
#[derive(Clone, Copy)]
struct Predictors<const N: usize>([u64; N]);

impl<const N: usize> Default for Predictors<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> Predictors<N> {
    /// The best predictor's guess, and the size class of its recent misses.
    fn choose(&self, guesses: [i64; N]) -> (i64, usize) {
        let best = (1..N).fold(0, |best, next| if self.0[next] < self.0[best] { next } else { best });
        (guesses[best], (bit_length(self.0[best] / 2) as usize).min(SIZE_CLASSES - 1))
    }

    fn learn(&mut self, guesses: [i64; N], truth: i64) {
        for (misses, guess) in self.0.iter_mut().zip(guesses) {
            // One wild miss, as when a gun fires, must not be held against a predictor for long.
            *misses = *misses * 5 / 8 + (3 * guess.abs_diff(truth)).min(8 * *misses + 64);
        }
    }
}

impl<C: BitCoder> NumberCoder<C> {
    pub fn new(bits: C, kinds: usize) -> Self {
        let odds = Odds::default();
        let (is_zero, is_negative, is_usual, is_longer) = (odds, odds, odds, odds);
        let fresh =
            MissOdds { is_zero, is_negative, is_usual, is_longer, goes_on: [[odds; 6]; 2], second_bit: [odds; 4] };
        let misses = vec![[fresh; SIZE_CLASSES]; kinds];
        Self { bits, misses, numbers: HashMap::default(), lists: HashMap::default(), items: 0 }
    }

    /// Whether more items have been coded than a chunk may hold.
    pub fn has_overflowed(&self) -> bool {
        self.items > MOST_ITEMS
    }

    /// Codes a number that moves smoothly from frame to frame, or seldom.
    pub fn number(&mut self, track: Track, number: i64) -> i64 {
        let NumberHistory { past, seen, predictor } = self.numbers.entry(track).or_default();
        let [a, b, c] = *past;
        let guesses = [a, 2 * a - b, 3 * (a - b) + c];
        let (guess, class) = predictor.choose(guesses);
        // The first two of a track are in the largest class, since nothing predicts them.
        let class = if *seen < 2 { SIZE_CLASSES - 1 } else { class };
        let number = code_miss(&mut self.bits, &mut self.misses[usize::from(track.kind)], class, guess, number);
        if *seen > 0 {
            predictor.learn(guesses, number);
        }
        (*past, *seen) = (if *seen == 0 { [number; 3] } else { [number, a, b] }, *seen + 1);
        number
    }

    /// Codes the length of a list. Past the limit of a chunk, it is 0.
    pub fn length(&mut self, track: Track, length: usize) -> usize {
        let length = usize::try_from(self.number(track, length as i64)).unwrap_or(usize::MAX);
        self.items = self.items.saturating_add(length);
        if self.has_overflowed() { 0 } else { length }
    }

    /// Codes a smooth curve that is much like the track's previous one, or like that one without its first item.
    pub fn list(&mut self, track: Track, items: &mut [i64]) {
        let ListHistory { items: old, is_same, opening } = self.lists.entry(track).or_default();
        if old.len() == items.len() && (items.is_empty() || self.bits.code(items == old, is_same)) {
            return items.copy_from_slice(old);
        }
        let (mut predictor, misses) = (*opening, &mut self.misses[usize::from(track.kind)]);
        let old_at = |index: usize| old.get(index).or(old.last()).copied().unwrap_or(0);
        // The latest items, and how far they were from the old ones in their places. Newest first.
        let ([mut a, mut b, mut c], [mut off, mut off_before]) = ([old_at(0); 3], [0; 2]);
        for (index, item) in items.iter_mut().enumerate() {
            let (same, next) = (old_at(index), old_at(index + 1));
            // The last is a parabola through the latest three, damped so that it follows their rounding less.
            let (line, curve) = (2 * a - b, (19 * a - 16 * b + 5 * c + 4) >> 3);
            let guesses = [next, same + off, same + 2 * off - off_before, next + a - same, a, line, curve];
            let (guess, class) = predictor.choose(guesses);
            *item = code_miss(&mut self.bits, misses, class, guess, *item);
            predictor.learn(guesses, *item);
            [a, b, c] = if index == 0 { [*item; 3] } else { [*item, a, b] };
            [off, off_before] = [*item - same, if index == 0 { *item - same } else { off }];
            if index == 2 {
                *opening = predictor;
            }
        }
        items.clone_into(old);
    }
}

fn bit_length(number: u64) -> u32 {
    u64::BITS - number.leading_zeros()
}

/// Codes a number as its miss from a guess: whether there is any, its sign, its length in bits, and those bits.
fn code_miss<C: BitCoder>(
    bits: &mut C,
    odds: &mut [MissOdds; SIZE_CLASSES],
    class: usize,
    guess: i64,
    number: i64,
) -> i64 {
    let (odds, guess) = (&mut odds[class], guess.clamp(-LIMIT, LIMIT));
    let (miss, usual) = (number - guess, class.saturating_sub(2).max(1));
    if bits.code(miss == 0, &mut odds.is_zero) {
        return guess;
    }
    let is_negative = bits.code(miss < 0, &mut odds.is_negative);
    let (size, mut length) = (miss.unsigned_abs(), usual);
    let order = (bit_length(size) as usize).cmp(&usual);
    if !bits.code(order == Ordering::Equal, &mut odds.is_usual) {
        let is_longer = usual == 1 || bits.code(order == Ordering::Greater, &mut odds.is_longer);
        for step in 0.. {
            length = if is_longer { length + 1 } else { length - 1 };
            let goes_on = &mut odds.goes_on[usize::from(is_longer)][usize::min(step, 5)];
            if length == 1 || length == MOST_BITS || !bits.code(bit_length(size) as usize != length, goes_on) {
                break;
            }
        }
    }
    let mut read = 1;
    for place in (0..length - 1).rev() {
        let odds = if read == 1 { &mut odds.second_bit[place.min(3)] } else { &mut Odds::default() };
        read = read << 1 | i64::from(bits.code(size >> place & 1 == 1, odds));
    }
    (guess + if is_negative { -read } else { read }).clamp(-LIMIT, LIMIT)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::super::bits::{BitReader, BitWriter};
    use super::*;
    use crate::rng::RngStreamId;

    /// Codes each list's length, first item and items on a few tracks, and returns what the coder gave back.
    fn code<C: BitCoder>(coder: &mut NumberCoder<C>, lists: &[Vec<i64>]) -> Vec<(i64, Vec<i64>)> {
        let code = |(index, list): (u32, &Vec<i64>)| {
            let track = |kind| Track { kind, tank: 0, item: index % 3 };
            let mut items = if C::READS { Vec::new() } else { list.clone() };
            items.resize(coder.length(track(0), items.len()), 0);
            let first = coder.number(track(1), items.first().copied().unwrap_or(0));
            coder.list(track(2), &mut items);
            (first, items)
        };
        (0..).zip(lists).map(code).collect()
    }

    #[test]
    fn numbers_of_any_size_come_back_and_rubbish_does_no_harm() {
        let mut rng = RngStreamId::Shuffle.of(1);
        let list = |_| {
            let size = LIMIT >> rng.random_range(0..44);
            (0..rng.random_range(0..4)).map(|_| rng.random_range(-size..=size)).collect()
        };
        let lists: Vec<Vec<_>> = (0..3000).map(list).collect();
        let mut writer = NumberCoder::new(BitWriter::new(), 3);
        let written = code(&mut writer, &lists);
        assert!(written.iter().map(|(_, items)| items).eq(&lists));
        let mut bytes = writer.bits.finish();
        assert_eq!(code(&mut NumberCoder::new(BitReader::new(&bytes), 3), &lists), written);

        rng.fill(&mut bytes[..]);
        let read = code(&mut NumberCoder::new(BitReader::new(&bytes), 3), &lists);
        assert!(read.iter().map(|(_, items)| items.len()).sum::<usize>() <= MOST_ITEMS);
    }
}
