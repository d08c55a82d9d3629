//! One bit for each key of a batch, and turning keys into that form and back.

use std::ops::{BitAnd, BitOr, BitXor, Not};

const WORDS: usize = 8;
/// The most keys in a batch: one bit of each fills a cache line.
pub(crate) const LANES: usize = 64 * WORDS;

/// Lane `i` is bit `i / 8` of word `i % 8`, which lets a batch be transposed with no shuffles across words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Lanes([u64; WORDS]);

impl Lanes {
    pub const NONE: Self = Self([0; WORDS]);

    /// The lanes below `count`.
    #[inline(always)]
    pub fn first(count: usize) -> Self {
        Self(std::array::from_fn(|word| ((1u128 << ((count + WORDS - 1 - word) / WORDS)) - 1) as u64))
    }

    #[inline(always)]
    pub fn negated_if(self, negate: bool) -> Self {
        self ^ Self::repeating(0u64.wrapping_sub(negate.into()))
    }

    #[inline(always)]
    pub(super) fn repeating(word: u64) -> Self {
        Self([word; WORDS])
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) != 0
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn set(&mut self, lane: usize) {
        self.0[lane % WORDS] |= 1 << (lane / WORDS);
    }

    /// 0 or 1.
    #[inline(always)]
    pub fn bit(&self, lane: usize) -> u64 {
        self.0[lane % WORDS] >> (lane / WORDS % 64) & 1
    }

    /// Visits the lanes that are set, though not in order.
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (word, mut bits) in self.0.into_iter().enumerate() {
            while bits != 0 {
                visit(bits.trailing_zeros() as usize * WORDS + word);
                bits &= bits - 1;
            }
        }
    }

    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for word in 0..WORDS {
            self.0[word] = combine(self.0[word], other.0[word]);
        }
        self
    }
}

macro_rules! lanewise {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, u64::$method)
            }
        }
    )*};
}
lanewise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Lanes {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.negated_if(true)
    }
}

/// Either one word of each key of a batch, or, transposed, the 64 bits of that word across the batch.
pub(super) type Block = [Lanes; 64];

/// Fills a block with the bits of one word of each key. Lanes beyond the keys hold whatever was there.
#[inline(always)]
pub(super) fn load(block: &mut Block, keys: &[u64], words: usize, word: usize) {
    if keys.len() <= WORDS * words {
        // So few keys are the lowest bit of each word, and need only be shifted there.
        let row: [u64; WORDS] = std::array::from_fn(|column| keys.get(column * words + word).copied().unwrap_or(0));
        (0..).zip(block).for_each(|(bit, lanes)| lanes.0 = row.map(|key| key >> bit));
        return;
    }
    let rows = keys.chunks_exact(WORDS * words);
    for (cell, key) in block[rows.len() % 64].0.iter_mut().zip(rows.remainder().chunks_exact(words)) {
        *cell = key[word];
    }
    for (row, keys) in block.iter_mut().zip(rows) {
        row.0 = std::array::from_fn(|column| keys[column * words + word]);
    }
    transpose(block);
}

/// The word of one key, in a block that has been transposed back.
#[inline(always)]
pub(super) fn word_at(block: &Block, lane: usize) -> u64 {
    block[lane / WORDS % 64].0[lane % WORDS]
}

/// Writes one word of each key from a block that has been transposed back.
#[inline(always)]
pub(super) fn store(block: &Block, keys: &mut [u64], words: usize, word: usize) {
    let mut rows = keys.chunks_exact_mut(WORDS * words);
    let whole = rows.len();
    for (row, keys) in block.iter().zip(&mut rows) {
        for column in 0..WORDS {
            keys[column * words + word] = row.0[column];
        }
    }
    for (cell, key) in block[whole % 64].0.iter().zip(rows.into_remainder().chunks_exact_mut(words)) {
        key[word] = *cell;
    }
}

/// Transposes eight 64 by 64 bit matrices side by side, by exchanging ever smaller corners.
#[inline(always)]
pub(super) fn transpose(block: &mut Block) {
    exchange::<32, 16>(block);
    exchange::<8, 4>(block);
    exchange::<2, 1>(block);
}

/// Two steps of the transposition at once, so that four rows stay in registers between them.
#[inline(always)]
fn exchange<const FAR: usize, const NEAR: usize>(block: &mut Block) {
    for quad in 0..16 {
        let i = quad / NEAR * 4 * NEAR + quad % NEAR;
        let (a, c) = exchange_corners::<FAR>(block[i], block[i + FAR]);
        let (b, d) = exchange_corners::<FAR>(block[i + NEAR], block[i + FAR + NEAR]);
        (block[i], block[i + NEAR]) = exchange_corners::<NEAR>(a, b);
        (block[i + FAR], block[i + FAR + NEAR]) = exchange_corners::<NEAR>(c, d);
    }
}

#[inline(always)]
fn exchange_corners<const SIDE: usize>(upper: Lanes, lower: Lanes) -> (Lanes, Lanes) {
    let low_halves = u64::MAX / ((1 << SIDE) + 1);
    let moved = upper.zip(lower, |upper, lower| (upper >> SIDE ^ lower) & low_halves);
    (upper.zip(moved, |upper, moved| upper ^ moved << SIDE), lower ^ moved)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loaded_block_holds_each_bit_in_its_keys_lane() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in [1, 7, 8, 100, LANES] {
            let keys: Vec<u64> = (0..2 * count).map(|_| random.u64(..)).collect();
            let mut block = [Lanes::NONE; 64];
            load(&mut block, &keys, 2, 1);
            for (lane, bit) in (0..count).flat_map(|lane| (0..64).map(move |bit| (lane, bit))) {
                assert_eq!(block[bit].bit(lane), keys[2 * lane + 1] >> bit & 1);
            }
            let mut lanes = Vec::new();
            Lanes::first(count).for_each(|lane| lanes.push(lane));
            lanes.sort_unstable();
            assert!(lanes.into_iter().eq(0..count));
        }
    }
}
