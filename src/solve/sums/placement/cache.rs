//! The components that were last seen at each location: a cache in front of their keys.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::bits::Bits;
use crate::backend::prefetch;
use crate::budget::Budget;
use crate::solve::sums::relabel::mix;
use crate::solve::sums::splitter::ComponentId;

/// A location has one place in the table, and takes it from any other, so a look-up waits for memory only once.
pub(super) struct LocationCache<const WORDS: usize> {
    entries: Vec<(Bits<WORDS>, ComponentId)>,
    insertions: usize,
}

impl<const WORDS: usize> Default for LocationCache<WORDS> {
    fn default() -> Self {
        Self { entries: vec![(Bits::EMPTY, ComponentId(0)); 256], insertions: 0 }
    }
}

impl<const WORDS: usize> LocationCache<WORDS> {
    /// A location is never empty.
    pub fn get(&self, location: Bits<WORDS>) -> Option<ComponentId> {
        let (held, id) = &self.entries[self.place(location)];
        (*held == location).then_some(*id)
    }

    #[inline]
    pub fn prefetch(&self, location: Bits<WORDS>) {
        prefetch(&self.entries, self.place(location));
    }

    pub fn insert(&mut self, location: Bits<WORDS>, id: ComponentId, budget: &Budget) {
        self.insertions += 1;
        let length = self.entries.len();
        if 2 * self.insertions > length && (size_of_val(&self.entries[..]) as u64) < budget.memory() / 16 {
            // An entry either stays where it is or moves up by the old length, so a copy in both halves will do.
            self.entries.extend_from_within(..);
        }
        let place = self.place(location);
        self.entries[place] = (location, id);
    }

    fn place(&self, location: Bits<WORDS>) -> usize {
        mix(FxBuildHasher.hash_one(location)) as usize & (self.entries.len() - 1)
    }
}
