//! A set of moves, in a fixed number of words.

use std::ops::{BitAnd, BitOr, Sub};

use crate::backend::BitOps;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Bits<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Bits<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);

    pub fn insert(&mut self, member: usize) {
        self.0[member / 64] |= 1 << (member % 64);
    }

    /// Says whether it was there.
    pub fn remove(&mut self, member: usize) -> bool {
        let held = self.contains(member);
        self.0[member / 64] &= !(1 << (member % 64));
        held
    }

    pub fn contains(&self, member: usize) -> bool {
        self.0[member / 64] >> (member % 64) & 1 == 1
    }

    /// The least member and the greatest.
    pub fn span(&self) -> Option<[usize; 2]> {
        let [first, last] = [self.0.iter().position(|&word| word != 0)?, self.0.iter().rposition(|&word| word != 0)?];
        Some([64 * first + self.0[first].trailing_zeros() as usize, 64 * last + self.0[last].ilog2() as usize])
    }

    /// The members that are less than this.
    pub fn below(mut self, bound: usize) -> Self {
        self.0[bound / 64] &= (1 << (bound % 64)) - 1;
        self.0[bound / 64 + 1..].fill(0);
        self
    }

    /// With so much taken from each member.
    pub fn lowered(&self, by: usize) -> Self {
        let word = |place: usize| u128::from(self.0.get(place + by / 64).copied().unwrap_or(0));
        Self(std::array::from_fn(|place| ((word(place + 1) << 64 | word(place)) >> (by % 64)) as u64))
    }

    /// A bit for each member of a set of at most 64, which is 1 if that is a member of this one too.
    #[inline(always)]
    pub fn among(self, set: Self, bit_ops: BitOps) -> u64 {
        let mut bits = 0u64;
        for word in (0..WORDS).rev() {
            bits = bits.unbounded_shl(set.0[word].count_ones()) | bit_ops.extract(self.0[word], set.0[word]);
        }
        bits
    }

    pub fn byte(self, place: usize) -> u8 {
        (self.0[place / 8] >> (place % 8 * 8)) as u8
    }

    pub fn bytes(self) -> impl Iterator<Item = u8> {
        self.0.into_iter().flat_map(u64::to_le_bytes)
    }

    #[inline(always)]
    pub fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }
}

/// Takes out the members, least first.
impl<const WORDS: usize> Iterator for Members<WORDS> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while let Some(word) = self.set.0.get_mut(self.word) {
            if *word != 0 {
                let bit = word.trailing_zeros() as usize;
                *word &= *word - 1;
                return Some(self.word * 64 + bit);
            }
            self.word += 1;
        }
        None
    }
}

pub(super) struct Members<const WORDS: usize> {
    set: Bits<WORDS>,
    word: usize,
}

impl<const WORDS: usize> IntoIterator for Bits<WORDS> {
    type Item = usize;
    type IntoIter = Members<WORDS>;

    fn into_iter(self) -> Members<WORDS> {
        Members { set: self, word: 0 }
    }
}

impl<const WORDS: usize> FromIterator<usize> for Bits<WORDS> {
    fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> Self {
        let mut set = Self::EMPTY;
        members.into_iter().for_each(|member| set.insert(member));
        set
    }
}

macro_rules! wordwise {
    ($($Trait:ident $method:ident $operation:expr;)*) => {$(
        impl<const WORDS: usize> $Trait for Bits<WORDS> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|word| $operation(self.0[word], other.0[word])))
            }
        }
    )*};
}
wordwise! {
    BitAnd bitand u64::bitand;
    BitOr bitor u64::bitor;
    Sub sub |a: u64, b: u64| a & !b;
}
