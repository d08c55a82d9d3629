//! Sets of keys: one that grows while a layer is explored, and the compact one that it then becomes.
//!
//! Both hold keys scrambled, so that their leading bits are spread evenly whatever the game is. Those bits then say
//! where a key lies, and need not be stored.
//!
//! Sorting by the key itself would let a move of constant delta keep order, but symmetry and most moves destroy that
//! order, and the keys of a game cluster where hashes do not.

mod growing;
mod packed;
mod scramble;
mod sealed;
mod workshop;

pub(super) use self::growing::{Growing, Outbox};
pub(crate) use self::packed::{Packed, on_huge_pages, prefer_huge_pages, zeroed};
pub(super) use self::scramble::Scramble;
pub(super) use self::sealed::{Index, Sealed};
pub(super) use self::workshop::Workshop;

/// The first `bits` bits of a word, from none to 63 of them.
#[inline(always)]
pub(super) fn leading(word: u64, bits: u32) -> usize {
    (word >> 1 >> (63 - bits)) as usize
}

/// Appends to one of many lists that fill side by side: too many for the processor to see where each is going.
#[inline(always)]
pub(super) fn stream<const N: usize>(list: &mut Vec<u64>, first: [u64; N], rest: &[u64]) {
    crate::backend::prefetch(list, list.len() + 16);
    list.extend_from_slice(&first);
    if !rest.is_empty() {
        list.extend_from_slice(rest);
    }
}
