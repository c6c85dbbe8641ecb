//! Seeded randomness that is the same on every platform.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The generator behind every random choice in a battle.
pub type BattleRng = Xoshiro256PlusPlus;

/// Who draws from a stream. Each has its own, so that one bot's draws never shift another's.
#[derive(Clone, Copy)]
pub enum RngStreamId {
    /// Start positions, which therefore stay put whatever happened in earlier rounds.
    Placement,
    /// The order in which tanks and bullets move.
    Shuffle,
    Tank(usize),
}

impl RngStreamId {
    pub fn of(self, seed: u64) -> BattleRng {
        let number: u64 = match self {
            Self::Placement => 0,
            Self::Shuffle => 1,
            Self::Tank(index) => 2 + index as u64,
        };
        BattleRng::seed_from_u64(xxh3_64_with_seed(&number.to_le_bytes(), seed))
    }
}
