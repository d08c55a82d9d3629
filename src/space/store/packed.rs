//! Large arrays of small numbers.

use crate::backend::{prefetch, prefetch_all};
use crate::budget::Budget;
use crate::error::Result;

/// Numbers of `width` bytes each, from none to eight.
#[derive(Debug, Default)]
pub(crate) struct Packed {
    /// Followed by eight spare bytes, so that any number can be read as a whole word.
    bytes: Vec<u8>,
    width: usize,
    mask: u64,
}

impl Packed {
    /// Room for numbers up to `largest`, all zero.
    pub fn new(len: usize, largest: u64, budget: &Budget) -> Result<Self> {
        let width = (u64::BITS - largest.leading_zeros()).div_ceil(8) as usize;
        Ok(Self { bytes: zeroed(len * width + 8, budget)?, width, mask: ((1u128 << (8 * width)) - 1) as u64 })
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> u64 {
        let word = self.bytes[index * self.width..].first_chunk().expect("spare bytes follow the last number");
        u64::from_le_bytes(*word) & self.mask
    }

    pub fn set(&mut self, index: usize, number: u64) {
        self.bytes[index * self.width..][..self.width].copy_from_slice(&number.to_le_bytes()[..self.width]);
    }

    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        prefetch(&self.bytes, index * self.width);
    }

    pub fn prefetch_all(&self, indices: std::ops::Range<usize>) {
        prefetch_all(&self.bytes[indices.start * self.width..indices.end * self.width]);
    }

    /// Consecutive stretches of these lengths, for threads to fill.
    pub fn stretches(&mut self, lens: impl IntoIterator<Item = usize>) -> Vec<Stretch<'_>> {
        let mut rest = &mut self.bytes[..];
        let width = self.width;
        let mut next = |len: usize| rest.split_off_mut(..len * width).expect("the stretches lie within the array");
        lens.into_iter().map(|len| Stretch { bytes: next(len), width }).collect()
    }
}

pub(crate) struct Stretch<'a> {
    bytes: &'a mut [u8],
    width: usize,
}

impl Stretch<'_> {
    /// Writes the next numbers.
    #[inline(always)]
    pub fn extend(&mut self, numbers: impl Iterator<Item = u64>) {
        let bytes = std::mem::take(&mut self.bytes);
        let mut at = 0;
        for number in numbers {
            // Writing a whole word is faster, and what it spoils is written next.
            match bytes[at..].first_chunk_mut() {
                Some(word) => *word = number.to_le_bytes(),
                None => bytes[at..at + self.width].copy_from_slice(&number.to_le_bytes()[..self.width]),
            }
            at += self.width;
        }
        self.bytes = &mut bytes[at..];
    }
}

/// An array [on huge pages](on_huge_pages) that is counted against the budget.
pub(crate) fn zeroed<T: Clone + Default>(len: usize, budget: &Budget) -> Result<Vec<T>> {
    let bytes = len.saturating_mul(size_of::<T>());
    if bytes >= 1 << 16 {
        budget.reserve(bytes as u64)?;
    }
    Ok(on_huge_pages(len))
}

pub(crate) fn on_huge_pages<T: Clone + Default>(len: usize) -> Vec<T> {
    let mut array = vec![T::default(); len];
    prefer_huge_pages(&mut array);
    array
}

/// Where the system has them, they make first touching an array several times cheaper.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables, reason = "only Linux is asked"))]
pub(crate) fn prefer_huge_pages<T>(array: &mut [T]) {
    #[cfg(target_os = "linux")]
    if let bytes @ 0x40_0000.. = size_of_val(array) {
        let start = array.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(4096);
        // SAFETY: the range lies within the array, and the advice changes no contents; a refusal is harmless.
        unsafe { libc::madvise(start.add(skipped).cast(), bytes - skipped, libc::MADV_HUGEPAGE) };
    }
}
