//! A reversible hash of keys.

use crate::backend::Layout;

const FACTORS: [u64; 2] = [0x9E37_79B9_7F4A_7C15, 0xD6E8_FEB8_6659_FD93];
const INVERSES: [u64; 2] = [inverse(FACTORS[0]), inverse(FACTORS[1])];

/// Replaces a key's first word by its *head*: as many bits, moved to the top of the word, each depending on the
/// whole key. The other words stay as they are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scramble {
    pub words: usize,
    /// The significant bits of a head.
    pub bits: u32,
}

impl Scramble {
    pub fn new(layout: &Layout) -> Self {
        Self { words: layout.words, bits: layout.bits.clamp(1, 64) as u32 }
    }

    #[inline(always)]
    pub fn head(self, key: &[u64]) -> u64 {
        let first = (key[0] ^ digest(&key[1..])) << (64 - self.bits);
        self.fold(first.wrapping_mul(FACTORS[0])).wrapping_mul(FACTORS[1])
    }

    /// The first word of a key, from its head and its other words.
    #[inline(always)]
    pub fn first_word(self, head: u64, tail: &[u64]) -> u64 {
        self.fold(head.wrapping_mul(INVERSES[1])).wrapping_mul(INVERSES[0]) >> (64 - self.bits) ^ digest(tail)
    }

    /// Its own inverse.
    #[inline(always)]
    fn fold(self, word: u64) -> u64 {
        word ^ word >> self.bits.div_ceil(2) & u64::MAX << (64 - self.bits)
    }
}

#[inline(always)]
fn digest(tail: &[u64]) -> u64 {
    tail.iter().fold(0, |digest, word| (digest ^ word).wrapping_mul(FACTORS[1]).rotate_left(29))
}

/// The inverse of an odd number modulo 2^64, by Newton's method: each step doubles the bits that are right.
const fn inverse(odd: u64) -> u64 {
    let mut inverse = odd;
    while odd.wrapping_mul(inverse) != 1 {
        inverse = inverse.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(inverse)));
    }
    inverse
}
