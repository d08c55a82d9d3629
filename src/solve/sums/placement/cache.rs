//! The components that were last seen at each location: a cache in front of their keys.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bits::Bits;
use crate::backend::prefetch;
use crate::budget::Budget;
use crate::solve::sums::relabel::mix;
use crate::solve::sums::splitter::ComponentId;
use crate::space::prefer_huge_pages;

/// So many short locations fill a line of the processor's cache.
const WAYS: usize = 5;

/// A location has one bucket, where it may push out another, so a look-up waits for memory only once. Long ones are so
/// dear to identify that they are all kept, until they fill their share of the memory.
pub(super) struct LocationCache<const WORDS: usize> {
    buckets: Vec<Bucket<WORDS>>,
    insertions: usize,
    long: FxHashMap<Bits<WORDS>, ComponentId>,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bucket<const WORDS: usize> {
    locations: [Bits<WORDS>; WAYS],
    ids: [ComponentId; WAYS],
    oldest: u8,
}

impl<const WORDS: usize> Bucket<WORDS> {
    const EMPTY: Self = Self { locations: [Bits::EMPTY; WAYS], ids: [ComponentId(0); WAYS], oldest: 0 };
}

impl<const WORDS: usize> Default for LocationCache<WORDS> {
    fn default() -> Self {
        Self { buckets: vec![Bucket::EMPTY; if WORDS > 2 { 0 } else { 64 }], insertions: 0, long: FxHashMap::default() }
    }
}

impl<const WORDS: usize> LocationCache<WORDS> {
    /// A location is never empty.
    #[inline(always)]
    pub fn get(&self, location: Bits<WORDS>) -> Option<ComponentId> {
        if WORDS > 2 {
            return self.long.get(&location).copied();
        }
        let bucket = &self.buckets[self.place(location)];
        let hits = (0..WAYS).fold(0u32, |hits, way| hits | u32::from(bucket.locations[way] == location) << way);
        bucket.ids.get(hits.trailing_zeros() as usize).copied()
    }

    #[inline(always)]
    pub fn prefetch(&self, location: Bits<WORDS>) {
        if WORDS <= 2 {
            prefetch(&self.buckets, self.place(location));
        }
    }

    pub fn insert(&mut self, location: Bits<WORDS>, id: ComponentId, budget: &Budget) {
        if WORDS > 2 {
            if (self.long.len() * size_of_val(&location)) as u64 > budget.memory() / 32 {
                self.long.clear();
            }
            self.long.insert(location, id);
            return;
        }
        self.insertions += 1;
        let length = self.buckets.len();
        if 2 * self.insertions > WAYS * length && (size_of_val(&self.buckets[..]) as u64) < budget.memory() / 32 {
            let mut longer = Vec::with_capacity(2 * length);
            prefer_huge_pages(longer.spare_capacity_mut());
            longer.resize(2 * length, Bucket::EMPTY);
            for bucket in std::mem::replace(&mut self.buckets, longer) {
                let entries = bucket.locations.into_iter().zip(bucket.ids);
                entries.filter(|&(held, _)| held != Bits::EMPTY).for_each(|(held, id)| self.put(held, id));
            }
        }
        self.put(location, id);
    }

    fn put(&mut self, location: Bits<WORDS>, id: ComponentId) {
        let place = self.place(location);
        let Bucket { locations, ids, oldest } = &mut self.buckets[place];
        (locations[usize::from(*oldest)], ids[usize::from(*oldest)]) = (location, id);
        *oldest = (*oldest + 1) % WAYS as u8;
    }

    #[inline(always)]
    fn place(&self, location: Bits<WORDS>) -> usize {
        mix(FxBuildHasher.hash_one(location)) as usize & (self.buckets.len() - 1)
    }
}
