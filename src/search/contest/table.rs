//! The transposition table: bounds on the values of positions, shared by all threads.
//!
//! Keys are stored and compared whole. Each bucket is a sequence lock, so that no reader ever sees half an entry. A
//! reader or writer that meets a write in progress does without, since the table only ever saves work.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use memmap2::MmapMut;

use super::arena::{EVERYWHERE, Zone};
use super::stakes::INFINITE;
use crate::backend::prefetch;
use crate::error::{Error, Result};

const CELLS_A_LINE: usize = 8;
const TAG_BITS: u32 = 24;
const TAG: u64 = (1 << TAG_BITS) - 1;

/// Where a position is filed, under one way of valuing it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Address<const W: usize> {
    pub words: [u64; W],
    /// Stands for the mover and the way of valuing. It is never 0, which marks an empty entry.
    pub tag: u32,
    pub hash: u64,
    /// Bounds are filed less this.
    pub offset: i32,
}

impl<const W: usize> Address<W> {
    #[inline(always)]
    pub fn new(words: [u64; W], tag: u32) -> Self {
        let mix = |hash: u64, word: &u64| {
            let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
            (product as u64 ^ (product >> 64) as u64).wrapping_add(hash.rotate_left(23))
        };
        let hash = words.iter().fold(u64::from(tag).wrapping_mul(0xA076_1D64_78BD_642F), mix);
        Self { words, tag, offset: 0, hash: hash.wrapping_mul(0xD6E8_FEB8_6659_FD93) }
    }
}

/// What is proved of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Facts {
    pub low: i32,
    pub high: i32,
    /// The logarithm of the nodes that it took.
    pub work: u8,
    pub zone: Zone,
}

impl Facts {
    /// A bound that says nothing stays so.
    #[inline(always)]
    fn plus(self, offset: i32) -> Self {
        let moved = |bound: i32| if bound.abs() == INFINITE { bound } else { bound + offset };
        Self { low: moved(self.low), high: moved(self.high), ..self }
    }

    #[inline(always)]
    fn packed(self, tag: u32) -> u64 {
        let bounds = u64::from(self.low as u16) << 16 | u64::from(self.high as u16);
        bounds << 32 | u64::from(self.work) << TAG_BITS | u64::from(tag)
    }

    #[inline(always)]
    fn unpacked(head: u64, zone: Zone) -> Self {
        Self {
            low: ((head >> 48) as i16).into(),
            high: ((head >> 32) as i16).into(),
            work: (head >> TAG_BITS) as u8,
            zone,
        }
    }
}

/// What an entry holds.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub key_words: usize,
    pub has_zones: bool,
}

/// A bucket is its lock and then two entries: the costliest so far, and the latest. An entry is its facts, its key,
/// and perhaps its zone.
pub(super) struct Table<const W: usize> {
    memory: MmapMut,
    shape: Shape,
    buckets: usize,
}

impl<const W: usize> Table<W> {
    /// Takes about this many bytes, and at least one bucket.
    pub fn new(shape: Shape, bytes: u64) -> Result<Self> {
        let bucket = 8 * Self::stride(shape);
        let buckets = (bytes as usize / bucket).max(1);
        let memory = MmapMut::map_anon(buckets * bucket)
            .map_err(|error| Error::limit(format!("there is no memory for the table of the search: {error}")))?;
        // Random access is several times slower on small pages, but works on them all the same.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self { memory, shape, buckets })
    }

    pub fn bytes(&self) -> u64 {
        self.memory.len() as u64
    }

    pub fn capacity(&self) -> u64 {
        2 * self.buckets as u64
    }

    /// A table of another size with this one's entries.
    pub fn resized(&self, bytes: u64) -> Result<Self> {
        let resized = Self::new(self.shape, bytes)?;
        for bucket in self.cells().chunks_exact(Self::stride(self.shape)) {
            let entries = locked_read(bucket, || [0, 1].map(|way| self.entry(bucket, way)));
            for (words, tag, facts) in entries.into_iter().flatten().filter(|entry| entry.1 != 0) {
                resized.store(&Address::new(words, tag), facts);
            }
        }
        Ok(resized)
    }

    #[inline(always)]
    fn key_words(shape: Shape) -> usize {
        if W <= 2 { W } else { shape.key_words }
    }

    #[inline(always)]
    fn entry_cells(shape: Shape) -> usize {
        1 + Self::key_words(shape) + usize::from(shape.has_zones)
    }

    #[inline(always)]
    fn stride(shape: Shape) -> usize {
        (1 + 2 * Self::entry_cells(shape)).next_multiple_of(CELLS_A_LINE)
    }

    #[inline(always)]
    fn cells(&self) -> &[AtomicU64] {
        // SAFETY: the mapping is writable, aligned to a page and filled with zeros at first. It is private to `self`,
        // and is only ever reached through this view.

        unsafe { std::slice::from_raw_parts(self.memory.as_ptr().cast(), self.memory.len() / 8) }
    }

    #[inline(always)]
    fn start(&self, address: &Address<W>) -> usize {
        ((u128::from(address.hash) * self.buckets as u128) >> 64) as usize * Self::stride(self.shape)
    }

    #[inline(always)]
    fn bucket(&self, address: &Address<W>) -> &[AtomicU64] {
        &self.cells()[self.start(address)..][..Self::stride(self.shape)]
    }

    #[inline(always)]
    fn entry_in<'a>(&self, bucket: &'a [AtomicU64], way: usize) -> &'a [AtomicU64] {
        &bucket[1 + way * Self::entry_cells(self.shape)..][..Self::entry_cells(self.shape)]
    }

    #[inline(always)]
    fn facts(&self, entry: &[AtomicU64]) -> Facts {
        let zone = if self.shape.has_zones { entry[entry.len() - 1].load(Relaxed) } else { EVERYWHERE };
        Facts::unpacked(entry[0].load(Relaxed), zone)
    }

    fn entry(&self, bucket: &[AtomicU64], way: usize) -> ([u64; W], u32, Facts) {
        let entry = self.entry_in(bucket, way);
        let words =
            std::array::from_fn(|i| if i < Self::key_words(self.shape) { entry[1 + i].load(Relaxed) } else { 0 });
        (words, (entry[0].load(Relaxed) & TAG) as u32, self.facts(entry))
    }

    #[inline(always)]
    fn find<'a>(&self, bucket: &'a [AtomicU64], address: &Address<W>) -> Option<&'a [AtomicU64]> {
        [self.entry_in(bucket, 0), self.entry_in(bucket, 1)].into_iter().find(|entry| {
            let words = entry[1..=Self::key_words(self.shape)].iter().zip(&address.words);
            let tag = entry[0].load(Relaxed) & TAG ^ u64::from(address.tag);
            words.fold(tag, |difference, (cell, word)| difference | cell.load(Relaxed) ^ word) == 0
        })
    }

    #[inline(always)]
    pub fn prefetch(&self, address: &Address<W>) {
        prefetch(self.cells(), self.start(address));
    }

    #[inline(always)]
    pub fn probe(&self, address: &Address<W>) -> Option<Facts> {
        let bucket = self.bucket(address);
        locked_read(
            bucket,
            #[inline(always)]
            || self.find(bucket, address).map(|entry| self.facts(entry).plus(address.offset)),
        )?
    }

    /// Adds to what is known of a position.
    #[inline(always)]
    pub fn store(&self, address: &Address<W>, facts: Facts) {
        let mut facts = facts.plus(-address.offset);
        let bucket = self.bucket(address);
        let version = bucket[0].load(Relaxed) & !1;
        if bucket[0].compare_exchange(version, version + 1, Acquire, Relaxed).is_err() {
            return;
        }
        fence(Release);
        let costliest = self.entry_in(bucket, 0);
        let latest = self.entry_in(bucket, 1);
        let entry = if let Some(entry) = self.find(bucket, address) {
            let old = self.facts(entry);
            facts.low = facts.low.max(old.low);
            facts.high = facts.high.min(old.high);
            facts.work = facts.work.max(old.work);
            facts.zone = if facts.zone == EVERYWHERE { old.zone } else { facts.zone };
            entry
        } else if facts.work >= self.facts(costliest).work {
            latest.iter().zip(costliest).for_each(|(to, from)| to.store(from.load(Relaxed), Relaxed));
            costliest
        } else {
            latest
        };
        entry[0].store(facts.packed(address.tag), Relaxed);
        entry[1..=Self::key_words(self.shape)]
            .iter()
            .zip(address.words)
            .for_each(|(cell, word)| cell.store(word, Relaxed));
        if self.shape.has_zones {
            entry[entry.len() - 1].store(facts.zone, Relaxed);
        }
        bucket[0].store(version + 2, Release);
    }
}

/// `None` if the bucket was written to meanwhile.
#[inline(always)]
fn locked_read<T>(bucket: &[AtomicU64], read: impl FnOnce() -> T) -> Option<T> {
    let version = bucket[0].load(Acquire);
    let found = read();
    fence(Acquire);
    (bucket[0].load(Relaxed) == version & !1).then_some(found)
}
